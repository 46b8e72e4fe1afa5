//! Compares gfxasm with llvm-mc on lines generated from the tables.

mod compare;
mod deliberate;
mod examples;
mod lines;
mod oracle;
mod sweep;
pub mod vectors;

use std::sync::Mutex;

use anyhow::{Result, bail};
use compare::Report;
use gfxasm_core::{Target, Wave};
use oracle::Oracle;

#[derive(clap::Args)]
pub struct Options {
    /// Picks the lines. The same seed gives the same lines.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Processors to check, separated by commas [default: all]
    #[arg(long, value_delimiter = ',')]
    targets: Vec<Target>,
    /// The percentage of the lines with a changed operand or modifier that are tried.
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u8).range(..=100))]
    percent: u8,
    /// How many differences to print for each target.
    #[arg(long, default_value_t = 10)]
    show: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let chosen = Target::all()
        .chain(Target::generic())
        .filter(|target| options.targets.is_empty() || options.targets.contains(target));
    let queue = Mutex::new(
        chosen.flat_map(|target| [Wave::W32, Wave::W64].map(|wave| target.with_wave(wave))).flatten(),
    );
    let work = || -> Result<Report> {
        let mut total = Report::default();
        while let Some(target) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let report = check(target, options)?;
            let shown = report
                .differences
                .iter()
                .take(options.show)
                .map(|difference| format!("{} {difference}\n", label(target)));
            println!("{}{}: {report}", shown.collect::<String>(), label(target));
            total.add(report);
        }
        Ok(total)
    };
    let mut total = Report::default();
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..std::thread::available_parallelism().map_or(1, usize::from))
            .map(|_| scope.spawn(work))
            .collect();
        workers.into_iter().try_for_each(|worker| match worker.join() {
            Ok(report) => report.map(|report| total.add(report)),
            Err(panic) => std::panic::resume_unwind(panic),
        })
    })?;
    println!("in all: {total}");
    for (reason, count) in &total.deliberate {
        println!("  {count} deliberate: {reason}");
    }
    if !total.differences.is_empty() {
        bail!("gfxasm and llvm-mc differ");
    }
    Ok(())
}

fn check(target: Target, options: &Options) -> Result<Report> {
    let mut dice = dice(target, options.seed);
    let (oracle, mut report) = (Oracle::new(target), Report::default());
    let encodings =
        compare::assembling(&oracle, &lines::generate(target, options.percent, &mut dice)?, &mut report)?;
    compare::decoding(&oracle, &lines::with_flipped_bits(encodings, &mut dice), &mut report)?;
    sweep::unknown_opcodes(&oracle, &mut report)?;
    compare::translating(&oracle, &lines::of_other_series(target, options.percent, &mut dice)?, &mut report)?;
    Ok(report)
}

/// Each target gets its own numbers, whichever others are checked with it.
fn dice(target: Target, seed: u64) -> fastrand::Rng {
    fastrand::Rng::with_seed(
        label(target).bytes().fold(seed, |sum, byte| sum.wrapping_mul(257).wrapping_add(u64::from(byte))),
    )
}

/// `gfx900`, or `gfx1030-w64` where there is a choice.
fn label(target: Target) -> String {
    match target.with_wave(Wave::W32) {
        Some(_) => format!("{target}-w{}", target.wave().lanes()),
        None => target.to_string(),
    }
}
