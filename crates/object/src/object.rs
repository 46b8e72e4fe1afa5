//! Code, and the places in it that have a name or a meaning.

use gfxasm_codec::{Target, Wave};

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// The code sections, with `.text` first.
    pub bytes: Vec<u8>,
    /// In the order of their offsets.
    pub marks: Vec<Mark>,
    /// The processor that a code object is for.
    pub declared: Option<Target>,
    /// What the file calls it, even if no such processor is known.
    pub stated_name: Option<String>,
    /// That of the first kernel.
    pub wave: Option<Wave>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub offset: usize,
    pub kind: MarkKind,
}

#[derive(Clone, Debug)]
pub enum MarkKind {
    /// A code section other than `.text`.
    Section(String),
    Symbol(String),
    /// A kernel starts, in a file whose kernels differ in wave size.
    Wave(Wave),
    Data {
        end: usize,
    },
    Relocation {
        kind: &'static str,
        name: String,
        addend: i64,
    },
}

impl Object {
    /// The bytes without data at either end.
    pub fn instruction_bytes(&self) -> &[u8] {
        let mut range = 0..self.bytes.len();
        for mark in &self.marks {
            match mark.kind {
                MarkKind::Data { end } if mark.offset == 0 => range.start = end,
                MarkKind::Data { end } if end == self.bytes.len() => range.end = mark.offset,
                _ => {}
            }
        }
        self.bytes.get(range).unwrap_or_default()
    }
}
