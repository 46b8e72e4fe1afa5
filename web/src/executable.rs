//! Programs for the emulator's module, which has no assembler. They cross to it as bytes, since a large one
//! would be slow to pass between workers as objects.

use gfxasm_core::{Build, Severity};
use gfxasm_emulator::{Executable, Prepared, prepare};
use gfxasm_views::TextIndex;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, error};
use crate::lesson::session_of;
use crate::session::Session;
use crate::settings::Settings;

#[wasm_bindgen]
impl Session {
    /// The text, for the processor that the page shows for it.
    pub fn executable(&self) -> JsResult<Vec<u8>> {
        let (detection, mut options) = (self.comparison().detection(), self.source_options());
        options.target = Some(detection.target);
        let (memory, mut build) = (self.memory.borrow(), Build::default());
        let files = |name: &str| memory.files.read(name);
        build.files = Some(&files);
        let text = self.document.text();
        of_text(text, prepare(text, Some(detection.kind), &options, &build))
    }

    #[wasm_bindgen(js_name = snippetExecutable)]
    pub fn snippet_executable(&self, text: String, settings: Ts<Settings>) -> JsResult<Vec<u8>> {
        session_of(text, settings)?.executable()
    }
}

/// Fails with the text's first error.
pub fn of_text(text: &str, prepared: Prepared) -> JsResult<Vec<u8>> {
    let Some(executable) = &prepared.executable else {
        let first = prepared.diagnostics.iter().find(|one| one.severity == Severity::Error);
        let said = first.map(|one| {
            format!("line {}: {}", TextIndex::new(text).line_at(one.span.range().start) + 1, one.message)
        });
        return Err(error(said.unwrap_or_default()));
    };
    packed(executable)
}

pub fn packed(executable: &Executable) -> JsResult<Vec<u8>> {
    postcard::to_allocvec(executable).map_err(error)
}
