//! Machine code, with whatever its file says about it.

use gfxasm_codec::target::{Target, Wave};
use gfxasm_isa::FOOTER_MARKS;

use crate::import::{Detection, Options, detect_code};

/// Bytes to decode. From a code object they come with symbols and a target.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub bytes: Vec<u8>,
    /// In the order of their offsets.
    pub(crate) marks: Vec<Mark>,
    /// The processor that a code object is for.
    pub(crate) declared: Option<Target>,
    /// One that the text around some hex mentions.
    pub(crate) hint: Option<Target>,
    pub wave: Option<Wave>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub offset: usize,
    pub kind: MarkKind,
}

#[derive(Clone, Debug)]
pub enum MarkKind {
    /// A code section other than `.text`, which comes first.
    Section(String),
    Symbol(String),
    Data {
        end: usize,
    },
    Relocation {
        kind: &'static str,
        name: String,
        addend: i64,
    },
}

impl Code {
    /// Raw machine code, as it lies in memory.
    pub fn new(bytes: Vec<u8>) -> Code {
        let Some((offset, hint)) = footer(&bytes) else { return Code { bytes, ..Code::default() } };
        let marks = vec![Mark { offset, kind: MarkKind::Data { end: bytes.len() } }];
        Code { bytes, marks, hint: Some(hint), ..Code::default() }
    }

    /// Of a code object, its code sections, with `.text` first.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Finds the processor and wave size, as far as `options` leaves them open.
    pub fn detect(&self, options: &Options) -> Detection {
        detect_code(self, options)
    }

    /// The bytes without data at either end.
    pub(crate) fn instruction_bytes(&self) -> &[u8] {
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

/// Where the footer of a PS4 shader starts, and its processor. The first instruction holds its place, in qwords.
pub fn footer(bytes: &[u8]) -> Option<(usize, Target)> {
    let count = bytes.strip_prefix(&0xbeeb_03ff_u32.to_le_bytes())?.first_chunk()?;
    let start = usize::try_from((u64::from(u32::from_le_bytes(*count)) + 1) * 8).ok()?;
    let rest = bytes.get(start..)?;
    let (_, processor) = FOOTER_MARKS.pairs().find(|(mark, _)| rest.starts_with(mark.as_bytes()))?;
    Some((start, Target::parse(processor).ok()?))
}
