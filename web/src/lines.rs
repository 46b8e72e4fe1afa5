//! The lines near the screen, with their tokens and their rows of cells.

use std::ops::Range;

use gfxasm_core::InputKind;
use gfxasm_views::compare::{self, Origin, Status};
use gfxasm_views::link::Link;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::convert::or_default;
use crate::document::{Document, Span};

/// Browsers cannot lay out an element much taller than this many rows.
const MOST_ROWS_OF_A_LINE: usize = 100_000;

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

impl Window {
    pub fn first_line(&self, document: &Document) -> usize {
        self.line.min(document.index().line_count() - 1)
    }
}

/// A text, and the settings for showing its rows.
pub struct Lines<'a> {
    pub document: &'a Document,
    pub settings: &'a Link,
}

impl Lines<'_> {
    pub fn within<'a>(&self, window: Window, origin_of: impl Fn(usize) -> Origin<'a>) -> Vec<Line> {
        let (first, mut skip) = (window.first_line(self.document), window.skip);
        let (mut lines, mut room) = (Vec::new(), window.rows.max(1));
        while room > 0 && first + lines.len() < self.document.index().line_count() {
            let origin = origin_of(first + lines.len());
            let rows = origin.comparison.rows_of_line(origin.line);
            let shown = skip..skip.saturating_add(room).min(rows.len()).min(MOST_ROWS_OF_A_LINE);
            room -= shown.len().max(1);
            skip = 0;
            lines.push(self.line(first + lines.len(), origin, rows, shown));
        }
        lines
    }

    /// `shown` counts from the first of the line's `rows`.
    fn line(&self, line: usize, origin: Origin, rows: Range<usize>, shown: Range<usize>) -> Line {
        let (bytes, comparison) = (self.document.index().line(line), origin.comparison);
        let (Span { from, to }, start) =
            (self.document.span(bytes.clone()), comparison.line_start(origin.line));
        let token = |token: &compare::Token| {
            let [from, to] = [token.span.start, token.span.end].map(|at| at as usize - start + bytes.start);
            let Span { from, to } = self.document.span(from..to);
            Token { from, to, kind: token.kind.name() }
        };
        Line {
            from,
            to,
            tokens: comparison.tokens(origin.line).iter().map(token).collect(),
            skipped: comparison.is_skipped(origin.line),
            below: !rows.is_empty() && comparison.row(rows.start).is_expansion,
            row_count: rows.len().min(MOST_ROWS_OF_A_LINE),
            rows: shown.map(|index| self.row(origin, &rows, index)).collect(),
        }
    }

    fn row(&self, Origin { comparison, offset, .. }: Origin, rows: &Range<usize>, index: usize) -> LineRow {
        let (row, columns) = (comparison.row(rows.start + index), comparison.columns());
        let is_hex = comparison.detection().kind == InputKind::Hex;
        let is_cut = index + 1 == MOST_ROWS_OF_A_LINE && rows.len() > MOST_ROWS_OF_A_LINE;
        let cells = if is_cut { Vec::new() } else { comparison.cells(rows.start + index) };
        let source =
            (row.is_expansion || index > 0).then(|| match cells.iter().find(|cell| !cell.bytes.is_empty()) {
                _ if is_cut => format!("and {} more, which exports include", rows.len() - index),
                Some(cell) if is_hex => format!("{} at {:#x}", first_word(&cell.hex()), offset + cell.offset),
                _ => row.text.to_owned(),
            });
        let own = cells.iter().zip(columns).find(|(_, column)| column.is_source);
        let own = own.map(|(cell, _)| first_word(&cell.text));
        LineRow { index, source, cells: cells.iter().map(|cell| self.cell(cell, own, is_hex)).collect() }
    }

    /// `own` is the row's mnemonic in the source's column, if that is on show.
    fn cell(&self, cell: &compare::Cell, own: Option<&str>, is_hex: bool) -> Cell {
        let (name, operands) = cell.text.split_at(first_word(&cell.text).len());
        let (digits, decoded): (Vec<String>, &[&str]) = match cell.status {
            Status::AsWritten if is_hex && own.is_none_or(|own| own == name) => (Vec::new(), &[&cell.text]),
            Status::AsWritten if is_hex => (Vec::new(), &["", name, operands]),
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
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}
