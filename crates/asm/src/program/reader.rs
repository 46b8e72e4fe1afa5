//! Reads the source line by line, and sends each statement to the part that knows it.

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::{self, not_constant};

use super::RowKind;
use super::conditions::Conditions;
use super::directives::Block;
use super::expansion::{Expander, Origin};
use super::limits::{self, MAX_ERRORS};
use super::link::too_many_steps;
use super::listed::ListingState;
use super::macros::Macros;
use super::parsed::{Content, Contents, Field, Fixup, Parsed, Statement};
use super::predefined::mentions_next_free;
use super::report::Report;
use super::sections::Sections;
use super::symbols::{Place, Scope, Term, check_size};
use super::terms::{Expression, TermBuilder};
use crate::import::{CleanText, Detection, Dialect, Jury, LenientEncoder, Line, Memo, Options, Survey};

/// Room is made in advance for no more rows than this, since lines may be blank.
const MOST_ROWS_AHEAD: usize = 1 << 22;

pub(super) struct Reader<'s> {
    pub text: &'s CleanText<'s>,
    pub dialect: Dialect,
    pub target: Target,
    pub encoder: LenientEncoder,
    /// Present in a trial run, which only gathers evidence about the target.
    pub jury: Option<Jury>,
    pub parsed: Parsed,
    pub contents: Contents,
    pub report: Report,
    pub sections: Sections,
    pub conditions: Conditions,
    pub macros: Macros,
    pub expander: Expander,
    pub listing: ListingState,
    /// The metadata block that is being stepped over.
    pub block: Option<Block>,
    pub scope: Scope,
    /// The source line, and the statement on it, that rows are filed under.
    pub line: u32,
    pub span: Span,
    /// Where the statement being read came from, if it is an expansion.
    pub origin: Option<Origin>,
    /// Whether an expression in this statement used `.`, so that it needs a row to point at.
    pub used_here: bool,
    /// Set by `.end`.
    pub has_ended: bool,
    /// Whether the source asks how many registers it has used.
    pub counts_registers: bool,
}

impl<'s> Reader<'s> {
    pub fn new(
        text: &'s CleanText,
        survey: &Survey,
        detection: &Detection,
        options: &Options,
        memo: Memo,
    ) -> Self {
        let mut reader = Reader {
            text,
            dialect: survey.dialect,
            target: detection.target,
            encoder: LenientEncoder::new(detection.target, survey.dialect, options.wave.is_none(), memo),
            jury: None,
            parsed: Parsed::default(),
            contents: Contents::default(),
            report: Report::default(),
            sections: Sections::default(),
            conditions: Conditions::default(),
            macros: Macros::default(),
            expander: Expander::default(),
            listing: ListingState::new(detection),
            block: None,
            scope: Scope::default(),
            line: 0,
            span: Span::default(),
            origin: None,
            used_here: false,
            has_ended: false,
            counts_registers: mentions_next_free(text.as_str()),
        };
        reader.parsed.symbols.labels_may_repeat = survey.dialect.is_listing();
        reader.enter_text();
        reader.predefine_symbols();
        reader
    }

    pub fn read(&mut self) {
        for finding in &self.text.findings {
            self.report.add_once(finding.0, finding.1.clone());
        }
        // Growing by steps would copy the rows, and touch twice the memory.
        let rows = memchr::memchr_iter(b'\n', self.text.as_str().as_bytes()).count().min(MOST_ROWS_AHEAD);
        self.parsed.statements.reserve(rows);
        self.contents.reserve(rows);
        let mut lines = self.text.lines();
        while let Some(line) = lines.next_inline() {
            (self.line, self.span) = (line.number, line.statement_span());
            if line.is_markup || self.has_ended {
                self.skip(&line);
            } else if self.dialect.is_listing() {
                self.listing_line(&line, &mut lines);
            } else if !line.statement.is_empty() && !self.add_known(line.statement) {
                self.statement(Cursor::new(line.statement, line.statement_start), &[]);
            }
            if self.expander.is_active() {
                self.expand();
            }
            if self.report.was_cut_short {
                return;
            }
        }
        self.check_all_closed();
    }

    /// Reads nothing, for the reason given.
    pub fn refuse(&mut self, reason: Box<Diagnostic>) {
        for line in self.text.lines() {
            (self.line, self.span) = (line.number, line.statement_span());
            self.skip(&line);
        }
        self.report.add(reason);
    }

    fn skip(&mut self, line: &Line) {
        if line.is_markup || !line.statement.is_empty() {
            self.add_row(RowKind::Skipped, "");
        }
    }

