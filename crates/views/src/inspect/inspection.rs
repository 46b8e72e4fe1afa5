//! What the inspector shows.

use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::target::Target;

use crate::brief::Brief;

/// One row of a comparison, bit by bit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// The mnemonic.
    pub title: String,
    pub entry: Option<Brief>,
    /// One for each column.
    pub encodings: Vec<Encoding>,
    /// What moved, grew or was renumbered between the columns' processors.
    pub sentences: Vec<String>,
    pub operands: Vec<PackedOperand>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoding {
    pub target: Target,
    /// How the instruction reads there if that differs, or why it is not there.
    pub note: String,
    /// The fields of each dword, from its highest bit down. Together they cover every bit.
    pub words: Vec<Vec<BitField>>,
}

/// Adjacent bits with one meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BitField {
    pub name: &'static str,
    /// A caption that fits the bits, where cutting the name short would say nothing. Otherwise empty.
    pub short: &'static str,
    /// What the bits say, such as `v1`. Empty for a modifier at its default.
    pub value: String,
    pub role: FieldRole,
    /// Binary digits, highest first.
    pub bits: String,
    /// The place of the highest bit in the whole instruction, where bit 32 starts the second dword.
    pub high: u32,
    /// The source text that these bits encode.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FieldRole {
    Encoding,
    Opcode,
    /// A result, or the data of a load or store.
    Destination,
    Source0,
    Source1,
    Source2,
    Modifier,
    Literal,
    Unused,
}

impl FieldRole {
    /// The variant's name in lower case.
    pub fn name(self) -> &'static str {
        [
            "encoding",
            "opcode",
            "destination",
            "source0",
            "source1",
            "source2",
            "modifier",
            "literal",
            "unused",
        ][self as usize]
    }
}

/// An operand or modifier that holds several values, opened up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackedOperand {
    /// Its text.
    pub title: String,
    /// Names and values.
    pub parts: Vec<(String, String)>,
    /// For DPP and swizzles: the lane that each lane reads, if it reads one.
    pub lanes: Vec<Option<u8>>,
}
