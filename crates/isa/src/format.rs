//! Instruction formats: which bits mean what.

use crate::field::{Field, Words};

/// One format as some processors lay it out.
#[derive(Debug)]
pub struct Format {
    /// The name in the tables, such as `VOP2_SDWA`.
    pub name: &'static str,
    /// The name that people know it by, such as `SDWA`.
    pub shown: &'static str,
    /// The mnemonic suffix that asks for this format, or nothing.
    pub suffix: &'static str,
    /// What it adds to another format that no other form does, such as `SDWA`; or nothing.
    pub extension: &'static str,
    /// It lays out one of the two operations of another format, and is no instruction alone.
    pub is_half: bool,
    /// The length without a literal or extra addresses.
    pub dwords: u8,
    /// The bits that identify the format, and the values that they may have.
    pub mask: Words,
    pub prefixes: &'static [Words],
    pub opcode: Field,
    pub fields: &'static [NamedField],
    /// The fields in which the code of a literal adds a dword.
    pub literal_sources: &'static [Field],
    /// The field that counts dwords of extra addresses.
    pub more_dwords: Field,
    pub(crate) index: u8,
}

#[derive(Debug)]
pub struct NamedField {
    pub name: &'static str,
    pub field: Field,
    pub holds: FieldContent,
}

/// What a field is for in its format. An operation may put it to another use: see [`Access`](crate::Access).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldContent {
    Result,
    /// The registers that are loaded or stored.
    Data,
    /// The first, second or third of the things that are read.
    Source(u8),
    /// A prefix, an opcode or a modifier.
    Other,
}

/// The suffixes of the short and the long form of an operation, which stand in for each other.
pub const SHORT_SUFFIX: &str = "_e32";
pub const LONG_SUFFIX: &str = "_e64";

impl Format {
    #[inline]
    pub fn is_short(&self) -> bool {
        self.suffix == SHORT_SUFFIX
    }

    #[inline]
    pub fn is_long(&self) -> bool {
        self.suffix == LONG_SUFFIX
    }

    /// Whether it is the long form, or an extension of that.
    pub fn is_or_extends_long(&self) -> bool {
        self.suffix.starts_with(LONG_SUFFIX)
    }

    pub fn is_extension(&self) -> bool {
        !self.extension.is_empty()
    }

    pub fn field(&self, name: &str) -> Option<Field> {
        self.fields.iter().find(|named| named.name == name).map(|named| named.field)
    }
}
