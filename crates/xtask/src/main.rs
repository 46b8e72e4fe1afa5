//! `cargo xtask`: sets up what the project needs, then builds, serves or tests it.

mod browser;
mod node;
mod shell;
mod site;
mod test;
mod toolchain;
mod wasm;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, serves and tests gfxasm")]
enum Task {
    /// Serve the page, reloading it when www/ changes
    Serve {
        /// Where this port is taken, the next free one is used
        #[arg(long, default_value_t = 5173)]
        port: u16,
    },
    /// Write the static site to dist/
    Build,
    /// Run the formatters, the linters, the Rust tests and the browser tests
    Test,
}

fn main() -> anyhow::Result<()> {
    std::env::set_current_dir(shell::root())?;
    match Task::parse() {
        Task::Serve { port } => site::serve(port),
        Task::Build => site::build(),
        Task::Test => test::run(),
    }
}
