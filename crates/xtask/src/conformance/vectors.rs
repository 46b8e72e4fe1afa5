//! Freezes llvm-mc's answers to a sample of generated lines, for tests that run without LLVM.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use gfxasm_core::{Target, Wave, assemble_instruction};
use gfxasm_isa::{Form, Operation};

use super::compare::shown;
use super::examples::{forms_on, plain, varied};
use super::lines::Walk;
use super::oracle::{Answer, Oracle};
use super::{deliberate, dice, label};

const HEADER: &str = "# Written by `cargo xtask vectors`. Columns: a generated line; llvm-mc's words for it, or error;\n\
                      # and llvm-mc's text for those words where it keeps every bit (= if that is the line itself).\n";

/// Writes a valid line for each form in each generation, and a changed one for each operation there.
/// A form goes to the first processor of the generation that has it.
pub fn refresh(folder: &Path) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder)?;
    }
    std::fs::create_dir_all(folder)?;
    let mut covered: HashSet<(*const Form, &str)> = HashSet::new();
    let mut changed: HashSet<(*const Operation, &str)> = HashSet::new();
    let (first, others): (Vec<Target>, Vec<Target>) =
        Target::all().partition(|target| target.represents_series());
    for target in first.into_iter().chain(others) {
        // GFX10.3 stands for wave32, and the first GFX10 for wave64.
        let target =
            if target.represents_family() { target } else { target.with_wave(Wave::W64).unwrap_or(target) };
        let generation = &target.name()[..target.name().len() - 2];
        let (walk, mut dice, mut lines) = (Walk::new(target), dice(target, 0), Vec::new());
        let (mut fallbacks, mut mutants) = (Vec::new(), Vec::new());
        for form in forms_on(target) {
            if covered.insert((form, generation)) || (target.wave() == Wave::W32 && has_lane_mask(form)) {
                lines.push(varied(form, target, &mut dice)?.to_string());
                fallbacks.push(plain(form, target, &mut dice)?.to_string());
            }
            if changed.insert((form.operation(), generation)) {
                mutants.push(walk.mutant(form, &mut dice)?.to_string());
            }
        }
        // A varied line may run into a deliberate difference, which would leave its form without a vector.
        let answers = Oracle::new(target).assemble(&lines)?;
        for ((line, fallback), answer) in lines.iter_mut().zip(fallbacks).zip(answers) {
            if !matches!(answer, Answer::Words(_)) {
                *line = fallback;
            }
        }
        lines.extend(mutants);
        if !lines.is_empty() {
            std::fs::write(
                folder.join(format!("{}.txt", label(target))),
                HEADER.to_owned() + &answered(target, &lines)?,
            )?;
        }
    }
    Ok(())
}

fn has_lane_mask(form: &Form) -> bool {
    use gfxasm_isa::{OperandKind, Value, Width};
    let is_mask = |kind: &OperandKind| {
        matches!(kind, OperandKind::Vcc { .. } | OperandKind::Value(Value { width: Width::LaneMask, .. }))
    };
    form.syntax().operands.iter().any(|operand| is_mask(&operand.kind))
}

fn answered(target: Target, lines: &[String]) -> Result<String> {
    let oracle = Oracle::new(target);
    let answers = oracle.assemble(lines)?;
    let words = |answer: &Answer| if let Answer::Words(words) = answer { words.clone() } else { Vec::new() };
    let encodings: Vec<Vec<u32>> = answers.iter().map(words).collect();
    let texts = if oracle.can_decode() { oracle.decode(&encodings)? } else { vec![None; lines.len()] };
    let texts: Vec<String> = texts.into_iter().map(Option::unwrap_or_default).collect();
    let again = oracle.assemble(&texts)?;
    let mut rows = String::new();
    for (((line, answer), text), again) in lines.iter().zip(&answers).zip(&texts).zip(&again) {
        let ours = assemble_instruction(line, target).map(|(instruction, _)| instruction.words().to_vec());
        let differs = ours.clone().map_or(Answer::Rejected, Answer::Words) != *answer;
        let reason = deliberate::reason(line, ours.as_deref().map_err(Box::as_ref), answer, target);
        if *answer == Answer::None || (differs && reason.is_some()) {
            continue;
        }
        let text = match text {
            _ if again != answer => "",
            _ if text == line => "=",
            _ => text,
        };
        rows += format!("{line}\t{}\t{text}", shown(answer)).trim_end();
        rows += "\n";
    }
    Ok(rows)
}
