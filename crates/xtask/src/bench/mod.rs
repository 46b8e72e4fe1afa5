//! Measures speed and memory beside LLVM 22, and prints each figure with its bar.
//! docs/speed.md gives the method.

mod baseline;
mod checks;
mod emulator;
mod input;
mod native;
mod page;
mod samples;
mod table;

use anyhow::Result;
use clap::ValueEnum;

use self::native::{Native, Work};
use self::table::Table;
use crate::site;

#[derive(clap::Args)]
pub struct Options {
    /// What to measure; by default, everything
    #[arg(value_enum)]
    rows: Vec<Row>,
    /// How often each program runs; the median counts
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Also time `asm` and `disasm` beside an earlier gfxasm: a git revision, or the path of a program
    #[arg(long, value_name = "REVISION_OR_PROGRAM")]
    baseline: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    /// `gfxasm asm` beside llvm-mc
    Asm,
    /// `gfxasm asm --format hsaco` beside llvm-mc and ld.lld
    Hsaco,
    /// `gfxasm disasm` beside llvm-objdump
    Disasm,
    /// `gfxasm run` beside the same OpenCL compiled for this machine
    Run,
    /// `gfxasm check` beside `gfxasm asm`
    Check,
    /// The assembler in Chromium beside llvm-mc
    Wasm,
    /// From a keystroke to painted columns
    Keys,
    /// The same in bare instructions, hex and a listing
    Forms,
    /// Pasting the whole input, and scrolling through it
    Paste,
    /// From a key to a painted step in the Run view
    Step,
    /// Searching the reference
    Search,
    /// Ten times the input
    Scale,
    /// A first visit to the page, over a slow network
    Cold,
}

pub fn run(options: &Options) -> Result<()> {
    let rows = if options.rows.is_empty() { Row::value_variants() } else { &options.rows };
    let wants = |any: &[Row]| any.iter().any(|row| rows.contains(row));
    // Everything is built first, so that no build runs between two measurements.
    if wants(&[Row::Asm, Row::Hsaco, Row::Disasm, Row::Run, Row::Check, Row::Scale]) {
        native::build()?;
    }
    if wants(&[Row::Wasm, Row::Keys, Row::Forms, Row::Paste, Row::Step, Row::Search, Row::Scale, Row::Cold]) {
        site::build()?;
    }
    let baseline = options.baseline.as_deref().map(baseline::program).transpose()?;
    let (native, mut table) = (Native { runs: options.runs, baseline }, Table::default());
    for row in rows {
        match row {
            Row::Asm => native.beside_llvm(Work::Assemble, &mut table)?,
            Row::Hsaco => native.beside_llvm_and_lld(&mut table)?,
            Row::Disasm => native.beside_llvm(Work::Decode, &mut table)?,
            Row::Run => emulator::beside_this_machine(&native, &mut table)?,
            Row::Check => checks::beside_asm(&native, &mut table)?,
            Row::Wasm => page::wasm(options.runs, &mut table)?,
            Row::Keys => page::keys(&mut table)?,
            Row::Forms => page::forms(&mut table)?,
            Row::Paste => page::paste(&mut table)?,
            Row::Step => page::step(&mut table)?,
            Row::Search => page::search(&mut table)?,
            Row::Scale => {
                native.tenfold(&mut table)?;
                page::tenfold(options.runs, &mut table)?;
            }
            Row::Cold => page::cold(options.runs, &mut table)?,
        }
    }
    print!("\n{table}");
    Ok(())
}
