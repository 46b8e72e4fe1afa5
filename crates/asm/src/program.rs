//! An assembled program.
//!
//! Reading makes one row for each statement, with the bytes that the statement alone determines.
//! Layout then gives the rows their offsets, and fills in what depends on labels.

use std::ops::Range;
use std::sync::Arc;

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span, excerpt};
use gfxasm_codec::syntax::expression::Symbols;
use gfxasm_object::Relocation;

use crate::cache::EncodingCache;
use crate::inclusions::is_included;
use crate::layout::{Layout, Planner, fill_fixups};
use crate::parsed::{Contents, Parsed, TEXT};
use crate::read::read;
use crate::report::Report;
use crate::row::{Row, RowKind};
use crate::source::Source;

/// A line with an error does not stop the others. The cache saves time, and never changes the result.
pub fn assemble(source: &Source, target: Target, cache: &mut EncodingCache) -> Program {
    let (parsed, contents, report) = read(source, target, cache);
    Program::lay_out(Arc::new(parsed), contents, target, report)
}

/// The machine code of a source text, and what became of each line.
pub struct Program {
    pub(crate) parsed: Arc<Parsed>,
    pub(crate) contents: Contents,
    pub(crate) layout: Layout,
    /// The code sections joined, if `.text` is empty.
    pub(crate) joined: Vec<u8>,
    target: Target,
    relocations: Vec<Relocation>,
    diagnostics: Vec<Diagnostic>,
}

impl Program {
    pub(crate) fn lay_out(
        parsed: Arc<Parsed>,
        mut contents: Contents,
        target: Target,
        mut report: Report,
    ) -> Self {
        let planner = Planner { parsed: &parsed, contents: &contents, target };
        let mut layout = planner.lay_out();
        let relocations =
            if report.was_cut_short { Vec::new() } else { fill_fixups(&planner, &mut layout, &mut report) };
        for (row, error) in layout.errors.drain(..) {
            contents.kinds[row as usize] = RowKind::Error.into();
            report.add(error);
        }
        let mut joined = Vec::new();
        let code = || layout.sections.iter().enumerate().filter(|(index, _)| parsed.sections[*index].is_code);
        if let Some((other, _)) = code().skip(1).find(|(_, bytes)| !bytes.is_empty()) {
            if layout.sections[0].is_empty() {
                code().for_each(|(_, bytes)| joined.extend_from_slice(bytes));
            }
            if !parsed.makes_object {
                report.add(outside_text(&parsed, other, joined.is_empty()));
            }
        }
        let mut diagnostics = report.finish();
        parsed.inclusions.bring_home(&mut diagnostics);
        Program { parsed, contents, layout, joined, target, relocations, diagnostics }
    }

    /// The bytes of `.text`, or of the other code sections if that is empty.
    pub fn code(&self) -> &[u8] {
        if self.joined.is_empty() { &self.layout.sections[0] } else { &self.joined }
    }

    /// Counts all code sections.
    pub fn is_larger_than(&self, bytes: usize) -> bool {
        self.layout.sections.iter().map(Vec::len).sum::<usize>() > bytes
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// The first processor that an `.amdgcn_target` named, even in a file that was included.
    pub fn declared_target(&self) -> Option<Target> {
        self.parsed.declared
    }

    /// In the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
    }

    pub fn row_count(&self) -> usize {
        self.parsed.statements.len()
    }

