//! Serves the page, or builds it into dist/.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use walkdir::WalkDir;

use crate::wasm::Package;
use crate::{node, shell};

pub fn serve(port: u16) -> Result<()> {
    node::install()?;
    Package::read()?.build_quickly()?;
    shell::run(node::tool("vite").args(["--port", &port.to_string()]))
}

pub fn build() -> Result<()> {
    node::install()?;
    let package = Package::read()?;
    package.build()?;
    shell::run(node::tool("vite").arg("build"))?;
    check_size("the wasm module", &package.module(), package.budget.wasm)?;
    check_size("the site", Path::new("dist"), package.budget.site)
}

fn check_size(what: &str, path: &Path, budget: usize) -> Result<()> {
    let size = gzipped_size(path)?.div_ceil(1000);
    ensure!(size <= budget, "{what} is {size} kB gzipped, over the {budget} kB that wasm-pack.toml allows");
    eprintln!("{what}: {size} kB gzipped, of {budget} kB");
    Ok(())
}

/// Each file is compressed alone, as a web server would.
pub fn gzipped_size(path: &Path) -> Result<usize> {
    let mut total = 0;
    for entry in WalkDir::new(path) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
            io::copy(&mut File::open(entry.path())?, &mut gzip)?;
            total += gzip.finish()?.len();
        }
    }
    Ok(total)
}

#[test]
fn a_size_over_its_budget_fails() {
    let sources = shell::root().join("crates/xtask/src");
    assert!(check_size("xtask", &sources, 1000).is_ok());
    let error = check_size("xtask", &sources, 1).unwrap_err().to_string();
    assert!(error.contains("over the 1 kB"), "{error}");
}
