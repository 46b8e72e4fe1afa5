//! One numbering for all registers, and sets of them.

use std::ops::Range;

use gfxasm_codec::Target;
use gfxasm_codec::registers::{self, RegisterRange};
use gfxasm_isa::{Group, VECTOR_CODE};

/// A register's slot is its operand code, except that accumulation registers follow the vector ones.
const FIRST_ACCUMULATOR: u16 = 2 * VECTOR_CODE;
const SLOTS: usize = 3 * VECTOR_CODE as usize;

/// Registers that lie side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slots {
    pub start: u16,
    pub end: u16,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RegisterSet([u64; SLOTS / 64]);

impl Slots {
    pub fn of(range: RegisterRange) -> Slots {
        let start = range.code + if range.group == Group::Agpr { VECTOR_CODE } else { 0 };
        Slots { start, end: (start + u16::from(range.dwords.max(1))).min(SLOTS as u16) }
    }

    /// All numbered registers of a group. Of the scalar ones, those that are not the trap handler's.
    pub fn file(group: Group, target: Target) -> Slots {
        let mut files = gfxasm_isa::REGISTER_FILES.iter();
        let file = files.find(|file| file.group == group && file.processors.contains(target.processor));
        let (code, count) = file.map_or((0, 0), |file| (file.code, file.count));
        let start = Slots::of(RegisterRange { code, dwords: 1, group }).start;
        Slots { start, end: start + count }
    }

    #[inline]
    pub fn overlaps(self, other: Slots) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn shared_with(self, other: Slots) -> Slots {
        Slots { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    /// The first so many.
    pub fn first(self, count: u64) -> Slots {
        Slots { end: u64::from(self.end).min(u64::from(self.start) + count) as u16, ..self }
    }

    /// For vector or accumulation registers, one more than the number of the last.
    pub fn count_to_end(self) -> u16 {
        self.end - (self.start - self.start % VECTOR_CODE)
    }

    pub fn each(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    /// `v[4:5]`, `vcc`.
    pub fn name(self, target: Target) -> String {
        let is_accumulator = self.start >= FIRST_ACCUMULATOR;
        let (code, dwords) =
            (self.start - if is_accumulator { VECTOR_CODE } else { 0 }, self.end - self.start);
        match registers::file_at(code, is_accumulator, target) {
            Some(file) => registers::tuple_text(file.prefix, (code - file.code).into(), dwords.into()),
            None => registers::named_at(code, dwords as u8, target)
                .map_or("a register", |one| one.name)
                .to_owned(),
        }
    }
}

impl RegisterSet {
    pub const ALL: RegisterSet = RegisterSet([!0; SLOTS / 64]);

    #[inline]
    pub fn insert(&mut self, slots: Slots) {
        slots.each().for_each(|slot| self.0[slot / 64] |= 1 << (slot % 64));
    }

    #[inline]
    pub fn remove(&mut self, slots: Slots) {
        slots.each().for_each(|slot| self.0[slot / 64] &= !(1 << (slot % 64)));
    }

    #[inline]
    pub fn meets(&self, slots: Slots) -> bool {
        slots.each().any(|slot| self.0[slot / 64] >> (slot % 64) & 1 != 0)
    }

    /// Returns whether that added any.
    pub fn join(&mut self, other: &RegisterSet) -> bool {
        let before = *self;
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
        before != *self
    }

    /// How many of its registers are also in `other`.
    pub fn count_among(&self, other: &RegisterSet) -> u16 {
        self.0.iter().zip(other.0).map(|(own, other)| (own & other).count_ones() as u16).sum()
    }
}
