//! The checks' warnings for the editor, and the wait states that the columns lack.

use std::ops::Range;

use gfxasm_codec::{Diagnostic, Kind, Severity};
use gfxasm_isa::HAZARDS;
use gfxasm_views::compare::Comparison;
use serde::Serialize;
use tsify::Tsify;

use super::text::Text;

/// It keeps one macro from making an enormous answer.
const MOST: usize = 2000;

#[derive(Serialize, Tsify)]
pub struct Findings {
    /// The warnings in the whole text.
    count: usize,
    problems: Vec<Problem>,
    shortfalls: Vec<Shortfall>,
}

#[derive(Serialize, Tsify)]
pub struct Problem {
    from: usize,
    to: usize,
    #[tsify(type = r#""error" | "warning""#)]
    severity: Severity,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix>,
    /// What follows `#/reference/` in the route of its rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    reference: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Fix {
    label: String,
    edit: Edit,
}

#[derive(Serialize, Tsify)]
pub struct Edit {
    from: usize,
    to: usize,
    insert: String,
}

/// A cell whose instruction needs wait states on its column's processor.
#[derive(Serialize, Tsify)]
pub struct Shortfall {
    /// Those of its line.
    from: usize,
    to: usize,
    /// Counts from the first of the line's rows.
    row: usize,
    target: &'static str,
    note: String,
    detail: String,
}

/// Without the assembler's own, which the page has already.
pub fn warnings(text: &Text) -> impl Iterator<Item = &Diagnostic> {
    text.analysis.diagnostics().iter().filter(|found| {
        matches!(found.kind, Kind::Wait | Kind::Hazard | Kind::Resource | Kind::Unwritten | Kind::Flow)
    })
}

impl Findings {
    pub fn new(text: &Text, columns: Option<&Comparison>, lines: Range<usize>) -> Findings {
        let bytes = text.index.line(lines.start).start..=text.index.line(lines.end.saturating_sub(1)).end;
        let there = warnings(text).filter(|warning| bytes.contains(&(warning.span.start as usize)));
        Findings {
            count: warnings(text).count(),
            problems: problems(text, there),
            shortfalls: columns.map_or(Vec::new(), |columns| shortfalls(text, columns, lines)),
        }
    }
}

pub fn problems<'a>(text: &Text, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<Problem> {
    let problem = |found: &Diagnostic| {
        let ([from, to], help) = (text.units(found.span), found.help.clone());
        let fix = found.fix.as_ref().map(|fix| {
            let [from, to] = text.units(fix.span);
            Fix { label: fix.label.clone(), edit: Edit { from, to, insert: fix.replacement.clone() } }
        });
        // A hazard's help ends with the name of its rule.
        let name =
            help.as_ref().filter(|_| found.kind == Kind::Hazard).and_then(|help| help.rsplit(' ').next());
        let rule = HAZARDS.iter().find(|hazard| Some(hazard.name) == name);
        let reference = rule.map(|hazard| format!("hazards/{}", hazard.name));
        Problem { from, to, severity: found.severity, message: found.message.clone(), help, fix, reference }
    };
    diagnostics.take(MOST).map(problem).collect()
}

fn shortfalls(text: &Text, columns: &Comparison, lines: Range<usize>) -> Vec<Shortfall> {
    let there = columns.missing_wait_states().filter(|&(row, ..)| lines.contains(&columns.row(row).line));
    let shortfall = |(row, column, found): (usize, usize, &gfxasm_analysis::Shortfall)| {
        let line = columns.row(row).line;
        let Range { start, end } = text.index.line(line);
        Shortfall {
            from: text.index.unit_at(start),
            to: text.index.unit_at(end),
            row: row - columns.rows_of_line(line).start,
            target: columns.columns()[column].target.name(),
            note: found.note.clone(),
            detail: found.detail.clone(),
        }
    };
    there.take(MOST).map(shortfall).collect()
}
