//! Builds web/ into a wasm package, as wasm-pack.toml describes it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use wasm_bindgen_cli_support::Bindgen;

use crate::toolchain::{self, WASM_TARGET};
use crate::{node, shell};

/// Apart from the native builds, because the compiler may be another one.
const TARGET_DIR: &str = "target/web";

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Package {
    #[serde(rename = "crate")]
    name: String,
    profile: String,
    out_dir: PathBuf,
    out_name: String,
    wasm_opt: Vec<String>,
}

impl Package {
    pub fn read() -> Result<Package> {
        let text = fs::read_to_string("wasm-pack.toml").context("could not read wasm-pack.toml")?;
        toml::from_str(&text).context("wasm-pack.toml is not valid")
    }

    /// Builds the package as it is shipped.
    pub fn build(&self) -> Result<()> {
        self.compile(&self.profile)?;
        let module = self.module();
        shell::run(node::tool("wasm-opt").args(&self.wasm_opt).arg(&module).arg("-o").arg(&module))
    }

    /// Builds a slower package in a fraction of the time.
    pub fn build_quickly(&self) -> Result<()> {
        self.compile("quick")
    }

    pub fn module(&self) -> PathBuf {
        self.out_dir.join(format!("{}_bg.wasm", self.out_name))
    }

    fn compile(&self, profile: &str) -> Result<()> {
        shell::run(
            toolchain::wasm_cargo()?.args(["build", "--package", &self.name, "--profile", profile]).args([
                "--target",
                WASM_TARGET,
                "--target-dir",
                TARGET_DIR,
            ]),
        )?;
        let file = format!("{}.wasm", self.name.replace('-', "_"));
        Bindgen::new()
            .input_path(Path::new(TARGET_DIR).join(WASM_TARGET).join(profile).join(file))
            .out_name(&self.out_name)
            .typescript(true)
            .omit_default_module_path(false)
            .web(true)?
            .generate(&self.out_dir)
            .context("wasm-bindgen failed")
    }
}
