//! Compares gfxasm with llvm-mc on whole programs.

mod grammar;

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use gfxasm_core::{Assembly, Kind, Target, assemble};
use object::{Object, ObjectSection};

use self::grammar::Grammar;
use crate::shell;

const TARGETS: [&str; 6] = ["gfx700", "gfx803", "gfx900", "gfx942", "gfx1010", "gfx1030"];

#[derive(clap::Args)]
pub struct Options {
    /// The seed of the first program; each of the others has the next.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to compare.
    #[arg(long, default_value_t = 500)]
    count: u64,
    /// How many differences to print, each cut down to the lines that cause it.
    #[arg(long, default_value_t = 10)]
    show: usize,
}

/// The bytes of `.text`, and the offsets of its relocations.
type Text = (Vec<u8>, Vec<usize>);

enum Outcome {
    BothAccept,
    BothReject,
    NoAnswer,
    Differ(String),
}

pub fn run(options: &Options) -> Result<()> {
    let grammar = Grammar::new();
    let (mut accepted, mut rejected, mut unanswered, mut different) = (0, 0, 0, 0);
    for seed in options.seed..options.seed + options.count {
        let target = Target::parse(TARGETS[seed as usize % TARGETS.len()])?;
        let program = grammar.program(seed);
        match compare(&program, target)? {
            Outcome::BothAccept => accepted += 1,
            Outcome::BothReject => rejected += 1,
            Outcome::NoAnswer => unanswered += 1,
            Outcome::Differ(how) => {
                different += 1;
                if different <= options.show {
                    let (program, how) = cut_down(&program, how, target)?;
                    println!("seed {seed}, {target}: {how}\n{program}");
                }
            }
        }
    }
    println!(
        "both accept {accepted}, both reject {rejected}, no answer from llvm-mc {unanswered}, different {different}"
    );
    if different > 0 {
        bail!("gfxasm and llvm-mc differ");
    }
    Ok(())
}

/// With the importer off, the answer has to be LLVM's. With it on, it may also be code with a notice
/// where LLVM rejects the text.
fn compare(program: &str, target: Target) -> Result<Outcome> {
    let Some(expected) = ask_llvm(program, target)? else { return Ok(Outcome::NoAnswer) };
    for strict in [true, false] {
        let mut options = gfxasm_core::Options::for_target(target);
        options.strict = strict;
        let assembly = assemble(program, &options);
        let found = (!assembly.has_errors()).then(|| text_of(&assembly));
        let is_imported = !strict
            && expected.is_none()
            && assembly.diagnostics().iter().any(|one| one.kind == Kind::Listing);
        if found != expected && !is_imported {
            let messages = Vec::from_iter(assembly.diagnostics().iter().map(|one| &one.message));
            return Ok(Outcome::Differ(format!(
                "strict {strict}, expected {expected:x?}, found {found:x?} {messages:?}"
            )));
        }
    }
    Ok(if expected.is_some() { Outcome::BothAccept } else { Outcome::BothReject })
}

/// The generated programs start in `.text` and always put code there, so that it is the output.
fn text_of(assembly: &Assembly) -> Text {
    let is_output = |row| assembly.program.section_of(row) == 0;
    let relocations = assembly.relocations().iter().filter(|one| is_output(one.row));
    let mut offsets = Vec::from_iter(relocations.map(|one| one.offset));
    offsets.sort_unstable();
    (assembly.code().to_vec(), offsets)
}

/// Nothing if llvm-mc crashes or hangs, and no text if it rejects the program.
fn ask_llvm(program: &str, target: Target) -> Result<Option<Option<Text>>> {
    // Some layouts never settle in LLVM.
    let mut child = Command::new("timeout")
        .args(["2", &shell::llvm_mc()])
        .args(["-triple=amdgcn-amd-amdhsa", "-filetype=obj", &format!("-mcpu={target}")])
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .context("cannot run `timeout`")?;
    child.stdin.take().context("llvm-mc has no standard input")?.write_all(program.as_bytes())?;
    let done = child.wait_with_output()?;
    ensure!(done.status.code() != Some(127), "cannot run llvm-mc-22: install it, or set LLVM_MC");
    if !done.status.success() {
        return Ok((done.status.code() == Some(1)).then_some(None));
    }
    let file = object::File::parse(&*done.stdout)?;
    let text = file.section_by_name(".text").context("llvm-mc wrote no .text")?;
    let mut offsets = Vec::from_iter(text.relocations().map(|(offset, _)| offset as usize));
    offsets.sort_unstable();
    Ok(Some(Some((text.data()?.to_vec(), offsets))))
}

/// Takes out runs of lines, but never the first, for as long as a difference is left.
fn cut_down(program: &str, mut how: String, target: Target) -> Result<(String, String)> {
    let mut lines = Vec::from_iter(program.split_inclusive('\n'));
    for length in [8, 5, 3, 2, 1, 4, 3, 2, 1] {
        let mut at = 1;
        while at + length <= lines.len() {
            let fewer = [&lines[..at], &lines[at + length..]].concat();
            match compare(&fewer.concat(), target)? {
                Outcome::Differ(still) => (lines, how) = (fewer, still),
                _ => at += 1,
            }
        }
    }
    Ok((lines.concat(), how))
}
