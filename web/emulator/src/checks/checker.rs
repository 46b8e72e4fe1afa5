//! The page's handle on the checks of its text.

use gfxasm_import::FileSet;
use gfxasm_views::compare::{Comparison, Memory};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::difference::{Compared, Difference, DifferenceRow, Layout};
use super::figures::FigureSheet;
use super::findings::{self, Findings};
use super::probe::Probe;
use super::shape::Shape;
use super::text::{Reading, Text};
use super::tokens::{self, Token};
use crate::inputs::NamedFile;
use crate::{JsResult, error};

/// This is the page's own interface, and may change in any release.
///
/// Lines count from 0, and positions are in UTF-16 units.
#[wasm_bindgen]
#[derive(Default)]
pub struct Checker {
    text: Option<Text>,
    memory: Memory,
    /// Made when the columns are first asked about.
    columns: Option<Comparison>,
    difference: Difference,
}

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Checker {
        Checker::default()
    }

    pub fn read(&mut self, text: String, reading: Ts<Reading>, files: Vec<Ts<NamedFile>>) -> JsResult<()> {
        (self.text, self.columns) = (None, None);
        let files = files.iter().map(|file| file.to_rust().map(|NamedFile { name, bytes }| (name, bytes)));
        self.memory.files = FileSet::new(files.collect::<Result<_, _>>()?);
        self.text = Some(Text::new(text, reading.to_rust()?, &self.memory.files)?);
        Ok(())
    }

    /// Those on the lines from `first` up to `end`.
    pub fn findings(&mut self, first: usize, end: usize, has_columns: bool) -> JsResult<Ts<Findings>> {
        if let Some(text) = self.text.as_ref().filter(|_| has_columns && self.columns.is_none()) {
            self.columns.insert(self.memory.compare(&text.source, &text.settings)).mark_missing_wait_states();
        }
        Ok(Findings::new(self.text()?, self.columns.as_ref(), first..end).into_ts()?)
    }

    /// Where the first warning after `position` starts, or failing that, the first of all.
    #[wasm_bindgen(js_name = nextWarning)]
    pub fn next_warning(&self, position: usize) -> JsResult<Option<usize>> {
        let text = self.text()?;
        let here = text.index.byte_at(position);
        let starts = findings::warnings(text).map(|warning| warning.span.start as usize);
        Ok(starts.min_by_key(|&start| (start <= here, start)).map(|start| text.index.unit_at(start)))
    }

    pub fn shape(&self) -> JsResult<Ts<Shape>> {
        Ok(Shape::new(self.text()?).into_ts()?)
    }

    /// Those of a function, and of one of its loops.
    pub fn figures(&self, function: usize, inner: Option<usize>) -> JsResult<Ts<FigureSheet>> {
        let function = self.text()?.analysis.functions().get(function);
        Ok(FigureSheet::new(function.ok_or_else(|| error("there is no such function"))?, inner).into_ts()?)
    }

    /// What the operand at `position` holds, and where the lines from `first` up to `end` use its registers.
    pub fn probe(&self, position: usize, first: usize, end: usize) -> JsResult<Option<Ts<Probe>>> {
        Ok(Probe::new(self.text()?, position, first..end).map(|probe| probe.into_ts()).transpose()?)
    }

    pub fn compare(
        &mut self,
        second: String,
        reading: Ts<Reading>,
        layout: Ts<Layout>,
    ) -> JsResult<Ts<Compared>> {
        let second = Text::new(second, reading.to_rust()?, &self.memory.files)?;
        self.difference = Difference::new(&self.text()?.analysis, &second.analysis, layout.to_rust()?);
        Ok(Compared::new(&second, &self.difference).into_ts()?)
    }

    pub fn tokens(&self, lines: &str) -> JsResult<Vec<Ts<Token>>> {
        tokens::of(lines).iter().map(|token| Ok(token.into_ts()?)).collect()
    }

    /// Some rows of the last comparison.
    #[wasm_bindgen(js_name = differenceRows)]
    pub fn difference_rows(&self, first: usize, count: usize) -> JsResult<Vec<Ts<DifferenceRow>>> {
        self.difference.rows.iter().skip(first).take(count).map(|row| Ok(row.into_ts()?)).collect()
    }
}

impl Checker {
    fn text(&self) -> JsResult<&Text> {
        self.text.as_ref().ok_or_else(|| error("no text has been read"))
    }
}
