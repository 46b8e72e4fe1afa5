//! The command line beside LLVM's programs, as whole processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::input::{FOLDER, Input, LATER_PROCESSOR, lld};
use super::samples::median;
use super::table::{Bar, Table};
use crate::shell;

const TARGET_DIR: &str = "target";

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Assemble,
    Decode,
}

pub struct Native {
    pub runs: u16,
    /// An earlier gfxasm.
    pub baseline: Option<PathBuf>,
}

pub struct Cost {
    pub milliseconds: f64,
    megabytes: f64,
}

pub fn build() -> Result<()> {
    shell::run(shell::cargo().args(["build", "--release", "--package", "gfxasm", "--target-dir", TARGET_DIR]))
}

impl Native {
    pub fn beside_llvm(&self, work: Work, table: &mut Table) -> Result<()> {
        self.beside_llvm_on(&Input::once()?, work, table)?;
        self.beside_baseline(work, table)?;
        self.beside_llvm_on(&Input::compiled_for(LATER_PROCESSOR)?, work, table)
    }

    fn beside_llvm_on(&self, input: &Input, work: Work, table: &mut Table) -> Result<()> {
        let row = format!("{} on {}", work.name(), input.processor);
        let (name, other, bar, memory_bar) = match work {
            Work::Assemble => ("llvm-mc", input.llvm_mc(&output("o")), 28.0, Bar::AtMost(0.5)),
            Work::Decode => ("llvm-objdump", input.llvm_objdump(), 40.0, Bar::None),
        };
        let mut commands = [work.checked(input)?, other];
        let [ours, theirs] = self.costs(&mut commands)?;
        let unpinned = theirs.milliseconds / ours.milliseconds;
        let [ours, theirs] = self.costs_on_one_core(&mut commands)?;
        let (time, memory) = both(&ours, &theirs);
        let time = format!("{time}; on any core, {unpinned:.1}x");
        let speed = theirs.milliseconds / ours.milliseconds;
        table.add(&format!("{row}, speed over {name}"), speed, "x", Bar::AtLeast(bar), &time);
        let share = ours.megabytes / theirs.megabytes;
        table.add(&format!("{row}, memory over {name}"), share, "x", memory_bar, &memory);
        Ok(())
    }

    fn beside_baseline(&self, work: Work, table: &mut Table) -> Result<()> {
        let Some(baseline) = &self.baseline else { return Ok(()) };
        let (current, mut earlier) = (work.checked(&Input::once()?)?, Command::new(baseline));
        earlier.args(current.get_args());
        let [current, earlier] = self.costs_on_one_core(&mut [current, earlier])?;
        let row = format!("{}, time over the baseline's", work.name());
        let percent = 100.0 * current.milliseconds / earlier.milliseconds;
        table.add(&row, percent, "%", Bar::AtMost(120.0), &both(&current, &earlier).0);
        Ok(())
    }

    pub fn beside_llvm_and_lld(&self, table: &mut Table) -> Result<()> {
        let (input, [own, object, shared]) = (Input::linkable()?, ["hsaco", "o", "so"].map(output));
        let mut command = gfxasm("asm", &input.source);
        command.args(["--format", "hsaco", "-o"]).arg(&own);
        let [ours, assembler, linker] =
            self.costs_on_one_core(&mut [command, input.llvm_mc(&object), lld(&object, &shared)])?;
        ensure!(linked_code(&own)? == linked_code(&shared)?, "{} has not the code of ld.lld", own.display());
        let [ours, assembler, linker] = [ours, assembler, linker].map(|cost| cost.milliseconds);
        let (row, detail) = (
            "`gfxasm asm --format hsaco`, speed over llvm-mc and ld.lld",
            format!("{ours:.1} ms, and {assembler:.1} ms plus {linker:.1} ms"),
        );
        table.add(row, (assembler + linker) / ours, "x", Bar::AtLeast(12.0), &detail);
        Ok(())
    }

