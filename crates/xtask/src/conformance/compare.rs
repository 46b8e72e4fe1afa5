//! Sets gfxasm's answers beside llvm-mc's.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};
use gfxasm_core::{Target, assemble_instruction, disassemble_instruction};
use gfxasm_views::compare::{Status, translate};

use super::deliberate;
use super::oracle::{Answer, Oracle, hex};

#[derive(Default)]
pub struct Report {
    accepted: usize,
    rejected: usize,
    unanswered: usize,
    decoded: usize,
    translated: usize,
    pub swept: usize,
    pub deliberate: BTreeMap<&'static str, usize>,
    pub differences: Vec<String>,
}

impl Report {
    fn differ(&mut self, reason: Option<&'static str>, difference: String) {
        match reason {
            Some(reason) => *self.deliberate.entry(reason).or_default() += 1,
            None => self.differences.push(difference),
        }
    }

    pub fn add(&mut self, other: Report) {
        self.accepted += other.accepted;
        self.rejected += other.rejected;
        self.unanswered += other.unanswered;
        self.decoded += other.decoded;
        self.translated += other.translated;
        self.swept += other.swept;
        for (reason, count) in other.deliberate {
            *self.deliberate.entry(reason).or_default() += count;
        }
        self.differences.extend(other.differences);
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Report { accepted, rejected, unanswered, decoded, translated, swept, .. } = self;
        write!(
            formatter,
            "{accepted} lines accepted, {rejected} rejected, {unanswered} without an answer from llvm-mc, {decoded} encodings \
             decoded, {translated} lines carried over, {swept} unknown encodings swept; {} deliberate differences, {} others",
            self.deliberate.values().sum::<usize>(),
            self.differences.len(),
        )
    }
}

/// Checks that both accept the same lines, with the same words. Returns the words they agree on.
pub fn assembling(oracle: &Oracle, lines: &[String], report: &mut Report) -> Result<BTreeSet<Vec<u32>>> {
    let mut encodings = BTreeSet::new();
    for (line, answer) in lines.iter().zip(oracle.assemble(lines)?) {
        let ours =
            assemble_instruction(line, oracle.target).map(|(instruction, _)| instruction.words().to_vec());
        match (&ours, answer) {
            (_, Answer::None) => report.unanswered += 1,
            (Err(_), Answer::Rejected) => report.rejected += 1,
            (Ok(ours), Answer::Words(theirs)) if *ours == theirs => {
                report.accepted += 1;
                encodings.insert(theirs);
            }
            (_, theirs) => {
                let reason =
                    deliberate::reason(line, ours.as_deref().map_err(Box::as_ref), &theirs, oracle.target);
                let ours = ours.map_or_else(|error| format!("error: {}", error.message), |words| hex(&words));
                report.differ(reason, format!("`{line}`: {ours}; llvm-mc: {}", shown(&theirs)));
            }
        }
    }
    Ok(encodings)
}

/// Checks that our text is LLVM's wherever that keeps every bit, and that any other instruction
/// text of ours assembles in LLVM to the same words.
pub fn decoding(oracle: &Oracle, encodings: &[Vec<u32>], report: &mut Report) -> Result<()> {
    let mut cases: Vec<(&Vec<u32>, String)> = Vec::new();
    for words in encodings {
        match disassemble_instruction(words, oracle.target) {
            // llvm-mc crashes when it prints a reserved SDWA select.
            Some((text, _)) if text.contains("_sel:7") => report.unanswered += 1,
            Some((text, dwords)) if dwords == words.len() => cases.push((words, text)),
            // A flipped bit made it shorter, and the rest is another instruction.
            _ => {}
        }
    }
    report.decoded += cases.len();
    let words: Vec<Vec<u32>> = cases.iter().map(|case| case.0.clone()).collect();
    let theirs = if oracle.can_decode() { oracle.decode(&words)? } else { vec![None; words.len()] };
    let mut questions: Vec<String> = Vec::new();
    for ((_, ours), theirs) in cases.iter().zip(&theirs) {
        questions.push(if ours.starts_with('.') { String::new() } else { ours.clone() });
        questions.push(theirs.clone().filter(|theirs| theirs != ours).unwrap_or_default());
    }
    let answers = oracle.assemble(&questions)?;
    for (((words, ours), theirs), [ours_again, theirs_again]) in
        cases.iter().zip(&theirs).zip(answers.as_chunks().0)
    {
        let same = Answer::Words((*words).clone());
        if *theirs_again == same {
            let theirs = theirs.as_deref().unwrap_or_default();
            report.differ(
                deliberate::other_text(theirs),
                format!("{}: `{ours}`; llvm-mc: `{theirs}`", hex(words)),
            );
        } else if !ours.starts_with('.') && *ours_again != same {
            let difference = format!("{}: `{ours}`, which llvm-mc makes {}", hex(words), shown(ours_again));
            report.differ(deliberate::reason(ours, Ok(words), ours_again, oracle.target), difference);
        }
    }
    Ok(())
}

/// Checks that a line carried over from another target assembles in LLVM to the words shown for it.
pub fn translating(oracle: &Oracle, lines: &[(String, Target)], report: &mut Report) -> Result<()> {
    let mut cases = Vec::new();
    for (line, source) in lines {
        let carried = translate(line, *source, oracle.target)
            .map_err(|error| anyhow!("`{line}` on {source}: {}", error.message))?;
        if carried.status != Status::Missing {
            cases.push((line, source, carried));
        }
    }
    report.translated += cases.len();
    let texts: Vec<String> = cases.iter().flat_map(|case| case.2.text.lines()).map(str::to_owned).collect();
    let mut answers = oracle.assemble(&texts)?.into_iter();
    for (line, source, carried) in &cases {
        // One instruction may have become several.
        let own = answers.by_ref().take(carried.text.lines().count());
        let answer = own.reduce(|all, next| match (all, next) {
            (Answer::Words(all), Answer::Words(next)) => Answer::Words([all, next].concat()),
            _ => Answer::Rejected,
        });
        let answer = answer.unwrap_or(Answer::None);
        if answer != Answer::Words(carried.words.clone()) {
            let difference = format!(
                "`{}` (from `{line}` on {source}): {}; llvm-mc: {}",
                carried.text,
                hex(&carried.words),
                shown(&answer)
            );
            report.differ(
                deliberate::reason(&carried.text, Ok(&carried.words), &answer, oracle.target),
                difference,
            );
        }
    }
    Ok(())
}

pub fn shown(answer: &Answer) -> String {
    match answer {
        Answer::Words(words) => hex(words),
        Answer::Rejected => "error".to_owned(),
        Answer::None => "no answer".to_owned(),
    }
}
