//! Everything that the page can ask of the core.

use std::cell::{Cell, OnceCell, RefCell};

use gfxasm_core::{Severity, Target};
use gfxasm_views::compare::{Comparison, Export, Memory};
use gfxasm_views::link::Link;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::document::{Document, Edit, Span};
use crate::inspection::inspection;
use crate::json::{self, Json, ToJs, list, object};
use crate::reference::brief;
use crate::settings::{for_comparison, read_settings, snapshot};
use crate::view::Viewer;
use crate::{JsResult, error};

/// About what a comparison takes for each byte of a compiler's output.
const BYTES_PER_BYTE: usize = 14;
const MOST_ROOM: usize = 256 << 20;

/// One text and its settings. This is the page's own interface, and may change in any release.
///
/// Lines, rows and columns count from 0, and positions are in UTF-16 units.
#[wasm_bindgen]
pub struct Session {
    document: Document,
    /// Its text is not used.
    settings: Link,
    /// Made when it is first needed, so that a burst of edits is assembled once.
    comparison: OnceCell<Comparison>,
    memory: RefCell<Memory>,
    /// The most that `make_room` has asked for.
    room: Cell<usize>,
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

/// The text and its rows.
#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        Session {
            document: Document::new(String::new()),
            settings: Link::default(),
            comparison: OnceCell::new(),
            memory: RefCell::default(),
            room: Cell::new(0),
        }
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn take_text(&mut self, #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue) {
        self.set_text(json::string(&text));
    }

    /// The edits are in order, and all refer to the text as it was before them.
    pub fn edit(&mut self, #[wasm_bindgen(unchecked_param_type = "Edit[]")] edits: js_sys::Array) {
        self.comparison.take();
        self.document.apply(&Vec::from_iter(edits.iter().map(Edit::from)));
    }

    pub fn configure(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
    ) -> JsResult<()> {
        self.comparison.take();
        self.settings = read_settings(&settings)?;
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Processor[]")]
    pub fn processors(&self) -> JsResult {
        let describe = |target: Target| {
            let mut description = target.series().to_owned();
            for part in [&target.code_names().join(", "), target.products()] {
                if !part.is_empty() {
                    description = description + " · " + part;
                }
            }
            object! { name: target.name(), family: target.family(), description }
        };
        list(Target::all().map(describe)).to_js()
    }

    /// A `View` as JSON, which leaves the worker faster than its objects would.
    pub fn view(&self, #[wasm_bindgen(unchecked_param_type = "Window")] window: JsValue) -> String {
        json::text(&self.view_of(&window))
    }

    #[wasm_bindgen(js_name = rowCount)]
    pub fn row_count(&self, line: usize) -> usize {
        self.comparison().rows_of_line(line).len()
    }

    #[wasm_bindgen(unchecked_return_type = "Inspection | undefined")]
    pub fn inspect(&self, line: usize, row: usize) -> JsResult {
        let found = self.row(line, row).and_then(|row| self.comparison().inspect(row));
        found.map(|found| inspection(&found, &self.document)).to_js()
    }

    #[wasm_bindgen(unchecked_return_type = "Edit")]
    pub fn flip(&self, line: usize, row: usize, column: usize, bit: u32) -> JsResult {
        let row = self.row(line, row).ok_or_else(|| error("the line has no instruction"))?;
        let fix = self.comparison().flip(row, self.column(column)?, bit).map_err(error)?;
        self.document.edit(fix.span.range(), &fix.replacement).to_js()
    }
}

