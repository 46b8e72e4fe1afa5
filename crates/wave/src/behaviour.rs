//! What the build says about the compiled pseudocode of an operation.

use gfxasm_isa::Processors;

use super::context::{Context, Given};

/// It is handed what the context was given, so that it need not wait to load that.
pub type Body = fn(&mut Context, &Given);

pub struct Behaviour {
    /// Those for which the operation has these lines.
    pub processors: Processors,
    pub body: Body,
    pub extent: Extent,
    pub settings: &'static [With],
    /// Inputs and results take their slots in this order.
    pub variables: &'static [Variable],
    pub mentions: &'static [Mention],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Once,
    Lanes,
    /// It works on whole matrices, and reads its modifiers by itself.
    Wave,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum With {
    RoundingToNearest,
    RoundingTowardZero,
    DenormalsFlushed,
    DenormalsKept,
    ConstantsInBothHalves,
}

pub struct Variable {
    pub name: &'static str,
    pub kind: Kind,
    pub type_name: &'static str,
    /// Lanes may differ in it, so it is read from whole rows.
    pub has_lanes: bool,
    /// Up to the highest that is used.
    pub bits: u16,
    pub start: Start,
    pub is_written: bool,
    /// The lowest bit and the width of the part of `m0` that is added to its register's number.
    pub relative: Option<(u8, u8)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Value,
    /// Each lane has its own bit of a mask.
    LaneBit,
    /// It has no slots.
    Local,
}

/// What a variable holds before the first line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Read,
    /// Its old value, which stays unless a `when` holds.
    Kept,
    /// Its old value where the form merges, and otherwise zero. Only some of its bits are assigned.
    Merged,
    /// Nothing: it is no input.
    Replaced,
}

/// A place where a line names a variable.
pub struct Mention {
    pub line: u8,
    pub start: u16,
    pub end: u16,
    pub variable: u8,
    /// The lowest bit and the type of the part that it names, unless that is the whole.
    pub part: Option<(u16, &'static str)>,
    /// It stands for the value that the instruction gives.
    pub is_after: bool,
}

impl Variable {
    pub fn dwords(&self) -> usize {
        match self.kind {
            Kind::Value => usize::from(self.bits).div_ceil(32),
            Kind::LaneBit => 2,
            Kind::Local => 0,
        }
    }

    pub fn is_input(&self) -> bool {
        self.start != Start::Replaced
    }

    /// Whether an instruction can pick the half of a register for it.
    pub fn is_half(&self) -> bool {
        self.bits <= 16
    }
}
