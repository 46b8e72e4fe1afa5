//! Goes through a disassembly in order, and prints each of its items.

use std::ops::ControlFlow;

use super::{Disassembly, Item, ItemKind, MarkKind, Segment, words_of};
use crate::decode::text::Text;
use crate::decode::{Decoded, Decoder, Flaw};
use crate::diagnostic::counted;
use crate::program::{FAULTY_OFFSET, needs_padding};

/// What goes before the text of an instruction or of data.
#[derive(Clone, Copy)]
pub(super) enum Lead {
    Nothing,
    Tab,
    OffsetAndWords,
}

/// An item whose text has just been appended to the output, from `start` on.
pub(super) struct Entry<'a> {
    pub kind: ItemKind,
    pub offset: usize,
    pub bytes: &'a [u8],
    pub start: usize,
    pub remark: &'a str,
}

type Visit<'v> = &'v mut dyn FnMut(&mut Text, &Entry) -> ControlFlow<()>;

struct Walk<'a> {
    disassembly: &'a Disassembly<'a>,
    decoder: Decoder,
    lead: Lead,
    out: &'a mut Text,
    visit: Visit<'a>,
    next_mark: usize,
    next_mark_offset: usize,
    /// For the item being printed.
    remark: String,
    label: Text,
    /// Explaining bad words is slow, and padding has long runs of the same ones.
    latest_problem: (Vec<u32>, String),
}

impl Disassembly<'_> {
    /// Visits each item in order, and stops at the first error that `visit` returns.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&Item) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        _ = self.walk(Lead::Nothing, &mut Text::default(), &mut |out, entry| {
            let Entry { kind, offset, bytes, start, remark } = *entry;
            result = visit(&Item { kind, offset, bytes, text: out.since(start), remark });
            out.truncate(0);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result
    }

    /// Text is printed straight into `out`, since copying it there would take as long again.
    pub(super) fn walk(&self, lead: Lead, out: &mut Text, visit: Visit) -> ControlFlow<()> {
        let mut walk = Walk {
            disassembly: self,
            decoder: Decoder::new(self.target),
            lead,
            out,
            visit,
            next_mark: 0,
            next_mark_offset: 0,
            remark: String::new(),
            label: Text::default(),
            latest_problem: Default::default(),
        };
        walk.go_to_mark(0);
        for segment in &self.segments {
            walk.segment(segment)?;
        }
        walk.branch_label(self.code.bytes.len())
    }
}

