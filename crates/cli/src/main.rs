//! The `gfxasm` command. Each subcommand has a file of its own.

mod asm;
mod compare;
mod disasm;
mod explain;
mod failure;
mod input;
mod json;
mod link;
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
    /// Show assembly or hex on several processors, side by side
    Compare(compare::Arguments),
    /// Take an instruction apart, bit by bit, on several processors
    Explain(explain::Arguments),
    /// Make a link to the page, or read one
    Link(link::Arguments),
    /// List the processors
    Targets,
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Asm(arguments) => asm::run(&arguments),
        Command::Disasm(arguments) => disasm::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Link(arguments) => link::run(&arguments),
        Command::Targets => targets::run(),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
