//! Every check that needs no LLVM, the quickest first.

use std::process::Command;

use anyhow::{Context, Result};

use crate::{browser, node, shell, site};

pub fn run() -> Result<()> {
    node::install()?;
    require_component("fmt", "rustfmt")?;
    require_component("clippy", "clippy")?;

    shell::run(shell::cargo().args(["fmt", "--all", "--check"]))?;
    shell::run(node::tool("biome").args(["ci", "--error-on-warnings"]))?;
    shell::run(shell::cargo().args(["clippy", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    shell::run(shell::cargo().args(["test", "--workspace"]))?;

    // The page's types and its tests both need the built package.
    site::build()?;
    shell::run(&mut node::tool("tsc"))?;
    browser::run_tests()
}

/// rustup's minimal profile leaves out the formatter and the linter.
fn require_component(subcommand: &str, component: &str) -> Result<()> {
    if shell::output(shell::cargo().args([subcommand, "--version"])).is_some() {
        return Ok(());
    }
    shell::run(Command::new("rustup").args(["component", "add", component]))
        .with_context(|| format!("`cargo {subcommand}` is missing: install {component}"))
}
