//! Runs the targets in fuzz/ under cargo-fuzz, one after another.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use gfxasm_fuzz::TARGETS;

use crate::shell;

/// Holds the dictionary, and for each target its corpus and the inputs that failed.
const FOLDER: &str = "target/fuzz";

#[derive(clap::Args)]
pub struct Options {
    /// [default: all]
    #[arg(value_parser = PossibleValuesParser::new(TARGETS.map(|target| target.0)))]
    targets: Vec<String>,
    /// How long to run each
    #[arg(long, default_value_t = 600)]
    seconds: u32,
    /// More flags for libFuzzer
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let is_installed = shell::output(shell::cargo().args(["fuzz", "--version"])).is_some();
    ensure!(is_installed, "`cargo fuzz` is missing: run `cargo install --locked cargo-fuzz`");
    let is_chosen = |name: &str| options.targets.is_empty() || options.targets.iter().any(|one| one == name);
    for (name, seeds) in TARGETS.into_iter().filter(|target| is_chosen(target.0)) {
        let corpus = Path::new(FOLDER).join(name);
        fs::create_dir_all(&corpus)?;
        for (index, seed) in seeds().iter().enumerate() {
            fs::write(corpus.join(format!("seed-{index}")), seed)?;
        }
        fs::write(format!("{FOLDER}/dictionary"), dictionary())?;
        // Safe Rust leaves a sanitizer nothing to find, and without one stable Rust will do.
        let build = ["--sanitizer", "none", "--release", "--debug-assertions", "--codegen-units", "16"];
        shell::run(
            shell::cargo()
                .env("CARGO_PROFILE_RELEASE_LTO", "false")
                .args(["fuzz", "run", name])
                .args(build)
                .arg(corpus)
                .args(["--", "-timeout=60", "-print_final_stats=1", "-entropic_scale_per_exec_time=1"])
                .arg(format!("-dict={FOLDER}/dictionary"))
                .arg(format!("-artifact_prefix={FOLDER}/{name}-"))
                .arg(format!("-max_total_time={}", options.seconds))
                .args(&options.flags),
        )?;
    }
    Ok(())
}

/// In libFuzzer's notation.
fn dictionary() -> String {
    let mut text = String::new();
    for word in gfxasm_fuzz::dictionary() {
        text.push('"');
        word.bytes().for_each(|byte| _ = write!(text, "\\x{byte:02x}"));
        text.push_str("\"\n");
    }
    text
}
