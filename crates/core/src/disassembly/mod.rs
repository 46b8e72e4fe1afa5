//! Decodes a whole run of bytes, so that its text assembles back to every one of them.

mod code;
mod text;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub use self::code::Code;
pub(crate) use self::code::{Mark, MarkKind, footer_start};
pub(crate) use self::text::HEADER;
use crate::decode::{Decoded, decode};
use crate::diagnostic::{Span, counted};
use crate::export::push_offset;
use crate::program::{FAULTY_OFFSET, needs_padding};
use crate::syntax::cursor::Cursor;
use crate::syntax::expression::NoSymbols;
use crate::syntax::statement::{Content, Statement};
use crate::target::Target;

/// The most dwords that an instruction has.
const LONGEST: usize = size_of::<gfxasm_isa::Words>() / 4;

/// Decoded code, with labels at the targets of its branches.
pub struct Disassembly<'a> {
    code: &'a Code,
    target: Target,
    segments: Vec<Segment>,
    /// For each byte offset, whether a branch goes there and an item starts there.
    labels: Bits,
    /// The symbols that can stand as labels, by their place among the marks.
    usable: HashSet<usize>,
    /// The first of those at each offset.
    names: HashMap<usize, &'a str>,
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
    pub kind: ItemKind,
    /// From the start of the code.
    pub offset: usize,
    pub bytes: &'a [u8],
    /// An instruction, or the name of a label or section. Empty if the bytes are no instruction.
    pub text: &'a str,
    /// What is wrong with the bytes, or what else there is to know. May be empty.
    pub remark: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ItemKind {
    /// Its text assembles to exactly its bytes.
    Instruction,
    /// Bytes that no instruction text gives. The text, if any, is the nearest reading.
    Data,
    Label,
    Section,
    /// Only a remark.
    Comment,
}

/// Decodes all of the code. Any bytes will do.
///
/// ```
/// use gfxasm_core::{Code, Target, disassemble};
///
/// let code = Code::new(0xbf82ffff_u32.to_le_bytes().to_vec());
/// let text = disassemble(&code, Target::parse("gfx900")?).to_assembly();
/// assert!(text.ends_with(".L0000:\n\ts_branch .L0000\n"));
/// # Ok::<(), gfxasm_core::TargetError>(())
/// ```
pub fn disassemble(code: &Code, target: Target) -> Disassembly<'_> {
    let segments = segments(code);
    let (mut starts, mut labels) = (Bits::new(code.bytes.len()), Bits::new(code.bytes.len()));
    for segment in &segments {
        starts.set(segment.bytes.start);
        let words = if segment.is_data { Vec::new() } else { words_of(&code.bytes[segment.bytes.clone()]) };
        let mut at = 0;
        while at < words.len() {
            let decoded = decode(&words[at..], target);
            if let Some(goal) = segment.goal(&decoded, segment.bytes.start + 4 * at, code) {
                labels.set(goal);
            }
            at += decoded.dwords();
            starts.set(segment.bytes.start + 4 * at);
        }
    }
    labels.0.iter_mut().zip(starts.0).for_each(|(labels, starts)| *labels &= starts);
    let (mut usable, mut names, mut taken) = (HashSet::new(), HashMap::new(), HashSet::new());
    for (index, mark) in code.marks.iter().enumerate() {
        if let MarkKind::Symbol(name) = &mark.kind
            && is_plain_label(name)
            && taken.insert(name)
        {
            usable.insert(index);
            names.entry(mark.offset).or_insert(name.as_str());
        }
    }
    Disassembly { code, target, segments, labels, usable, names }
}

