//! Code, and the places in it that have a name or a meaning.

use std::ops::Range;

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
    /// In order. Unless there are none, only these bytes are decoded.
    pub picked: Vec<Range<usize>>,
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
    /// With its size, which is zero if the file does not say.
    Symbol(String, usize),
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
    /// Narrows what is decoded to the symbols that pass a test. One without a size reaches to the next.
    pub fn pick(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let is_start = |mark: &&Mark| matches!(mark.kind, MarkKind::Symbol(..) | MarkKind::Section(_));
        let starts = Vec::from_iter(self.marks.iter().filter(is_start).map(|mark| mark.offset));
        for Mark { offset, kind } in &self.marks {
            let &MarkKind::Symbol(ref name, size) = kind else { continue };
            if !is_wanted(name) {
                continue;
            }
            let next = starts
                .get(starts.partition_point(|start| start <= offset))
                .map_or(self.bytes.len(), |&next| next);
            let end = if size == 0 { next } else { offset + size };
            match self.picked.last_mut() {
                Some(last) if *offset < last.end => last.end = last.end.max(end),
                _ => self.picked.push(*offset..end),
            }
        }
        let picked = &self.picked;
        let range_at = |offset| picked.get(picked.partition_point(|range| range.end <= offset));
        self.marks.retain(|mark| range_at(mark.offset).is_some_and(|range| range.start <= mark.offset));
    }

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
