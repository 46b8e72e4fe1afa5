//! `gfxasm completions`

use std::any::TypeId;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::Shell;
use gfxasm_core::{Target, Wave};

use crate::failure::Outcome;
use crate::input::TargetId;
use crate::output;

#[derive(Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: &Arguments, command: Command) -> Outcome {
    let mut command = command.mut_subcommands(|subcommand| subcommand.mut_args(with_choices));
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "gfxasm", &mut script);
    output::write(&None, |out| out.write_bytes(&script))
}

/// Lists the values of an argument that has a parser of its own.
fn with_choices(argument: Arg) -> Arg {
    let parsed = argument.get_value_parser().type_id();
    if parsed == TypeId::of::<Target>() || parsed == TypeId::of::<TargetId>() {
        argument
            .value_parser(PossibleValuesParser::new(Target::all().chain(Target::generic()).map(Target::name)))
    } else if parsed == TypeId::of::<Wave>() {
        argument.value_parser(["32", "64"])
    } else {
        argument
    }
}
