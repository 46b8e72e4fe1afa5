//! Goes through a disassembly in order, and prints each of its items.

use std::fmt::Write;
use std::ops::ControlFlow;

use gfxasm_codec::decode::pen::Pen;
use gfxasm_codec::decode::text::Text;
use gfxasm_codec::decode::{Flaw, Head, Heads, Printer, decode};
use gfxasm_codec::diagnostic::counted;
use gfxasm_codec::instruction::Instruction;
use gfxasm_isa::{FORMS, Measured, split};

use super::recent::{Key, Recent};
use super::{Disassembly, Item, ItemKind, MarkKind, Segment, first_bits, text};
use crate::program::{FAULTY_OFFSET, needs_padding, write_relocation};

/// Lines are handed on in pieces of about this size.
const CHUNK: usize = 1 << 16;

/// The search for the next label goes no further ahead, since an unmeasured instruction may come first.
const LONGEST_RUN: usize = 1024;

/// Where the items go.
pub(super) enum Sink<'a> {
    Items(&'a mut dyn FnMut(&Item) -> ControlFlow<()>),
    Lines { out: &'a mut dyn Write, shows_words: bool },
}

struct Walk<'a> {
    disassembly: &'a Disassembly<'a>,
    sink: Sink<'a>,
    /// What the sink has not had yet. Text is printed straight into its line, to save a copy.
    text: Text,
    /// Where the text of the current item starts.
    start: usize,
    remark: String,
    measures: &'a [Option<Measured>],
    next_mark: usize,
    next_mark_offset: usize,
    label: Text,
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
            sink,
            text: Text::default(),
            start: 0,
            remark: String::new(),
            measures: &self.measures,
            next_mark: 0,
            next_mark_offset: 0,
            label: Text::default(),
            latest_problem: Default::default(),
        };
        let mut recent = Recent::new(self.code.bytes.len());
        walk.go_to_mark(0);
        for segment in &self.segments {
            walk.segment(segment, &mut recent)?;
        }
        walk.branch_label(self.code.bytes.len())?;
        walk.flush()
    }
}

