//! Goes through a range of a section, and writes its symbols, code and data.

use std::fmt::Write;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use gfxasm_codec::{Wave, disassemble_instruction};
use gfxasm_isa::{KERNEL_DESCRIPTOR, KERNEL_HEADER};
use gfxasm_object::descriptor::SUFFIX;
use gfxasm_object::module::{
    Module, Reference, STT_FUNC, STT_KERNEL, STT_NOTYPE, STV_DEFAULT, Section, Symbol,
};
use gfxasm_object::unlink::{Piece, Step};

use super::data::{self, SHORTEST_RUN};
use super::names::{Names, signed};
use super::{heading, instruction, kernels};

/// The hardware takes a kernel's address in units of this.
const KERNEL_ALIGNMENT: u64 = 256;

/// What holds for all sections.
pub(super) struct Context<'a> {
    pub module: &'a Module<'a>,
    pub names: Names,
    /// The descriptors that are written as blocks, each with its kernel.
    pub blocks: HashMap<usize, usize>,
    /// The kernels that only their blocks may make protected, or else their descriptors would be too.
    pub left_unprotected: HashSet<usize>,
    pub kernel_names: HashSet<&'a str>,
    /// The sections and offsets of code that works out an address in a way that was not followed.
    pub unfollowed: HashSet<(usize, usize)>,
}

/// Where a symbol ends or starts. At one offset, ends come first, and then symbols before labels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    pub offset: u64,
    pub is_start: bool,
    pub is_temporary: bool,
    pub symbol: usize,
}

pub(super) struct Writer<'a> {
    pub context: &'a Context<'a>,
    pub index: usize,
    pub pieces: &'a [Piece],
    /// Those of the range, in order, that are still to come.
    pub events: &'a [Event],
    pub out: &'a mut String,
    /// That of the code so far.
    pub wave: &'a mut Wave,
    /// How many references no text could be found for.
    pub lost: &'a mut usize,
}

impl<'a> Writer<'a> {
    pub fn write(&mut self, range: Range<usize>) {
        // The descriptor that is being written as data.
        let (mut at, mut descriptor) = (range.start, None);
        if range.start > 0 && !self.events.first().is_some_and(|first| self.is_aligned(first, at)) {
            self.align(self.natural_alignment(at as u64), "");
        }
        while at < range.end {
            let piece = &self.pieces[self.pieces.partition_point(|piece| piece.bytes.end <= at)];
            let ends =
                self.events.iter().take_while(|event| event.offset <= at as u64 && !event.is_start).count();
            let follows_function = ends > 0 && piece.target.is_some();
            self.pass_events(at, |event| event.offset <= at as u64 && !event.is_start);
            if let Some(next) =
                follows_function.then(|| self.padding(at, piece.bytes.end.min(range.end))).flatten()
            {
                at = next;
                continue;
            }
            let starting = Vec::from_iter(
                self.events.iter().take_while(|event| event.offset == at as u64).map(|event| event.symbol),
            );
            self.open(at, piece, &starting);
            self.pass_events(at, |event| event.offset <= at as u64);
            let is_descriptor = |&&symbol: &&usize| self.descriptor_bytes(symbol).is_some();
            descriptor = starting.iter().find(is_descriptor).copied().or(descriptor);

            let mut text = String::new();
            let end = self
                .structure(at, &starting, &mut text)
                .filter(|&end| end <= range.end)
                .unwrap_or_else(|| {
                    text.clear();
                    let limit = piece.bytes.end.min(range.end);
                    self.code(at, piece, limit, &mut text)
                        .unwrap_or_else(|| self.data(at, limit, descriptor, &mut text))
                });
            self.pass_events(at, |event| event.offset < end as u64);
            self.out.push_str(&text);
            at = end;
        }
        self.pass_events(at, |_| true);
    }

    fn section(&self) -> &'a Section<'a> {
        &self.context.module.sections[self.index]
    }

    fn symbol(&self, index: usize) -> &'a Symbol<'a> {
        &self.context.module.symbols[index]
    }