    /// Reads one statement, which has no comment, and gives it its row.
    #[inline]
    pub fn statement(&mut self, cursor: Cursor, listed: &[u32]) {
        let text = cursor.rest();
        let content = match self.dispatch(cursor, listed) {
            Ok(Some(content)) => content,
            Ok(None) => return,
            Err(error) => {
                self.fail(error, text);
                RowKind::Error.into()
            }
        };
        let is_silent = matches!(content, Content::Row(RowKind::Directive | RowKind::Skipped));
        if self.origin.is_none() || !is_silent || self.row_is_needed() {
            self.add_row(content, text);
        }
    }

    fn row_is_needed(&self) -> bool {
        let has_gap = self.parsed.gaps.last().is_some_and(|gap| gap.row == self.next_row());
        self.used_here || has_gap || self.contents.bytes.len() > self.contents.row_start()
    }

    /// Returns what the statement's row holds, or nothing if it has made its own rows.
    #[inline]
    fn dispatch(&mut self, mut cursor: Cursor, listed: &[u32]) -> Fallible<Option<Content>> {
        if self.macros.is_recording() {
            return Ok(Some(self.record(cursor).into()));
        }
        if self.block.is_some() {
            return Ok(Some(self.step_over(cursor).into()));
        }
        if !self.conditions.is_active() {
            return Ok(Some(self.inactive_statement(cursor)?.into()));
        }
        let start = cursor.position();
        let mut rest = cursor;
        let name = symbol_name(&mut rest);
        let span = rest.since(start);
        let kind = match (name, rest.peek()) {
            (Some(_), b':') => {
                self.labels(&mut cursor);
                if !cursor.at_end() {
                    self.statement(cursor, listed);
                }
                return Ok(None);
            }
            (Some(name), b'=') if rest.peek_at(1) != b'=' => {
                rest.advance(1);
                self.assign(name, span, rest)?
            }
            (Some(name), _) if self.macros.has(name) => self.call_macro(name, span, rest)?,
            // umr's text for words that it cannot decode.
            (Some("..."), _) if !listed.is_empty() => return Ok(Some(self.instruction(&cursor, listed))),
            (Some(name), _) if name.starts_with('.') => self.directive(name, span, rest)?,
            // Compiler Explorer shows a function's name as it is in the source.
            (Some(_), _) if matches!(cursor.bytes(), [.., b':']) && is_demangled_label(cursor.rest()) => {
                RowKind::Label
            }
            (Some(_), _) if !cursor.at_number() && cursor.peek() != b'"' => {
                return Ok(Some(self.instruction(&cursor, listed)));
            }
            _ if !listed.is_empty() => return Ok(Some(self.instruction(&cursor, listed))),
            _ => return Err(cursor.expected("an instruction, label or directive")),
        };
        Ok(Some(kind.into()))
    }

    /// Defines the labels at the cursor, and gives them one row.
    fn labels(&mut self, cursor: &mut Cursor) {
        let (first, mut kind) = (*cursor, RowKind::Label);
        loop {
            let mut ahead = *cursor;
            let name = symbol_name(&mut ahead);
            let span = ahead.since(cursor.position());
            let Some(name) = name.filter(|_| ahead.eat(b':') && !self.report.was_cut_short) else { break };
            *cursor = ahead;
            if let Err(error) = self.define_label(name, span) {
                self.fail(error, first.rest());
                kind = RowKind::Error;
            }
        }
        if is_demangled_label(first.rest()) {
            cursor.advance(cursor.rest().len());
        }
        let (whole, labels) = (self.span, cursor.since(first.position()));
        if self.origin.is_none() {
            self.span = labels;
        }
        self.add_row(kind, first.slice(labels));
        self.span =
            if self.origin.is_none() { Span::new(cursor.position(), whole.end as usize) } else { whole };
    }

    pub fn define_label(&mut self, name: &str, span: Span) -> Fallible<()> {
        check_size(self.parsed.symbols.size(), span)?;
        let place = self.here();
        self.parsed.symbols.define_label(name, place, self.line, span)
    }

    /// Ends the row of the statement being read. `text` is kept if it is an expansion.
    #[inline]
    pub fn add_row(&mut self, content: impl Into<Content>, text: &str) {
        if self.origin.is_some() {
            let text = self.keep_expansion(text);
            self.parsed.expanded.push((self.next_row(), text));
        }
        self.end_row(content.into());
    }

    #[inline(always)]
    pub fn end_row(&mut self, content: Content) {
        self.sections.advance(self.contents.bytes.len() - self.contents.row_start());
        self.parsed.statements.push(Statement { line: self.line, span: self.span });
        self.contents.end_row(content);
        self.used_here = false;
    }

    pub fn keep_expansion(&mut self, text: &str) -> Span {
        let start = self.parsed.expansions.len();
        self.parsed.expansions.push_str(text);
        Span::new(start, self.parsed.expansions.len())
    }

