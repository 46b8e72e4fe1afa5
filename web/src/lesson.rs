//! The snippets of a lesson. Each is assembled in a session of its own, which leaves the playground's text alone.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::JsResult;
use crate::document::Edit;
use crate::inspection::Inspection;
use crate::lines::Window;
use crate::session::Session;
use crate::settings::Settings;
use crate::view::View;

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = viewSnippet)]
    pub fn view_snippet(
        &self,
        text: String,
        settings: Ts<Settings>,
        window: Ts<Window>,
    ) -> JsResult<Ts<View>> {
        session_of(text, settings)?.view(window)
    }

    #[wasm_bindgen(js_name = inspectSnippet)]
    pub fn inspect_snippet(
        &self,
        text: String,
        settings: Ts<Settings>,
        line: usize,
    ) -> JsResult<Option<Ts<Inspection>>> {
        session_of(text, settings)?.inspect(line, 0)
    }

    #[wasm_bindgen(js_name = flipSnippet)]
    pub fn flip_snippet(
        &self,
        text: String,
        settings: Ts<Settings>,
        line: usize,
        column: usize,
        bit: u32,
    ) -> JsResult<Ts<Edit>> {
        session_of(text, settings)?.flip(line, 0, column, bit)
    }
}

pub fn session_of(text: String, settings: Ts<Settings>) -> JsResult<Session> {
    let mut session = Session::new();
    session.set_text(text);
    session.configure(settings)?;
    Ok(session)
}
