//! The earlier release that the command line is timed beside.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::input::FOLDER;
use crate::shell;

/// The program at a path, or else the release build of a git revision.
pub fn program(name: &str) -> Result<PathBuf> {
    if Path::new(name).is_file() {
        return Ok(fs::canonicalize(name)?);
    }
    let commit = shell::output(Command::new("git").args([
        "rev-parse",
        "--verify",
        "--end-of-options",
        &format!("{name}^{{commit}}"),
    ]))
    .with_context(|| format!("`{name}` is neither a file nor a git revision"))?;
    let checkout = Path::new(FOLDER).join(&commit);
    if !checkout.exists() {
        shell::run(
            Command::new("git").args(["clone", "--quiet", "--shared", "--no-checkout", "."]).arg(&checkout),
        )?;
    }
    shell::run(
        Command::new("git").args(["checkout", "--quiet", "--detach", &commit]).current_dir(&checkout),
    )?;
    shell::run(
        shell::cargo()
            .args(["build", "--release", "--package", "gfxasm", "--target-dir", "target"])
            .current_dir(&checkout),
    )?;
    Ok(checkout.join("target/release/gfxasm"))
}
