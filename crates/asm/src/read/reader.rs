//! Reads the source line by line, and sends each statement to the part that knows it.

use std::ops::ControlFlow;
use std::rc::Rc;

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Severity, Span, closest};
use gfxasm_codec::syntax::cursor::Cursor;

use super::arguments::symbol_name;
use super::builder::Builder;
use super::conditions::Conditions;
use super::directive::{self, Block, Directive};
use super::expansion::Rounds;
use super::instructions::{Instructions, Visit, Visitor};
use super::macros::Macros;
use super::predefined::{mentions_next_free, predefine_symbols};
use super::{attributes, blocks, data, declare, files, switching};
use crate::cache::EncodingCache;
use crate::inclusions::is_included;
use crate::parsed::{Content, Contents, Parsed};
use crate::report::Report;
use crate::row::RowKind;
use crate::setup::{Files, Setup};
use crate::source::{Source, Statement, without_comment};

/// Room is made in advance for no more rows than this, since lines may be blank.
const MOST_ROWS_AHEAD: usize = 1 << 22;

pub(crate) fn read(source: &Source, target: Target, cache: &mut EncodingCache) -> (Parsed, Contents, Report) {
    let counts_registers = mentions_next_free(source.code());
    let first = read_once(source, target, cache, counts_registers);
    // An included file may ask for the registers that were used before it.
    if !counts_registers && first.0.inclusions.texts().any(mentions_next_free) {
        return read_once(source, target, cache, true);
    }
    first
}

fn read_once(
    source: &Source,
    target: Target,
    cache: &mut EncodingCache,
    counts_registers: bool,
) -> (Parsed, Contents, Report) {
    let mut reader = Reader::new(Instructions::new(target, cache, counts_registers), source.setup, None);
    // Growing by steps would copy the rows, and touch twice the memory.
    let rows = memchr::memchr_iter(b'\n', source.code().as_bytes()).count().min(MOST_ROWS_AHEAD);
    reader.out.parsed.statements.reserve(rows);
    reader.out.contents.reserve(rows);
    reader.read(source);
    reader.out.finish()
}

/// Shows each instruction that assembling would come to, until told to stop. None is encoded, so they
/// take up no room for a condition that measures code.
pub fn visit_instructions(source: &Source, target: Target, mut visit: impl FnMut(Visit) -> ControlFlow<()>) {
    let mut cache = EncodingCache::default();
    Reader::new(
        Instructions::new(target, &mut cache, false),
        Setup { makes_object: false, ..source.setup },
        Some(&mut visit),
    )
    .read(source);
}

struct Reader<'a> {
    out: Builder,
    conditions: Conditions,
    macros: Macros,
    instructions: Instructions<'a>,
    /// Takes the instructions in place of the encoder.
    visitor: Option<Visitor<'a>>,
    files: Option<&'a dyn Files>,
    /// The block that is being read or stepped over, and its first line.
    block: Option<(Block, Span)>,
    /// Set by `.end`.
    has_ended: bool,
}

impl<'a> Reader<'a> {
    fn new(instructions: Instructions<'a>, setup: Setup<'a>, visitor: Option<Visitor<'a>>) -> Self {
        let mut out = Builder::default();
        predefine_symbols(instructions.target(), &mut out.parsed.symbols);
        setup.symbols.iter().for_each(|&(name, value)| out.parsed.symbols.define_outside(name, value));
        (out.parsed.makes_object, out.parsed.declarations.features) = (setup.makes_object, setup.features);
        Reader {
            out,
            conditions: Conditions::default(),
            macros: Macros::default(),
            instructions,
            visitor,
            files: setup.files,
            block: None,
            has_ended: false,
        }
    }

    fn read(&mut self, source: &Source) {
        source.findings.iter().for_each(|finding| self.out.reporter.report.add(Box::new(finding.clone())));
        for line in source.lines().filter(|line| !line.statement.is_empty()) {
            self.out.reporter.statement = Statement { line: line.number, span: line.statement_span() };
            let is_plain = self.macros.are_unused() && self.block.is_none() && self.conditions.is_active();
            if self.has_ended {
                self.out.add_row(RowKind::Skipped.into(), "");
            } else if !(is_plain && self.instructions.add_known(line.statement, &mut self.out)) {
                self.out.reporter.indent = line.indent();
                self.statement(Cursor::new(line.statement, line.statement_start));
                self.instructions.forget_statement();
                if self.macros.expander.is_active() {
                    self.expand();
                }
                if self.is_cut_short() {
                    return;
                }
            }
        }
        self.check_all_closed();
    }

    fn is_cut_short(&self) -> bool {
        self.out.reporter.report.was_cut_short
    }

