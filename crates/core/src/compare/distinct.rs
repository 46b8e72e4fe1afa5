//! Code repeats itself a great deal, so each distinct instruction is carried to a column only once.

use crate::translate::Placed;

const SLOT_BITS: u32 = 13;
const NONE: u32 = u32::MAX;

pub(super) struct Distinct {
    pub instructions: Vec<Placed>,
    /// For each of the source's rows, the place of its instruction.
    places: Vec<u32>,
    /// The latest place for each hash. A collision only costs a duplicate, so time stays linear.
    recent: Vec<u32>,
}

impl Distinct {
    pub fn new(rows: usize) -> Distinct {
        Distinct { instructions: Vec::new(), places: vec![NONE; rows], recent: vec![NONE; 1 << SLOT_BITS] }
    }

    #[inline]
    pub fn add(&mut self, row: usize, placed: Placed) {
        let mix = |hash: u32, &word: &u32| (hash.rotate_left(13) ^ word).wrapping_mul(0x9e37_79b1);
        let slot =
            &mut self.recent[(placed.instruction.words().iter().fold(0, mix) >> (32 - SLOT_BITS)) as usize];
        if self.instructions.get(*slot as usize) != Some(&placed) {
            *slot = self.instructions.len() as u32;
            self.instructions.push(placed);
        }
        self.places[row] = *slot;
    }

    /// Where a row's instruction is in `instructions`, if it has one.
    #[inline]
    pub fn place(&self, row: usize) -> Option<usize> {
        Some(self.places[row]).filter(|&place| place != NONE).map(|place| place as usize)
    }
}
