//! Finds or installs a Rust that can build for wasm32.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::shell;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The compiler and its wasm32 library must be of one release.
const CONDA_RUST: &str = "1.96.0";

/// A cargo that can build for [`WASM_TARGET`]: the user's own if possible, else conda-forge's.
pub fn wasm_cargo() -> Result<Command> {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    if has_wasm_target(&rustc) {
        return Ok(shell::cargo());
    }
    let prefix = shell::root().join("target").join(format!("rust-{CONDA_RUST}"));
    let bin = prefix.join(if cfg!(windows) { "Library/bin" } else { "bin" });
    if has_wasm_target(bin.join("rustc")) {
        return cargo_in(&bin);
    }
    if add_with_rustup() && has_wasm_target(&rustc) {
        return Ok(shell::cargo());
    }
    if install_from_conda_forge(&prefix)? && has_wasm_target(bin.join("rustc")) {
        return cargo_in(&bin);
    }
    bail!(
        "this Rust cannot build for {WASM_TARGET}, and the target could not be added.\n\
         Run `rustup target add {WASM_TARGET}`, or install your system's package of Rust's wasm32 \
         library, or put micromamba, mamba or conda on PATH, and try again."
    )
}

fn has_wasm_target(rustc: impl AsRef<OsStr>) -> bool {
    shell::output(Command::new(rustc).args(["--print", "target-libdir", "--target", WASM_TARGET]))
        .is_some_and(|directory| Path::new(&directory).is_dir())
}

fn add_with_rustup() -> bool {
    eprintln!("$ rustup target add {WASM_TARGET}");
    let added = shell::output(Command::new("rustup").args(["target", "add", WASM_TARGET])).is_some();
    if !added {
        eprintln!("rustup could not add the target; trying conda-forge");
    }
    added
}

/// Returns false where there is no conda client.
fn install_from_conda_forge(prefix: &Path) -> Result<bool> {
    let Some(client) = ["micromamba", "mamba", "conda"].iter().find_map(|name| which::which(name).ok())
    else {
        return Ok(false);
    };
    // The clients refuse a directory that an interrupted install left behind.
    if prefix.exists() {
        std::fs::remove_dir_all(prefix)?;
    }
    shell::run(
        Command::new(client)
            .args([
                "create",
                "--yes",
                "--quiet",
                "--override-channels",
                "--channel",
                "conda-forge",
                "--prefix",
            ])
            .arg(prefix)
            .arg(format!("rust={CONDA_RUST}"))
            .arg(format!("rust-std-{WASM_TARGET}={CONDA_RUST}")),
    )?;
    Ok(true)
}

fn cargo_in(bin: &Path) -> Result<Command> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = std::iter::once(PathBuf::from(bin)).chain(env::split_paths(&inherited));
    let mut cargo = Command::new(bin.join("cargo"));
    cargo.env("PATH", env::join_paths(path)?).env("RUSTC", bin.join("rustc"));
    Ok(cargo)
}
