//! What each distinct instruction becomes in each column. Code repeats itself a great deal, and an
//! edit leaves most of it as it was, so each is worked out only once.

use foldhash::HashMap;
use gfxasm_asm::RowKind;
use gfxasm_asm::RowSummary;
use gfxasm_codec::translate::{StandaloneText, TargetInstruction, encode_line};
use gfxasm_codec::{Instruction, Target};

use super::column::{Registers, registers};
use super::rows::instruction_in;

/// So many rows that are no longer in the text may always stay.
const SPARE_ROWS: usize = 500;

/// A row's instruction on one target.
pub(super) struct Counterpart {
    pub instruction: Option<Instruction>,
    /// All the words, where the instruction is the first of several.
    sequence: Option<Box<[u32]>>,
    pub registers: Registers,
    /// The row is an instruction on the source's processor, and none here.
    pub is_missing: bool,
    pub is_branch: bool,
}

impl Counterpart {
    #[inline]
    pub fn words(&self) -> Option<&[u32]> {
        self.sequence.as_deref().or(self.instruction.as_ref().map(Instruction::words))
    }
}

/// All that a row's counterparts depend on, apart from the row.
#[derive(Default, PartialEq)]
pub(super) struct Premises {
    /// The source's comes first.
    pub targets: Vec<Target>,
    pub is_listing: bool,
    pub is_literal: bool,
}

#[derive(Default)]
pub(super) struct Counterparts {
    premises: Premises,
    /// The place of each distinct row, by its kind, its bytes and its text.
    places: HashMap<Box<[u8]>, usize>,
    key: Vec<u8>,
    /// For each target, by those places.
    known: Vec<Vec<Counterpart>>,
}

impl Counterparts {
    /// Comes before each reading of the rows, and forgets what is of no more use.
    pub fn prepare(&mut self, premises: Premises, rows: usize) {
        if self.premises != premises || self.places.len() > 2 * rows + SPARE_ROWS {
            let known = premises.targets.iter().map(|_| Vec::new()).collect();
            *self = Counterparts { premises, known, ..Counterparts::default() };
        }
    }

    /// Where the counterparts of an instruction or a faulty line are, in each list that `on` gives.
    pub fn place(&mut self, row: &RowSummary) -> usize {
        self.key.clear();
        self.key.extend([
            u8::from(row.kind == RowKind::Error),
            u8::from(row.has_fixup),
            row.bytes.len() as u8,
        ]);
        self.key.extend_from_slice(row.bytes);
        self.key.extend_from_slice(row.text.as_bytes());
        if let Some(&place) = self.places.get(&self.key[..]) {
            return place;
        }
        self.places.insert(self.key[..].into(), self.places.len());
        self.add(row);
        self.places.len() - 1
    }

    /// The counterparts on the target that has this place in the premises.
    pub fn on(&self, target: usize) -> &[Counterpart] {
        &self.known[target]
    }

    fn add(&mut self, row: &RowSummary) {
        let Premises { targets, is_listing, is_literal } = &self.premises;
        let own = instruction_in(row, targets[0], *is_listing);
        let written = own.as_ref().filter(|_| *is_literal).map(|own| StandaloneText::new(own, row.text));
        let is_branch = own.as_ref().is_some_and(|own| own.instruction.branch_offset().is_some());
        for (&target, known) in targets.iter().zip(&mut self.known) {
            let (there, following) = match (&own, &written) {
                _ if target == targets[0] => (own, Vec::new()),
                (Some(own), Some(written)) => (written.on(target, own), Vec::new()),
                (Some(own), None) => own
                    .carry(target)
                    .map_or((None, Vec::new()), |carried| (Some(carried.targeted), carried.following)),
                (None, _) => (standing_alone(row.text, target), Vec::new()),
            };
            let all = || there.iter().chain(&following);
            let words = || all().flat_map(|one| one.instruction.words()).copied().collect();
            known.push(Counterpart {
                instruction: there.map(|there| there.instruction),
                sequence: (!following.is_empty()).then(words),
                registers: registers(all()),
                is_missing: own.is_some() && there.is_none(),
                is_branch,
            });
        }
    }
}

/// A line that fails on the source's processor may still be an instruction on another.
fn standing_alone(statement: &str, target: Target) -> Option<TargetInstruction> {
    let encoded = encode_line(statement, target).filter(|encoded| encoded.fixup.is_none())?;
    Some(TargetInstruction::decoded(encoded.instruction.words(), target)?.with_text(statement, false))
}
