//! Assembles whole programs and listings.
//!
//! Reading makes one row for each statement, with the bytes that the statement alone determines.
//! Layout then gives the rows their offsets, and linking fills in what depends on labels.

mod arguments;
mod columns;
mod conditions;
mod data;
mod directives;
mod evaluate;
mod expansion;
mod instructions;
mod layout;
pub mod limits;
mod link;
mod listed;
mod listing;
mod macros;
mod parsed;
mod predefined;
mod reader;
mod relocation;
mod report;
mod sections;
mod symbols;
mod terms;

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

pub use self::columns::Brief;
pub use self::layout::{FAULTY_OFFSET, needs_padding};
use self::layout::{Layout, Planner};
use self::parsed::{Content, Contents, Parsed, TEXT};
use self::reader::Reader;
pub use self::relocation::Relocation;
pub use self::relocation::{Specifier, write_relocation};
pub use self::report::Report;
use crate::import::{CleanText, Detection, Jury, Memo, Options, Record, Survey, whole_characters};
use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};

/// Assembles a program, or the instructions in a tool's listing.
///
/// Whatever `options` leaves open is detected. A line with an error does not stop the others.
///
/// ```
/// let assembly = gfxasm_asm::assemble("again: s_nop 0\ns_branch again", &Default::default());
/// assert_eq!(assembly.code(), [0x00, 0x00, 0x80, 0xbf, 0xfe, 0xff, 0x82, 0xbf]);
/// ```
pub fn assemble(source: &str, options: &Options) -> Assembly {
    let text = CleanText::new(if source.len() > limits::MAX_INPUT_BYTES { "" } else { source });
    assemble_surveyed(source, &text, &Survey::of(&text), options, None)
}

/// `text` is the cleaned `source`. A `record` saves time, and never changes the result.
pub fn assemble_surveyed(
    source: &str,
    text: &CleanText,
    survey: &Survey,
    options: &Options,
    record: Option<&Record>,
) -> Assembly {
    let is_too_large = source.len() > limits::MAX_INPUT_BYTES;
    let refusal = is_too_large.then(limits::input_too_large).or_else(|| survey.refusal());
    let mut detection = survey.detection(options);
    if refusal.is_none() && survey.needs_trial(options) {
        let mut trial = Reader::new(text, survey, &detection, options, Memo::new(None, 0));
        trial.jury = Some(Jury::new(survey, options, record));
        trial.read();
        detection = trial.jury.map_or(detection, |jury| jury.verdict(survey, options));
    }
    let mut reader = Reader::new(text, survey, &detection, options, Memo::new(record, source.len()));
    match refusal {
        Some(refusal) => reader.refuse(refusal),
        None => reader.read(),
    }
    reader.encoder.settle_wave(&mut detection);
    let Reader { mut parsed, contents, mut report, .. } = reader;
    survey.other_target(options).into_iter().for_each(|note| report.add(note));
    parsed.symbols.settle_choices();
    let mut assembly = Assembly::link(Arc::new(parsed), contents, detection, report, true);
    CleanText::align_spans(source, &mut assembly.diagnostics);
    assembly
}

/// The machine code of a source text, and what became of each line.
pub struct Assembly {
    parsed: Arc<Parsed>,
    contents: Contents,
    layout: Layout,
    /// The code sections joined, if `.text` is empty.
    joined: Vec<u8>,
    detection: Detection,
    relocations: Vec<Relocation>,
    diagnostics: Vec<Diagnostic>,
}

/// One statement. Blank lines and comments have no row; a macro call or repeat has many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'a> {
    /// Counts from zero.
    pub line: usize,
    /// What became of the statement.
    pub kind: RowKind,
    /// The statement on that line, without comments and a listing's addresses.
    pub span: Span,
    /// The text of this row, if the statement expanded to it.
    pub expansion: Option<&'a str>,
    /// The name of its section, such as `.text`.
    pub section: &'a str,
    /// Where the row starts in its section.
    pub offset: usize,
    /// On GFX10.1, a branch's bytes include any padding after it.
    pub bytes: &'a [u8],
}

/// The sorts of [`Row`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RowKind {
    /// One machine instruction.
    Instruction,
    /// Values or padding in a code section.
    Data,
    /// Names the place of the next row.
    Label,
    /// Steers the assembler: a symbol, section, condition, or a macro's definition or call.
    Directive,
    /// Not code: a header, metadata, data in another section, or the other arm of a condition.
    Skipped,
    /// A diagnostic says what is wrong.
    Error,
}

