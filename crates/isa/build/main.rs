//! Compiles the files in `data/` to static tables.

mod compile;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=data");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("tables.rs");
    let written =
        compile::read_folder(Path::new("data")).and_then(|files| compile::compile(&files)).and_then(
            |tables| std::fs::write(&out, tables).map_err(|error| format!("{}: {error}", out.display())),
        );
    match written {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
