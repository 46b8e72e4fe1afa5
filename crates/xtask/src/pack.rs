//! Packs web/ as an npm package.

use anyhow::Result;

use crate::wasm::Package;
use crate::{node, shell};

pub fn run() -> Result<()> {
    node::install()?;
    Package::read()?.build()?;
    shell::run(node::npm()?.args(["pack", "./web", "--pack-destination", "target"]))
}

#[test]
fn the_package_has_the_version_of_the_crates() {
    let manifest = std::fs::read_to_string(shell::root().join("web/package.json")).unwrap();
    assert!(manifest.contains(&format!("\"version\": \"{}\"", env!("CARGO_PKG_VERSION"))));
}
