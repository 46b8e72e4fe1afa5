//! The `gfxasm` command. Each subcommand has a file of its own.

mod asm;
mod disasm;
mod failure;
mod input;
mod json;
mod output;
mod report;
mod targets;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Assembles and decodes AMD GPU machine code, GFX6 to GFX10.
#[derive(Parser)]
#[command(name = "gfxasm", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Assemble a program or a tool's listing
    Asm(asm::Arguments),
    /// Decode hex, a raw binary or a code object
    Disasm(disasm::Arguments),
    /// List the processors
    Targets,
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Asm(arguments) => asm::run(&arguments),
        Command::Disasm(arguments) => disasm::run(&arguments),
        Command::Targets => targets::run(),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
