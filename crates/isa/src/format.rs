//! Instruction formats: which bits mean what.

use crate::{FORMS, Field, Form, Words};

/// One format as some processors lay it out.
#[derive(Debug)]
pub struct Format {
    /// The name in the tables, such as `VOP2_SDWA`.
    pub name: &'static str,
    /// The name that people know it by, such as `SDWA`.
    pub shown: &'static str,
    /// The mnemonic suffix that asks for this format, or nothing.
    pub suffix: &'static str,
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
}

/// The forms of one format, by opcode.
pub(crate) struct OpcodeIndex {
    /// Where each opcode's run starts in `forms`; one more entry ends the last run.
    pub starts: &'static [u16],
    pub forms: &'static [u16],
}

impl Format {
    #[inline]
    pub fn matches(&self, words: &Words) -> bool {
        self.prefixes.iter().any(|prefix| (0..words.len()).all(|at| words[at] & self.mask[at] == prefix[at]))
    }

    /// The forms with that opcode, on any processor that has this layout.
    #[inline]
    pub fn forms(&self, opcode: u32) -> impl Iterator<Item = &'static Form> + use<> {
        let index = &crate::tables::OPCODE_INDEXES[usize::from(self.index)];
        let run = match index.starts.get(opcode as usize..) {
            Some(&[start, end, ..]) => usize::from(start)..usize::from(end),
            _ => 0..0,
        };
        index.forms[run].iter().map(|&form| &FORMS[usize::from(form)])
    }

    pub fn field(&self, name: &str) -> Option<Field> {
        self.fields.iter().find(|named| named.name == name).map(|named| named.field)
    }
}
