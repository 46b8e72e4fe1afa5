//! Everything that the page can ask of the core.

use std::cell::OnceCell;

use gfxasm_core::compare::{Comparison, Export};
use gfxasm_core::link::Link;
use gfxasm_core::{Severity, Target};
use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Url;

use crate::document::{Document, Edit};
use crate::inspection::Inspection;
use crate::settings::{Settings, Snapshot, for_comparison};
use crate::view::Viewer;
use crate::{JsResult, error, from_js, to_js};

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
}

#[derive(Serialize)]
struct Processor {
    name: &'static str,
    family: &'static str,
    description: String,
}

#[derive(Serialize)]
struct Completions {
    from: usize,
    to: usize,
    options: Vec<Completion>,
}

#[derive(Serialize)]
struct Completion {
    label: String,
    detail: String,
}

#[derive(Serialize)]
struct Help {
    from: usize,
    to: usize,
    title: String,
    text: String,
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
        }
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, text: String) {
        self.comparison.take();
        self.document = Document::new(text);
    }

    /// The edits are in order, and all refer to the text as it was before them.
    pub fn edit(&mut self, #[wasm_bindgen(unchecked_param_type = "Edit[]")] edits: JsValue) -> JsResult<()> {
        self.comparison.take();
        self.document = self.document.edited(&from_js::<Vec<Edit>>(edits)?);
        Ok(())
    }

    pub fn configure(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
    ) -> JsResult<()> {
        self.comparison.take();
        self.settings = from_js::<Settings>(settings)?.parse().map_err(error)?;
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Processor[]")]
    pub fn processors(&self) -> JsResult {
        let describe = |target: Target| {
            let code_names = target.code_names().join(", ");
            let parts = [target.series(), &code_names, target.products()];
            let description =
                parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
            Processor { name: target.name(), family: target.family(), description }
        };
        to_js(Target::all().map(describe).collect::<Vec<_>>())
    }

    #[wasm_bindgen(unchecked_return_type = "View")]
    pub fn view(&self, #[wasm_bindgen(unchecked_param_type = "Window")] window: JsValue) -> JsResult {
        to_js(self.viewer().view(&from_js(window)?))
    }

    #[wasm_bindgen(js_name = rowCount)]
    pub fn row_count(&self, line: usize) -> usize {
        self.comparison().rows_of_line(line).len()
    }

    #[wasm_bindgen(unchecked_return_type = "Inspection | undefined")]
    pub fn inspect(&self, line: usize, row: usize) -> JsResult {
        let found = self.row(line, row).and_then(|row| self.comparison().inspect(row));
        to_js(found.map(|found| Inspection::new(found, &self.document)))
    }

    #[wasm_bindgen(unchecked_return_type = "Edit")]
    pub fn flip(&self, line: usize, row: usize, column: usize, bit: u32) -> JsResult {
        let row = self.row(line, row).ok_or_else(|| error("the line has no instruction"))?;
        let fix = self.comparison().flip(row, self.column(column)?, bit).map_err(error)?;
        to_js(self.document.edit(fix.span.range(), fix.replacement))
    }
}

/// Help for the editor.
#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(unchecked_return_type = "Problem[]")]
    pub fn problems(&self, line: usize) -> JsResult {
        to_js(self.viewer().problems(line..line + 1))
    }

    /// The first error or warning after `position`, or failing that, the first of all.
    #[wasm_bindgen(js_name = nextProblem, unchecked_return_type = "Span | undefined")]
    pub fn next_problem(&self, position: usize) -> JsResult {
        let here = self.document.byte_at(position);
        let problems =
            self.comparison().diagnostics().iter().filter(|found| found.severity != Severity::Note);
        let next =
            problems.map(|found| found.span.range()).min_by_key(|span| (span.start <= here, span.start));
        to_js(next.map(|span| self.document.span(span)))
    }

    #[wasm_bindgen(unchecked_return_type = "Completions | undefined")]
    pub fn complete(&self, position: usize) -> JsResult {
        to_js(self.comparison().complete(self.document.byte_at(position)).map(|found| {
            let span = self.document.span(found.span.range());
            let options =
                found.options.into_iter().map(|one| Completion { label: one.label, detail: one.detail });
            Completions { from: span.from, to: span.to, options: options.collect() }
        }))
    }

    #[wasm_bindgen(unchecked_return_type = "Help | undefined")]
    pub fn hover(&self, position: usize) -> JsResult {
        to_js(self.comparison().hover(self.document.byte_at(position)).map(|found| {
            let span = self.document.span(found.span.range());
            Help { from: span.from, to: span.to, title: found.title, text: found.text }
        }))
    }

    #[wasm_bindgen(unchecked_return_type = "Span | undefined")]
    pub fn definition(&self, position: usize) -> JsResult {
        let found = self.comparison().definition(self.document.byte_at(position));
        to_js(found.map(|span| self.document.span(span.range())))
    }
}

/// Ways in and out.
#[wasm_bindgen]
impl Session {
    /// The size of the largest file that is read, in bytes.
    #[wasm_bindgen(js_name = inputLimit)]
    pub fn input_limit(&self) -> usize {
        gfxasm_core::MAX_INPUT_BYTES
    }

    #[wasm_bindgen(js_name = openFile, unchecked_return_type = "Snapshot")]
    pub fn open_file(&self, bytes: &[u8]) -> JsResult {
        let (text, target) = gfxasm_core::open_file(bytes).map_err(error)?;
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

    #[wasm_bindgen(js_name = makeLink)]
    pub fn make_link(
        &self,
        base: &str,
        #[wasm_bindgen(unchecked_param_type = "Snapshot")] snapshot: JsValue,
    ) -> JsResult<String> {
        let Snapshot { text, settings, line } = from_js(snapshot)?;
        let mut link = settings.parse().map_err(error)?;
        (link.text, link.line) = (text, line);
        let url = Url::new(base)?;
        url.set_hash(&link.to_fragment().map_err(error)?);
        Ok(url.href())
    }

    #[wasm_bindgen(js_name = openLink, unchecked_return_type = "Snapshot")]
    pub fn open_link(&self, url: &str) -> JsResult {
        to_js(Snapshot::from(Link::from_url(&Url::new(url)?.hash()).map_err(error)?))
    }
}

impl Session {
    fn comparison(&self) -> &Comparison {
        self.comparison.get_or_init(|| Comparison::new(self.document.text(), &for_comparison(&self.settings)))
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
        to_js(Snapshot::from(link))
    }
}