    /// # Panics
    /// If there is no such row.
    pub fn row(&self, index: usize) -> Row<'_> {
        let statement = self.parsed.statements[index];
        let section = self.parsed.section_of(index as u32) as usize;
        Row {
            line: statement.line as usize,
            kind: self.contents.kinds[index].kind(),
            span: statement.span,
            expansion: self.parsed.expansion(index),
            section: &self.parsed.sections[section].name,
            offset: self.layout.offsets[index] as usize,
            bytes: self.layout.bytes(section, index),
        }
    }

    /// Every statement, in the order of the source.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.row_count()).map(|index| self.row(index))
    }

    /// The rows whose bytes make up [`code`](Self::code), in that order.
    pub fn code_rows(&self) -> impl Iterator<Item = Row<'_>> {
        let runs = self.parsed.runs_in_order().into_iter().filter(|run| self.is_output(run.section));
        runs.flat_map(|run| run.rows).map(|index| self.row(index)).filter(|row| !row.bytes.is_empty())
    }

    /// Whether a section is part of [`code`](Self::code).
    pub fn is_output(&self, section: u32) -> bool {
        let has_code = self.parsed.sections[section as usize].is_code
            && !self.layout.sections[section as usize].is_empty();
        section == 0 || (has_code && !self.joined.is_empty())
    }

    /// The indices of the rows of a line, which counts from zero.
    pub fn rows_of_line(&self, line: usize) -> Range<usize> {
        let before =
            |line| self.parsed.statements.partition_point(|statement| (statement.line as usize) < line);
        before(line)..before(line.saturating_add(1))
    }

    /// The fields that are left for a linker to fill in, in the order of their rows.
    pub fn relocations(&self) -> &[Relocation] {
        &self.relocations
    }

    /// The first relocation in a row.
    pub fn relocation(&self, row: usize) -> Option<&Relocation> {
        let index = self.relocations.partition_point(|relocation| relocation.row < row);
        self.relocations.get(index).filter(|relocation| relocation.row == row)
    }

    /// The line that last defines a label or symbol.
    pub fn definition(&self, name: &str) -> Option<usize> {
        Some(self.parsed.symbols.get(name)?.statement?.line as usize)
    }

    /// The rows with errors.
    pub fn faulty_rows(&self) -> impl Iterator<Item = Row<'_>> {
        let kinds = self.contents.kinds.iter().enumerate();
        kinds.filter(|(_, content)| content.kind() == RowKind::Error).map(|(index, _)| self.row(index))
    }

    /// The symbols as the last line leaves them.
    pub fn symbols(&self) -> &dyn Symbols {
        &self.parsed.symbols
    }

    /// For data that stands for an instruction, and the like. A row with an error keeps it.
    pub fn set_kind(&mut self, row: usize, kind: RowKind) {
        if self.contents.kinds[row].kind() != RowKind::Error {
            self.contents.kinds[row] = kind.into();
        }
    }

    /// For a source that was made from another text, line for line: moves each place to where it is
    /// in that text. `original` also says whether the text there is the same.
    pub fn trace_back(&mut self, original: impl Fn(Span) -> (Span, bool)) {
        let parsed =
            Arc::get_mut(&mut self.parsed).expect("a program is traced back before it is retargeted");
        let spans = parsed.statements.iter_mut().map(|statement| &mut statement.span);
        spans
            .chain(parsed.fixups.iter_mut().map(|fixup| &mut fixup.span))
            .chain(parsed.inclusions.spans_mut())
            .chain(parsed.declarations.spans_mut())
            .chain(parsed.symbols.spans_mut())
            .filter(|span| !is_included(**span))
            .for_each(|span| *span = original(*span).0);
        self.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.trace_back(&original));
    }

    /// Changes the diagnostics, and puts them in order again.
    pub fn edit_diagnostics(&mut self, edit: impl FnOnce(&mut Vec<Diagnostic>)) {
        edit(&mut self.diagnostics);
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    }
}

fn outside_text(parsed: &Parsed, section: usize, is_left_out: bool) -> Box<Diagnostic> {
    let span = parsed.span_of_section(section);
    let name = excerpt(&parsed.sections[section].name);
    if is_left_out {
        return Diagnostic::warning(
            Kind::Directive,
            span,
            format!("the code in `{name}` is listed, but only {TEXT} is output"),
        );
    }
    let message =
        format!("{TEXT} is empty, so the output is the other code sections, starting with `{name}`");
    Diagnostic::new(Severity::Note, Kind::Directive, span, message)
}
