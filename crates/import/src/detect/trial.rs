//! Finds the processor that a text was written for, by trying its instructions on each.

use std::hash::{BuildHasher, Hasher};
use std::ops::ControlFlow;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use gfxasm_asm::{Source, Visit, visit_instructions};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::target::Target;

use super::marks::Agreement;
use super::survey::Survey;
use crate::detection::{Detection, Dialect, InputKind, Options, is_alike};
use crate::dialect::{LenientEncoder, agrees};
use crate::listing::Listed;

/// After so many lines, only those of a new shape are tried.
const FIRST_LINES: usize = 64;
const MOST_LINES: usize = 4000;
/// What a line costs that contradicts its words. One that fails costs a little more, and one that had to
/// be adapted costs 1.
const FAILURE: u32 = 4;
/// A candidate this far behind the best is out.
const HOPELESS: u32 = 4 * FAILURE;

pub(crate) struct Finding {
    pub detection: Detection,
    /// The processor that a listing's words are for, if that is not the chosen one.
    pub listed_for: Option<Target>,
    pub words: Agreement,
}

struct Trial {
    /// The likeliest first.
    candidates: Vec<Candidate>,
    shapes: HashSet<u64>,
    tried: usize,
    tried_with_words: usize,
    is_strict: bool,
}

struct Candidate {
    encoder: LenientEncoder,
    faults: u32,
    failures: usize,
    agreements: usize,
}

/// Tries nothing if the target is stated and there are no words to check.
pub(crate) fn try_targets(
    source: &Source,
    listed: &Listed,
    dialect: Dialect,
    survey: &Survey,
    options: &Options,
) -> Finding {
    let stated = survey.detection(options);
    let candidate = |target| {
        let encoder = LenientEncoder::new(options.in_wave(target, survey.wave), dialect, true);
        Candidate { encoder, faults: 0, failures: 0, agreements: 0 }
    };
    let mut trial = Trial {
        candidates: Vec::new(),
        shapes: HashSet::default(),
        tried: 0,
        tried_with_words: 0,
        is_strict: options.strict,
    };
    if listed.has_words() || (options.target.is_none() && survey.declaration.is_none()) {
        trial
            .candidates
            .extend(options.candidates(options.target.or(survey.hinted())).into_iter().map(candidate));
        visit_instructions(source, stated.target, |visit| {
            match listed.of_line(visit.line) {
                // What follows the end of a program may be data that only looks like code.
                Some(line) if line.is_past_end => {}
                line => trial.add(&visit, line.map_or(&[], |line| &line.words)),
            }
            if trial.tried < MOST_LINES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    trial.finding(stated, survey, options)
}

impl Trial {
    fn add(&mut self, &Visit { statement, symbols, .. }: &Visit, words: &[u32]) {
        if !self.shapes.insert(shape(statement)) && self.tried >= FIRST_LINES {
            return;
        }
        self.tried += 1;
        self.tried_with_words += usize::from(!words.is_empty());
        for candidate in &mut self.candidates {
            let accepted = candidate.encoder.encode(&statement, symbols).ok();
            match accepted.filter(|accepted| {
                !self.is_strict || accepted.respelling.is_none() || accepted.is_valid_as_written
            }) {
                Some(accepted) if words.is_empty() => {
                    candidate.faults +=
                        u32::from(accepted.respelling.is_some_and(|respelling| respelling.change.is_risky));
                }
                Some(accepted) if agrees(&accepted, statement, words) => candidate.agreements += 1,
                accepted => {
                    candidate.faults += FAILURE + u32::from(accepted.is_none());
                    candidate.failures += 1;
                }
            }
        }
        let least = self.least_faults();
        self.candidates.retain(|candidate| candidate.faults <= least + HOPELESS);
    }

    fn least_faults(&self) -> u32 {
        self.candidates.iter().map(|candidate| candidate.faults).min().unwrap_or(0)
    }

    fn finding(self, stated: Detection, survey: &Survey, options: &Options) -> Finding {
        let least = self.least_faults();
        let best = Vec::from_iter(self.candidates.iter().filter(|candidate| candidate.faults == least));
        let fits = |target: Target| best.iter().any(|candidate| is_alike(candidate.encoder.target(), target));
        let Some(winner) = best.first().filter(|_| self.tried > 0) else {
            return Finding { detection: stated, listed_for: None, words: Agreement::default() };
        };
        let target = winner.encoder.target();
        let words = Agreement { tried: self.tried_with_words, agreed: winner.agreements };
        if let Some(chosen) = options.target {
            return Finding {
                detection: stated,
                listed_for: (!fits(chosen) && words.agreed > 0).then_some(target),
                words,
            };
        }
        let mut detection =
            Detection::new(InputKind::Assembly, stated.dialect, target, winner.reason(survey));
        if survey.declaration.is_none() || !is_hinted(target, survey) {
            detection = Detection { is_guess: true, ..detection }.with_alternatives(fits);
        }
        Finding { detection, listed_for: None, words }
    }
}

impl Candidate {
    fn reason(&self, survey: &Survey) -> String {
        let target = self.encoder.target();
        let evidence = match (self.agreements, self.failures) {
            (0, 0) => format!("The instructions assemble on {target}"),
            (0, _) => format!("The fewest instructions fail on {target}"),
            (_, 0) => format!("The listed words are those of {target}"),
            _ => format!("The listed words agree best with {target}"),
        };
        match &survey.hint {
            Some((_, header)) if is_hinted(target, survey) => format!("{evidence}, as `{header}` suggests."),
            Some((hint, header)) if hint.version().0 != target.version().0 => {
                format!("{evidence}, in spite of `{header}`.")
            }
            _ => format!("{evidence}."),
        }
    }
}

fn is_hinted(target: Target, survey: &Survey) -> bool {
    survey.hinted().is_some_and(|hint| hint.name() == target.name())
}

/// A hash that lines share if they differ only in their operands' digits.
fn shape(statement: Cursor) -> u64 {
    let (mnemonic, operands) = statement.bytes().split_at(statement.peek_word().len());
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(mnemonic);
    operands.iter().filter(|byte| !byte.is_ascii_digit()).for_each(|&byte| hasher.write_u8(byte));
    hasher.finish()
}
