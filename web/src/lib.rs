//! The boundary between gfxasm's core and the page. Plain data crosses it, as types.d.ts describes.

mod api;
mod document;
mod inspection;
mod json;
mod lesson;
mod links;
mod reference;
mod session;
mod settings;
mod view;

use wasm_bindgen::prelude::*;

pub use session::Session;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Errors reach JavaScript as `Error` objects.
type JsResult<T = JsValue> = Result<T, JsValue>;

fn error(message: impl ToString) -> JsValue {
    js_sys::Error::new(&message.to_string()).into()
}
