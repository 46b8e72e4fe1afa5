//! Goes through a disassembly in order, and prints each of its items.

use std::fmt::Write;
use std::ops::ControlFlow;

use gfxasm_codec::decode::text::Text;
use gfxasm_codec::decode::{Decoded, Flaw, Printer};
use gfxasm_codec::diagnostic::counted;
use gfxasm_codec::{Target, Wave};
use gfxasm_isa::{MAX_DWORDS, Outline};
use gfxasm_object::{MarkKind, write_relocation};

use super::item::{self, Item, ItemKind};
use super::plan::{Disassembly, Segment};
use super::printed::{PrintedTexts, Slot};
use crate::layout::{FAULTY_OFFSET, needs_padding};

/// Lines are handed on in pieces of about this size.
const CHUNK: usize = 1 << 16;

/// Where the items go.
pub(super) enum Sink<'a> {
    Items(&'a mut dyn FnMut(&Item) -> ControlFlow<()>),
    Lines { out: &'a mut dyn Write, shows_words: bool },
}

struct Walk<'a> {
    disassembly: &'a Disassembly<'a>,
    /// In the wave size of the current kernel.
    target: Target,
    sink: Sink<'a>,
    /// What the sink has not had yet. Text is printed straight into its line, to save a copy.
    text: Text,
    /// Where the text of the current item starts.
    start: usize,
    remark: String,
    outlines: std::slice::Iter<'a, Outline>,
    next_mark: usize,
    next_mark_offset: usize,
    /// Explaining bad words is slow, and padding has long runs of the same ones.
    latest_problem: (Vec<u32>, String),
}

impl Disassembly<'_> {
    /// Visits each item in order, and stops at the first error that `visit` returns.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&Item) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        _ = self.walk(Sink::Items(&mut |item| {
            result = visit(item);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }));
        result
    }

    pub(super) fn walk<'a>(&'a self, sink: Sink<'a>) -> ControlFlow<()> {
        let mut walk = Walk {
            disassembly: self,
            target: self.target,
            sink,
            text: Text::default(),
            start: 0,
            remark: String::new(),
            outlines: self.outlines.iter(),
            next_mark: 0,
            next_mark_offset: 0,
            latest_problem: Default::default(),
        };
        let mut printed = PrintedTexts::new(self.code.bytes.len());
        walk.go_to_mark(0);
        for segment in &self.segments {
            let target = segment.wave.and_then(|wave| self.target.with_wave(wave)).unwrap_or(self.target);
            if std::mem::replace(&mut walk.target, target) != target {
                printed = PrintedTexts::new(segment.bytes.len());
            }
            walk.segment(segment, &mut printed)?;
        }
        walk.branch_label(self.code.bytes.len())?;
        walk.flush()
    }
}

