//! Decodes a whole run of bytes, so that its text assembles back to every one of them.

mod code;
mod items;
mod recent;
mod text;

use std::collections::HashSet;
use std::ops::Range;

use arrayvec::ArrayVec;
use gfxasm_isa::{MAX_DWORDS, Measured};

pub use self::code::Code;
pub use self::code::{Mark, MarkKind, footer};
pub use self::text::HEADER;
use gfxasm_codec::decode::text::Text;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::NoSymbols;
use gfxasm_codec::syntax::statement::{Content, Statement};
use gfxasm_codec::target::Target;

/// Decoded code, with labels at the targets of its branches.
pub struct Disassembly<'a> {
    code: &'a Code,
    target: Target,
    segments: Vec<Segment>,
    /// For each instruction in turn, what the search for labels found out, unless it took decoding.
    measures: Vec<Option<Measured>>,
    /// For each byte offset, whether a branch goes there and an item starts there.
    labels: Bits,
    /// For each mark, whether it is a symbol that can stand as a label.
    is_label: Vec<bool>,
    /// Those symbols, by offset.
    symbols: Vec<(usize, &'a str)>,
}

/// Bytes that are decoded in one go: no symbol or section starts inside them.
struct Segment {
    bytes: Range<usize>,
    section: Range<usize>,
    is_data: bool,
}

/// One line of a disassembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item<'a> {
    /// What the line is.
    pub kind: ItemKind,
    /// From the start of the code.
    pub offset: usize,
    /// Empty for a label, a section or a comment.
    pub bytes: &'a [u8],
    /// An instruction, or the name of a label or section. Empty if the bytes are no instruction.
    pub text: &'a str,
    /// What is wrong with the bytes, or what else there is to know. May be empty.
    pub remark: &'a str,
}

/// The sorts of [`Item`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ItemKind {
    /// Its text assembles to exactly its bytes.
    Instruction,
    /// Bytes that no instruction text gives. The text, if any, is the nearest reading.
    Data,
    /// A symbol, or a branch's target.
    Label,
    /// The start of a code section other than `.text`.
    Section,
    /// Only a remark.
    Comment,
}

/// Decodes all of the code. Any bytes will do.
///
/// ```
/// use gfxasm_asm::{Code, disassemble};
/// use gfxasm_codec::Target;
///
/// let code = Code::new(0xbf82ffff_u32.to_le_bytes().to_vec());
/// let text = disassemble(&code, Target::parse("gfx900")?).to_assembly();
/// assert!(text.ends_with(".L0000:\n\ts_branch .L0000\n"));
/// # Ok::<(), gfxasm_codec::TargetError>(())
/// ```
pub fn disassemble(code: &Code, target: Target) -> Disassembly<'_> {
    let (segments, opcodes) = (segments(code), target.processor.opcodes());
    let mut measures = Vec::with_capacity(code.bytes.len() / 4);
    let (mut starts, mut labels) = (Bits::new(code.bytes.len()), Bits::new(code.bytes.len()));
    for segment in &segments {
        starts.set(segment.bytes.start);
        let (all, mut offset) = (&code.bytes[..], segment.bytes.start);
        let end = if segment.is_data { offset } else { segment.bytes.end };
        while offset + 4 <= end {
            let measured = first_bits(&all[offset..]).and_then(|bits| opcodes.measure(bits));
            let measured = measured.filter(|found| offset + found.size() <= end);
            offset += match measured {
                Some(measured) => measured.size(),
                None => {
                    let decoded = decode(&segment.words(offset, code), target);
                    segment.goal(&decoded, offset, code).inspect(|&goal| labels.set(goal));
                    4 * decoded.dwords()
                }
            };
            measures.push(measured);
            starts.set(offset);
        }
    }
    labels.0.iter_mut().zip(starts.0).for_each(|(labels, starts)| *labels &= starts);
    let (mut is_label, mut symbols, mut taken) = (vec![false; code.marks.len()], Vec::new(), HashSet::new());
    for (index, mark) in code.marks.iter().enumerate() {
        if let MarkKind::Symbol(name) = &mark.kind
            && is_plain_label(name)
            && taken.insert(name)
        {
            is_label[index] = true;
            symbols.push((mark.offset, name.as_str()));
        }
    }
    Disassembly { code, target, segments, measures, labels, is_label, symbols }
}

fn segments(code: &Code) -> Vec<Segment> {
    let (mut cuts, mut sections) = (vec![0, code.bytes.len()], vec![0]);
    for mark in &code.marks {
        match mark.kind {
            MarkKind::Section(_) => sections.push(mark.offset),
            MarkKind::Symbol(_) => cuts.push(mark.offset),
            MarkKind::Data { end } => cuts.extend([mark.offset, end]),
            MarkKind::Relocation { .. } => {}
        }
    }
    sections.push(code.bytes.len());
    cuts.extend(&sections);
    cuts.sort_unstable();
    cuts.dedup();
    let (mut marks, mut data_end) = (code.marks.iter().peekable(), 0);
    let segment = |pair: &[usize]| {
        while let Some(mark) = marks.next_if(|mark| mark.offset <= pair[0]) {
            if let MarkKind::Data { end } = mark.kind {
                data_end = end.max(data_end);
            }
        }
        let next = sections.partition_point(|&start| start <= pair[0]);
        Segment {
            bytes: pair[0]..pair[1],
            section: sections[next - 1]..sections[next],
            is_data: pair[0] < data_end,
        }
    };
    cuts.windows(2).map(segment).collect()
}

/// The first four dwords, if there are so many.
#[inline(always)]
fn first_bits(bytes: &[u8]) -> Option<u128> {
    Some(u128::from_le_bytes(*bytes.first_chunk()?))
}

/// Whether a name reads as a label, and not as a register or as one of the assembler's own.
fn is_plain_label(name: &str) -> bool {
    let mut statement = Statement::new("", Span::default(), Cursor::new(name, 0));
    let is_symbol = statement.read_items(&NoSymbols).is_ok()
        && statement.items.first().is_some_and(|item| item.content == Content::Symbolic);
    is_symbol && Cursor::new(name, 0).identifier() == Some(name) && !name.starts_with('.')
}

impl Segment {
    /// As many of its words from an offset on as an instruction can have.
    fn words(&self, offset: usize, code: &Code) -> ArrayVec<u32, MAX_DWORDS> {
        let dwords = code.bytes[offset..self.bytes.end].as_chunks().0;
        dwords.iter().take(MAX_DWORDS).map(|&dword| u32::from_le_bytes(dword)).collect()
    }

    /// Where a branch at that offset goes, if that is in its own section.
    fn goal(&self, decoded: &Decoded, offset: usize, code: &Code) -> Option<usize> {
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
    fn symbol_at(&self, offset: usize) -> Option<&str> {
        let &(at, name) = self.symbols.get(self.symbols.partition_point(|symbol| symbol.0 < offset))?;
        (at == offset).then_some(name)
    }

    fn push_label(&self, offset: usize, out: &mut Text) {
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
struct Bits(Vec<u64>);

impl Bits {
    fn new(limit: usize) -> Bits {
        Bits(vec![0; limit / 64 + 1])
    }

    #[inline(always)]
    fn set(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    /// The first member in `start..end`, or else `end`.
    fn next(&self, mut start: usize, end: usize) -> usize {
        while start < end {
            match self.0[start / 64] >> (start % 64) {
                0 => start += 64 - start % 64,
                bits => return end.min(start + bits.trailing_zeros() as usize),
            }
        }
        end
    }

    #[inline(always)]
    fn get(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 != 0
    }
}
