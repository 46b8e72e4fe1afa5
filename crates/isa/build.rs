//! Compiles the files in `data/` to static tables.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=data");
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn generate() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("cargo has not set OUT_DIR")?);
    let generated = gfxasm_isa_gen::compile(&gfxasm_isa_gen::read_folder(Path::new("data"))?)?;
    std::fs::write(folder.join("enums.rs"), generated.enums)?;
    let behaviours = folder.join("behaviours.rs");
    println!("cargo::metadata=behaviours={}", behaviours.display());
    std::fs::write(behaviours, generated.behaviours)?;
    Ok(std::fs::write(folder.join("tables.rs"), generated.tables)?)
}
