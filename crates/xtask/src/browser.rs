//! Finds or installs the Chromium that the browser tests drive.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{node, shell};

/// Names the browser, both to this task and to playwright.config.ts.
pub const SETTING: &str = "GFXASM_CHROMIUM";

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/// The browser's path, or `None` for Playwright's own, which Playwright finds by itself.
pub fn find_or_install() -> Result<Option<PathBuf>> {
    if let Some(chosen) = std::env::var_os(SETTING).filter(|chosen| !chosen.is_empty()) {
        let found = which::which(&chosen);
        return found.map(Some).with_context(|| format!("{SETTING} is {chosen:?}, which is not a program"));
    }
    if let Some(found) = on_path() {
        return Ok(Some(found));
    }
    if is_root() && which::which("apt-get").is_ok() {
        // Ubuntu has no such package, and gets Playwright's browser instead.
        match install_from_debian() {
            Ok(found) => return Ok(Some(found)),
            Err(error) => eprintln!("{error:#}; trying Playwright's browser"),
        }
    }
    shell::run(node::tool("playwright").args(["install", "chromium"]))
        .with_context(|| format!("no browser: install Chromium, or set {SETTING} to its path"))?;
    Ok(None)
}

fn on_path() -> Option<PathBuf> {
    NAMES.iter().find_map(|name| which::which(name).ok())
}

fn is_root() -> bool {
    shell::output(Command::new("id").arg("-u")).is_some_and(|user| user == "0")
}

fn install_from_debian() -> Result<PathBuf> {
    shell::run(Command::new("apt-get").arg("update"))?;
    shell::run(
        Command::new("apt-get")
            .args(["install", "--yes", "--no-install-recommends", "chromium"])
            .env("DEBIAN_FRONTEND", "noninteractive"),
    )?;
    on_path().context("the package put no Chromium on PATH")
}
