//! Two programs as the rows of the Compare view.

use gfxasm_analysis::{Analysis, Change, ChangeKind, compare_programs};
use gfxasm_codec::Severity;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::findings::{self, Problem};
use super::text::Text;

/// The unchanged instructions that are shown on each side of a change.
const CONTEXT: usize = 2;

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    /// Unchanged instructions are not left out.
    shows_all: bool,
    /// There is room for one side only, so a changed instruction takes two rows.
    is_narrow: bool,
}

#[derive(Serialize, Tsify)]
pub struct Compared {
    /// The second text's, as it was chosen or detected.
    target: &'static str,
    wave: u32,
    errors: usize,
    problems: Vec<Problem>,
    rows: usize,
    /// The rows at which a run of changes starts.
    stops: Vec<usize>,
    /// The row of each function, and its name.
    functions: Vec<(usize, String)>,
    summary: String,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum DifferenceRow {
    Function {
        name: String,
        summary: String,
    },
    Figure {
        name: &'static str,
        before: f64,
        after: f64,
    },
    Gap {
        count: usize,
    },
    Instruction {
        #[tsify(type = r#""same" | "changed" | "added" | "removed""#)]
        change: ChangeKind,
        /// The line and the text.
        before: Option<(usize, String)>,
        after: Option<(usize, String)>,
    },
}

#[derive(Default)]
pub struct Difference {
    pub rows: Vec<DifferenceRow>,
    summary: String,
}

impl Difference {
    pub fn new(before: &Analysis, after: &Analysis, layout: Layout) -> Difference {
        let (mut rows, mut counts) = (Vec::new(), [0; 3]);
        for difference in compare_programs(before, after) {
            let [old, new] = [(before, difference.before), (after, difference.after)]
                .map(|(program, at)| Some(&program.functions()[at?]));
            let name = new.or(old).map(|function| function.name.clone()).unwrap_or_default();
            rows.push(DifferenceRow::Function { name, summary: difference.summary() });
            for (name, values) in old.zip(new).into_iter().flat_map(|(old, new)| old.changed_figures(new)) {
                rows.push(DifferenceRow::Figure { name, before: values[0] as f64, after: values[1] as f64 });
            }
            for (count, kind) in
                counts.iter_mut().zip([ChangeKind::Added, ChangeKind::Removed, ChangeKind::Changed])
            {
                *count += difference.changes.iter().filter(|change| change.kind == kind).count();
            }
            add_instructions(&mut rows, &difference.changes, layout);
        }
        let summary = match counts {
            [0, 0, 0] => "The same instructions".to_owned(),
            [added, removed, changed] => format!("{added} added, {removed} removed, {changed} changed"),
        };
        Difference { rows, summary }
    }
}

fn add_instructions(rows: &mut Vec<DifferenceRow>, changes: &[Change], layout: Layout) {
    for (at, Change { kind, before, after, .. }) in changes.iter().enumerate() {
        let near = &changes[at.saturating_sub(CONTEXT)..changes.len().min(at + CONTEXT + 1)];
        let row = |before, after| DifferenceRow::Instruction { change: *kind, before, after };
        if !layout.shows_all && near.iter().all(|change| change.kind == ChangeKind::Same) {
            match rows.last_mut() {
                Some(DifferenceRow::Gap { count }) => *count += 1,
                _ => rows.push(DifferenceRow::Gap { count: 1 }),
            }
        } else if layout.is_narrow && *kind == ChangeKind::Changed {
            rows.extend([row(before.clone(), None), row(None, after.clone())]);
        } else {
            rows.push(row(before.clone(), after.clone()));
        }
    }
}

impl Compared {
    pub fn new(second: &Text, Difference { rows, summary }: &Difference) -> Compared {
        let (target, all) = (second.analysis.target(), second.analysis.diagnostics());
        let is_change = |at: usize| matches!(rows[at], DifferenceRow::Instruction { change, .. } if change != ChangeKind::Same);
        let function = |(at, row): (usize, &DifferenceRow)| match row {
            DifferenceRow::Function { name, .. } => Some((at, name.clone())),
            _ => None,
        };
        Compared {
            functions: rows.iter().enumerate().filter_map(function).collect(),
            target: target.name(),
            wave: target.wave().lanes(),
            errors: all.iter().filter(|found| found.severity == Severity::Error).count(),
            problems: findings::problems(second, all.iter().filter(|found| found.severity != Severity::Note)),
            rows: rows.len(),
            stops: (1..rows.len()).filter(|&at| is_change(at) && !is_change(at - 1)).collect(),
            summary: summary.clone(),
        }
    }
}
