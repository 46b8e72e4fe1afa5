//! Finds or installs the browsers that the browser tests drive.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{node, shell};

/// Names the browser, both to this task and to playwright.config.ts.
pub const SETTING: &str = "GFXASM_CHROMIUM";

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const HEADLESS: &str = "chromium-headless-shell";

/// The browser's path, or `None` for Playwright's own, which Playwright finds by itself.
pub fn find_or_install() -> Result<Option<PathBuf>> {
    if let Some(chosen) = std::env::var_os(SETTING).filter(|chosen| !chosen.is_empty()) {
        let found = which::which(&chosen);
        return found.map(Some).with_context(|| format!("{SETTING} is {chosen:?}, which is not a program"));
    }
    if let Some(found) = on_path() {
        return Ok(Some(found));
    }
    if can_install() {
        // Ubuntu has no such package, and gets Playwright's browser instead.
        match install_from_debian(&["chromium"]).and_then(|()| on_path().context("no Chromium on PATH")) {
            Ok(found) => return Ok(Some(found)),
            Err(error) => eprintln!("{error:#}; trying Playwright's browser"),
        }
    }
    shell::run(node::tool("playwright").args(["install", "chromium"]))
        .with_context(|| format!("no browser: install Chromium, or set {SETTING} to its path"))?;
    Ok(None)
}

/// Runs the tests in Chromium, Firefox and WebKit, and says if one of the last two cannot be had.
pub fn run_tests() -> Result<()> {
    let chromium = find_or_install()?;
    // Tests take about half as long in it. Playwright's own Chromium comes with one.
    let is_chosen = std::env::var_os(SETTING).is_some_and(|chosen| !chosen.is_empty());
    let headless = (chromium.is_some() && !is_chosen).then(|| find(&[HEADLESS], &[HEADLESS])).flatten();
    let firefox = other("Firefox", &["firefox-esr", "firefox"], &["firefox-esr"]);
    let webkit = other("WebKit", &["WebKitWebDriver"], &["webkit2gtk-driver"]);
    // WebKitGTK cannot run without a screen.
    let screen = webkit.and_then(|_| other("WebKit", &["xvfb-run"], &["xvfb", "xauth"]));

    let mut command = node::tool("playwright");
    command.args(["test", "--project=chromium"]).envs(chromium.map(|path| (SETTING, path)));
    command.envs(headless.map(|path| ("GFXASM_HEADLESS_SHELL", path)));
    if let Some(firefox) = firefox {
        command.arg("--project=firefox").env("GFXASM_FIREFOX", firefox);
    }
    shell::run(command.args(screen.map(|_| "--project=webkit")))
}

fn other(browser: &str, programs: &[&str], packages: &[&str]) -> Option<PathBuf> {
    let found = find(programs, packages);
    if found.is_none() {
        eprintln!("warning: the tests do not run in {browser}, because {} is not on PATH", programs[0]);
    }
    found
}

/// The first of `programs` on PATH, for which Debian's `packages` are installed if need be.
fn find(programs: &[&str], packages: &[&str]) -> Option<PathBuf> {
    let look = || programs.iter().find_map(|name| which::which(name).ok());
    if look().is_none()
        && can_install()
        && let Err(error) = install_from_debian(packages)
    {
        eprintln!("{error:#}");
    }
    look()
}

fn on_path() -> Option<PathBuf> {
    NAMES.iter().find_map(|name| which::which(name).ok())
}

fn can_install() -> bool {
    let is_root = shell::output(Command::new("id").arg("-u")).is_some_and(|user| user == "0");
    is_root && which::which("apt-get").is_ok()
}

fn install_from_debian(packages: &[&str]) -> Result<()> {
    shell::run(Command::new("apt-get").arg("update"))?;
    shell::run(
        Command::new("apt-get")
            .args(["install", "--yes", "--no-install-recommends"])
            .args(packages)
            .env("DEBIAN_FRONTEND", "noninteractive"),
    )
}
