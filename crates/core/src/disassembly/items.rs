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
            remark: String::new(),
            label: Text::default(),
            latest_problem: Default::default(),
        };
        for segment in &self.segments {
            walk.segment(segment)?;
        }
        walk.branch_label(self.code.bytes.len())
    }
}

impl Walk<'_> {
    fn segment(&mut self, segment: &Segment) -> ControlFlow<()> {
        let Disassembly { code, labels, .. } = self.disassembly;
        let words = words_of(&code.bytes[segment.bytes.clone()]);
        let mut offset = segment.bytes.start;
        while offset < segment.bytes.end {
            if self.has_mark_before(offset + 1) {
                self.headings(offset)?;
            }
            if labels.get(offset) {
                self.branch_label(offset)?;
            }
            let rest = &words[(offset - segment.bytes.start) / 4..];
            let decoded = (!segment.is_data && !rest.is_empty()).then(|| self.decoder.decode(rest));
            let size = match &decoded {
                Some(decoded) => 4 * decoded.dwords(),
                None if rest.is_empty() => segment.bytes.end - offset,
                None => 4 * rest.len().min(4),
            };
            let bytes = &code.bytes[offset..offset + size];
            match self.lead {
                Lead::Nothing => {}
                Lead::Tab => self.out.push('\t'),
                Lead::OffsetAndWords => self.out.listing_start(offset, bytes),
            }
            let (start, mut kind) = (self.out.len(), ItemKind::Data);
            self.remark.clear();
            match &decoded {
                Some(decoded) => kind = self.print(decoded, rest, segment.goal(decoded, offset, code)),
                None if segment.is_data => {}
                None => self.remark = counted(size as u64, "trailing byte") + ", too few for an instruction",
            }
            if self.has_mark_before(offset + size) {
                self.add_relocations(offset + size);
            }
            (self.visit)(self.out, &Entry { kind, offset, bytes, start, remark: &self.remark })?;
            offset += size;
        }
        ControlFlow::Continue(())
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

    #[inline(always)]
    fn has_mark_before(&self, end: usize) -> bool {
        matches!(self.disassembly.code.marks.get(self.next_mark), Some(mark) if mark.offset < end)
    }

    /// The sections, symbols and data that start at an offset.
    fn headings(&mut self, offset: usize) -> ControlFlow<()> {
        let Disassembly { code, is_label, .. } = self.disassembly;
        while self.has_mark_before(offset + 1) {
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
            self.next_mark += 1;
        }
        ControlFlow::Continue(())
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
    fn add_relocations(&mut self, end: usize) {
        while self.has_mark_before(end) {
            if let MarkKind::Relocation(relocation) = &self.disassembly.code.marks[self.next_mark].kind {
                self.remark.push_str(if self.remark.is_empty() { "" } else { "; " });
                self.remark.push_str(relocation);
            }
            self.next_mark += 1;
        }
    }
}
