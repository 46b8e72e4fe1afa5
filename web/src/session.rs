//! The page's text and settings, its rows, and the ways in and out.

use std::cell::{Cell, OnceCell, RefCell};

use gfxasm_core::{Assembly, Options, Span, Target};
use gfxasm_views::Descriptor;
use gfxasm_views::compare::{Comparison, Export, Glance, Memory, Unchanged};
use gfxasm_views::link::{Inputs, Link};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::Url;

use crate::api::ObjectFormat;
use crate::convert::{JsResult, error, list, optional};
use crate::document::{Document, Edit};
use crate::inspection::Inspection;
use crate::lines::{Line, Lines, Window};
use crate::settings::{Settings, Snapshot, for_comparison};
use crate::steady::{Past, Reading};
use crate::view::{View, Viewer};

/// About what a comparison takes for each byte of a compiler's output.
const BYTES_PER_BYTE: usize = 14;
const MOST_ROOM: usize = 256 << 20;

/// One text and its settings. This is the page's own interface, and may change in any release.
///
/// Lines, rows and columns count from 0, and positions are in UTF-16 units.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    pub(crate) document: Document,
    /// Its text is not used.
    settings: Link,
    /// Made when it is first needed, so that a burst of edits is assembled once.
    reading: OnceCell<Reading>,
    /// The last one that was made, and what the edits since have left of its text. The next reading drops it.
    pub(crate) earlier: RefCell<Option<(Comparison, Unchanged)>>,
    /// The text read for an object file, which only a look at a descriptor needs.
    for_object: OnceCell<Assembly>,
    past: Past,
    pub(crate) memory: RefCell<Memory>,
    /// The most that `make_room` has asked for.
    room: Cell<usize>,
}

#[derive(Serialize, Tsify)]
pub struct Processor {
    name: &'static str,
    family: &'static str,
    /// Its series, code names and products.
    description: String,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    Dwords,
    Bytes,
    C,
    Assembly,
    Binary,
    Markdown,
}

/// The text and its rows.
#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        Session::default()
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, text: String) {
        self.forget();
        self.past = Past::Fresh;
        self.document = Document::new(text);
    }

    /// The edits are in order, and all refer to the text as it was before them.
    pub fn edit(&mut self, edits: Vec<Ts<Edit>>) -> JsResult<()> {
        let edits = edits.iter().map(Ts::to_rust).collect::<Result<Vec<_>, _>>()?;
        let earlier = self.earlier.take();
        let last = self.forget().map(|reading| reading.comparison);
        let is_all_new = edits.iter().any(|edit| self.document.is_replaced_by(edit));
        self.past = if is_all_new { Past::Fresh } else { self.past.edited(last.as_ref()) };
        let now = self.document.apply(&edits);
        let narrowed = |(comparison, then): (Comparison, Unchanged)| {
            (comparison, Unchanged { first: then.first.min(now.first), last: then.last.min(now.last) })
        };
        self.earlier.replace(last.map(|last| (last, now)).or(earlier.map(narrowed)).filter(|_| !is_all_new));
        Ok(())
    }

    pub fn configure(&mut self, settings: Ts<Settings>) -> JsResult<()> {
        self.forget();
        let settings = settings.to_rust()?.into_link()?;
        if settings.source != self.settings.source && !matches!(self.past, Past::Fresh) {
            self.past = Past::Empty;
        }
        self.settings = settings;
        Ok(())
    }

    pub fn processors(&self) -> JsResult<Vec<Ts<Processor>>> {
        let describe = |target: Target| {
            let mut description = target.series().to_owned();
            for part in [&target.code_names().join(", "), target.products()] {
                if !part.is_empty() {
                    description = description + " · " + part;
                }
            }
            Processor { name: target.name(), family: target.family(), description }
        };
        list(Target::all().chain(Target::generic()).map(describe))
    }

    pub fn view(&self, window: Ts<Window>) -> JsResult<Ts<View>> {
        Ok(self.viewer().view(window.to_rust()?).into_ts()?)
    }

    /// The lines of a window, in a time that does not grow with the text, if they can be had so. Those that were
    /// not edited are as they were before, and so are the offsets of their branches.
    pub fn glance(&self, window: Ts<Window>) -> JsResult<Option<Vec<Ts<Line>>>> {
        let (window, earlier, document) = (window.to_rust()?, self.earlier.borrow(), &self.document);
        let glance = earlier.as_ref().filter(|_| !self.settings.offsets).and_then(|(earlier, unchanged)| {
            Glance::new(
                earlier,
                (document.text(), document.index()),
                *unchanged,
                &for_comparison(&self.settings),
            )
        });
        let lines = Lines { document, settings: &self.settings };
        glance.map(|glance| list(lines.within(window, |line| glance.origin(line)))).transpose()
    }

    #[wasm_bindgen(js_name = rowCount)]
    pub fn row_count(&self, line: usize) -> usize {
        self.comparison().rows_of_line(line).len()
    }

    pub fn inspect(&self, line: usize, row: usize) -> JsResult<Option<Ts<Inspection>>> {
        if let Some(descriptor) = self.descriptor(line) {
            return optional(Some(Inspection::of_descriptor(&descriptor, &self.document)));
        }
        let found = self.row(line, row).and_then(|row| self.comparison().inspect(row));
        optional(found.map(|found| Inspection::new(found, &self.document)))
    }

    pub fn flip(&self, line: usize, row: usize, column: usize, bit: u32) -> JsResult<Ts<Edit>> {
        let fix = match (self.descriptor(line), self.row(line, row)) {
            (Some(descriptor), _) => descriptor.flip(column, bit),
            (None, Some(row)) => self.comparison().flip(row, self.column(column)?, bit),
            (None, None) => return Err(error("the line has no instruction")),
        };
        let fix = fix.map_err(error)?;
        Ok(self.document.edit(fix.span.range(), &fix.replacement).into_ts()?)
    }
}