impl Walk<'_> {
    fn segment(&mut self, segment: &Segment) -> ControlFlow<()> {
        let Disassembly { code, labels, .. } = self.disassembly;
        let words = if segment.is_data { Vec::new() } else { words_of(&code.bytes[segment.bytes.clone()]) };
        let (mut offset, mut rest) = (segment.bytes.start, &words[..]);
        while offset < segment.bytes.end {
            if self.next_mark_offset <= offset || labels.get(offset) {
                self.headings(offset)?;
            }
            if rest.is_empty() {
                offset += self.data(segment, offset)?;
                continue;
            }
            let decoded = self.decoder.decode(rest);
            let bytes = &code.bytes[offset..offset + 4 * decoded.dwords()];
            let start = self.begin(offset, bytes);
            let kind = self.print(&decoded, rest, segment.goal(&decoded, offset, code));
            self.finish(kind, offset, bytes, start)?;
            (offset, rest) = (offset + bytes.len(), &rest[decoded.dwords()..]);
        }
        ControlFlow::Continue(())
    }

    /// A line of data, or the bytes that are left after some code. Returns their number.
    #[inline(never)]
    fn data(&mut self, segment: &Segment, offset: usize) -> ControlFlow<(), usize> {
        let left = segment.bytes.end - offset;
        let bytes =
            &self.disassembly.code.bytes[offset..][..if left < 4 { left } else { (left & !3).min(16) }];
        let start = self.begin(offset, bytes);
        if !segment.is_data {
            self.remark = counted(left as u64, "trailing byte") + ", too few for an instruction";
        }
        self.finish(ItemKind::Data, offset, bytes, start)?;
        ControlFlow::Continue(bytes.len())
    }

    /// Starts the line for some bytes, and returns where its text goes.
    #[inline(always)]
    fn begin(&mut self, offset: usize, bytes: &[u8]) -> usize {
        match self.lead {
            Lead::Nothing => {}
            Lead::Tab => self.out.push('\t'),
            Lead::OffsetAndWords => self.out.listing_start(offset, bytes),
        }
        self.remark.clear();
        self.out.len()
    }

    #[inline(always)]
    fn finish(&mut self, kind: ItemKind, offset: usize, bytes: &[u8], start: usize) -> ControlFlow<()> {
        if self.next_mark_offset < offset + bytes.len() {
            self.add_relocations(offset + bytes.len());
        }
        (self.visit)(self.out, &Entry { kind, offset, bytes, start, remark: &self.remark })
    }

    /// Prints what `words` start with, and sets the remark. `goal` is where a branch goes.
    #[inline(always)]
    fn print(&mut self, decoded: &Decoded, words: &[u32], goal: Option<usize>) -> ItemKind {
        let (Disassembly { labels, target, .. }, start) = (self.disassembly, self.out.len());
        let mut label = None;
        if let Some(goal) = goal.filter(|&goal| labels.get(goal)) {
            self.label.truncate(0);
            self.disassembly.push_label(goal, &mut self.label);
            label = Some(self.label.since(0));
            // Given a label, an assembler would pad this branch and move the code after it.
            if words[0] as i16 == FAULTY_OFFSET && needs_padding(words, *target) {
                self.remark =
                    format!("to {}; {target} mishandles this offset", label.take().unwrap_or_default());
            }
        }
        let mut flaw = None;
        if let Decoded::Instruction(instruction) = decoded {
            flaw = self.decoder.printer(instruction, self.out).with_label(label).print();
            if flaw.is_none() {
                return ItemKind::Instruction;
            }
            // As data it keeps its offset, whatever becomes of the label.
            self.out.truncate(start);
            self.out.push_str(&instruction.printed(*target).text);
        }
        self.explain(decoded, words, flaw);
        ItemKind::Data
    }

    #[cold]
    fn explain(&mut self, decoded: &Decoded, words: &[u32], flaw: Option<Flaw>) {
        let ahead = &words[..words.len().min(gfxasm_isa::MAX_DWORDS)];
        if self.latest_problem.0 != ahead {
            self.latest_problem = (ahead.to_vec(), decoded.problem(flaw, words, self.disassembly.target));
        }
        self.remark.clone_from(&self.latest_problem.1);
    }

    fn go_to_mark(&mut self, index: usize) {
        self.next_mark = index;
        self.next_mark_offset = self.disassembly.code.marks.get(index).map_or(usize::MAX, |mark| mark.offset);
    }

    /// The sections, symbols, data and labels that start at an offset.
    #[inline(never)]
    fn headings(&mut self, offset: usize) -> ControlFlow<()> {
        let Disassembly { code, is_label, .. } = self.disassembly;
        while self.next_mark_offset <= offset {
            let (kind, text, remark) = match &code.marks[self.next_mark].kind {
                MarkKind::Relocation(_) => break,
                MarkKind::Section(name) => (ItemKind::Section, name.as_str(), ""),
                MarkKind::Symbol(name) if is_label[self.next_mark] => (ItemKind::Label, name.as_str(), ""),
                MarkKind::Symbol(name) => (ItemKind::Comment, "", name.as_str()),
                MarkKind::Data { .. } => (ItemKind::Comment, "", "data, not code"),
            };
            let start = self.out.len();
            self.out.push_str(text);
            (self.visit)(self.out, &Entry { kind, offset, bytes: &[], start, remark })?;
            self.go_to_mark(self.next_mark + 1);
        }
        self.branch_label(offset)
    }

    /// The label that branches go to, unless a symbol serves as that.
    fn branch_label(&mut self, offset: usize) -> ControlFlow<()> {
        if !self.disassembly.labels.get(offset) || self.disassembly.symbol_at(offset).is_some() {
            return ControlFlow::Continue(());
        }
        let start = self.out.len();
        self.disassembly.push_label(offset, self.out);
        (self.visit)(self.out, &Entry { kind: ItemKind::Label, offset, bytes: &[], start, remark: "" })
    }

    /// Takes all the marks before `end`, so that a mark inside an instruction holds up no others.
    #[inline(never)]
    fn add_relocations(&mut self, end: usize) {
        while self.next_mark_offset < end {
            if let MarkKind::Relocation(relocation) = &self.disassembly.code.marks[self.next_mark].kind {
                self.remark.push_str(if self.remark.is_empty() { "" } else { "; " });
                self.remark.push_str(relocation);
            }
            self.go_to_mark(self.next_mark + 1);
        }
    }
}
