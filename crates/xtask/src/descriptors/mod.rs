//! Compares each `.amdhsa_` directive with llvm-mc, on every processor, at valid and invalid values.

mod cases;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gfxasm_core::{Build, ObjectKind, Target, Wave, assemble_with};
use gfxasm_isa::{KERNEL_DESCRIPTOR, Quantity};
use object::{Object, ObjectSection};

use self::cases::Case;
use crate::shell;

const SOURCE: &str = "target/descriptors.s";

#[derive(clap::Args)]
pub struct Options {
    /// Processors, with commas between them [default: all]
    #[arg(long, value_delimiter = ',', value_parser = Target::parse)]
    targets: Vec<Target>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many blocks with random directives to try on each
    #[arg(long, default_value_t = 400)]
    mixtures: usize,
    /// How many differences to print for each
    #[arg(long, default_value_t = 3)]
    show: usize,
}

/// What a file says before its kernels.
struct Setting {
    target: Target,
    xnack: Option<bool>,
    version: u8,
}

/// A descriptor's bytes, or why there are none.
type Answer = Result<Vec<u8>, String>;

pub fn run(options: &Options) -> Result<()> {
    let (mut random, mut counts) = (Rng::with_seed(options.seed), BTreeMap::<_, usize>::new());
    let all = Vec::from_iter(Target::all().chain(Target::generic()));
    let targets = if options.targets.is_empty() { &all } else { &options.targets };
    for setting in targets.iter().flat_map(|&target| settings(target)) {
        let (cases, mut shown) = (cases::all(setting.target, options.mixtures, &mut random), 0);
        for (case, expected) in cases.iter().zip(setting.ask_llvm(&cases)?) {
            let found = setting.ask_gfxasm(case)?;
            let verdict = verdict(case, &expected, &found);
            *counts.entry(verdict).or_default() += 1;
            if verdict == DIFFERENT && shown < options.show {
                shown += 1;
                let (id, lanes) = (setting.id(), setting.target.wave().lanes());
                println!("{id}, wave{lanes}: {case:?}\n  llvm-mc {expected:02x?}\n  gfxasm  {found:02x?}");
            }
        }
    }
    counts.iter().for_each(|(verdict, count)| println!("{verdict}: {count}"));
    ensure!(!counts.contains_key(DIFFERENT), "gfxasm and llvm-mc differ");
    Ok(())
}

const DIFFERENT: &str = "other differences";

fn verdict(case: &Case, expected: &Answer, found: &Answer) -> &'static str {
    let wraps = case.iter().any(|&(name, value)| name == "user_sgpr_count" && value >= 1 << 32);
    match (expected, found) {
        (Ok(expected), Ok(found)) if expected == found => "both give the same bytes",
        (Err(_), Err(_)) => "both reject",
        (Ok(_), Err(_)) if wraps => "deliberate: a count of user registers that LLVM cuts to 32 bits",
        _ => DIFFERENT,
    }
}

/// Each wave size, xnack setting and version that the processor has, though not in every combination.
fn settings(target: Target) -> Vec<Setting> {
    let has = |quantity: Quantity| quantity.on(target.processor) != 0;
    let waves = [Wave::W32, Wave::W64].into_iter().filter_map(|wave| target.with_wave(wave));
    let mut all = Vec::from_iter(waves.map(|target| Setting { target, xnack: None, version: 6 }));
    for (xnack, version) in [(false, 5), (true, 4)] {
        let version = if has(Quantity::GenericVersion) { 6 } else { version };
        let xnack = has(Quantity::XnackSetting).then_some(xnack);
        all.extend((xnack.is_some() || version < 6).then_some(Setting { target, xnack, version }));
    }
    all
}

impl Setting {
    fn id(&self) -> String {
        let xnack = self.xnack.map_or("", |is_on| if is_on { ":xnack+" } else { ":xnack-" });
        format!("{}{xnack}", self.target)
    }

    /// Also gives the line on which each block starts, counted from 1.
    fn source<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) -> (String, Vec<usize>) {
        let (id, version) = (self.id(), self.version);
        let mut text = format!(
            ".amdhsa_code_object_version {version}\n.amdgcn_target \"amdgcn-amd-amdhsa--{id}\"\n.rodata\n"
        );
        let (mut starts, mut line) = (Vec::new(), 4);
        for (index, case) in cases.into_iter().enumerate() {
            starts.push(line);
            line += case.len() + 2;
            _ = writeln!(text, ".amdhsa_kernel k{index}");
            case.iter()
                .for_each(|(name, value)| _ = writeln!(text, "{}{name} {value}", KERNEL_DESCRIPTOR.prefix));
            text += ".end_amdhsa_kernel\n";
        }
        (text, starts)
    }

    fn ask_gfxasm(&self, case: &Case) -> Result<Answer> {
        let (mut options, mut build) = (gfxasm_core::Options::for_target(self.target), Build::default());
        (options.strict, build.object) = (true, Some(ObjectKind::Relocatable));
        let assembly = assemble_with(&self.source([case]).0, &options, &build);
        Ok(match assembly.object() {
            Some(file) => Ok(descriptors(file)?),
            None => Err(assembly.diagnostics()[0].message.clone()),
        })
    }

    /// One run finds the blocks with errors, and another gives the bytes of the rest.
    fn ask_llvm(&self, cases: &[Case]) -> Result<Vec<Answer>> {
        let ((text, starts), mut answers) = (self.source(cases), vec![Ok(Vec::new()); cases.len()]);
        for line in String::from_utf8_lossy(&self.llvm_mc(&text)?.stderr).lines() {
            let Some((place, message)) = line.split_once(": error: ") else { continue };
            let number = place.split(':').nth(1).and_then(|number| number.parse::<usize>().ok());
            let case =
                number.and_then(|number| starts.partition_point(|&start| start <= number).checked_sub(1));
            let answer = &mut answers[case.with_context(|| format!("{}: {line}", self.id()))?];
            if answer.is_ok() {
                *answer = Err(message.to_owned());
            }
        }
        let accepted = cases.iter().zip(&answers).filter(|pair| pair.1.is_ok()).map(|pair| pair.0);
        let (text, starts) = self.source(accepted);
        let done = self.llvm_mc(&text)?;
        ensure!(done.status.success(), "{}: {}", self.id(), String::from_utf8_lossy(&done.stderr));
        let bytes = descriptors(&done.stdout)?;
        ensure!(bytes.len() == starts.len() * KERNEL_DESCRIPTOR.size, "llvm-mc left out a descriptor");
        let pieces = bytes.chunks(KERNEL_DESCRIPTOR.size);
        answers.iter_mut().flatten().zip(pieces).for_each(|(answer, piece)| *answer = piece.to_vec());
        Ok(answers)
    }

    fn llvm_mc(&self, text: &str) -> Result<Output> {
        fs::create_dir_all("target")?;
        fs::write(SOURCE, text)?;
        let mut command = Command::new(shell::llvm_mc());
        command.args([
            "-triple=amdgcn-amd-amdhsa",
            "-filetype=obj",
            SOURCE,
            &format!("-mcpu={}", self.target),
        ]);
        command.arg(format!("-mattr=+wavefrontsize{}", self.target.wave().lanes()));
        command.args(self.xnack.map(|is_on| if is_on { "-mattr=+xnack" } else { "-mattr=-xnack" }));
        command.output().context("cannot run llvm-mc-22: install it, or set LLVM_MC")
    }
}

fn descriptors(file: &[u8]) -> Result<Vec<u8>> {
    let file = object::File::parse(file)?;
    Ok(file.section_by_name(".rodata").context("the object has no .rodata")?.data()?.to_vec())
}