impl Walk<'_> {
    fn segment(&mut self, segment: &Segment, recent: &mut Recent) -> ControlFlow<()> {
        let mut offset = segment.bytes.start;
        while offset < segment.bytes.end {
            if self.next_mark_offset <= offset || self.disassembly.labels.get(offset) {
                self.headings(offset)?;
            }
            if segment.is_data || segment.bytes.end - offset < 4 {
                offset += self.data(segment, offset)?;
            } else if let [Some(_), ..] = self.measures {
                offset = self.measured_run(segment, offset, recent)?;
            } else {
                self.measures = self.measures.get(1..).unwrap_or_default();
                offset += self.unmeasured(segment, offset)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Prints measured instructions up to the next label or mark, and returns where they end.
    #[inline(never)]
    fn measured_run(
        &mut self,
        segment: &Segment,
        mut offset: usize,
        recent: &mut Recent,
    ) -> ControlFlow<(), usize> {
        let Disassembly { code, labels, target, .. } = self.disassembly;
        let (all, forms, heads) = (&code.bytes[..], &FORMS, Heads::of(*target));
        // A mark at the first instruction is one of its relocations.
        let end =
            (segment.bytes.end - 3).min(self.next_mark_offset.max(offset + 1)).min(offset + LONGEST_RUN);
        let end = labels.next(offset + 1, end);
        while offset < end
            && let [Some(measured), ref later @ ..] = *self.measures
        {
            let rest = &all[offset..];
            let (bytes, bits) = (&rest[..measured.size()], first_bits(rest).unwrap_or(0));
            let key = Key::new(bits as u64, bytes.len());
            let (slot, mut kind) = (recent.slot(key), ItemKind::Instruction);
            let started = self.begin(
                offset,
                bytes,
                #[inline(always)]
                |pen| {
                    if slot.recall(key, pen) {
                        return None;
                    }
                    let form = measured.form(forms);
                    Some((form, heads.write(form, bits as u64, pen)))
                },
            );
            if let Some((form, head)) = started {
                if head.is_all(form.syntax(), bits) {
                    self.text.truncate(self.text.len() - head.separator());
                } else {
                    let instruction = Instruction::with_length(form, &split(bits), measured.dwords.get());
                    kind = self.complete(segment, offset, instruction, head);
                }
                if kind == ItemKind::Instruction {
                    slot.keep(key, &self.text, self.start);
                }
            }
            self.finish(kind, offset, bytes)?;
            (offset, self.measures) = (offset + bytes.len(), later);
        }
        ControlFlow::Continue(offset)
    }

    /// Prints what comes after an instruction's head.
    #[inline(never)]
    fn complete(
        &mut self,
        segment: &Segment,
        offset: usize,
        instruction: Instruction,
        head: Head,
    ) -> ItemKind {
        match Printer::new(&instruction, self.disassembly.target, &mut self.text).print_after(head) {
            None => ItemKind::Instruction,
            flaw => self.explain(segment, offset, flaw),
        }
    }

    /// A branch, or words that the first pass had to decode in full. Returns their size.
    #[inline(never)]
    fn unmeasured(&mut self, segment: &Segment, offset: usize) -> ControlFlow<(), usize> {
        let Disassembly { code, labels, target, .. } = self.disassembly;
        let words = segment.words(offset, code);
        let decoded = decode(&words, *target);
        let bytes = &code.bytes[offset..offset + 4 * decoded.dwords()];
        self.begin_plainly(offset, bytes);
        let mut label = None;
        if let Some(goal) = segment.goal(&decoded, offset, code).filter(|&goal| labels.get(goal)) {
            self.label.truncate(0);
            self.disassembly.push_label(goal, &mut self.label);
            label = Some(self.label.since(0));
            // Given a label, an assembler would pad this branch and move the code after it.
            if words[0] as i16 == FAULTY_OFFSET && needs_padding(&words, *target) {
                let name = label.take().unwrap_or_default();
                self.remark = format!("to {name}; {target} mishandles this offset");
            }
        }
        let mut kind = ItemKind::Instruction;
        match decoded.instruction() {
            None => kind = self.explain(segment, offset, None),
            Some(instruction) => {
                if let Some(flaw) =
                    Printer::new(instruction, *target, &mut self.text).with_label(label).print()
                {
                    // As data it keeps its offset, whatever becomes of the label.
                    self.text.truncate(self.start);
                    Printer::new(instruction, *target, &mut self.text).print();
                    kind = self.explain(segment, offset, Some(flaw));
                }
            }
        }
        self.finish(kind, offset, bytes)?;
        ControlFlow::Continue(bytes.len())
    }

    /// A line of data, or the bytes that are left after some code. Returns their number.
    #[inline(never)]
    fn data(&mut self, segment: &Segment, offset: usize) -> ControlFlow<(), usize> {
        let left = segment.bytes.end - offset;
        let size = if left < 4 { left } else { (left & !3).min(16) };
        let bytes = &self.disassembly.code.bytes[offset..offset + size];
        self.begin_plainly(offset, bytes);
        if !segment.is_data {
            self.remark = counted(left as u64, "trailing byte") + ", too few for an instruction";
        }
        self.finish(ItemKind::Data, offset, bytes)?;
        ControlFlow::Continue(size)
    }

    /// Sets the remark for words that no text gives.
    #[cold]
    fn explain(&mut self, segment: &Segment, offset: usize, flaw: Option<Flaw>) -> ItemKind {
        let words = segment.words(offset, self.disassembly.code);
        if self.latest_problem.0 != words[..] {
            let target = self.disassembly.target;
            let problem = decode(&words, target).problem(flaw, &words, target);
            self.latest_problem = (words.to_vec(), problem);
        }
        self.remark.clone_from(&self.latest_problem.1);
        ItemKind::Data
    }

    /// Starts the item for some bytes, and lets `write` start its text.
    #[inline(always)]
    fn begin<T>(&mut self, offset: usize, bytes: &[u8], write: impl FnOnce(&mut Pen) -> T) -> T {
        let line = self.text.len();
        self.text.with_pen(
            #[inline(always)]
            |pen| {
                match self.sink {
                    Sink::Items(_) => {}
                    Sink::Lines { shows_words: false, .. } => pen.push_first(b"\t", 1),
                    Sink::Lines { shows_words: true, .. } => pen.listing_start(offset, bytes),
                }
                self.start = line + pen.len();
                write(pen)
            },
        )
    }

    #[inline(never)]
    fn begin_plainly(&mut self, offset: usize, bytes: &[u8]) {
        self.begin(offset, bytes, |_| ());
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn finish(&mut self, kind: ItemKind, offset: usize, bytes: &[u8]) -> ControlFlow<()> {
        if self.next_mark_offset < offset + bytes.len() {
            self.add_relocations(offset + bytes.len());
        }
        let is_complete = kind == ItemKind::Instruction && self.remark.is_empty();
        if is_complete && matches!(self.sink, Sink::Lines { .. }) && self.text.len() < CHUNK {
            self.text.push_first(b"\n", 1);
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
                text::complete(&mut self.text, self.start, &item, *shows_words)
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
                MarkKind::Section(name) => (ItemKind::Section, name.as_str(), ""),
                MarkKind::Symbol(name) if is_label[self.next_mark] => (ItemKind::Label, name.as_str(), ""),
                MarkKind::Symbol(name) => (ItemKind::Comment, "", name.as_str()),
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
