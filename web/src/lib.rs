//! The boundary between gfxasm's core and the page. Plain data crosses it, as types.d.ts describes.

mod document;
mod inspection;
mod session;
mod settings;
mod view;

use serde::Serialize;
use serde::de::DeserializeOwned;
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

fn to_js(value: impl Serialize) -> JsResult {
    Ok(serde_wasm_bindgen::to_value(&value)?)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> JsResult<T> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}
