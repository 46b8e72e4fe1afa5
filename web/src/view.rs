//! What the page draws in its upper pane: the heads, and the lines and problems near the screen.

use std::ops::Range;

use gfxasm_core::{Diagnostic, Severity, Target, Wave};
use gfxasm_views::compare::{self, Comparison, Origin};
use gfxasm_views::link::Link;
use serde::Serialize;
use tsify::Tsify;

use crate::document::{Document, Edit, Span};
use crate::lines::{Line, Lines, Window};
use crate::settings::{Kind, Order};

/// More than fit on any screen. It keeps one enormous line from making an enormous answer.
const MOST_PROBLEMS: usize = 300;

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
    pub fn view(&self, window: Window) -> View {
        let Viewer { document, comparison, settings, .. } = *self;
        let first = window.first_line(document);
        let lines =
            Lines { document, settings }.within(window, |line| Origin { comparison, line, offset: 0 });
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