impl<'a> Row<'a> {
    /// The statement or its expansion, given the text that was assembled.
    pub fn text(&self, source: &'a str) -> &'a str {
        self.expansion.unwrap_or_else(|| &source[whole_characters(source, self.span).range()])
    }
}

impl Assembly {
    fn link(
        parsed: Arc<Parsed>,
        mut contents: Contents,
        detection: Detection,
        mut report: Report,
        is_first: bool,
    ) -> Self {
        let planner = Planner {
            parsed: &parsed,
            contents: &contents,
            target: detection.target,
            keeps_listed: is_first,
        };
        let mut layout = planner.lay_out();
        let relocations =
            if report.was_cut_short { Vec::new() } else { link::link(&planner, &mut layout, &mut report) };
        for (row, error) in layout.errors.drain(..) {
            contents.kinds[row as usize] = RowKind::Error.into();
            report.add(error);
        }
        let mut joined = Vec::new();
        if let Some(other) = layout.sections.iter().skip(1).position(|bytes| !bytes.is_empty()) {
            if layout.sections[0].is_empty() {
                joined = layout.sections.concat();
            }
            report.add(outside_text(&parsed, other + 1, joined.is_empty()));
        }
        Assembly { parsed, contents, layout, joined, detection, relocations, diagnostics: report.finish() }
    }

    /// The bytes of `.text`, or of the other code sections if that is empty.
    pub fn code(&self) -> &[u8] {
        if self.joined.is_empty() { &self.layout.sections[0] } else { &self.joined }
    }

    /// What the code is for, as stated or detected.
    pub fn target(&self) -> Target {
        self.detection.target
    }

    /// How the source was read, and why.
    pub fn detection(&self) -> &Detection {
        &self.detection
    }

    /// In the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether any diagnostic is an error. The code then lacks whatever failed.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    #[doc(hidden)]
    pub fn row_count(&self) -> usize {
        self.parsed.statements.len()
    }

    /// # Panics
    /// If there is no such row.
    #[doc(hidden)]
    pub fn row(&self, index: usize) -> Row<'_> {
        let statement = self.parsed.statements[index];
        let section = self.parsed.section_of(index as u32) as usize;
        let offset = self.layout.offsets[index] as usize;
        let bytes = self.layout.sections[section]
            .get(offset..)
            .and_then(|rest| rest.get(..self.layout.sizes[index] as usize));
        Row {
            line: statement.line as usize,
            kind: match self.contents.kinds[index] {
                Content::Row(kind) => kind,
                Content::FailedInstruction => RowKind::Error,
            },
            span: statement.span,
            expansion: self.parsed.expansion(index),
            section: &self.parsed.sections[section].name,
            offset,
            bytes: bytes.unwrap_or_default(),
        }
    }

    /// Every statement, in the order of the source.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.row_count()).map(|index| self.row(index))
    }

    /// The rows whose bytes make up [`code`](Self::code), in that order.
    #[doc(hidden)]
    pub fn code_rows(&self) -> impl Iterator<Item = Row<'_>> {
        let runs =
            self.parsed.runs_in_order().into_iter().filter(|run| run.section == 0 || !self.joined.is_empty());
        runs.flat_map(|run| run.rows).map(|index| self.row(index)).filter(|row| !row.bytes.is_empty())
    }

    /// The indices of the rows of a line, which counts from zero.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn relocation(&self, row: usize) -> Option<&Relocation> {
        let index = self.relocations.partition_point(|relocation| relocation.row < row);
        self.relocations.get(index).filter(|relocation| relocation.row == row)
    }

    /// The line that last defines a label or symbol.
    #[doc(hidden)]
    pub fn definition(&self, name: &str) -> Option<usize> {
        self.parsed
            .symbols
            .get(name)
            .filter(|symbol| symbol.line != predefined::NO_LINE)
            .map(|symbol| symbol.line as usize)
    }
}

fn outside_text(parsed: &Parsed, section: usize, is_left_out: bool) -> Box<Diagnostic> {
    let run = parsed.runs.iter().find(|run| run.section as usize == section);
    let span = run
        .and_then(|run| parsed.statements.get(run.first_row as usize))
        .map_or(Span::default(), |row| row.span);
    let name = gfxasm_codec::diagnostic::excerpt(&parsed.sections[section].name);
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
