//! The `gfxasm` command. Each subcommand has a file of its own.

mod asm;
mod binary;
mod check;
mod choice;
mod compare;
mod completions;
mod diff;
mod disasm;
mod explain;
mod failure;
mod grade;
mod included;
mod info;
mod input;
mod json;
mod link;
mod output;
mod page;
mod reference;
mod report;
mod run;
mod targets;
mod vectors;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// It takes memory from the system in huge pages. With the system's own allocator, page faults make a
/// large run a tenth to a fifth slower.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Assembles and decodes AMD GPU machine code, GFX6 to GFX12.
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
    /// List the code objects in a file, and their kernels
    Info(info::Arguments),
    /// Find missing waits and hazards, and show each function's registers and occupancy
    Check(check::Arguments),
    /// Run a kernel or a snippet in the emulator
    Run(run::Arguments),
    /// Write inputs and results of one instruction as JSON, for tests
    Vectors(vectors::Arguments),
    /// Show assembly or hex on several processors side by side, or how two programs differ
    Compare(compare::Arguments),
    /// Take an instruction apart, bit by bit, on several processors
    Explain(explain::Arguments),
    /// Look up an instruction, or search the reference
    Ref(reference::Arguments),
    /// Show what changes from one processor to another
    Diff(diff::Arguments),
    /// Write the instruction tables as JSON
    Tables(reference::TablesArguments),
    /// Make a link to the page, or read one
    Link(link::Arguments),
    /// Grade answers to an exercise, from its link
    Grade(grade::Arguments),
    /// List the processors
    Targets(targets::Arguments),
    /// Print a script that makes a shell complete gfxasm's arguments
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    let result = match Arguments::try_parse() {
        Ok(arguments) => run(arguments.command),
        Err(wrong_call) if wrong_call.use_stderr() => wrong_call.exit(),
        Err(help) => output::outcome(None, help.print()),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> failure::Outcome {
    match command {
        Command::Asm(arguments) => asm::run(&arguments),
        Command::Disasm(arguments) => disasm::run(&arguments),
        Command::Info(arguments) => info::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Vectors(arguments) => vectors::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Ref(arguments) => reference::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Tables(arguments) => reference::write_tables(&arguments),
        Command::Link(arguments) => link::run(&arguments),
        Command::Grade(arguments) => grade::run(&arguments),
        Command::Targets(arguments) => targets::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
    }
}