    pub fn tenfold(&self, table: &mut Table) -> Result<()> {
        for work in [Work::Assemble, Work::Decode] {
            let [large, small] = self.costs_on_one_core(&mut [
                work.checked(&Input::tenfold()?)?,
                work.checked(&Input::once()?)?,
            ])?;
            let (time, memory) = both(&large, &small);
            for (what, ratio, detail) in [
                ("time", large.milliseconds / small.milliseconds, time),
                ("memory", large.megabytes / small.megabytes, memory),
            ] {
                let row = format!("{}, {what} for ten times the input", work.name());
                table.add(&row, ratio, "x", Bar::AtMost(12.0), &detail);
            }
        }
        Ok(())
    }

    /// Cores differ in speed from moment to moment, and a short process feels that more than a long one.
    pub fn costs_on_one_core<const N: usize>(&self, commands: &mut [Command; N]) -> Result<[Cost; N]> {
        let core = core_affinity::get_core_ids().and_then(|cores| cores.first().copied());
        // A process keeps to the core of the thread that starts it.
        let pinned = || {
            ensure!(core.is_some_and(core_affinity::set_for_current), "cannot keep to one core");
            self.costs(commands)
        };
        std::thread::scope(|scope| scope.spawn(pinned).join().expect("measuring does not panic"))
    }

    /// They take turns, so that a change in the machine's load falls on all.
    pub fn costs<const N: usize>(&self, commands: &mut [Command; N]) -> Result<[Cost; N]> {
        // These runs also warm the caches.
        let megabytes = commands.iter().map(peak_megabytes).collect::<Result<Vec<_>>>()?;
        let mut times = [const { Vec::new() }; N];
        for _ in 0..self.runs {
            for (command, times) in commands.iter_mut().zip(&mut times) {
                let start = Instant::now();
                let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
                times.push(start.elapsed().as_secs_f64() * 1000.0);
                ensure!(status.success(), "{command:?} failed ({status})");
            }
        }
        Ok(std::array::from_fn(|at| Cost { milliseconds: median(&times[at]), megabytes: megabytes[at] }))
    }
}

impl Work {
    fn name(self) -> &'static str {
        if self == Work::Assemble { "`gfxasm asm --format bin`" } else { "`gfxasm disasm`" }
    }

    /// The command, once its output is known to be LLVM's code, or a listing that assembles to that.
    pub fn checked(self, input: &Input) -> Result<Command> {
        let assemble = |source: &Path| {
            let mut command = gfxasm("asm", source);
            command.args(["--target", input.processor, "--format", "bin", "-o"]).arg(output("bin"));
            command
        };
        let listing = output("txt");
        if self == Work::Decode {
            shell::run(gfxasm("disasm", &input.object).arg("-o").arg(&listing))?;
        }
        let source = if self == Work::Decode { &listing } else { &input.source };
        shell::run(&mut assemble(source))?;
        let is_same = fs::read(output("bin"))? == fs::read(&input.code)?;
        ensure!(is_same, "{} does not assemble to {}", source.display(), input.code.display());
        Ok(if self == Work::Decode { gfxasm("disasm", &input.object) } else { assemble(source) })
    }
}

fn linked_code(path: &Path) -> Result<Vec<u8>> {
    Ok(gfxasm_core::read_binary(&fs::read(path)?)?.bytes().to_vec())
}

pub fn gfxasm(task: &str, file: &Path) -> Command {
    let mut command = Command::new(Path::new(TARGET_DIR).join("release/gfxasm"));
    command.arg(task).arg(file);
    command
}

pub fn output(extension: &str) -> PathBuf {
    Path::new(FOLDER).join("output").with_extension(extension)
}

/// The times, and the memory.
fn both(one: &Cost, other: &Cost) -> (String, String) {
    (
        format!("{:.1} ms and {:.1} ms", one.milliseconds, other.milliseconds),
        format!("{:.1} MB and {:.1} MB", one.megabytes, other.megabytes),
    )
}

/// A child's peak counts what its parent held, so a small program has to start it.
fn peak_megabytes(command: &Command) -> Result<f64> {
    let mut time = Command::new("time");
    time.args(["--format=%M", "--output"])
        .arg(output("rss"))
        .arg(command.get_program())
        .args(command.get_args());
    shell::run(time.stdout(Stdio::null())).context("peak memory is measured with GNU time")?;
    Ok(fs::read_to_string(output("rss"))?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
