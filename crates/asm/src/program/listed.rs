//! Reads the lines of a tool's listing, most of which are not statements.

use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};
use gfxasm_codec::syntax::cursor::Cursor;

use super::RowKind;
use super::parsed::{Field, Fixup, Pattern, Statement};
use super::reader::{Reader, symbol_name};
use super::symbols::Term;
use crate::import::scan::Scan;
use crate::import::{Detection, Dialect, Heading, Line, Lines, Peeled, looks_like_instruction, repeat_count};

/// CLRX directives after which all is metadata, up to the next `.text`.
const CLRX_METADATA: [&str; 7] =
    [".amd", ".amdcl2", ".gallium", ".rocm", ".kernel", ".globaldata", ".rwdata"];

pub(super) struct ListingState {
    /// Whether the listed words are for the target.
    pub words_apply: bool,
    listed_for: Option<gfxasm_codec::Target>,
    /// Between an instruction that ends a program and the next label.
    pub is_past_end: bool,
    is_intermediate: bool,
    /// The address of the last line that had one, and where that line's words end.
    addresses: Option<(u64, u64)>,
    /// The row of the latest instruction.
    latest: Option<usize>,
    /// The first statement that has words.
    first: Option<Span>,
}

impl ListingState {
    pub fn new(detection: &Detection) -> Self {
        ListingState {
            words_apply: detection.listed_for.is_none(),
            listed_for: detection.listed_for,
            is_past_end: false,
            is_intermediate: false,
            addresses: None,
            latest: None,
            first: None,
        }
    }
}

impl<'s> Reader<'s> {
    pub fn listing_line(&mut self, line: &Line<'s>, rest: &mut Lines<'s>) {
        if line.statement.is_empty() {
            return;
        }
        let mut peeled = Peeled::new(line);
        peeled.step_over_odd_bytes();
        if !peeled.text.is_empty() {
            self.span = Span::new(peeled.start, peeled.start + peeled.text.len());
        }
        if self.macros.is_recording() || self.block.is_some() || !self.conditions.is_active() {
            return self.statement(peeled.cursor(), &[]);
        }
        if let Some(heading) = peeled.shape.is_none().then(|| Heading::of(line.statement)).flatten() {
            self.begin_shader();
            self.listing.is_intermediate = heading == Heading::Intermediate;
        }
        self.listing.is_intermediate &= peeled.words.is_empty();
        if let Some(address) = peeled.address {
            if self.listing.addresses.is_some_and(|(last, _)| address < last) {
                self.begin_shader();
            }
            self.listing.addresses = Some((address, address.saturating_add(4 * peeled.words.len() as u64)));
        }
        let result = if self.listing.is_intermediate {
            Ok(RowKind::Skipped)
        } else if let Some(name) = peeled.label {
            self.listing.is_past_end = false;
            self.define_label(name, self.span).map(|()| RowKind::Label)
        } else if let Some(count) = repeat_count(peeled.text) {
            return self.repeat_latest(count, line.statement);
        } else if peeled.text == "..." && self.dialect == Dialect::Objdump {
            self.elided_zeros(rest.clone())
        } else if self.is_statement(&peeled) {
            return self.listed_statement(peeled, rest);
        } else if peeled.address.is_some()
            && peeled.text.is_empty()
            && peeled.shape == Some(self.dialect)
            && self.dialect != Dialect::Gdb
            && self.listing.words_apply
        {
            Ok(self.add_listed_words(&peeled.words))
        } else {
            self.try_assignment(peeled.cursor());
            Ok(RowKind::Skipped)
        };
        let kind = result.unwrap_or_else(|error| {
            self.fail(error, line.statement);
            RowKind::Error
        });
        self.add_row(kind, "");
    }

    fn begin_shader(&mut self) {
        self.scope.part += 1;
        (self.listing.addresses, self.listing.is_past_end) = (None, false);
    }

    /// Whether a line is an instruction, a label, a directive or a macro call.
    fn is_statement(&mut self, peeled: &Peeled) -> bool {
        let (mut cursor, mut has_label) = (peeled.cursor(), false);
        loop {
            let mut ahead = cursor;
            if symbol_name(&mut ahead).is_none() || !ahead.eat(b':') {
                break;
            }
            (cursor, has_label) = (ahead, true);
        }
        let word = cursor.peek_word();
        let is_directive = word.starts_with('.') && word.bytes().any(|byte| byte.is_ascii_alphabetic());
        let is_instruction = looks_like_instruction(cursor.rest());
        if self.dialect == Dialect::Clrx {
            if CLRX_METADATA.contains(&word) {
                self.enter("metadata", false, 0);
            } else if is_instruction && !self.sections.in_code() {
                self.enter_text();
            }
            if !self.sections.in_code() && ![".text", ".macro", ".set"].contains(&word) {
                return false;
            }
        }
        // Debuggers put addresses before source lines, register dumps and relocations too.
        let has_address_first = peeled.shape == Some(Dialect::Listing) && peeled.address.is_some();
        let is_prose = peeled.has_leading_words
            || peeled.text.has(" = ")
            || (has_address_first && (peeled.words.is_empty() || self.dialect != Dialect::Listing));
        let is_marked = peeled.shape.is_some() && !peeled.text.is_empty() && !is_prose;
        self.listing.is_past_end &= !(has_label && (is_instruction || cursor.at_end()));
        is_instruction || is_marked || is_directive || self.macros.has(word) || (has_label && cursor.at_end())
    }