impl Walk<'_> {
    fn segment(&mut self, segment: &Segment, printed: &mut PrintedTexts) -> ControlFlow<()> {
        let Disassembly { code, labels, .. } = self.disassembly;
        let (words, mut offset) = (segment.instruction_words(code), segment.bytes.start);
        let mut words = &words[..];
        while offset < segment.bytes.end {
            if self.next_mark_offset <= offset || labels.get(offset) {
                self.headings(offset)?;
            }
            if words.is_empty() {
                offset += self.data(segment, offset)?;
                continue;
            }
            let outline = *self.outlines.next().expect("the search for labels took the same steps");
            let dwords = words.len().min(outline.dwords.into());
            let bytes = &code.bytes[offset..offset + 4 * dwords];
            // Asked first, so that the wait for memory passes while the line is begun.
            let slot = printed.slot(&words[..dwords]);
            let is_held = slot.holds(&words[..dwords]);
            self.begin(offset, bytes);
            let kind = if is_held {
                slot.repeat(&mut self.text);
                ItemKind::Instruction
            } else {
                self.print(segment, offset, outline, words, slot)
            };
            self.finish(kind, offset, bytes)?;
            (offset, words) = (offset + bytes.len(), &words[dwords..]);
        }
        ControlFlow::Continue(())
    }

    /// Prints the instruction that `words` start with.
    fn print(
        &mut self,
        segment: &Segment,
        offset: usize,
        outline: Outline,
        words: &[u32],
        slot: &mut Slot,
    ) -> ItemKind {
        let (Disassembly { code, labels, .. }, target) = (self.disassembly, self.target);
        let decoded = Decoded::new(outline, words, target);
        let Some(instruction) = decoded.instruction() else { return self.explain(&decoded, None, words) };
        let goal = segment.goal(&decoded, offset, code).filter(|&goal| labels.get(goal));
        if let Some(label) = goal.and_then(|goal| self.label_for_branch(goal, words)) {
            if Printer::new(instruction, target, &mut self.text).with_label(&label).print().is_none() {
                return ItemKind::Instruction;
            }
            // As data it keeps its offset, whatever becomes of the label.
            self.text.truncate(self.start);
        }
        if let Some(flaw) = Printer::new(instruction, target, &mut self.text).print() {
            return self.explain(&decoded, Some(flaw), words);
        }
        // The same words may have a label to go to elsewhere.
        if instruction.branch_offset().is_none() {
            slot.keep(&words[..decoded.dwords()], &mut self.text, self.start);
        }
        ItemKind::Instruction
    }

    fn label_for_branch(&mut self, goal: usize, words: &[u32]) -> Option<String> {
        let (target, end) = (self.disassembly.target, self.text.len());
        self.disassembly.push_label(goal, &mut self.text);
        let label = self.text.take_since(end);
        // Given a label, an assembler would pad this branch and move the code after it.
        if words[0] as i16 == FAULTY_OFFSET && needs_padding(words, target) {
            self.remark = format!("to {label}; {target} mishandles this offset");
            return None;
        }
        Some(label)
    }

    /// A line of data, or the bytes that are left after some code. Returns their number.
    #[cold]
    fn data(&mut self, segment: &Segment, offset: usize) -> ControlFlow<(), usize> {
        let left = segment.bytes.end - offset;
        let size = if left < 4 { left } else { (left & !3).min(16) };
        let bytes = &self.disassembly.code.bytes[offset..offset + size];
        self.begin(offset, bytes);
        if !segment.is_data {
            self.remark = counted(left as u64, "trailing byte") + ", too few for an instruction";
        }
        self.finish(ItemKind::Data, offset, bytes)?;
        ControlFlow::Continue(size)
    }

    /// Sets the remark for words that no text gives.
    #[cold]
    fn explain(&mut self, decoded: &Decoded, flaw: Option<Flaw>, words: &[u32]) -> ItemKind {
        let words = &words[..words.len().min(MAX_DWORDS)];
        if self.latest_problem.0 != words {
            self.latest_problem = (words.to_vec(), decoded.problem(flaw, words, self.target));
        }
        self.remark.clone_from(&self.latest_problem.1);
        ItemKind::Data
    }

    /// Starts the item for some bytes.
    #[inline(always)]
    fn begin(&mut self, offset: usize, bytes: &[u8]) {
        match self.sink {
            Sink::Items(_) => {}
            Sink::Lines { shows_words: false, .. } => self.text.push('\t'),
            Sink::Lines { shows_words: true, .. } => self.text.listing_start(offset, bytes),
        }
        self.start = self.text.len();
    }

    #[inline(always)]
    fn finish(&mut self, kind: ItemKind, offset: usize, bytes: &[u8]) -> ControlFlow<()> {
        if self.next_mark_offset < offset + bytes.len() {
            self.add_relocations(offset + bytes.len());
        }
        let is_complete = kind == ItemKind::Instruction && self.remark.is_empty();
        if is_complete && matches!(self.sink, Sink::Lines { .. }) && self.text.len() < CHUNK {
            self.text.push('\n');
            return ControlFlow::Continue(());
        }
        self.hand_on(kind, offset, bytes)
    }

    #[inline(never)]
    fn hand_on(&mut self, kind: ItemKind, offset: usize, bytes: &[u8]) -> ControlFlow<()> {
        let item = Item { kind, offset, bytes, text: "", remark: &self.remark };
        match &mut self.sink {
            Sink::Items(visit) => {
                visit(&Item { text: self.text.since(self.start), ..item })?;
                self.text.truncate(0);
            }
            Sink::Lines { shows_words, .. } => {
                item::complete(&mut self.text, self.start, &item, *shows_words)
            }
        }
        self.remark.clear();
        if self.text.len() < CHUNK { ControlFlow::Continue(()) } else { self.flush() }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        if let Sink::Lines { out, .. } = &mut self.sink
            && out.write_str(self.text.since(0)).is_err()
        {
            return ControlFlow::Break(());
        }
        self.text.truncate(0);
        ControlFlow::Continue(())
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
                MarkKind::Relocation { .. } => break,
                MarkKind::Wave(wave) => (
                    ItemKind::Comment,
                    "",
                    if *wave == Wave::W32 { "wavefront_size 32" } else { "wavefront_size 64" },
                ),
                MarkKind::Section(name) => (ItemKind::Section, name.as_str(), ""),
                MarkKind::Symbol(name, _) if is_label[self.next_mark] => (ItemKind::Label, name.as_str(), ""),
                MarkKind::Symbol(name, _) => (ItemKind::Comment, "", name.as_str()),
                MarkKind::Data { .. } => (ItemKind::Comment, "", "data, not code"),
            };
            self.start = self.text.len();
            self.text.push_str(text);
            self.remark.push_str(remark);
            self.hand_on(kind, offset, &[])?;
            self.go_to_mark(self.next_mark + 1);
        }
        self.branch_label(offset)
    }

    /// The label that branches go to, unless a symbol serves as that.
    fn branch_label(&mut self, offset: usize) -> ControlFlow<()> {
        if !self.disassembly.labels.get(offset) || self.disassembly.symbol_at(offset).is_some() {
            return ControlFlow::Continue(());
        }
        self.start = self.text.len();
        self.disassembly.push_label(offset, &mut self.text);
        self.hand_on(ItemKind::Label, offset, &[])
    }

    /// Takes all the marks before `end`, so that a mark inside an instruction holds up no others.
    #[inline(never)]
    fn add_relocations(&mut self, end: usize) {
        while self.next_mark_offset < end {
            if let MarkKind::Relocation { kind, name, addend } =
                &self.disassembly.code.marks[self.next_mark].kind
            {
                self.remark.push_str(if self.remark.is_empty() { "" } else { "; " });
                _ = write_relocation(&mut self.remark, kind, name, *addend);
            }
            self.go_to_mark(self.next_mark + 1);
        }
    }
}
