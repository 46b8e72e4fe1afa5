//! What software has to wait for: the order in which counted instructions finish, and hazards.

use crate::difference::CaveatTest;
use crate::enums::{Counter, Sort};
use crate::processor::{Processor, Processors};
use crate::register::Groups;

/// A bit for each [`Sort`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sorts(pub u128);

impl Sorts {
    #[inline]
    pub fn contains(self, sort: Sort) -> bool {
        self.0 >> sort as u8 & 1 != 0
    }

    #[inline]
    pub fn meets(self, other: Sorts) -> bool {
        self.0 & other.0 != 0
    }

    pub fn insert(&mut self, sort: Sort) {
        self.0 |= 1 << sort as u8;
    }
}

pub struct SortFacts {
    pub sort: Sort,
    /// With its article: "a vector ALU instruction".
    pub noun: &'static str,
    /// For a matrix product, how long it takes. Otherwise zero.
    pub passes: u8,
}

/// One way to be of a sort, for the operations that have its bit in their `cases`.
pub struct SortCase {
    pub sort: Sort,
    pub when: &'static [CaveatTest],
    pub unless: &'static [CaveatTest],
    pub processors: Processors,
}

/// Instructions that a counter counts, and that finish in a known order among themselves.
#[derive(Debug)]
pub struct Queue {
    pub counters: &'static [Counter],
    /// With none, any instruction that raises one of the counters.
    pub sorts: Sorts,
    pub is_ordered: bool,
    /// Its members also write their registers in order.
    pub writes_in_order: bool,
    /// The operands that a member reads late, and so must not be overwritten.
    pub guards: &'static [&'static str],
    /// No more members can be under way than the counter holds.
    pub is_bounded: bool,
    /// No wait is asked for.
    pub is_optional: bool,
    pub processors: Processors,
}

/// Two instructions that must be kept apart. Where both parties name registers, they must share some.
#[derive(Debug)]
pub struct Hazard {
    pub name: &'static str,
    /// In each of these lists, any one party will do.
    pub first: &'static [Party],
    pub second: &'static [Party],
    /// What ends the hazard by standing between the two.
    pub until: &'static [Party],
    pub proviso: Option<Proviso>,
    /// The wait states after a first instruction of 2, 4, 8 and 16 passes. With none, only `until` ends it.
    pub needs: &'static [([u8; 4], Processors)],
    /// Only instructions of this sort count as wait states.
    pub counting: Option<Sort>,
    /// The instruction that ends it. If empty, wait states do.
    pub fix: &'static str,
    /// Whole sentences.
    pub reason: &'static str,
    pub source: &'static str,
    pub processors: Processors,
}

/// An instruction in a hazard.
#[derive(Debug)]
pub struct Party {
    pub sorts: Sorts,
    pub except: Sorts,
    /// What it does to the registers that matter. With neither, no register does.
    pub reads: bool,
    pub writes: bool,
    pub groups: Groups,
    /// With none, any operand.
    pub operands: &'static [&'static str],
    /// Registers that no operand names do not count.
    pub is_named: bool,
    pub processors: Processors,
}

/// What else must hold of the two instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proviso {
    /// The two operands are the very same registers.
    Exactly,
    Partly,
    SameOperation,
    OtherOperation,
    SameHardwareRegister,
    /// The vector ALU has read from the aligned pair of scalar registers before.
    PairWasRead,
}

impl Hazard {
    pub fn needs_on(&self, processor: &Processor) -> Option<[u8; 4]> {
        self.needs.iter().find(|(_, processors)| processors.contains(processor)).map(|needs| needs.0)
    }
}

impl Party {
    #[inline]
    pub fn admits(&self, sorts: Sorts) -> bool {
        self.sorts.meets(sorts) && !self.except.meets(sorts)
    }

    #[inline]
    pub fn has_registers(&self) -> bool {
        self.reads || self.writes
    }
}
