//! `cargo xtask`: sets up what the project needs, then builds, serves or tests it.

mod bench;
mod browser;
mod checks;
mod conformance;
mod descriptors;
mod folding;
mod fuzz;
mod node;
mod pack;
mod programs;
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
    /// Write the npm package's tarball to target/
    Pack,
    /// Run the formatters, the linters, the Rust tests and the browser tests
    Test,
    /// Measure speed and memory beside LLVM 22
    Bench(bench::Options),
    /// Compare with llvm-mc 22 on generated lines, for every processor
    Conformance(conformance::Options),
    /// Compare with llvm-mc 22 on generated programs
    Programs(programs::Options),
    /// Compare with llvm-mc 22 on each directive of a kernel descriptor
    Descriptors(descriptors::Options),
    /// Compare the emulator with the constant folding of LLVM 22
    Folding(folding::Options),
    /// Note in the tables which operations have run rightly in compiled kernels
    Compiled(checks::Options),
    /// Refresh the test vectors with the answers of llvm-mc 22
    Vectors,
    /// Fuzz the assembler, the importers, the decoder, the readers of code objects and the link codec
    Fuzz(fuzz::Options),
}

fn main() -> anyhow::Result<()> {
    std::env::set_current_dir(shell::root())?;
    match Task::parse() {
        Task::Serve { port } => site::serve(port),
        Task::Build => site::build(),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Pack => pack::run(),
        Task::Test => test::run(),
        Task::Bench(options) => bench::run(&options),
        Task::Conformance(options) => conformance::run(&options),
        Task::Programs(options) => programs::run(&options),
        Task::Descriptors(options) => descriptors::run(&options),
        Task::Folding(options) => folding::run(&options),
        Task::Compiled(options) => checks::record_compiled(&options),
        Task::Vectors => conformance::vectors::refresh("crates/core/tests/vectors".as_ref()),
    }
}
