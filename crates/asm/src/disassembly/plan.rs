//! Finds where the items of some code start, and which places get labels.

use std::collections::HashSet;
use std::ops::Range;

use gfxasm_codec::decode::text::Text;
use gfxasm_codec::decode::{Decoded, outline};
use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::NoSymbols;
use gfxasm_codec::syntax::statement::{Content, Statement};
use gfxasm_codec::target::{Target, Wave};
use gfxasm_isa::Outline;
use gfxasm_object::{MarkKind, Object};

/// Decoded code, with labels at the targets of its branches.
pub struct Disassembly<'a> {
    pub(super) code: &'a Object,
    pub(super) target: Target,
    pub(super) segments: Vec<Segment>,
    /// Of each instruction in turn, from the search for labels.
    pub(super) outlines: Vec<Outline>,
    /// For each byte offset, whether a branch goes there and an item starts there.
    pub(super) labels: Bits,
    /// For each mark, whether it is a symbol that can stand as a label.
    pub(super) is_label: Vec<bool>,
    /// Those symbols, by offset.
    pub(super) symbols: Vec<(usize, &'a str)>,
}

/// Bytes that are decoded in one go: no symbol or section starts inside them.
pub(super) struct Segment {
    pub(super) bytes: Range<usize>,
    pub(super) section: Range<usize>,
    pub(super) is_data: bool,
    /// That of its kernel, where kernels differ.
    pub(super) wave: Option<Wave>,
}

/// Decodes all of the code. Any bytes will do.
pub fn disassemble(code: &Object, target: Target) -> Disassembly<'_> {
    let segments = segments(code);
    let mut outlines = Vec::with_capacity(code.bytes.len() / 4);
    let (mut starts, mut labels) = (Bits::new(code.bytes.len()), Bits::new(code.bytes.len()));
    for segment in &segments {
        starts.set(segment.bytes.start);
        let (words, mut at) = (segment.instruction_words(code), 0);
        while at < words.len() {
            let outline = outline(&words[at..], target);
            if outline.form().is_some_and(|form| form.syntax().precomputed.branch.is_some()) {
                let (branch, offset) =
                    (Decoded::new(outline, &words[at..], target), segment.bytes.start + 4 * at);
                segment.goal(&branch, offset, code).inspect(|&goal| labels.set(goal));
            }
            outlines.push(outline);
            at += usize::from(outline.dwords);
            starts.set(segment.bytes.start + 4 * at.min(words.len()));
        }
    }
    labels.0.iter_mut().zip(starts.0).for_each(|(labels, starts)| *labels &= starts);
    let (mut is_label, mut symbols, mut taken) = (vec![false; code.marks.len()], Vec::new(), HashSet::new());
    for (index, mark) in code.marks.iter().enumerate() {
        if let MarkKind::Symbol(name, _) = &mark.kind
            && is_plain_label(name)
            && taken.insert(name)
        {
            is_label[index] = true;
            symbols.push((mark.offset, name.as_str()));
        }
    }
    Disassembly { code, target, segments, outlines, labels, is_label, symbols }
}

fn segments(code: &Object) -> Vec<Segment> {
    let (mut cuts, mut sections) = (vec![0, code.bytes.len()], vec![0]);
    for mark in &code.marks {
        match mark.kind {
            MarkKind::Section(_) => sections.push(mark.offset),
            MarkKind::Symbol(..) => cuts.push(mark.offset),
            MarkKind::Data { end } => cuts.extend([mark.offset, end]),
            MarkKind::Relocation { .. } | MarkKind::Wave(_) => {}
        }
    }
    sections.push(code.bytes.len());
    cuts.extend(&sections);
    cuts.extend(code.picked.iter().flat_map(|range| [range.start, range.end]));
    cuts.sort_unstable();
    cuts.dedup();
    let (mut marks, mut data_end, mut wave) = (code.marks.iter().peekable(), 0, None);
    let segment = |pair: &[usize]| {
        while let Some(mark) = marks.next_if(|mark| mark.offset <= pair[0]) {
            match mark.kind {
                MarkKind::Data { end } => data_end = end.max(data_end),
                MarkKind::Wave(own) => wave = Some(own),
                _ => {}
            }
        }
        let next = sections.partition_point(|&start| start <= pair[0]);
        Segment {
            bytes: pair[0]..pair[1],
            section: sections[next - 1]..sections[next],
            is_data: pair[0] < data_end,
            wave,
        }
    };
    // What was picked stands alone, so a branch out of it gets no label.
    let narrowed = |segment: Segment| {
        let picked = code.picked.get(code.picked.partition_point(|range| range.end <= segment.bytes.start));
        match picked.filter(|range| range.start <= segment.bytes.start) {
            Some(range) => Some(Segment { section: range.clone(), ..segment }),
            None => code.picked.is_empty().then_some(segment),
        }
    };
    cuts.windows(2).map(segment).filter_map(narrowed).collect()
}

/// Whether a name reads as a label, and not as a register or as one of the assembler's own.
fn is_plain_label(name: &str) -> bool {
    let mut statement = Statement::new("", Span::default(), Cursor::new(name, 0));
    let is_symbol = statement.read_items(&NoSymbols).is_ok()
        && statement.items.first().is_some_and(|item| item.content == Content::Symbolic);
    is_symbol && Cursor::new(name, 0).identifier() == Some(name) && !name.starts_with('.')
}

impl Segment {
    /// Its whole dwords, unless it is data.
    pub(super) fn instruction_words(&self, code: &Object) -> Vec<u32> {
        let bytes = if self.is_data { &[] } else { &code.bytes[self.bytes.clone()] };
        bytes.as_chunks().0.iter().map(|&dword| u32::from_le_bytes(dword)).collect()
    }

    /// Where a branch at that offset goes, if that is in its own section.
    pub(super) fn goal(&self, decoded: &Decoded, offset: usize, code: &Object) -> Option<usize> {
        let goal =
            (offset + 4).checked_add_signed(4 * isize::from(decoded.instruction()?.branch_offset()?))?;
        (self.section.contains(&goal) || (goal == self.section.end && goal == code.bytes.len()))
            .then_some(goal)
    }
}

impl Disassembly<'_> {
    /// What the code is decoded for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The first symbol at an offset that can stand as a label.
    pub(super) fn symbol_at(&self, offset: usize) -> Option<&str> {
        let &(at, name) = self.symbols.get(self.symbols.partition_point(|symbol| symbol.0 < offset))?;
        (at == offset).then_some(name)
    }

    pub(super) fn push_label(&self, offset: usize, out: &mut Text) {
        match self.symbol_at(offset) {
            Some(name) => out.push_str(name),
            None => {
                out.push_str(".L");
                out.offset(offset);
            }
        }
    }
}

/// A set of offsets, up to and including a limit.
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub(super) fn new(limit: usize) -> Bits {
        Bits(vec![0; limit / 64 + 1])
    }

    pub(super) fn set(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    pub(super) fn get(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 != 0
    }
}
