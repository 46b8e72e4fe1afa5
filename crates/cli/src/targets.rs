//! `gfxasm targets`

use std::fmt::Write;

use gfxasm_core::{Target, Wave};

use crate::failure::Outcome;
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// List LLVM's generic targets in place of the processors
    #[arg(long)]
    generic: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let targets: Vec<Target> =
        if arguments.generic { Target::generic().collect() } else { Target::all().collect() };
    let heading = ["TARGET", "SERIES", "WAVE", "CODE NAMES", "PRODUCTS"].map(String::from);
    let row = |target: Target| {
        let waves = if target.with_wave(Wave::W32).is_some() { "32, 64" } else { "64" };
        [target.name(), target.series(), waves, &target.code_names().join(", "), target.products()]
            .map(String::from)
    };
    let rows: Vec<_> = [heading].into_iter().chain(targets.into_iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len() + 2).max().unwrap_or(0);
    output::write(&None, |out| {
        rows.iter().try_for_each(|row| {
            let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
            writeln!(out, "{}", cells.collect::<String>().trim_end())
        })
    })
}
