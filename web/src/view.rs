//! What the page draws in its upper pane: the heads, and the lines and rows near the screen.

use std::ops::Range;

use gfxasm_core::{Diagnostic, InputKind, Severity, Target, Wave};
use gfxasm_views::compare::{self, Comparison, Status};
use gfxasm_views::link::Link;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::convert::or_default;
use crate::document::{Document, Edit, Span};
use crate::settings::{Kind, Order};

/// Browsers cannot lay out an element much taller than this many rows.
const MOST_ROWS_OF_A_LINE: usize = 100_000;

/// More than fit on any screen. It keeps one enormous line from making an enormous answer.
const MOST_PROBLEMS: usize = 300;

/// The rows wanted: `rows` of them, starting `skip` rows into `line`. A hidden editor measures no numbers.
#[derive(Deserialize, Tsify)]
pub struct Window {
    line: usize,
    #[serde(deserialize_with = "or_default")]
    skip: usize,
    #[serde(deserialize_with = "or_default")]
    rows: usize,
}

#[derive(Serialize, Tsify)]
pub struct View {
    summary: Summary,
    lines: Vec<Line>,
    problems: Vec<Problem>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    kind: Kind,
    source: &'static str,
    #[tsify(type = "32 | 64")]
    wave: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    byte_order: Option<Order>,
    /// Why the text was read as it was.
    reason: String,
    /// The source's processor was detected before an edit, and another would be now.
    is_kept: bool,
    /// A processor that fits the text better.
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<&'static str>,
    errors: usize,
    warnings: usize,
    /// The message of the first error, which may be far from the screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_error: Option<String>,
    columns: Vec<Column>,
    /// The processor that a new column would show, while there is room for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_column: Option<&'static str>,
    /// The families that have no column at first, and none now.
    more_families: Vec<MoreFamily>,
}

#[derive(Serialize, Tsify)]
pub struct MoreFamily {
    name: &'static str,
    /// All columns, with one for this family in its place among them.
    columns: Vec<&'static str>,
}

#[derive(Serialize, Tsify)]
pub struct Column {
    target: &'static str,
    family: &'static str,
    size: usize,
    missing: usize,
    /// The rows that are left out because they have errors.
    faulty: usize,
    sgprs: u16,
    vgprs: u16,
    agprs: u16,
    /// Only where the processor has a choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    wave: Option<u32>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    from: usize,
    to: usize,
    tokens: Vec<Token>,
    /// Understood, and not code.
    skipped: bool,
    /// Whether the rows go under the line, as a macro's do, and not beside it.
    below: bool,
    row_count: usize,
    /// Those of its rows that are in the window.
    rows: Vec<LineRow>,
}

#[derive(Serialize, Tsify)]
pub struct Token {
    from: usize,
    to: usize,
    kind: &'static str,
}

#[derive(Serialize, Tsify)]
pub struct LineRow {
    index: usize,
    /// What stands in the source's column, for a row that has no line of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    cells: Vec<Cell>,
}

#[derive(Serialize, Tsify)]
pub struct Cell {
    status: CellStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<String>,
    format: &'static str,
    /// How many instructions follow the one of that format, where the row has become several.
    following: usize,
    /// Runs of hex digits: the same as in the source's encoding, different, the same, and so on.
    digits: Vec<String>,
    /// The instruction that hex decodes to, in such runs.
    decoded: Vec<String>,
    note: String,
    warning: bool,
    /// The whole story, for a tooltip.
    detail: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum CellStatus {
    Encoded,
    Respelled,
    Adapted,
    Missing,
    Data,
    Error,
    Empty,
}

#[derive(Serialize, Tsify)]
pub struct Problem {
    from: usize,
    to: usize,
    severity: ProblemSeverity,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix>,
}

/// As the editor names them.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ProblemSeverity {
    Error,
    Warning,
    Info,
}

#[derive(Serialize, Tsify)]
pub struct Fix {
    label: String,
    edit: Edit,
}

/// A text, what the core made of it, and the settings for showing that.
pub struct Viewer<'a> {
    pub document: &'a Document,
    pub comparison: &'a Comparison,
    pub settings: &'a Link,
    pub is_kept: bool,
    pub offer: Option<Target>,
}

