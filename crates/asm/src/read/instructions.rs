//! Turns an instruction statement into words.

use std::cell::Cell;
use std::ops::ControlFlow;

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::encode::{Encoded, Encoder, Fixup, FixupKind};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_codec::translate::with_equivalent;
use gfxasm_isa::Feature;

use super::builder::Builder;
use super::data::check_zeros;
use super::predefined::count_registers;
use crate::cache::{EncodingCache, Vacancy};
use crate::parsed::Field;
use crate::row::RowKind;
use crate::symbols::Term;

const MAX_EQUIVALENTS: u32 = 200;

/// An instruction that the reader has come to, with its macros expanded.
pub struct Visit<'a> {
    pub statement: Cursor<'a>,
    /// The line that its row is filed under.
    pub line: u32,
    /// What to point at in the source for the statement as a whole.
    pub place: Span,
    /// Whether the source has this very text at the statement's span. An argument of a macro changes it.
    pub is_written: bool,
    pub is_expansion: bool,
    pub symbols: &'a dyn Symbols,
}

pub(super) type Visitor<'a> = &'a mut dyn FnMut(Visit) -> ControlFlow<()>;

pub(super) struct Instructions<'a> {
    encoder: Encoder,
    cache: &'a mut EncodingCache,
    /// Where the statement being read belongs in the cache.
    vacancy: Option<Vacancy>,
    /// Whether the source asks how many registers it has used.
    counts_registers: bool,
    equivalents_left: u32,
}

impl<'a> Instructions<'a> {
    pub fn new(target: Target, cache: &'a mut EncodingCache, counts_registers: bool) -> Self {
        cache.set_target(target);
        Instructions {
            encoder: Encoder::new(target),
            cache,
            vacancy: None,
            counts_registers,
            equivalents_left: MAX_EQUIVALENTS,
        }
    }

    pub fn target(&self) -> Target {
        self.encoder.target
    }

    /// Adds the row of a statement that has been read before, and can only mean the same again.
    #[inline]
    pub fn add_known(&mut self, statement: &str, out: &mut Builder) -> bool {
        if self.counts_registers || statement.starts_with('.') || !out.sections.current().is_code {
            return false;
        }
        match self.cache.find(statement) {
            Ok(instruction) => {
                out.contents.add_words(instruction.words());
                out.add_row(RowKind::Instruction.into(), statement);
                true
            }
            Err(vacancy) => {
                self.vacancy = vacancy;
                false
            }
        }
    }

    /// For when what [`add_known`](Self::add_known) did not know turns out to be more than an instruction.
    pub fn forget_statement(&mut self) {
        self.vacancy = None;
    }

    #[inline]
    pub fn add(
        &mut self,
        mnemonic: &str,
        statement: &Cursor,
        operands: Cursor,
        out: &mut Builder,
    ) -> Fallible<RowKind> {
        let uses_symbols = Cell::new(false);
        let symbols = |name: &str| {
            uses_symbols.set(true);
            out.parsed.symbols.constant(name)
        };
        self.encoder.warnings.clear();
        let span = operands.since(statement.position());
        let Encoded { instruction, fixup } = &match self.encoder.encode(mnemonic, span, operands, &symbols) {
            Ok(encoded) => encoded,
            Err(error) => return Err(self.with_equivalent(error, statement)),
        };
        if let Some(fixup) = fixup {
            self.defer(*fixup, statement, out)?;
        } else if let Some(vacancy) = self.vacancy.take()
            && !uses_symbols.get()
            && self.encoder.warnings.is_empty()
        {
            self.cache.keep(vacancy, statement.rest(), instruction);
        }
        out.contents.add_words(instruction.words());
        if self.counts_registers {
            count_registers(operands, &mut out.parsed.symbols);
        }
        for warning in self.encoder.warnings.drain(..) {
            out.reporter.add(Box::new(warning), statement.rest());
        }
        if out.sections.current().is_code { Ok(RowKind::Instruction) } else { outside_code(statement, out) }
    }

    /// Trying the other series is slow, so a text full of errors gets only so many of these fixes.
    #[cold]
    fn with_equivalent(&mut self, error: Box<Diagnostic>, statement: &Cursor) -> Box<Diagnostic> {
        let Some(left) = self.equivalents_left.checked_sub(1) else { return error };
        self.equivalents_left = left;
        with_equivalent(error, statement.rest(), statement.rest_span(), self.target())
    }

    fn defer(&self, fixup: Fixup, statement: &Cursor, out: &mut Builder) -> Fallible<()> {
        let (expression, _) = out.expression(&mut statement.within(fixup.span))?;
        let field = match fixup.kind {
            FixupKind::Branch => Field::Branch,
            FixupKind::Literal => Field::Literal { is_relative: expression.is_relative },
        };
        if field == Field::Branch && !matches!(expression.term, Term::Symbol(..)) {
            let error = Diagnostic::error(
                Kind::Symbol,
                fixup.span,
                "a branch needs a label, or a number that is set before it",
            );
            return Err(error.with_help("for a place near a label, set a symbol to it and branch to that"));
        }
        if field == Field::Branch && self.target().has(Feature::Branch3fBug) {
            out.sections.break_stretch();
        }
        out.add_fixup(field, expression.term, fixup.span)
    }
}

/// Such an instruction takes up room among the data, but is not shown.
#[cold]
fn outside_code(statement: &Cursor, out: &mut Builder) -> Fallible<RowKind> {
    if out.sections.current().is_zeroed {
        check_zeros(statement.rest_span(), out)?;
    }
    if out.parsed.makes_object {
        return Ok(RowKind::Skipped);
    }
    let message = "this instruction is in a section that holds no code, so it is left out";
    let warning = Diagnostic::warning(Kind::Directive, statement.rest_span(), message)
        .with_help("switch back with `.text`");
    let warning = out.reporter.in_source(warning, statement.rest());
    out.reporter.report.add_once("not code", warning);
    Ok(RowKind::Skipped)
}