/// Help for the editor.
#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(unchecked_return_type = "Problem[]")]
    pub fn problems(&self, line: usize) -> JsResult {
        self.viewer().problems(line..line + 1).to_js()
    }

    /// The first error or warning after `position`, or failing that, the first of all.
    #[wasm_bindgen(js_name = nextProblem, unchecked_return_type = "Span | undefined")]
    pub fn next_problem(&self, position: usize) -> JsResult {
        let here = self.document.byte_at(position);
        let problems =
            self.comparison().diagnostics().iter().filter(|found| found.severity != Severity::Note);
        let next =
            problems.map(|found| found.span.range()).min_by_key(|span| (span.start <= here, span.start));
        next.map(|span| self.document.span(span)).to_js()
    }

    #[wasm_bindgen(unchecked_return_type = "Completions | undefined")]
    pub fn complete(&self, position: usize) -> JsResult {
        let Some(found) = self.comparison().complete(self.document.byte_at(position)) else {
            return Ok(JsValue::UNDEFINED);
        };
        let Span { from, to } = self.document.span(found.span.range());
        let options = list(found.options.iter().map(|one| object! { label: one.label, detail: one.detail }));
        object! { from, to, options }.to_js()
    }

    #[wasm_bindgen(unchecked_return_type = "Help | undefined")]
    pub fn hover(&self, position: usize) -> JsResult {
        let Some(found) = self.comparison().hover(self.document.byte_at(position)) else {
            return Ok(JsValue::UNDEFINED);
        };
        let Span { from, to } = self.document.span(found.span.range());
        object! { from, to, title: found.title, entry: found.entry.as_ref().map(brief), text: found.text }
            .to_js()
    }

    #[wasm_bindgen(unchecked_return_type = "Span | undefined")]
    pub fn definition(&self, position: usize) -> JsResult {
        let found = self.comparison().definition(self.document.byte_at(position));
        found.map(|span| self.document.span(span.range())).to_js()
    }
}

/// Ways in and out.
#[wasm_bindgen]
impl Session {
    /// The size of the largest file that is read, in bytes.
    #[wasm_bindgen(js_name = inputLimit)]
    pub fn input_limit(&self) -> usize {
        gfxasm_asm::MAX_INPUT_BYTES
    }

    #[wasm_bindgen(js_name = openFile, unchecked_return_type = "Snapshot")]
    pub fn open_file(&self, bytes: &[u8]) -> JsResult {
        let (text, target) = gfxasm_asm::open_file(bytes).map_err(error)?;
        self.new_text(text, target)
    }

    #[wasm_bindgen(js_name = asAssembly, unchecked_return_type = "Snapshot")]
    pub fn as_assembly(&self, column: usize) -> JsResult {
        let text = self.comparison().export(self.column(column)?, Export::Assembly);
        self.new_text(
            String::from_utf8(text).map_err(error)?,
            Some(self.comparison().columns()[column].target),
        )
    }

    pub fn export(
        &self,
        column: usize,
        #[wasm_bindgen(unchecked_param_type = "ExportFormat")] format: &str,
    ) -> JsResult<Uint8Array> {
        let format = match format {
            "dwords" => Export::Dwords,
            "bytes" => Export::Bytes,
            "c" => Export::C,
            "assembly" => Export::Assembly,
            "binary" => Export::Binary,
            "markdown" => return Ok(self.comparison().markdown().as_bytes().into()),
            other => return Err(error(format!("there is no format `{other}`"))),
        };
        Ok(self.comparison().export(self.column(column)?, format).as_slice().into())
    }
}

impl Session {
    pub(crate) fn set_text(&mut self, text: String) {
        self.comparison.take();
        self.document = Document::new(text);
    }

    pub(crate) fn view_of(&self, window: &JsValue) -> Json {
        let count = |name| json::count(window, name);
        self.viewer().view(count("line"), count("skip"), count("rows"))
    }

    fn comparison(&self) -> &Comparison {
        self.comparison.get_or_init(|| {
            self.make_room();
            self.memory.borrow_mut().compare(self.document.text(), &for_comparison(&self.settings))
        })
    }

    /// Grows the module's memory for a large text in one step. Each step can set off the browser's
    /// garbage collector, and memory that is never touched costs nothing.
    fn make_room(&self) {
        let room = self.document.text().len().saturating_mul(BYTES_PER_BYTE).min(MOST_ROOM);
        if room / 2 > self.room.get() {
            self.room.set(room);
            drop(std::hint::black_box(Vec::<u8>::with_capacity(room)));
        }
    }

    fn viewer(&self) -> Viewer<'_> {
        Viewer { document: &self.document, comparison: self.comparison(), settings: &self.settings }
    }

    fn row(&self, line: usize, row: usize) -> Option<usize> {
        self.comparison().rows_of_line(line).nth(row)
    }

    fn column(&self, column: usize) -> JsResult<usize> {
        if column < self.comparison().columns().len() {
            Ok(column)
        } else {
            Err(error("there is no such column"))
        }
    }

    /// Another text, shown in the same way as this one.
    fn new_text(&self, text: String, source: Option<Target>) -> JsResult {
        let mut link = self.settings.clone();
        (link.text, link.source, link.wave) = (text, source, source.map(Target::wave));
        (link.kind, link.byte_order) = (None, None);
        snapshot(&link)
    }
}
