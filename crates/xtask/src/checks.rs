//! The lists in the tables that say which check each operation has had.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gfxasm_codec::{Target, assemble_instruction};

const LISTS: &str = "crates/isa/data/descriptions/checks.txt";
const LINE_WIDTH: usize = 118;

#[derive(clap::Args)]
pub struct Options {
    /// Files with a processor and an instruction on each line, from runs whose results were right
    #[arg(required = true)]
    traces: Vec<PathBuf>,
}

pub fn record_compiled(options: &Options) -> Result<()> {
    let mut names = BTreeSet::new();
    for path in &options.traces {
        for line in fs::read_to_string(path)?.lines() {
            let (target, text) =
                line.split_once(' ').with_context(|| format!("`{line}` has no instruction"))?;
            let target = Target::parse(target)?;
            let waves = [gfxasm_codec::Wave::W32, gfxasm_codec::Wave::W64].map(|wave| target.with_wave(wave));
            let found =
                waves.into_iter().flatten().find_map(|target| assemble_instruction(text, target).ok());
            let form = found.with_context(|| format!("`{line}` does not assemble"))?.0.form;
            names.extend(
                form.partner()
                    .map(|partner| partner.1)
                    .into_iter()
                    .chain([form.operation()])
                    .map(|one| one.name),
            );
        }
    }
    settle("compiled", &names, true)
}

/// Fails unless the list of a check holds just those operations. With `records`, makes it so.
pub fn settle(check: &str, names: &BTreeSet<&str>, records: bool) -> Result<()> {
    let old = fs::read_to_string(LISTS)?;
    let heading =
        old.find(&format!("\ncheck {check} ")).with_context(|| format!("{LISTS} has no `{check}`"))? + 1;
    let start = heading + old[heading..].find('\n').unwrap_or(0) + 1;
    let end = start
        + old[start..]
            .lines()
            .take_while(|line| line.starts_with(' '))
            .map(|line| line.len() + 1)
            .sum::<usize>();
    if old[start..end].split_whitespace().eq(names.iter().copied()) {
        return Ok(());
    }
    ensure!(records, "the list for `{check}` in {LISTS} is out of date: run this again with --record");
    let options = textwrap::Options::new(LINE_WIDTH).initial_indent("  ").subsequent_indent("  ");
    let list = textwrap::fill(&Vec::from_iter(names.iter().copied()).join(" "), options);
    Ok(fs::write(LISTS, format!("{}{list}\n{}", &old[..start], &old[end..]))?)
}
