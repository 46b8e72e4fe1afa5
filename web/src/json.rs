//! Plain data for JavaScript. An answer is written as JSON and crosses the boundary in one piece,
//! which is quicker than a call for each member, and takes far less code.

pub use gfxasm_core::json::{Json, Value, list, object};
use wasm_bindgen::prelude::*;

use crate::JsResult;

pub trait ToJs: Value + Sized {
    /// `None` becomes `undefined`.
    fn to_js(&self) -> JsResult {
        parsed(self)
    }
}

impl<Any: Value> ToJs for Any {}

fn parsed(value: &dyn Value) -> JsResult {
    if value.is_absent() {
        Ok(JsValue::UNDEFINED)
    } else {
        js_sys::JSON::parse(&gfxasm_core::json::text(value))
    }
}

/// A member of an object from JavaScript, or `undefined`.
pub fn member(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

#[wasm_bindgen]
extern "C" {
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsValue) -> Vec<u8>;
}

/// A string that may be long. wasm-bindgen would copy it a character at a time, in a loop of JavaScript.
pub fn string(text: &JsValue) -> String {
    String::from_utf8(TextEncoder::new().encode(text)).unwrap_or_default()
}

/// A member that counts something. Whatever is no such number reads as 0.
pub fn count(object: &JsValue, name: &str) -> usize {
    member(object, name).as_f64().unwrap_or_default() as usize
}