    fn references_from(&self, at: usize) -> &'a [Reference] {
        let all = &self.section().references;
        &all[all.partition_point(|reference| reference.offset < at as u64)..]
    }

    fn descriptor_bytes(&self, symbol: usize) -> Option<&'a [u8]> {
        let symbol = self.symbol(symbol);
        self.context.module.bytes_at(symbol, KERNEL_DESCRIPTOR.size).filter(|_| symbol.name.ends_with(SUFFIX))
    }

    fn is_aligned(&self, event: &Event, at: usize) -> bool {
        event.offset == at as u64 && !event.is_temporary
    }

    /// The most that an offset can be meant to be aligned to.
    fn natural_alignment(&self, offset: u64) -> u64 {
        1 << (offset | self.section().alignment).trailing_zeros()
    }

    /// What a symbol must stay aligned to when an edit moves it.
    fn alignment(&self, symbol: &Symbol) -> u64 {
        let most = match symbol.kind {
            _ if symbol.is_temporary => 1,
            _ if self.context.kernel_names.contains(&*symbol.name) => KERNEL_ALIGNMENT,
            _ if symbol.name.ends_with(SUFFIX) => KERNEL_DESCRIPTOR.size as u64,
            STT_KERNEL => KERNEL_ALIGNMENT,
            STT_FUNC | STT_NOTYPE if self.section().is_code() => 1,
            _ => u64::MAX,
        };
        most.min(self.natural_alignment(symbol.value))
    }

    fn align(&mut self, alignment: u64, filling: &str) {
        if alignment > 1 {
            _ = writeln!(self.out, "\t.p2align {}{filling}", alignment.ilog2());
        }
    }

    /// Writes the bytes between two functions as the alignment that gives them, and returns their end.
    fn padding(&mut self, at: usize, end: usize) -> Option<usize> {
        let next = self
            .events
            .first()
            .filter(|next| next.offset == end as u64 && !next.is_temporary && next.is_start)?;
        let (gap, word) = (
            &self.section().bytes[at..end],
            self.context.module.identity.target.padding_word().to_le_bytes(),
        );
        let is_filled_with = |word: [u8; 4]| gap.len() % 4 == 0 && gap.chunks(4).all(|own| own == word);
        let filling = [(word, ""), ([0; 4], ", 0")].into_iter().find(|filling| is_filled_with(filling.0))?.1;
        let alignment =
            (gap.len() as u64 + 1).next_power_of_two().max(self.alignment(self.symbol(next.symbol)));
        let is_plain =
            self.references_from(at).first().is_none_or(|reference| reference.offset >= end as u64);
        if !is_plain || alignment > self.natural_alignment(end as u64) {
            return None;
        }
        self.out.push('\n');
        self.align(alignment, filling);
        Some(end)
    }

    /// What comes before the symbols that start here.
    fn open(&mut self, at: usize, piece: &Piece, starting: &[usize]) {
        let alignment = starting.iter().map(|&symbol| self.alignment(self.symbol(symbol))).max().unwrap_or(1);
        let last_line = self.out.trim_end_matches('\n').rsplit('\n').next().unwrap_or_default();
        let is_open = last_line.starts_with("\t.p2align") || at == 0;
        if !is_open && starting.iter().any(|&symbol| self.symbol(symbol).kind != STT_NOTYPE) {
            self.out.push('\n');
        }
        if !is_open {
            self.align(alignment, "");
        }
        if let Some(wave) = piece.target.map(|target| target.wave()).filter(|wave| wave != self.wave) {
            *self.wave = wave;
            _ = writeln!(self.out, "; wavefront_size {}", wave.lanes());
        }
    }

    /// Writes the events that pass a test. Those that are not at `at` lie inside what comes next.
    fn pass_events(&mut self, at: usize, is_due: impl Fn(&Event) -> bool) {
        while let Some((event, rest)) = self.events.split_first().filter(|(event, _)| is_due(event)) {
            self.events = rest;
            let (symbol, name) = (self.symbol(event.symbol), self.context.names.of(event.symbol));
            let ahead = signed(event.offset.wrapping_sub(at as u64) as i64);
            if !event.is_start {
                _ = writeln!(self.out, "\t.size {name}, .{ahead}-{name}");
            } else if !self.context.blocks.contains_key(&event.symbol) {
                let is_left = self.context.left_unprotected.contains(&event.symbol);
                let visibility = if is_left { STV_DEFAULT } else { symbol.visibility };
                heading::attributes(&Symbol { name: "".into(), visibility, ..*symbol }, name, self.out);
                _ = if ahead.is_empty() {
                    writeln!(self.out, "{name}:")
                } else {
                    writeln!(self.out, "\t.set {name}, .{ahead}")
                };
            }
        }
    }

    /// A descriptor or a header that starts here. Returns its end.
    fn structure(&self, at: usize, starting: &[usize], text: &mut String) -> Option<usize> {
        let Context { module, names, blocks, .. } = self.context;
        if let Some((&own, &kernel)) = starting.iter().find_map(|symbol| blocks.get_key_value(symbol)) {
            kernels::block(names.of(kernel), self.descriptor_bytes(own)?, module.identity, text);
            return Some(at + KERNEL_DESCRIPTOR.size);
        }
        let kernel =
            starting.iter().map(|&symbol| self.symbol(symbol)).find(|symbol| symbol.kind == STT_KERNEL)?;
        kernels::header(module.bytes_at(kernel, KERNEL_HEADER.size)?, text);
        Some(at + KERNEL_HEADER.size)
    }

    /// Returns the end of what it wrote, or nothing if this has to be written as data.
    fn code(&mut self, at: usize, piece: &Piece, limit: usize, text: &mut String) -> Option<usize> {
        let (bytes, target) = (&self.section().bytes, piece.target?);
        let step: Step = piece.step_at(at, bytes).filter(|step| step.end() <= limit)?;
        let references = self.references_from(at);
        let count = references.iter().take_while(|reference| reference.offset < step.end() as u64).count();
        let written = match (&references[..count], step.decoded.instruction()) {
            ([only], Some(instruction)) => {
                instruction::with_reference(instruction, at, only, target, &self.context.names)
            }
            _ => None,
        };
        // A branch that has been filled in is right as it stands, so long as nothing moves.
        if written.is_none()
            && references[..count].iter().any(|one| one.base.is_none() || one.kind.size() == 4)
        {
            return None;
        }
        let available = ((piece.bytes.end - at) / 4).min(step.words.len());
        let written =
            written.or_else(|| Some(disassemble_instruction(&step.words[..available], target)?.0))?;
        let free = self.free_end(at, limit);
        let run =
            bytes[at..free.max(at)].chunks_exact(4).take_while(|word| **word == bytes[at..at + 4]).count();
        if run >= SHORTEST_RUN && step.end() == at + 4 {
            _ = writeln!(
                text,
                "\t.fill {run}, 4, {:#010x} ; {}",
                step.words[0],
                written.rsplit("; ").next()?
            );
            return Some(at + 4 * run);
        }
        let is_unfollowed = self.context.unfollowed.contains(&(self.index, at));
        let remark = if is_unfollowed { " ; the address that comes of this has no symbol" } else { "" };
        text.extend(["\t", &written, remark, "\n"]);
        Some(step.end())
    }

    /// Where the next symbol or reference is.
    fn free_end(&self, at: usize, limit: usize) -> usize {
        let next = [
            self.events.first().map(|event| event.offset),
            self.references_from(at).first().map(|one| one.offset),
        ];
        next.into_iter().flatten().fold(limit as u64, u64::min) as usize
    }

    /// Writes one line, and returns its end.
    fn data(&mut self, at: usize, limit: usize, descriptor: Option<usize>, text: &mut String) -> usize {
        let (section, mut end) = (self.section(), self.free_end(at, limit));
        if let Some(reference) =
            self.references_from(at).first().filter(|reference| reference.offset == at as u64)
        {
            let size = reference.kind.size();
            if let Some(expression) = self.context.names.in_data(reference).filter(|_| at + size <= limit) {
                _ = writeln!(text, "\t{} {expression}", if size == 8 { ".quad" } else { ".long" });
                *self.lost += self
                    .references_from(at + 1)
                    .iter()
                    .take_while(|next| next.offset < (at + size) as u64)
                    .count();
                return at + size;
            }
            *self.lost += usize::from(reference.base.is_none());
            end = self.free_end(at + 1, limit);
        }
        if section.bytes.is_empty() {
            _ = writeln!(text, "\t.zero {}", end - at);
            return end;
        }
        let inside = descriptor.and_then(|symbol| {
            Some((self.descriptor_bytes(symbol)?, at - self.symbol(symbol).value as usize))
        });
        match inside.filter(|(bytes, inside)| inside + 4 <= bytes.len() && inside % 4 == 0 && at + 4 <= end) {
            Some((bytes, inside)) => {
                kernels::dword(bytes, inside, self.context.module.identity, text);
                at + 4
            }
            None => at + data::line(&section.bytes[at..end], at, text),
        }
    }
}