    /// Reads all that the last source line expands to.
    fn expand(&mut self) {
        // A repeat's rows go under its first line, so the rows of its body must follow them.
        let mut body_rows = Vec::new();
        if let Some(opening) = self.macros.expander.opening_row.take() {
            let Builder { parsed, contents, reporter, .. } = &mut self.out;
            reporter.statement = parsed.statements[opening];
            body_rows.extend(parsed.statements.drain(opening + 1..).zip(contents.kinds.drain(opening + 1..)));
            contents.ends.truncate(opening + 1);
        }

        let mut line = String::new();
        while let Some(origin) = self.macros.expander.next_line(&mut line).filter(|_| !self.is_cut_short()) {
            self.out.reporter.origin = origin.as_ref().ok().copied();
            let cursor = match origin.map(|origin| origin.written) {
                Ok(Some(written)) => Cursor::new(&line, written.start as usize),
                Ok(None) => Cursor::new(without_comment(&line), 0),
                Err(error) => {
                    self.out.fail(error, "");
                    continue;
                }
            };
            if !cursor.at_end() && !self.has_ended {
                self.statement(cursor);
            }
        }

        self.out.reporter.origin = None;
        for (statement, content) in body_rows {
            self.out.parsed.statements.push(statement);
            self.out.contents.end_row(content);
        }
    }

    /// Reads one statement, which has no comment, and gives it its row.
    #[inline]
    fn statement(&mut self, mut cursor: Cursor) {
        let content = if self.macros.is_recording() {
            self.macros.record(cursor, self.conditions.depth(), &self.out).map(|()| RowKind::Directive.into())
        } else if let Some((block, _)) = self.block {
            self.block.take_if(|_| cursor.peek_word() == block.end);
            match self.out.parsed.makes_object {
                true => {
                    blocks::line(block, cursor, self.instructions.target(), &mut self.out).map(Content::from)
                }
                false => Ok(RowKind::Skipped.into()),
            }
        } else if !self.conditions.is_active() {
            self.conditions.inactive_statement(cursor, &mut self.out).map(Content::from)
        } else {
            let mut rest = cursor;
            let mut name = symbol_name(&mut rest);
            if name.is_some() && rest.peek() == b':' {
                self.labels(&mut cursor);
                if cursor.at_end() || self.is_cut_short() {
                    return;
                }
                rest = cursor;
                name = symbol_name(&mut rest);
            }
            self.dispatch(name, &cursor, rest)
        };
        let content = content.unwrap_or_else(|error| {
            self.out.fail(error, cursor.rest());
            RowKind::Error.into()
        });
        let is_silent = matches!(content, Content::Row(RowKind::Directive | RowKind::Skipped));
        if self.out.reporter.origin.is_none() || !is_silent || self.out.needs_row() {
            self.out.add_row(content, cursor.rest());
        }
    }

    /// Defines the labels at the cursor, and gives them one row.
    fn labels(&mut self, cursor: &mut Cursor) {
        self.instructions.forget_statement();
        let (first, mut kind) = (*cursor, RowKind::Label);
        while !self.is_cut_short() {
            let mut ahead = *cursor;
            let name = symbol_name(&mut ahead);
            let span = ahead.since(cursor.position());
            let Some(name) = name.filter(|_| ahead.eat(b':')) else { break };
            *cursor = ahead;
            if let Err(error) = self.out.define_label(name, span) {
                self.out.fail(error, first.rest());
                kind = RowKind::Error;
            }
        }
        let (labels, is_in_source) = (cursor.since(first.position()), self.out.reporter.origin.is_none());
        if is_in_source {
            self.out.reporter.statement.span = labels;
        }
        self.out.add_row(kind.into(), first.slice(labels));
        if is_in_source {
            self.out.reporter.statement.span = cursor.rest_span();
        }
    }

    /// `name` is what the statement starts with, and `rest` what follows it.
    #[inline]
    fn dispatch(&mut self, name: Option<&str>, statement: &Cursor, mut rest: Cursor) -> Fallible<Content> {
        let span = rest.since(statement.position());
        let kind = match name.filter(|_| !statement.peek().is_ascii_digit()) {
            Some(name) if rest.peek() == b'=' && rest.peek_at(1) != b'=' => {
                rest.advance(1);
                attributes::assign(name, span, rest, &mut self.out)?
            }
            Some(name) if self.macros.has(name) => {
                self.macros.call(name, span, rest, self.conditions.depth(), &mut self.out)?;
                RowKind::Directive
            }
            Some(name) if name.starts_with('.') => self.directive(name, span, rest)?,
            Some(name) if statement.peek() != b'"' => return Ok(self.instruction(name, statement, rest)),
            _ => return Err(statement.expected("an instruction, label or directive")),
        };
        Ok(kind.into())
    }

