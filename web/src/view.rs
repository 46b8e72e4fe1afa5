//! What the page draws in its upper pane: the heads, and the lines and rows near the screen.

use std::ops::Range;

use gfxasm_core::{Diagnostic, InputKind, Severity, Target, Wave};
use gfxasm_views::compare::{self, Comparison, Status};
use gfxasm_views::link::Link;

use crate::document::{Document, Span};
use crate::json::{Json, list, object};
use crate::settings::{kind_name, order_name};

/// Browsers cannot lay out an element much taller than this many rows.
const MOST_ROWS_OF_A_LINE: usize = 100_000;

/// More than fit on any screen. It keeps one enormous line from making an enormous answer.
const MOST_PROBLEMS: usize = 300;

/// A text, what the core made of it, and the settings for showing that.
pub struct Viewer<'a> {
    pub document: &'a Document,
    pub comparison: &'a Comparison,
    pub settings: &'a Link,
}

impl Viewer<'_> {
    /// The `View` of so many rows, starting `skip` rows into a line.
    pub fn view(&self, line: usize, mut skip: usize, rows: usize) -> Json {
        let first = line.min(self.document.line_count() - 1);
        let (mut lines, mut room) = (Vec::new(), rows.max(1));
        while room > 0 && first + lines.len() < self.document.line_count() {
            let line = first + lines.len();
            let rows = self.comparison.rows_of_line(line);
            let shown = skip..skip.saturating_add(room).min(rows.len()).min(MOST_ROWS_OF_A_LINE);
            room -= shown.len().max(1);
            skip = 0;
            lines.push(self.line(line, rows, shown));
        }
        object! { summary: self.summary(), problems: self.problems(first..first + lines.len()), lines }
    }

    pub fn problems(&self, lines: Range<usize>) -> Json {
        let (start, end) = (self.document.line(lines.start).start, self.document.line(lines.end - 1).end);
        let is_there = |found: &&Diagnostic| {
            let span = found.span.range();
            span.start <= end && (span.end > start || span.start == start)
        };
        let there = self.comparison.diagnostics().iter().filter(is_there);
        list(there.take(MOST_PROBLEMS).map(|found| self.problem(found)))
    }

    fn problem(&self, found: &Diagnostic) -> Json {
        let Span { from, to } = self.document.span(found.span.range());
        let severity = match found.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "info",
        };
        let fix = found.fix.as_ref().map(|fix| {
            object! { label: fix.label, edit: self.document.edit(fix.span.range(), &fix.replacement) }
        });
        object! { from, to, severity, message: found.message, help: found.help.as_deref(), fix }
    }

    fn summary(&self) -> Json {
        let (detection, columns) = (self.comparison.detection(), self.comparison.columns());
        let all = |severity| self.comparison.diagnostics().iter().filter(move |one| one.severity == severity);
        object! {
            kind: kind_name(detection.kind),
            source: detection.target.name(),
            wave: detection.target.wave().lanes(),
            byteOrder: detection.byte_order.map(order_name),
            reason: format!("Input: {}. {}", detection.dialect.name(), detection.reason),
            errors: all(Severity::Error).count(),
            warnings: all(Severity::Warning).count(),
            firstError: all(Severity::Error).next().map(|found| found.message.as_str()),
            columns: list(columns.iter().map(column)),
            nextColumn: next_column(columns).map(Target::name),
        }
    }

    /// `shown` counts from the first of the line's `rows`.
    fn line(&self, line: usize, rows: Range<usize>, shown: Range<usize>) -> Json {
        let Span { from, to } = self.document.span(self.document.line(line));
        let token = |token: &compare::Token| {
            let Span { from, to } = self.document.span(token.span.range());
            object! { from, to, kind: token.kind.name() }
        };
        object! {
            from,
            to,
            tokens: list(self.comparison.tokens(line).iter().map(token)),
            skipped: self.comparison.is_skipped(line),
            below: !rows.is_empty() && self.comparison.row(rows.start).is_expansion,
            rowCount: rows.len().min(MOST_ROWS_OF_A_LINE),
            rows: list(shown.map(|index| self.row(&rows, index))),
        }
    }

    fn row(&self, rows: &Range<usize>, index: usize) -> Json {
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
        object! { index, source, cells: list(cells.iter().map(|cell| self.cell(cell, own))) }
    }

    /// `own` is the row's mnemonic in the source's column, if that is on show.
    fn cell(&self, cell: &compare::Cell, own: Option<&str>) -> Json {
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
            Status::AsWritten => "encoded",
            Status::Respelled => "respelled",
            Status::Adapted => "adapted",
            Status::Missing => "missing",
            Status::Data => "data",
            Status::Error => "error",
            _ => "empty",
        };
        let offset = self.settings.offsets.then(|| match cell.bytes {
            [] => "    ".to_owned(),
            _ => format!("{:04x}", cell.offset),
        });
        object! {
            status,
            offset,
            format: cell.format,
            digits,
            decoded,
            note: cell.note,
            warning: cell.warning,
            detail: format!("{}\n{story}", cell.text).trim_ascii(),
        }
    }

    fn is_hex(&self) -> bool {
        self.comparison.detection().kind == InputKind::Hex
    }
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

fn column(column: &compare::Column) -> Json {
    let target = column.target;
    object! {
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