impl Viewer<'_> {
    pub fn view(&self, Window { line, mut skip, rows }: Window) -> View {
        let first = line.min(self.document.index().line_count() - 1);
        let (mut lines, mut room) = (Vec::new(), rows.max(1));
        while room > 0 && first + lines.len() < self.document.index().line_count() {
            let line = first + lines.len();
            let rows = self.comparison.rows_of_line(line);
            let shown = skip..skip.saturating_add(room).min(rows.len()).min(MOST_ROWS_OF_A_LINE);
            room -= shown.len().max(1);
            skip = 0;
            lines.push(self.line(line, rows, shown));
        }
        View { summary: self.summary(), problems: self.problems(first..first + lines.len()), lines }
    }

    pub fn problems(&self, lines: Range<usize>) -> Vec<Problem> {
        let (start, end) =
            (self.document.index().line(lines.start).start, self.document.index().line(lines.end - 1).end);
        let is_there = |found: &&Diagnostic| {
            let span = found.span.range();
            span.start <= end && (span.end > start || span.start == start)
        };
        let there = self.comparison.diagnostics().iter().filter(is_there);
        there.take(MOST_PROBLEMS).map(|found| self.problem(found)).collect()
    }

    fn problem(&self, found: &Diagnostic) -> Problem {
        let Span { from, to } = self.document.span(found.span.range());
        let severity = match found.severity {
            Severity::Error => ProblemSeverity::Error,
            Severity::Warning => ProblemSeverity::Warning,
            Severity::Note => ProblemSeverity::Info,
        };
        let fix = found.fix.as_ref().map(|fix| Fix {
            label: fix.label.clone(),
            edit: self.document.edit(fix.span.range(), &fix.replacement),
        });
        Problem { from, to, severity, message: found.message.clone(), help: found.help.clone(), fix }
    }

    fn summary(&self) -> Summary {
        let (detection, columns) = (self.comparison.detection(), self.comparison.columns());
        let all = |severity| self.comparison.diagnostics().iter().filter(move |one| one.severity == severity);
        let kept = self.is_kept.then(|| format!("{} was detected before your edits.", detection.target));
        let totals = |(index, own)| column(own, self.comparison.faulty_rows(index));
        Summary {
            kind: detection.kind.into(),
            source: detection.target.name(),
            wave: detection.target.wave().lanes(),
            byte_order: detection.byte_order.map(Order::from),
            reason: format!(
                "Input: {}. {}",
                detection.dialect.name(),
                kept.as_ref().unwrap_or(&detection.reason)
            ),
            is_kept: self.is_kept,
            offer: self.offer.map(Target::name),
            errors: all(Severity::Error).count(),
            warnings: all(Severity::Warning).count(),
            first_error: all(Severity::Error).next().map(|found| found.message.clone()),
            columns: columns.iter().enumerate().map(totals).collect(),
            next_column: next_column(columns).map(Target::name),
            more_families: more_families(columns),
        }
    }

    /// `shown` counts from the first of the line's `rows`.
    fn line(&self, line: usize, rows: Range<usize>, shown: Range<usize>) -> Line {
        let Span { from, to } = self.document.span(self.document.index().line(line));
        let token = |token: &compare::Token| {
            let Span { from, to } = self.document.span(token.span.range());
            Token { from, to, kind: token.kind.name() }
        };
        Line {
            from,
            to,
            tokens: self.comparison.tokens(line).iter().map(token).collect(),
            skipped: self.comparison.is_skipped(line),
            below: !rows.is_empty() && self.comparison.row(rows.start).is_expansion,
            row_count: rows.len().min(MOST_ROWS_OF_A_LINE),
            rows: shown.map(|index| self.row(&rows, index)).collect(),
        }
    }

    fn row(&self, rows: &Range<usize>, index: usize) -> LineRow {
        let (row, columns) = (self.comparison.row(rows.start + index), self.comparison.columns());
        let is_cut = index + 1 == MOST_ROWS_OF_A_LINE && rows.len() > MOST_ROWS_OF_A_LINE;
        let cells = if is_cut { Vec::new() } else { self.comparison.cells(rows.start + index) };
        let source =
            (row.is_expansion || index > 0).then(|| match cells.iter().find(|cell| !cell.bytes.is_empty()) {
                _ if is_cut => format!("and {} more, which exports include", rows.len() - index),
                Some(cell) if self.is_hex() => format!("{} at {:#x}", first_word(&cell.hex()), cell.offset),
                _ => row.text.to_owned(),
            });
        let own = cells.iter().zip(columns).find(|(_, column)| column.is_source);
        let own = own.map(|(cell, _)| first_word(&cell.text));
        LineRow { index, source, cells: cells.iter().map(|cell| self.cell(cell, own)).collect() }
    }

    /// `own` is the row's mnemonic in the source's column, if that is on show.
    fn cell(&self, cell: &compare::Cell, own: Option<&str>) -> Cell {
        let (name, operands) = cell.text.split_at(first_word(&cell.text).len());
        let (digits, decoded): (Vec<String>, &[&str]) = match cell.status {
            Status::AsWritten if self.is_hex() && own.is_none_or(|own| own == name) => {
                (Vec::new(), &[&cell.text])
            }
            Status::AsWritten if self.is_hex() => (Vec::new(), &["", name, operands]),
            _ => (cell.digits(self.settings.bytes), &[]),
        };
        let story = if cell.detail.is_empty() { &cell.note } else { &cell.detail };
        let status = match cell.status {
            Status::AsWritten => CellStatus::Encoded,
            Status::Respelled => CellStatus::Respelled,
            Status::Adapted => CellStatus::Adapted,
            Status::Missing => CellStatus::Missing,
            Status::Data => CellStatus::Data,
            Status::Error => CellStatus::Error,
            _ => CellStatus::Empty,
        };
        let offset = self.settings.offsets.then(|| match cell.bytes {
            [] => "    ".to_owned(),
            _ => format!("{:04x}", cell.offset),
        });
        Cell {
            status,
            offset,
            format: cell.format,
            following: cell.text.lines().skip(1).count(),
            digits,
            decoded: decoded.iter().map(|&run| run.to_owned()).collect(),
            note: cell.note.clone(),
            warning: cell.warning,
            detail: format!("{}\n{story}", cell.text).trim_ascii().to_owned(),
        }
    }

    fn is_hex(&self) -> bool {
        self.comparison.detection().kind == InputKind::Hex
    }
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

