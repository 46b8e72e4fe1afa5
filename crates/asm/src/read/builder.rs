//! Collects the rows, and what the statement being read adds to the next one.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Span};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::{self, not_constant};

use super::reporter::Reporter;
use super::sections::Sections;
use crate::limits::{check_deferred, too_many_steps};
use crate::parsed::{Content, Contents, Field, Fixup, Parsed};
use crate::report::Report;
use crate::row::RowKind;
use crate::symbols::{Expression, Place, Term, TermBuilder};

#[derive(Default)]
pub(super) struct Builder {
    pub parsed: Parsed,
    pub contents: Contents,
    pub sections: Sections,
    pub reporter: Reporter,
    /// Whether an expression in this statement used `.`, so that it needs a row to point at.
    used_here: bool,
}

impl Builder {
    pub fn finish(mut self) -> (Parsed, Contents, Report) {
        (self.parsed.sections, self.parsed.runs) = self.sections.finish();
        (self.parsed, self.contents, self.reporter.report)
    }

    /// Ends the row of the statement being read. `text` is kept if it is an expansion.
    #[inline(always)]
    pub fn add_row(&mut self, content: Content, text: &str) {
        if self.reporter.origin.is_some() {
            let start = self.parsed.expansions.len();
            self.parsed.expansions.push_str(text);
            self.parsed.expanded.push((self.next_row(), Span::new(start, start + text.len())));
        }
        self.sections.advance(self.row_bytes().len());
        self.parsed.statements.push(self.reporter.statement);
        self.contents.end_row(content);
        self.used_here = false;
    }

    /// Whether the statement has added anything that needs a row.
    pub fn needs_row(&self) -> bool {
        let has_gap = self.parsed.gaps.last().is_some_and(|gap| gap.row == self.next_row());
        self.used_here || has_gap || !self.row_bytes().is_empty()
    }

    pub fn row_bytes(&self) -> &[u8] {
        &self.contents.bytes[self.contents.row_start()..]
    }

    pub fn next_row(&self) -> u32 {
        self.parsed.statements.len() as u32
    }

    /// The kind of a row that holds values or padding.
    pub fn data_kind(&self) -> RowKind {
        if self.sections.current().is_code { RowKind::Data } else { RowKind::Skipped }
    }

    /// The place that the next byte goes to.
    pub fn here(&self) -> Place {
        let (inside, (stretch, offset)) = (self.row_bytes().len() as u32, self.sections.stretch());
        Place { row: self.next_row(), inside, stretch, stretch_offset: offset.wrapping_add(inside) }
    }

    pub fn define_label(&mut self, name: &str, span: Span) -> Fallible<()> {
        let place = self.here();
        self.parsed.symbols.define_label(name, place, self.reporter.statement, span)
    }

    pub fn expression(&mut self, cursor: &mut Cursor) -> Fallible<(Expression, Span)> {
        let (start, here) = (cursor.position(), self.here());
        let mut builder = TermBuilder { table: &mut self.parsed.symbols, here, used_here: false };
        let expression = expression::parse(cursor, &mut builder);
        self.used_here |= builder.used_here;
        if self.parsed.symbols.store.steps_left() == 0 {
            return Err(too_many_steps(cursor.since(start)));
        }
        Ok((expression?, cursor.since(start)))
    }

    /// An expression whose value is needed now.
    pub fn constant(&mut self, cursor: &mut Cursor) -> Fallible<(i64, Span)> {
        let (expression, span) = self.expression(cursor)?;
        match self.parsed.symbols.early_value(expression.term) {
            Some(value) => Ok((value, span)),
            None if self.parsed.symbols.store.steps_left() == 0 => Err(too_many_steps(span)),
            None => Err(not_constant(cursor.slice(span), span)),
        }
    }

    pub fn add_fixup(&mut self, field: Field, term: Term, span: Span) -> Fallible<()> {
        check_deferred(self.parsed.fixups.len(), span)?;
        self.parsed.fixups.push(Fixup {
            row: self.next_row(),
            field,
            term,
            span: self.reporter.source_span(span),
        });
        Ok(())
    }

    /// Reports an error, and takes back what the statement had added.
    #[cold]
    pub fn fail(&mut self, error: Box<Diagnostic>, text: &str) {
        let row = self.next_row();
        self.contents.bytes.truncate(self.contents.row_start());
        while self.parsed.fixups.pop_if(|fixup| fixup.row == row).is_some() {}
        self.parsed.gaps.pop_if(|gap| gap.row == row);
        self.reporter.add_error(error, text);
    }
}
