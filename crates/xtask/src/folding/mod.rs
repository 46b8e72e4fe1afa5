//! Compares single instructions in the emulator with what LLVM 22 folds the same work to.

mod numbers;
mod rules;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gfxasm_isa::State;
use gfxasm_wave::{Code, Memory, Register, Shared, Wave, touched};

use self::rules::Rule;
use crate::{checks, shell};

const IR_FILE: &str = "target/folding.ll";

#[derive(clap::Args)]
pub struct Options {
    /// The cases for each rule
    #[arg(long, default_value_t = 100)]
    count: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write the operations that passed to the tables
    #[arg(long)]
    record: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let (rules, mut dice) = (rules::all()?, Rng::with_seed(options.seed));
    let sampled = |rule| Vec::from_iter((0..options.count).map(|_| sources(rule, &mut dice)));
    let cases = Vec::from_iter(rules.iter().map(sampled));
    let (mut answers, mut passed) = (folded(&rules, &cases)?.into_iter(), BTreeSet::new());
    let (mut same, mut unfolded, mut left_out, mut faults) = (0, 0, 0, 0);
    for (rule, cases) in rules.iter().zip(&cases) {
        let (before, mut differences) = (same, Vec::new());
        let operation = rule.instruction.instruction.form.operation();
        let tolerance = u64::from(!operation.description().approximates.is_empty());
        for (sources, answer) in cases.iter().zip(answers.by_ref()) {
            let ours = emulated(rule, sources)?;
            match answer.map(|bits| bits & rule.result.mask()) {
                None => unfolded += 1,
                Some(theirs) if rule.filters.iter().any(|filter| rule.result.is_left_out(filter, theirs)) => {
                    left_out += 1
                }
                Some(theirs)
                    if ours.abs_diff(theirs) <= tolerance
                        || (rule.result.is_nan(ours) && rule.result.is_nan(theirs)) =>
                {
                    same += 1
                }
                Some(theirs) => differences.push(format!("{sources:x?} gives {ours:x}, and LLVM {theirs:x}")),
            }
        }
        if !differences.is_empty() || same == before {
            let first = differences.iter().take(3).cloned().collect::<Vec<String>>().join("; ");
            println!("{}: {} agree, {} differ. {first}", rule.text, same - before, differences.len());
            faults += 1;
        }
        passed.insert(operation.name);
    }
    println!(
        "{} rules on {} operations: {same} cases agree, LLVM did not fold {unfolded}, {left_out} results were left out",
        rules.len(),
        passed.len()
    );
    ensure!(faults == 0, "{faults} rules fail");
    checks::settle("folded", &passed, options.record)
}

fn sources(rule: &Rule, dice: &mut Rng) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for of in &rule.sources {
        let is_wanted = |bits: &u64| !rule.filters.iter().any(|filter| of.is_left_out(filter, *bits));
        // Compares need equal sources now and then.
        let again = values.last().copied().filter(|_| of.name == rule.sources[0].name && dice.u8(..8) == 0);
        values.extend(again.or_else(|| std::iter::repeat_with(|| of.sample(dice)).find(is_wanted)));
    }
    values
}

/// The bits of each case's result, if LLVM could work them out.
fn folded(rules: &[Rule], cases: &[Vec<Vec<u64>>]) -> Result<Vec<Option<u64>>> {
    let mut text = String::from("target triple = \"amdgcn-amd-amdhsa\"\n");
    let all =
        rules.iter().zip(cases).flat_map(|(rule, cases)| cases.iter().map(move |sources| (rule, sources)));
    for (number, (rule, sources)) in all.clone().enumerate() {
        let (result, last) = (&rule.result, rule.steps.len());
        let mut body =
            String::from_iter((1..).zip(&rule.steps).map(|(place, step)| format!("%{place} = {step}\n")));
        for ((letter, of), bits) in ['a', 'b', 'c'].into_iter().zip(&rule.sources).zip(sources) {
            body = body.replace(&format!("${letter}"), &format!("{} #{letter}", of.name));
            body = body.replace(&format!("#{letter}"), &of.constant(*bits));
        }
        let integer = format!("i{}", result.bits);
        let ending = format!("%bits = bitcast {} %{last} to {integer}\nret {integer} %bits", result.name);
        writeln!(text, "define {integer} @case{number}() {{\n{body}{ending}\n}}")?;
    }
    fs::write(IR_FILE, text)?;
    let mut command = Command::new("opt-22");
    command.args(["-mcpu=gfx1200", "-passes=instcombine<no-verify-fixpoint>", "-S", IR_FILE]);
    let printed =
        shell::output(&mut command).with_context(|| format!("opt-22 is missing, or fails on {IR_FILE}"))?;
    let value = |line: &str| match line.rsplit(' ').next()? {
        "true" => Some(1),
        "false" => Some(0),
        word => word.parse::<i64>().ok().map(|number| number as u64),
    };
    let answers = Vec::from_iter(printed.lines().filter(|line| line.starts_with("  ret ")).map(value));
    ensure!(answers.len() == all.count(), "opt-22 did not answer each case");
    Ok(answers)
}

/// The first result of the instruction, in lane 0.
fn emulated(rule: &Rule, sources: &[u64]) -> Result<u64> {
    let (instruction, target) = (&rule.instruction, rule.instruction.target);
    let (mut wave, mut registers) = (Wave::new(target), touched(instruction));
    wave.set(Register::of_state(State::Exec, target).context("there is no exec")?)[0] = 1;
    rule.mode.into_iter().for_each(|mode| wave.set(Register::MODE)[0] = mode);
    let result =
        registers.iter().find(|one| one.is_written).cloned().context("the instruction has no result")?;
    registers.sort_by_key(|one| one.name);
    for (source, bits) in registers.iter().filter(|one| !one.is_written).zip(sources) {
        (0..source.dwords)
            .for_each(|index| wave.set(source.first.plus(index))[0] = (bits >> (32 * index)) as u32);
    }
    let bytes = Vec::from_iter(instruction.instruction.words().iter().flat_map(|word| word.to_le_bytes()));
    let ran = wave.run(&Code::new(target, 0, &bytes, true), &Memory::default(), &mut Shared::default(), 1);
    ran.map_err(|fault| anyhow::anyhow!("{}: {}", rule.text, fault.message))?;
    let dwords =
        (0..result.dwords).map(|index| u64::from(wave.get(result.first.plus(index))[0]) << (32 * index));
    Ok(dwords.sum::<u64>() & rule.result.mask())
}
