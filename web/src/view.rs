//! What the page draws in its upper pane: the heads, and the lines and rows near the screen.

use std::ops::Range;

use gfxasm_core::compare::{self, Comparison, Status};
use gfxasm_core::link::Link;
use gfxasm_core::{Diagnostic, InputKind, Severity, Target, Wave};
use serde::{Deserialize, Serialize};

use crate::document::{Document, Edit};
use crate::settings::{kind_name, order_name};

/// Browsers cannot lay out an element much taller than this many rows.
const MOST_ROWS_OF_A_LINE: usize = 100_000;

/// More than fit on any screen. They keep one enormous line from making an enormous answer.
const MOST_TOKENS_OF_A_LINE: usize = 500;
const MOST_PROBLEMS: usize = 300;

#[derive(Deserialize)]
pub struct Window {
    line: usize,
    skip: usize,
    rows: usize,
}

#[derive(Serialize)]
pub struct View {
    summary: Summary,
    lines: Vec<Line>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    kind: &'static str,
    source: &'static str,
    wave: u32,
    byte_order: Option<&'static str>,
    reason: String,
    errors: usize,
    warnings: usize,
    first_error: Option<String>,
    columns: Vec<Column>,
    next_column: Option<&'static str>,
}

#[derive(Serialize)]
struct Column {
    target: &'static str,
    family: &'static str,
    size: usize,
    missing: usize,
    sgprs: u16,
    vgprs: u16,
    agprs: u16,
    wave: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    from: usize,
    to: usize,
    tokens: Vec<Token>,
    skipped: bool,
    below: bool,
    row_count: usize,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Token {
    from: usize,
    to: usize,
    kind: &'static str,
}

#[derive(Serialize)]
struct Row {
    index: usize,
    source: Option<String>,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    status: &'static str,
    offset: Option<String>,
    format: String,
    digits: Vec<String>,
    decoded: Vec<String>,
    note: String,
    warning: bool,
    detail: String,
}

#[derive(Serialize)]
pub struct Problem {
    from: usize,
    to: usize,
    severity: &'static str,
    message: String,
    help: Option<String>,
    fix: Option<Fix>,
}

#[derive(Serialize)]
struct Fix {
    label: String,
    edit: Edit,
}

/// A text, what the core made of it, and the settings for showing that.
pub struct Viewer<'a> {
    pub document: &'a Document,
    pub comparison: &'a Comparison,
    pub settings: &'a Link,
}

