//! The npm packages, and the programs in them.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell;

/// The oldest Node.js that Vite runs on.
const OLDEST_NODE: (u32, u32) = (20, 19);

/// A copy of the lock file as it was when the packages were installed.
const INSTALLED_LOCK: &str = "node_modules/.installed-lock.json";

/// Installs the packages, unless they already match the lock file.
pub fn install() -> Result<()> {
    check_version()?;
    let lock = fs::read("package-lock.json").context("could not read package-lock.json")?;
    if fs::read(INSTALLED_LOCK).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    shell::run(npm()?.args(["ci", "--include=dev", "--no-audit", "--no-fund"]))?;
    Ok(fs::write(INSTALLED_LOCK, lock)?)
}

pub fn npm() -> Result<Command> {
    which::which("npm").map(Command::new).context("npm is not on PATH; it comes with Node.js")
}

/// A program from an installed package.
pub fn tool(name: &str) -> Command {
    let file = if cfg!(windows) { format!("{name}.cmd") } else { name.to_owned() };
    Command::new(shell::root().join("node_modules/.bin").join(file))
}

fn check_version() -> Result<()> {
    let needed = format!("the page needs Node.js {}.{} or later", OLDEST_NODE.0, OLDEST_NODE.1);
    let version = shell::output(Command::new("node").arg("--version"))
        .with_context(|| format!("{needed}, and `node` is not on PATH"))?;
    ensure!(is_new_enough(&version), "{needed}, and this is {version}");
    Ok(())
}

fn is_new_enough(version: &str) -> bool {
    let mut numbers = version.trim_start_matches('v').split('.').map_while(|part| part.parse::<u32>().ok());
    numbers.next().zip(numbers.next()).is_some_and(|found| found >= OLDEST_NODE)
}

#[test]
fn versions_compare_as_numbers() {
    assert!(is_new_enough("v20.19.0") && is_new_enough("v24.1.0") && is_new_enough("v100.0.0"));
    assert!(!is_new_enough("v20.9.0") && !is_new_enough("v18.20.4") && !is_new_enough("nightly"));
}
