//! The boundary between gfxasm's core and JavaScript. Plain data crosses it, through serde-wasm-bindgen,
//! and tsify derives its TypeScript types from the structs here.

mod api;
mod convert;
mod document;
mod editor;
mod executable;
mod files;
mod inspection;
mod lesson;
mod lines;
mod reference;
mod session;
mod settings;
mod steady;
mod view;

use wasm_bindgen::prelude::*;

pub use session::Session;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
