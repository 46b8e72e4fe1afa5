//! The boundary between gfxasm's emulator and JavaScript. It is a module of its own, which is loaded when
//! something is first run. The core's module makes its programs.

mod api;
mod debugger;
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

/// Reads what the core's module has made of a program.
fn unpacked(executable: &[u8]) -> JsResult<Executable> {
    postcard::from_bytes(executable).map_err(error)
}
