//! The npm package's calls on code objects.

use gfxasm_core::{InputError, code_objects};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::types::{Argument, CodeObject, Kernel};
use crate::convert::{JsResult, list};

#[wasm_bindgen(js_name = codeObjects)]
pub fn list_code_objects(file: &[u8]) -> JsResult<Vec<Ts<CodeObject>>> {
    let describe = |object: gfxasm_core::CodeObject| {
        Ok(CodeObject {
            target_id: object.target_id(),
            version: object.version(),
            kernels: object.kernels()?.into_iter().map(kernel).collect(),
            bytes: object.bytes().to_vec(),
        })
    };
    list(code_objects(file).map(|object| describe(object?)).collect::<Result<Vec<_>, InputError>>()?)
}

#[wasm_bindgen(js_name = toSource)]
pub fn to_source(file: &[u8], symbols: Vec<String>) -> JsResult<String> {
    let first = code_objects(file).next().expect("there is an object or an error")?;
    Ok(first.to_source(&Vec::from_iter(symbols.iter().map(String::as_str)))?)
}

fn kernel(kernel: gfxasm_core::Kernel) -> Kernel {
    let argument = |gfxasm_core::Argument { name, type_name, kind, offset, size, .. }| Argument {
        name,
        type_name,
        kind,
        offset: offset as f64,
        size: size as f64,
    };
    Kernel {
        demangled_name: kernel.demangled_name(),
        name: kernel.name,
        arguments: kernel.arguments.into_iter().map(argument).collect(),
        argument_bytes: kernel.argument_bytes as f64,
        vgprs: kernel.vgprs as f64,
        agprs: kernel.agprs as f64,
        sgprs: kernel.sgprs as f64,
        lds_bytes: kernel.lds_bytes as f64,
        scratch_bytes: kernel.scratch_bytes as f64,
        wave: kernel.wave as f64,
    }
}
