//! Plain data for JavaScript. An answer is written as JSON and crosses the boundary in one piece,
//! which is quicker than a call for each member, and takes far less code.

pub use gfxasm_views::json::{Json, Value, list, object, text};
use js_sys::JsString;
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
    if value.is_absent() { Ok(JsValue::UNDEFINED) } else { js_sys::JSON::parse(&text(value)) }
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
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, room: &mut [u8]) -> JsValue;
}

/// A string that may be long. wasm-bindgen would copy it a character at a time, in a loop of JavaScript.
pub fn string(text: &JsValue) -> String {
    let Some(mut rest) = text.dyn_ref::<JsString>().cloned() else { return String::new() };
    let mut bytes = Vec::new();
    // First there is room for ASCII, and then for the worst that the rest can be.
    for most in [1, 3] {
        let (start, units) = (bytes.len(), rest.length());
        bytes.resize(start + most * units as usize, 0);
        let progress = TextEncoder::new().encode_into(&rest, &mut bytes[start..]);
        bytes.truncate(start + count(&progress, "written"));
        rest = rest.slice(count(&progress, "read") as u32, units);
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// A member that counts something. Whatever is no such number reads as 0.
pub fn count(object: &JsValue, name: &str) -> usize {
    member(object, name).as_f64().unwrap_or_default() as usize
}
