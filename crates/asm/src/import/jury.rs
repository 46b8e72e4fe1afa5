//! Finds the processor that a text was written for, by trying its instructions on each.

use gfxasm_codec::names::Names;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::target::Target;

use super::detection::is_alike;
use super::{Detection, InputKind, LenientEncoder, Memo, Options, Record, Survey, agrees};

/// After so many lines, only those of a new shape are tried.
const FIRST_LINES: usize = 64;
const MOST_LINES: usize = 4000;
/// What a line costs that fails or contradicts its words. One that had to be adapted costs 1.
const FAILURE: u32 = 4;
/// A candidate this far behind the best is out.
const HOPELESS: u32 = 3 * FAILURE;

pub struct Jury {
    /// The likeliest first.
    candidates: Vec<Candidate>,
    shapes: Names,
    heard: usize,
}

struct Candidate {
    encoder: LenientEncoder,
    faults: u32,
    failures: usize,
    agreements: usize,
}

impl Jury {
    pub fn new(survey: &Survey, options: &Options, record: Option<&Record>) -> Jury {
        let candidate = |target| {
            let (target, memo) = (options.in_wave(target, survey.wave), Memo::new(record, 0));
            let encoder = LenientEncoder::new(target, survey.dialect, true, memo);
            Candidate { encoder: encoder.without_suggestions(), faults: 0, failures: 0, agreements: 0 }
        };
        let candidates =
            options.candidates(options.target.or(survey.hinted())).into_iter().map(candidate).collect();
        Jury { candidates, shapes: Names::default(), heard: 0 }
    }

    pub fn hear(&mut self, statement: Cursor, listed: &[u32], symbols: &dyn Symbols) {
        if self.heard >= MOST_LINES
            || (!self.shapes.add_number(shape(statement)).1 && self.heard >= FIRST_LINES)
        {
            return;
        }
        self.heard += 1;
        for candidate in &mut self.candidates {
            let accepted = candidate.encoder.encode(&statement, symbols).ok();
            candidate.encoder.take_warnings();
            let target = candidate.encoder.target();
            match accepted.filter(|accepted| listed.is_empty() || agrees(accepted, statement, listed, target))
            {
                Some(_) if !listed.is_empty() => candidate.agreements += 1,
                Some(accepted) => {
                    candidate.faults +=
                        u32::from(accepted.rewrite.is_some_and(|rewrite| rewrite.change.is_risky))
                }
                None => {
                    candidate.faults += FAILURE;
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

    pub fn verdict(self, survey: &Survey, options: &Options) -> Detection {
        let least = self.least_faults();
        let best: Vec<&Candidate> =
            self.candidates.iter().filter(|candidate| candidate.faults == least).collect();
        let fits = |target: Target| best.iter().any(|candidate| is_alike(candidate.encoder.target(), target));
        let stated = survey.detection(options);
        let Some(winner) = best.first() else { return stated };
        let target = options.in_wave(winner.encoder.target(), None);
        if let Some(chosen) = options.target {
            return Detection {
                listed_for: (!fits(chosen) && winner.agreements > 0).then_some(target),
                ..stated
            };
        }
        let evidence = match (winner.agreements, winner.failures) {
            (0, _) if self.heard == 0 => return stated,
            (0, 0) => format!("The instructions assemble on {target}"),
            (0, _) => format!("The fewest instructions fail on {target}"),
            (_, 0) => format!("The listed words are those of {target}"),
            _ => format!("The listed words agree best with {target}"),
        };
        let is_named = survey.hinted().is_some_and(|hint| hint.name() == target.name());
        let reason = match &survey.hint {
            Some((_, header)) if is_named => format!("{evidence}, as `{header}` suggests."),
            Some((hint, header)) if hint.version().0 != target.version().0 => {
                format!("{evidence}, in spite of `{header}`.")
            }
            _ => format!("{evidence}."),
        };
        let detection = Detection::new(InputKind::Assembly, survey.dialect, target, reason);
        if is_named && survey.declaration.is_some() {
            return detection;
        }
        Detection { is_guess: true, ..detection }.with_alternatives(fits)
    }
}

/// A hash that lines share if they differ only in their operands' digits.
fn shape(statement: Cursor) -> u64 {
    let (mnemonic, operands) = statement.rest().split_at(statement.peek_word().len());
    let bytes = mnemonic.bytes().chain(operands.bytes().filter(|byte| !byte.is_ascii_digit()));
    bytes.fold(0, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
