//! Serves the page, or builds it into dist/.

use anyhow::Result;

use crate::wasm::Package;
use crate::{node, shell};

pub fn serve(port: u16) -> Result<()> {
    node::install()?;
    Package::read()?.build_quickly()?;
    shell::run(node::tool("vite").args(["--port", &port.to_string()]))
}

pub fn build() -> Result<()> {
    node::install()?;
    Package::read()?.build()?;
    shell::run(node::tool("vite").arg("build"))
}
