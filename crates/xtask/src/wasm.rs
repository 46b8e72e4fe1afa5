//! Builds web/ into a wasm package, as wasm-pack.toml describes it.

use std::path::{Path, PathBuf};
use std::{fs, thread};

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
    profile: String,
    out_dir: PathBuf,
    modules: Vec<Module>,
    wasm_opt: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Module {
    #[serde(rename = "crate")]
    name: String,
    out_name: String,
}

impl Package {
    pub fn read() -> Result<Package> {
        let text = fs::read_to_string("wasm-pack.toml").context("could not read wasm-pack.toml")?;
        toml::from_str(&text).context("wasm-pack.toml is not valid")
    }

    /// Builds the package as it is shipped.
    pub fn build(&self) -> Result<()> {
        self.compile(&self.profile)?;
        let optimise = |module: &Module| {
            let file = self.out_dir.join(format!("{}_bg.wasm", module.out_name));
            shell::run(node::tool("wasm-opt").args(&self.wasm_opt).arg(&file).arg("-o").arg(&file))
        };
        // npm's wasm-opt uses one core.
        thread::scope(|scope| {
            let runs = Vec::from_iter(self.modules.iter().map(|module| scope.spawn(|| optimise(module))));
            runs.into_iter().try_for_each(|run| run.join().expect("the thread only waits for a program"))
        })
    }

    /// Builds a slower package in a fraction of the time.
    pub fn build_quickly(&self) -> Result<()> {
        self.compile("quick")
    }

    /// All modules in one call of cargo, which then compiles the crates that they share only once.
    fn compile(&self, profile: &str) -> Result<()> {
        shell::run(
            toolchain::wasm_cargo()?
                .args(["build", "--profile", profile, "--target", WASM_TARGET, "--target-dir", TARGET_DIR])
                .args(self.modules.iter().flat_map(|module| ["--package", &module.name])),
        )?;
        for module in &self.modules {
            let file = format!("{}.wasm", module.name.replace('-', "_"));
            Bindgen::new()
                .input_path(Path::new(TARGET_DIR).join(WASM_TARGET).join(profile).join(file))
                .out_name(&module.out_name)
                .typescript(true)
                .omit_default_module_path(false)
                .web(true)?
                .generate(&self.out_dir)
                .context("wasm-bindgen failed")?;
        }
        Ok(())
    }
}
