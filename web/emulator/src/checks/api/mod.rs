//! What the npm package checks and compares programs with, behind js/check.js.

mod types;

use gfxasm_analysis::{Analysis, ChangeKind, check_with};
use gfxasm_codec::{Diagnostic, Severity, Span, Target};
use gfxasm_import::{Build, Options};
use gfxasm_object::Features;
use gfxasm_views::TextIndex;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use self::types::{Change, Finding, FindingFix, FunctionDifference, Report, Statement};
use super::text::wave_of;
use crate::{JsResult, error, read_file};

#[derive(Deserialize, Tsify)]
pub struct CheckOptions {
    target: Option<String>,
    wave: Option<u32>,
    input: Option<Input>,
}

#[derive(PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    Auto,
    Asm,
}

/// A text that has been checked.
#[wasm_bindgen]
pub struct Checked {
    index: TextIndex,
    analysis: Analysis,
}

#[wasm_bindgen]
impl Checked {
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, given: Ts<CheckOptions>, files: &js_sys::Function) -> JsResult<Checked> {
        let (given, mut options, mut build) = (given.to_rust()?, Options::default(), Build::default());
        options.target = given.target.as_deref().map(Target::parse).transpose()?;
        options.strict = given.input == Some(Input::Asm);
        if let Some(lanes) = given.wave {
            let is_there = |wave: &_| options.target.is_none_or(|target| target.with_wave(*wave).is_some());
            let wave = wave_of(lanes).filter(is_there);
            options.wave = Some(wave.ok_or_else(|| error("the target has no such wave size"))?);
        }
        let resolver = |name: &str| read_file(files, name);
        build.files = Some(&resolver);
        build.features = given.target.as_deref().and_then(Features::of).unwrap_or_default();
        Ok(Checked { index: TextIndex::new(source), analysis: check_with(source, None, &options, &build) })
    }

    pub fn report(&self) -> JsResult<Ts<Report>> {
        let (analysis, target) = (&self.analysis, self.analysis.target());
        let report = Report {
            ok: analysis.is_clean(),
            target: target.name(),
            wave: target.wave().lanes(),
            diagnostics: analysis.diagnostics().iter().map(|found| self.finding(found)).collect(),
            functions: analysis.functions().iter().map(Into::into).collect(),
        };
        Ok(report.into_ts()?)
    }

    pub fn compare(&self, after: &Checked) -> JsResult<Vec<Ts<FunctionDifference>>> {
        self.refuse_errors("first")?;
        after.refuse_errors("second")?;
        let statement = |(line, text): (usize, String)| Statement { line: line + 1, text };
        let each = |difference: gfxasm_analysis::FunctionDifference| {
            let changes =
                difference.changes.into_iter().filter(|one| one.kind != ChangeKind::Same).map(|one| Change {
                    kind: one.kind,
                    before: one.before.map(statement),
                    after: one.after.map(statement),
                });
            let [before, after] = [(self, difference.before), (after, difference.after)]
                .map(|(program, at)| Some((&program.analysis.functions()[at?]).into()));
            Ok(FunctionDifference { before, after, changes: changes.collect() }.into_ts()?)
        };
        gfxasm_analysis::compare_programs(&self.analysis, &after.analysis).into_iter().map(each).collect()
    }
}

impl Checked {
    fn finding(&self, found: &Diagnostic) -> Finding {
        let units = |span: Span| [span.start, span.end].map(|byte| self.index.unit_at(byte as usize));
        let fix = found.fix.as_ref().map(|fix| {
            let [start, end] = units(fix.span);
            FindingFix { label: fix.label.clone(), start, end, replacement: fix.replacement.clone() }
        });
        let ([start, end], line) = (units(found.span), self.index.line_at(found.span.start as usize) + 1);
        let (message, help) = (found.message.clone(), found.help.clone());
        Finding { severity: found.severity, kind: found.kind, message, help, line, start, end, fix }
    }

    /// A line with an error would pass for one that was removed.
    fn refuse_errors(&self, which: &str) -> JsResult<()> {
        let first = self.analysis.diagnostics().iter().find(|found| found.severity == Severity::Error);
        first.map(|found| self.finding(found)).map_or(Ok(()), |Finding { line, message, .. }| {
            Err(error(format!("line {line} of the {which} program: {message}")))
        })
    }
}
