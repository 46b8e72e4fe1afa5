//! What the npm package exports, behind js/index.js. This is public: js/types.d.ts documents it.

use gfxasm_core::{Code, Diagnostic, ItemKind, Options, RowKind, Severity, Target, Wave};
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::json::{Json, ToJs, list, member, object, string};
use crate::{JsResult, error};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = concat!("export namespace Api {\n", include_str!("../js/types.d.ts"), "}");

const WAVES: [Wave; 2] = [Wave::W32, Wave::W64];

#[wasm_bindgen(unchecked_return_type = "Api.Assembly")]
pub fn assemble(
    #[wasm_bindgen(unchecked_param_type = "string")] source: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Api.Options")] options: &JsValue,
) -> JsResult {
    let source = &string(source);
    let assembly = gfxasm_core::assemble(source, &parse(options)?);
    let (mut rows, mut offset) = (Vec::new(), 0);
    if member(options, "rows").is_truthy() {
        for row in assembly.code_rows() {
            let (size, is_instruction) = (row.bytes.len(), row.kind == RowKind::Instruction);
            rows.push(object! { offset, size, isInstruction: is_instruction, text: row.text(source), line: row.line + 1 });
            offset += size;
        }
    }
    let relocations = assembly.relocations().iter();
    let relocations =
        list(relocations.map(
            |one| object! { offset: one.offset, kind: one.kind, symbol: one.symbol, addend: one.addend },
        ));
    let result = result(assembly.code(), assembly.target(), &rows, source, assembly.diagnostics())?;
    with(result, "relocations", relocations.to_js()?)
}

#[wasm_bindgen(unchecked_return_type = "Api.Disassembly")]
pub fn disassemble(
    bytes: &[u8],
    #[wasm_bindgen(unchecked_param_type = "Api.Options")] options: &JsValue,
) -> JsResult {
    let code = gfxasm_core::read_binary(bytes).map_err(error)?;
    decode(&code, code.detect(&parse(options)?).target, options, "", &[])
}

#[wasm_bindgen(js_name = disassembleHex, unchecked_return_type = "Api.Disassembly")]
pub fn disassemble_hex(
    #[wasm_bindgen(unchecked_param_type = "string")] hex: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Api.Options")] options: &JsValue,
) -> JsResult {
    let hex = &string(hex);
    let dump = gfxasm_core::read_hex(hex, &parse(options)?);
    decode(&dump.code, dump.detection.target, options, hex, &dump.diagnostics)
}

#[wasm_bindgen(unchecked_return_type = "Api.Target[]")]
pub fn targets() -> JsResult {
    let describe = |target: Target| {
        let waves =
            list(WAVES.iter().filter(|&&wave| target.with_wave(wave).is_some()).map(|wave| wave.lanes()));
        object! { name: target.name(), series: target.series(), codeNames: target.code_names(), waves }
    };
    list(Target::all().map(describe)).to_js()
}

fn parse(given: &JsValue) -> JsResult<Options> {
    let (mut options, target, lanes) = (Options::default(), member(given, "target"), member(given, "wave"));
    if !target.is_undefined() {
        let name = target.as_string().ok_or_else(|| error("the target must be a string"))?;
        options.target = Some(Target::parse(&name).map_err(error)?);
    }
    if !lanes.is_undefined() {
        let wave = WAVES.into_iter().find(|wave| lanes.as_f64() == Some(wave.lanes().into()));
        let wave = wave.ok_or_else(|| error("a wave has 32 or 64 lanes"))?;
        if options.target.is_some_and(|target| target.with_wave(wave).is_none()) {
            return Err(error("the target has no such wave size"));
        }
        options.wave = Some(wave);
    }
    Ok(options)
}

fn decode(code: &Code, target: Target, options: &JsValue, hex: &str, diagnostics: &[Diagnostic]) -> JsResult {
    let (disassembly, mut rows) = (gfxasm_core::disassemble(code, target), Vec::new());
    if member(options, "rows").is_truthy() {
        _ = disassembly.try_for_each(|item| {
            let (size, is_instruction) = (item.bytes.len(), item.kind == ItemKind::Instruction);
            if size > 0 {
                rows.push(object! { offset: item.offset, size, isInstruction: is_instruction, text: item.text, remark: item.remark });
            }
            std::fmt::Result::Ok(())
        });
    }
    with(result(code.bytes(), target, &rows, hex, diagnostics)?, "text", disassembly.to_assembly().into())
}

fn result(code: &[u8], target: Target, rows: &[Json], text: &str, diagnostics: &[Diagnostic]) -> JsResult {
    let ok = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    let mut place = Place::default();
    let diagnostics = list(diagnostics.iter().map(|Diagnostic { severity, span, message, help, .. }| {
        let severity = match severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        place = place.moved_to(span.start as usize, text);
        let end = place.moved_to(span.end as usize, text).unit;
        object! { severity, message, help, line: place.line + 1, start: place.unit, end }
    }));
    let result = object! { ok, target: target.name(), wave: target.wave().lanes(), diagnostics, rows };
    with(result.to_js()?, "code", Uint8Array::from(code).into())
}

fn with(object: JsValue, name: &str, value: JsValue) -> JsResult {
    Reflect::set(&object, &name.into(), &value).map(|_| object)
}

/// A place in a text, in the core's bytes and in JavaScript's UTF-16 units.
#[derive(Clone, Copy, Default)]
struct Place {
    byte: usize,
    unit: usize,
    line: usize,
}

impl Place {
    /// Only moves forward, as the diagnostics do.
    fn moved_to(mut self, byte: usize, text: &str) -> Place {
        while self.byte < byte
            && let Some(character) = text[self.byte..].chars().next()
        {
            self.byte += character.len_utf8();
            self.unit += character.len_utf16();
            let is_lone_return = character == '\r' && !text[self.byte..].starts_with(['\n', '\r']);
            self.line += usize::from(character == '\n' || is_lone_return);
        }
        self
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/api.md")]
struct Manual;
