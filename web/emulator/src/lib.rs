//! The boundary between JavaScript and gfxasm's emulator, checks and exercises. They are a module of their own,
//! which the page loads after the core's. That one makes the emulator's programs.

mod api;
mod checks;
mod debugger;
mod examiner;
mod footprint;
mod inputs;
mod memory;
mod numbers;
mod picture;
mod registers;
mod scene;
mod table;

use gfxasm_emulator::Executable;
use wasm_bindgen::prelude::*;

/// Errors reach JavaScript as `Error` objects.
type JsResult<T> = Result<T, JsError>;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn error(message: impl ToString) -> JsError {
    JsError::new(&message.to_string())
}

/// `files` takes a name, and gives its bytes or the reason why there are none.
fn read_file(files: &js_sys::Function, name: &str) -> Result<Vec<u8>, String> {
    let answer = files.call1(&JsValue::NULL, &name.into()).unwrap_or_default();
    answer.dyn_ref().map(js_sys::Uint8Array::to_vec).ok_or_else(|| answer.as_string().unwrap_or_default())
}

/// Reads what the core's module has made of a program.
fn unpacked(executable: &[u8]) -> JsResult<Executable> {
    postcard::from_bytes(executable).map_err(error)
}