    #[inline]
    fn instruction(&mut self, mnemonic: &str, statement: &Cursor, operands: Cursor) -> Content {
        if let Some(visitor) = &mut self.visitor {
            let Builder { reporter, parsed, .. } = &mut self.out;
            let (line, is_written) =
                (reporter.statement.line, reporter.whole().written.is_some_and(|span| !is_included(span)));
            let visit = Visit {
                statement: *statement,
                line,
                place: parsed.inclusions.in_source(reporter.whole().span),
                is_written,
                is_expansion: reporter.origin.is_some(),
                symbols: &parsed.symbols,
            };
            reporter.report.was_cut_short |= visitor(visit).is_break();
            return RowKind::Skipped.into();
        }
        match self.instructions.add(mnemonic, statement, operands, &mut self.out) {
            Ok(kind) => kind.into(),
            Err(error) => {
                self.out.fail(self.with_similar_macro(error, mnemonic), statement.rest());
                if self.out.sections.current().is_code {
                    Content::FailedInstruction
                } else {
                    RowKind::Error.into()
                }
            }
        }
    }

    fn with_similar_macro(&self, error: Box<Diagnostic>, mnemonic: &str) -> Box<Diagnostic> {
        let may_search = error.kind == Kind::UnknownMnemonic
            && error.fix.is_none()
            && self.out.reporter.report.errors < 100;
        match may_search.then(|| closest(mnemonic, self.macros.names().take(1000))).flatten() {
            Some(similar) => {
                error.with_help(format!("did you mean the macro `{similar}`?")).with_replacement(similar)
            }
            None => error,
        }
    }

    fn directive(&mut self, name: &str, span: Span, operands: Cursor) -> Fallible<RowKind> {
        let error = |message: &str| Diagnostic::error(Kind::Directive, span, message);
        let out = &mut self.out;
        match Directive::named(name).ok_or_else(|| directive::unknown(name, span))? {
            Directive::Assign { is_final } => return attributes::set(is_final, operands, out),
            Directive::Data(data) => return data::read(data, operands, out),
            Directive::Conditional(conditional) => {
                return self.conditions.read(conditional, span, operands, out);
            }
            Directive::Attribute(attribute) => {
                return attributes::describe(attribute, operands, out).map(|()| RowKind::Skipped);
            }
            Directive::Target => {
                attributes::check_target(operands, self.instructions.target(), out)?;
                out.parsed.makes_object.then(|| declare::target(operands, out)).transpose()?;
                return Ok(RowKind::Skipped);
            }
            Directive::Declaration(declaration) if out.parsed.makes_object => {
                return declare::read(declaration, name, span, operands, out).map(|()| RowKind::Skipped);
            }
            Directive::Declaration(_) | Directive::Ignored => return Ok(RowKind::Skipped),
            Directive::Block(block) => {
                self.block = Some((block, out.reporter.source_span(span)));
                out.parsed
                    .makes_object
                    .then(|| blocks::open(block, name, span, operands, out))
                    .transpose()?;
                return Ok(RowKind::Skipped);
            }
            Directive::Switch(switch) => switching::switch(switch, name, span, operands, out)?,
            Directive::Macro => self.macros.begin_macro(span, operands, out)?,
            Directive::Repeat(repeat) => self.macros.begin_repeat(repeat, span, operands, out)?,
            Directive::EndMacro | Directive::ExitMacro => {
                let depth = self.macros.expander.exit().ok_or_else(|| error("this is not inside a macro"))?;
                self.conditions.leave_to(depth);
            }
            Directive::EndRepeat => return Err(error("no `.rept` or `.irp` comes before this")),
            Directive::PurgeMacro => self.macros.purge(operands)?,
            Directive::AlternateMacros(is_on) => self.macros.expander.is_alternate = is_on,
            Directive::Message(Severity::Error) => return Err(error(&message(name, operands))),
            Directive::Message(severity) => out
                .reporter
                .add(Diagnostic::new(severity, Kind::Directive, span, message(name, operands)), name),
            Directive::End => self.has_ended = true,
            Directive::Include => {
                let body = files::include(operands, self.files, out)?;
                self.macros.expander.begin(
                    Rc::new(body),
                    Rounds::File,
                    out.reporter.whole().span,
                    self.conditions.depth(),
                )?;
            }
            Directive::IncludeBytes => return files::insert(operands, self.files, out),
        }
        Ok(RowKind::Directive)
    }

    fn check_all_closed(&mut self) {
        let block = self.block.map(|(block, span)| (span, block.end));
        let condition = self.conditions.innermost().map(|span| (span, ".endif"));
        if let Some((span, end)) = self.macros.unclosed().or(block).or(condition) {
            self.out.reporter.report.add(Diagnostic::error(
                Kind::Directive,
                span,
                format!("this has no matching `{end}`"),
            ));
        }
    }
}

fn message(directive: &str, mut operands: Cursor) -> String {
    match operands.string() {
        Ok(text) if !text.is_empty() => text.chars().take(400).collect(),
        _ => format!("the source reached this `{directive}`"),
    }
}
