//! Makes the programs that js/emulator.js launches.

use gfxasm_core::{Build, code_objects};
use gfxasm_emulator::{Executable, prepare};
use gfxasm_import::{holds_objects, take_binary};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{read, read_file, types};
use crate::convert::{JsResult, error};
use crate::executable::{of_text, packed};

#[wasm_bindgen(js_name = executableOfText)]
pub fn executable_of_text(
    source: &str,
    options: Ts<types::Options>,
    files: Option<js_sys::Function>,
) -> JsResult<Vec<u8>> {
    let resolver = |name: &str| read_file(files.as_ref(), name);
    let mut build = Build::default();
    build.files = Some(&resolver);
    of_text(source, prepare(source, None, &read(options)?.0, &build))
}

/// Of several code objects it takes the first for the target, or else the first of all.
#[wasm_bindgen(js_name = executableOfBytes)]
pub fn executable_of_bytes(bytes: &[u8], options: Ts<types::Options>) -> JsResult<Vec<u8>> {
    let (options, _) = read(options)?;
    if !holds_objects(bytes) {
        let code = take_binary(bytes.into(), options.target)?;
        return packed(&Executable::from_code(code.bytes(), code.detect(&options).target));
    }
    let objects = code_objects(bytes).collect::<Result<Vec<_>, _>>()?;
    let wanted = options.target.map(|target| target.name());
    let fitting = objects.iter().find(|object| object.target_id().split(':').next() == wanted);
    let object = fitting.or(objects.first()).ok_or_else(|| error("the file holds no code object"))?;
    packed(&Executable::from_object_with(object, &options)?)
}