impl Viewer<'_> {
    pub fn view(&self, window: &Window) -> View {
        let first = window.line.min(self.document.line_count() - 1);
        let (mut lines, mut skip, mut room) = (Vec::new(), window.skip, window.rows.max(1));
        while room > 0 && first + lines.len() < self.document.line_count() {
            let line = self.line(first + lines.len(), skip..skip + room);
            room -= line.rows.len().max(1);
            skip = 0;
            lines.push(line);
        }
        View { summary: self.summary(), problems: self.problems(first..first + lines.len()), lines }
    }

    pub fn problems(&self, lines: Range<usize>) -> Vec<Problem> {
        let (start, end) = (self.document.line(lines.start).start, self.document.line(lines.end - 1).end);
        let is_there = |found: &&Diagnostic| {
            let span = found.span.range();
            span.start <= end && (span.end > start || span.start == start)
        };
        let there = self.comparison.diagnostics().iter().filter(is_there);
        there.take(MOST_PROBLEMS).map(|found| self.problem(found)).collect()
    }

    fn problem(&self, found: &Diagnostic) -> Problem {
        let span = self.document.span(found.span.range());
        Problem {
            from: span.from,
            to: span.to,
            severity: match found.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "info",
            },
            message: found.message.clone(),
            help: found.help.clone(),
            fix: found.fix.as_ref().map(|fix| Fix {
                label: fix.label.clone(),
                edit: self.document.edit(fix.span.range(), fix.replacement.clone()),
            }),
        }
    }

    fn summary(&self) -> Summary {
        let (detection, columns) = (self.comparison.detection(), self.comparison.columns());
        let count =
            |severity| self.comparison.diagnostics().iter().filter(|d| d.severity == severity).count();
        let errors = self.comparison.diagnostics().iter().filter(|found| found.severity == Severity::Error);
        Summary {
            kind: kind_name(detection.kind),
            source: detection.target.name(),
            wave: detection.target.wave().lanes(),
            byte_order: detection.byte_order.map(order_name),
            reason: format!("Input: {}. {}", detection.dialect.name(), detection.reason),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            first_error: errors.min_by_key(|found| found.span.start).map(|found| found.message.clone()),
            columns: columns.iter().map(column).collect(),
            next_column: next_column(columns).map(Target::name),
        }
    }

    fn line(&self, line: usize, wanted: Range<usize>) -> Line {
        let span = self.document.span(self.document.line(line));
        let rows = self.comparison.rows_of_line(line);
        let row_count = rows.len().min(MOST_ROWS_OF_A_LINE);
        let tokens = self.comparison.tokens(line).into_iter().take(MOST_TOKENS_OF_A_LINE).map(|token| {
            let span = self.document.span(token.span.range());
            Token { from: span.from, to: span.to, kind: token.kind.name() }
        });
        Line {
            from: span.from,
            to: span.to,
            tokens: tokens.collect(),
            skipped: self.comparison.is_skipped(line),
            below: row_count > 0 && self.comparison.row(rows.start).is_expansion,
            row_count,
            rows: (wanted.start..wanted.end.min(row_count)).map(|index| self.row(&rows, index)).collect(),
        }
    }

    fn row(&self, rows: &Range<usize>, index: usize) -> Row {
        if index + 1 == MOST_ROWS_OF_A_LINE && rows.len() > MOST_ROWS_OF_A_LINE {
            let source = Some(format!("and {} more, which exports include", rows.len() - index));
            return Row { index, source, cells: Vec::new() };
        }
        let row = self.comparison.row(rows.start + index);
        let columns = 0..self.comparison.columns().len();
        let cells: Vec<_> = columns.map(|column| self.comparison.cell(rows.start + index, column)).collect();
        let source =
            (row.is_expansion || index > 0).then(|| match cells.iter().find(|cell| !cell.bytes.is_empty()) {
                Some(cell) if self.is_hex() => {
                    let first = cell.hex().split(' ').next().unwrap_or_default().to_owned();
                    format!("{first} at {:#x}", cell.offset)
                }
                _ => row.text.to_owned(),
            });
        let own = self.comparison.columns().iter().position(|column| column.is_source);
        let own = own.map(|column| mnemonic(&cells[column].text).to_owned());
        Row { index, source, cells: cells.into_iter().map(|cell| self.cell(cell, own.as_deref())).collect() }
    }

    /// `own` is the row's mnemonic in the source's column, if that is on show.
    fn cell(&self, cell: compare::Cell, own: Option<&str>) -> Cell {
        let (mut digits, mut decoded) = (Vec::new(), Vec::new());
        if self.is_hex() && cell.status == Status::AsWritten {
            let (name, operands) = cell.text.split_at(mnemonic(&cell.text).len());
            let is_same = own.is_none_or(|own| own == name);
            let runs = if is_same { &[cell.text.as_str()][..] } else { &["", name, operands] };
            decoded.extend(runs.iter().map(|&run| run.to_owned()));
        } else {
            digits = cell.digits(self.settings.bytes);
        }
        let story = [cell.text.as_str(), if cell.detail.is_empty() { &cell.note } else { &cell.detail }];
        let detail = story.join("\n").trim().to_owned();
        Cell {
            status: match cell.status {
                Status::AsWritten => "encoded",
                Status::Respelled => "respelled",
                Status::Adapted => "adapted",
                Status::Missing => "missing",
                Status::Data => "data",
                Status::Error => "error",
                _ => "empty",
            },
            offset: self.settings.offsets.then(|| match cell.bytes {
                [] => "    ".to_owned(),
                _ => format!("{:04x}", cell.offset),
            }),
            format: cell.format.to_owned(),
            digits,
            decoded,
            note: cell.note,
            warning: cell.warning,
            detail,
        }
    }

    fn is_hex(&self) -> bool {
        self.comparison.detection().kind == InputKind::Hex
    }
}

fn mnemonic(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

fn column(column: &compare::Column) -> Column {
    let target = column.target;
    Column {
        target: target.name(),
        family: target.family(),
        size: column.size,
        missing: column.missing,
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