/// Ways in and out.
#[wasm_bindgen]
impl Session {
    /// The size of the largest file that is read, in bytes.
    #[wasm_bindgen(js_name = inputLimit)]
    pub fn input_limit(&self) -> usize {
        gfxasm_asm::limits::MAX_INPUT_BYTES
    }

    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(&self, name: &str, bytes: &[u8]) -> JsResult<Ts<Snapshot>> {
        let (text, target) = gfxasm_import::open_named_file(name, bytes).map_err(error)?;
        self.new_text(text, target)
    }

    #[wasm_bindgen(js_name = asAssembly)]
    pub fn as_assembly(&self, column: usize) -> JsResult<Ts<Snapshot>> {
        let text = self.comparison().export(self.column(column)?, Export::Assembly);
        self.new_text(
            String::from_utf8(text).map_err(error)?,
            Some(self.comparison().columns()[column].target),
        )
    }

    #[wasm_bindgen(js_name = makeLink)]
    pub fn make_link(&self, base: &str, snapshot: Ts<Snapshot>) -> JsResult<String> {
        let url = Url::new(base).map_err(|_| error("the page has no address"))?;
        url.set_hash(&snapshot.to_rust()?.into_link()?.to_fragment()?);
        Ok(url.href())
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, url: &str) -> JsResult<Ts<Snapshot>> {
        Ok(Snapshot::from(Link::from_url(url)?).into_ts()?)
    }

    pub fn export(&self, column: usize, format: Ts<ExportFormat>, is_file: bool) -> JsResult<Uint8Array> {
        let format = match format.to_rust()? {
            ExportFormat::Dwords => Export::Dwords,
            ExportFormat::Bytes => Export::Bytes,
            ExportFormat::C => Export::C,
            ExportFormat::Assembly => Export::Assembly,
            ExportFormat::Binary => Export::Binary,
            ExportFormat::Markdown => return Ok(self.comparison().markdown().as_bytes().into()),
        };
        let export = if is_file { Comparison::export_file } else { Comparison::export };
        Ok(export(self.comparison(), self.column(column)?, format).as_slice().into())
    }
}

impl Session {
    pub(crate) fn comparison(&self) -> &Comparison {
        &self.reading().comparison
    }

    /// Drops all that was made of the text.
    pub(crate) fn forget(&mut self) -> Option<Reading> {
        self.for_object.take();
        self.earlier.take();
        self.reading.take()
    }

    pub(crate) fn source_options(&self) -> Options {
        for_comparison(&self.settings).source
    }

    fn descriptor(&self, line: usize) -> Option<Descriptor<'_>> {
        let (text, bytes) = (self.document.text(), self.document.index().line(line));
        if !Descriptor::may_hold(&text[bytes.clone()]) {
            return None;
        }
        let assembly = self.for_object.get_or_init(|| {
            let mut options = self.source_options();
            options.target = Some(self.comparison().detection().target);
            self.assemble_object(&options, ObjectFormat::Obj)
        });
        Descriptor::at(&assembly.program, text, line, Span::new(bytes.start, bytes.end))
    }

    fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| {
            self.earlier.take();
            self.make_room();
            self.past.read(
                self.document.text(),
                &for_comparison(&self.settings),
                &mut self.memory.borrow_mut(),
            )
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

    pub(crate) fn viewer(&self) -> Viewer<'_> {
        let Reading { comparison, is_kept, offer } = self.reading();
        Viewer {
            document: &self.document,
            comparison,
            settings: &self.settings,
            is_kept: *is_kept,
            offer: *offer,
        }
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
    pub(crate) fn new_text(&self, text: String, source: Option<Target>) -> JsResult<Ts<Snapshot>> {
        let mut link = self.settings.clone();
        (link.text, link.source, link.wave) = (text, source, source.map(Target::wave));
        (link.kind, link.byte_order, link.strict) = (None, None, false);
        link.inputs = Inputs::default();
        Ok(Snapshot::from(link).into_ts()?)
    }
}