fn segments(code: &Code) -> Vec<Segment> {
    let (mut cuts, mut sections) = (vec![0, code.bytes.len()], vec![0]);
    for mark in &code.marks {
        match mark.kind {
            MarkKind::Section(_) => sections.push(mark.offset),
            MarkKind::Symbol(_) => cuts.push(mark.offset),
            MarkKind::Data { end } => cuts.extend([mark.offset, end]),
            MarkKind::Relocation(_) => {}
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

fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect()
}

/// Whether a name reads as a label, and not as a register or as one of the assembler's own.
fn is_plain_label(name: &str) -> bool {
    let mut statement = Statement::new("", Span::default(), Cursor::new(name, 0));
    let is_symbol = statement.read_items(&NoSymbols).is_ok()
        && statement.items.first().is_some_and(|item| item.content == Content::Symbolic);
    is_symbol && Cursor::new(name, 0).identifier() == Some(name) && !name.starts_with('.')
}

impl Segment {
    /// Where a branch at that offset goes, if that is in its own section.
    #[inline]
    fn goal(&self, decoded: &Decoded, offset: usize, code: &Code) -> Option<usize> {
        let Decoded::Instruction(instruction) = decoded else { return None };
        let goal = (offset + 4).checked_add_signed(4 * isize::from(instruction.branch_offset()?))?;
        (self.section.contains(&goal) || (goal == self.section.end && goal == code.bytes.len()))
            .then_some(goal)
    }
}

impl Disassembly<'_> {
    pub fn target(&self) -> Target {
        self.target
    }

    /// Visits each item in order, and stops at the first error that `visit` returns.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&Item) -> Result<(), E>) -> Result<(), E> {
        let (mut text, mut label) = (String::new(), String::new());
        let mut marks = self.code.marks.iter().enumerate().peekable();
        for segment in &self.segments {
            let words = words_of(&self.code.bytes[segment.bytes.clone()]);
            let mut offset = segment.bytes.start;
            let mut latest_data: Option<(&[u32], usize, String)> = None;
            while offset < segment.bytes.end {
                while let Some((index, mark)) = marks.next_if(|(_, mark)| {
                    mark.offset <= offset && !matches!(mark.kind, MarkKind::Relocation(_))
                }) {
                    match &mark.kind {
                        MarkKind::Section(name) => visit(&Item::named(ItemKind::Section, offset, name))?,
                        MarkKind::Symbol(name) if self.usable.contains(&index) => {
                            visit(&Item::named(ItemKind::Label, offset, name))?
                        }
                        MarkKind::Symbol(remark) => {
                            visit(&Item { remark, ..Item::named(ItemKind::Comment, offset, "") })?
                        }
                        _ => visit(&Item {
                            remark: "data, not code",
                            ..Item::named(ItemKind::Comment, offset, "")
                        })?,
                    }
                }
                self.visit_label(offset, &mut label, &mut visit)?;
                let rest = &words[(offset - segment.bytes.start) / 4..];
                let ahead = &rest[..rest.len().min(LONGEST)];
                // Explaining bad words is slow, and padding has long runs of the same ones.
                let (kind, size, mut remark) = match latest_data.take().filter(|latest| latest.0 == ahead) {
                    Some((_, size, remark)) => (ItemKind::Data, size, remark),
                    None => self.read(segment, offset, rest, &mut label, &mut text),
                };
                if kind == ItemKind::Data && ahead.len() == LONGEST {
                    latest_data = Some((ahead, size, remark.clone()));
                }
                while let Some((_, Mark { kind: MarkKind::Relocation(relocation), .. })) =
                    marks.next_if(|(_, mark)| mark.offset < offset + size)
                {
                    remark.extend([if remark.is_empty() { "" } else { "; " }, relocation]);
                }
                visit(&Item {
                    kind,
                    offset,
                    bytes: &self.code.bytes[offset..offset + size],
                    text: &text,
                    remark: &remark,
                })?;
                offset += size;
            }
        }
        self.visit_label(self.code.bytes.len(), &mut label, &mut visit)
    }

    #[inline]
    fn visit_label<E>(
        &self,
        offset: usize,
        label: &mut String,
        visit: &mut impl FnMut(&Item) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.labels.get(offset) || self.names.contains_key(&offset) {
            return Ok(());
        }
        visit(&Item::named(ItemKind::Label, offset, self.label(offset, label)))
    }

    fn label<'s>(&'s self, offset: usize, buffer: &'s mut String) -> &'s str {
        self.names.get(&offset).copied().unwrap_or_else(|| {
            buffer.clear();
            buffer.push_str(".L");
            push_offset(buffer, offset, 2);
            buffer
        })
    }

    /// Prints what `words` start with. Returns its kind, its size and a remark.
    #[inline]
    fn read(
        &self,
        segment: &Segment,
        offset: usize,
        words: &[u32],
        label: &mut String,
        text: &mut String,
    ) -> (ItemKind, usize, String) {
        text.clear();
        let left = segment.bytes.end - offset;
        if words.is_empty() {
            let remark = format!("{}, too few for an instruction", counted(left as u64, "trailing byte"));
            return (ItemKind::Data, left, if segment.is_data { String::new() } else { remark });
        }
        if segment.is_data {
            return (ItemKind::Data, 4 * words.len().min(4), String::new());
        }
        let decoded = decode(words, self.target);
        let goal = segment.goal(&decoded, offset, self.code).filter(|&goal| self.labels.get(goal));
        let name = goal.map(|goal| self.label(goal, label));
        // Given a label, an assembler would pad this branch and move the code after it.
        let is_faulty =
            name.is_some() && words[0] as i16 == FAULTY_OFFSET && needs_padding(words, self.target);
        match decoded.print(words, self.target, name.filter(|_| !is_faulty), text) {
            Some(problem) => {
                // As data it keeps its offset, whatever becomes of the label.
                if name.is_some() {
                    text.clear();
                    decoded.print(words, self.target, None, text);
                }
                (ItemKind::Data, 4 * decoded.dwords(), problem)
            }
            None if is_faulty => (
                ItemKind::Instruction,
                4,
                format!("to {}; {} mishandles this offset", name.unwrap_or_default(), self.target),
            ),
            None => (ItemKind::Instruction, 4 * decoded.dwords(), String::new()),
        }
    }
}

impl<'a> Item<'a> {
    fn named(kind: ItemKind, offset: usize, text: &'a str) -> Self {
        Item { kind, offset, bytes: &[], text, remark: "" }
    }
}

/// A set of offsets, up to and including a limit.
struct Bits(Vec<u64>);

impl Bits {
    fn new(limit: usize) -> Bits {
        Bits(vec![0; limit / 64 + 1])
    }

    #[inline]
    fn set(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    #[inline]
    fn get(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 != 0
    }
}