    pub fn next_row(&self) -> u32 {
        self.parsed.statements.len() as u32
    }

    /// The place that the next byte goes to.
    pub fn here(&self) -> Place {
        let inside = (self.contents.bytes.len() - self.contents.row_start()) as u32;
        let (stretch, offset) = self.sections.stretch();
        Place {
            row: self.next_row(),
            inside,
            stretch,
            stretch_offset: offset.wrapping_add(inside),
            scope: self.scope,
        }
    }

    pub fn expression(&mut self, cursor: &mut Cursor) -> Fallible<(Expression, Span)> {
        let (start, here) = (cursor.position(), self.here());
        let mut builder = TermBuilder { table: &mut self.parsed.symbols, here, used_here: false };
        let expression = expression::parse(cursor, &mut builder);
        self.used_here |= builder.used_here;
        if self.parsed.symbols.steps_left() == 0 {
            return Err(too_many_steps(cursor.since(start)));
        }
        Ok((expression?, cursor.since(start)))
    }

    /// An expression whose value is needed now.
    pub fn constant(&mut self, cursor: &mut Cursor) -> Fallible<(i64, Span)> {
        let (expression, span) = self.expression(cursor)?;
        let value = self.parsed.symbols.early_value(expression.term);
        match value {
            Some(value) => Ok((value, span)),
            None if self.parsed.symbols.steps_left() == 0 => Err(too_many_steps(span)),
            None => Err(not_constant(cursor.slice(span), span)),
        }
    }

    pub fn add_fixup(&mut self, field: Field, term: Term, span: Span) -> Fallible<()> {
        check_size(self.parsed.fixups.len(), span)?;
        if self.sections.in_code() {
            let span = self.source_span(span);
            self.parsed.fixups.push(Fixup { row: self.next_row(), field, term, span });
        }
        Ok(())
    }

    /// Where to point in the source for a span of the statement being read.
    pub fn source_span(&self, span: Span) -> Span {
        self.origin.filter(|origin| !origin.is_verbatim).map_or(span, |origin| origin.span)
    }

    /// Reports a finding about the statement being read, whose text is given.
    pub fn diagnose(&mut self, diagnostic: Box<Diagnostic>, text: &str) {
        let diagnostic = self.in_source(diagnostic, text);
        self.report.add(diagnostic);
    }

    pub fn in_source(&self, mut diagnostic: Box<Diagnostic>, text: &str) -> Box<Diagnostic> {
        if let Some(origin) = self.origin.filter(|origin| !origin.is_verbatim) {
            let shown = if text.len() > 160 { excerpt(text) } else { text.to_owned() };
            let help = diagnostic.help.take().map(|help| help + "\n").unwrap_or_default();
            diagnostic.help = Some(format!("{help}in the expanded line `{shown}`"));
            (diagnostic.span, diagnostic.fix) = (origin.span, None);
        }
        diagnostic
    }

    /// Reports an error, and takes back what the statement had added.
    #[cold]
    pub fn fail(&mut self, error: Box<Diagnostic>, text: &str) {
        let row = self.next_row();
        self.contents.bytes.truncate(self.contents.row_start());
        while self.parsed.fixups.pop_if(|fixup| fixup.row == row).is_some() {}
        self.parsed.gaps.pop_if(|gap| gap.row == row);
        // An expression that nests too deeply harms only its own line.
        self.report.was_cut_short |= error.kind == Kind::Limit && error.span.start != error.span.end;
        self.diagnose(error, text);
        if self.report.errors >= MAX_ERRORS && !self.report.was_cut_short {
            self.report.was_cut_short = true;
            self.report.add(limits::too_many_errors(self.span));
        }
    }

    fn check_all_closed(&mut self) {
        let block = self.block.take().map(|block| (block.span, block.end));
        let condition = self.conditions.innermost().map(|span| (span, ".endif"));
        if let Some((span, end)) = self.macros.unclosed().or(block).or(condition) {
            self.report.add(Diagnostic::error(
                Kind::Directive,
                span,
                format!("this has no matching `{end}`"),
            ));
        }
        self.check_listing_end();
    }
}

/// Takes a name, a quoted name or the digits of a numeric label.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn symbol_name<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    if cursor.peek() == b'"' {
        return cursor.string().ok();
    }
    let word = cursor.peek_word();
    if word.is_empty() || (cursor.peek().is_ascii_digit() && !word.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return None;
    }
    cursor.advance(word.len());
    Some(word)
}

/// Whether a statement is like `void scale<float>(float*):`.
fn is_demangled_label(text: &str) -> bool {
    let signature = text.strip_suffix(':').map(|name| name.trim_end_matches(" const"));
    signature.is_some_and(|name| name.ends_with(')') && name.contains('('))
}
