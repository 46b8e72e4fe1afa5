//! The snippets of a lesson. Each is assembled in a session of its own, which leaves the playground's text alone.

use wasm_bindgen::prelude::*;

use crate::json::ToJs;
use crate::{JsResult, Session};

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = viewSnippet, unchecked_return_type = "View")]
    pub fn view_snippet(
        &self,
        text: String,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Window")] window: JsValue,
    ) -> JsResult {
        session_of(text, settings)?.view_of(&window).to_js()
    }

    #[wasm_bindgen(js_name = inspectSnippet, unchecked_return_type = "Inspection | undefined")]
    pub fn inspect_snippet(
        &self,
        text: String,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
        line: usize,
    ) -> JsResult {
        session_of(text, settings)?.inspect(line, 0)
    }

    #[wasm_bindgen(js_name = flipSnippet, unchecked_return_type = "Edit")]
    pub fn flip_snippet(
        &self,
        text: String,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
        line: usize,
        column: usize,
        bit: u32,
    ) -> JsResult {
        session_of(text, settings)?.flip(line, 0, column, bit)
    }
}

fn session_of(text: String, settings: JsValue) -> JsResult<Session> {
    let mut session = Session::new();
    session.set_text(text);
    session.configure(settings)?;
    Ok(session)
}