    fn listed_statement(&mut self, mut peeled: Peeled<'s>, rest: &mut Lines<'s>) {
        // umr, and objdump with long instructions, continue the words on lines of their own.
        let mut continuations = Vec::new();
        while !peeled.words.is_empty() {
            let mut ahead = rest.clone();
            let Some((line, more)) =
                ahead.find(|line| !line.statement.is_empty()).map(|line| (line, Peeled::new(&line)))
            else {
                break;
            };
            let is_cut_off = || {
                matches!(
                    decode(&peeled.words, self.listing.listed_for.unwrap_or(self.target)),
                    Decoded::CutOff { .. }
                )
            };
            let continues =
                more.text.is_empty() && !more.words.is_empty() && (line.whole.has(";;") || is_cut_off());
            if !continues || !peeled.words.append(&more.words) {
                break;
            }
            continuations.push(line);
            *rest = ahead;
        }
        if let Some(made_for) =
            self.listing.listed_for.filter(|_| !peeled.words.is_empty() && self.listing.first.is_none())
        {
            let message = format!(
                "the listed words are for {made_for}, so only the text is assembled for {}",
                self.target
            );
            self.report.add(Diagnostic::new(
                Severity::Note,
                Kind::Listing,
                *self.listing.first.get_or_insert(self.span),
                message,
            ));
        }
        let rows = self.next_row();
        self.statement(peeled.cursor(), &peeled.words);
        if self.next_row() > rows && !self.contents.of(self.next_row() as usize - 1).is_empty() {
            self.listing.latest = Some(self.next_row() as usize - 1);
        }
        let forms = gfxasm_codec::encode::Mnemonic::find(peeled.cursor().peek_word())
            .map_or(&[][..], |mnemonic| mnemonic.forms);
        self.listing.is_past_end |= !peeled.words.is_empty()
            && forms.first().is_some_and(|form| form.operation().flow == gfxasm_isa::Flow::End);
        // The rows of a macro call are still to come, and rows must stay in the order of their lines.
        if self.expander.is_active() {
            return;
        }
        for line in continuations {
            (self.line, self.span) = (line.number, line.statement_span());
            self.add_row(RowKind::Skipped, "");
        }
    }

    /// A listing is full of `key = value`. One that is a valid assignment may be the user's own.
    fn try_assignment(&mut self, mut cursor: Cursor) {
        if let Some(name) = cursor.identifier().filter(|name| *name != "." && cursor.eat(b'=')) {
            _ = self.assign(name, self.span, cursor);
        }
    }

    /// ACO's `(then repeated N times)`.
    fn repeat_latest(&mut self, count: u64, text: &str) {
        let latest = self.listing.latest.filter(|&row| row + 1 == self.next_row() as usize);
        let nothing = || {
            Diagnostic::error(
                Kind::Listing,
                self.span,
                "there is no instruction on the line before to repeat",
            )
        };
        let result = self.expander.spend_lines(count, self.span).and_then(|()| latest.ok_or_else(nothing));
        let row = match result {
            Ok(row) if count > 0 => row,
            Err(error) if self.jury.is_none() => {
                self.fail(error, text);
                return self.add_row(RowKind::Error, "");
            }
            _ => return self.add_row(RowKind::Skipped, ""),
        };
        let (bytes, content) = (self.contents.of(row).to_vec(), self.contents.kinds[row]);
        let original = &self.text.as_str()[self.parsed.statements[row].span.range()];
        let expansion = self.keep_expansion(original);
        let fixup =
            self.parsed.fixups.last().copied().filter(|fixup| {
                fixup.row as usize == row && fixup.field != Field::Branch { is_listed: true }
            });
        for _ in 0..count {
            self.parsed
                .fixups
                .extend(fixup.map(|fixup| Fixup { row: self.parsed.statements.len() as u32, ..fixup }));
            self.parsed.expanded.push((self.next_row(), expansion));
            self.parsed.statements.push(Statement { line: self.line, span: self.span });
            self.contents.bytes.extend_from_slice(&bytes);
            self.contents.end_row(content);
            self.sections.advance(bytes.len());
        }
    }

    /// objdump's `...`, which stands for zeros up to the next address.
    fn elided_zeros(&mut self, rest: Lines) -> gfxasm_codec::diagnostic::Fallible<RowKind> {
        let next = rest.take(4).find_map(|line| Peeled::new(&line).address);
        let known_end = self.listing.addresses.filter(|_| self.listing.words_apply);
        let length =
            known_end.zip(next).and_then(|((_, end), next)| i64::try_from(next.checked_sub(end)?).ok());
        let Some(length) = length else {
            let message = "zeros are left out here, and no address tells how many";
            self.report.add_once("zeros", Diagnostic::new(Severity::Note, Kind::Listing, self.span, message));
            return Ok(RowKind::Skipped);
        };
        self.listing.addresses = next.map(|next| (next, next));
        self.repeat(Term::Constant(length), Pattern::Value { value: 0, size: 1 }, "")
    }

    /// A listing in which nothing was found must not pass for an empty program.
    pub fn check_listing_end(&mut self) {
        if self.dialect.is_listing()
            && self.contents.bytes.is_empty()
            && self.parsed.gaps.is_empty()
            && self.report.errors == 0
        {
            let span = self.parsed.statements.first().map_or(Span::default(), |first| first.span);
            self.report.add(Diagnostic::error(
                Kind::Listing,
                span,
                format!("this {} holds no instructions", self.dialect.name()),
            ));
        }
    }
}