fn column(column: &compare::Column, faulty: usize) -> Column {
    let target = column.target;
    Column {
        target: target.name(),
        family: target.family(),
        size: column.size,
        missing: column.missing,
        faulty,
        sgprs: column.sgprs,
        vgprs: column.vgprs,
        agprs: column.agprs,
        wave: target.with_wave(Wave::W32).map(|_| target.wave().lanes()),
    }
}

/// A processor of a series that is not on show, from the last column's family if there is one.
fn next_column(columns: &[compare::Column]) -> Option<Target> {
    let last = columns.last().filter(|_| columns.len() < Link::MOST_COLUMNS)?.target;
    let is_new = |target: &Target| columns.iter().all(|column| column.target.series() != target.series());
    let candidates = Target::all().filter(|target| target.represents_series()).filter(is_new);
    candidates.min_by_key(|target| target.family() != last.family())
}

fn more_families(columns: &[compare::Column]) -> Vec<MoreFamily> {
    let is_offered = |target: &Target| {
        target.represents_family()
            && !target.processor.is_usual_column
            && columns.len() < Link::MOST_COLUMNS
            && columns.iter().all(|column| column.target.family() != target.family())
    };
    let offer = |target: Target| {
        let is_earlier = |column: &compare::Column| column.target.version() < target.version();
        let mut names: Vec<&str> = columns.iter().map(|column| column.target.name()).collect();
        names.insert(columns.iter().rposition(is_earlier).map_or(0, |at| at + 1), target.name());
        MoreFamily { name: target.family(), columns: names }
    };
    Target::all().filter(is_offered).map(offer).collect()
}
