//! What the npm package exports, behind js/index.js.

mod objects;
mod programs;
mod types;

use std::cell::LazyCell;
use std::convert::Infallible;

use gfxasm_core::{
    Build, Code, DecodedInstruction, Diagnostic, Features, ItemKind, Options, RowKind, Severity, Target,
};
use gfxasm_views::TextIndex;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub use self::types::ObjectFormat;
use self::types::{AssembledRow, Assembly, DecodedRow, Disassembly, Relocation, Row};
use crate::convert::{JsResult, error, list, optional};
use crate::settings::{Input, WAVES, wave_of};

/// `files` takes a name, and gives its bytes or the reason why there are none.
#[wasm_bindgen]
pub fn assemble(
    source: &str,
    options: Ts<types::Options>,
    object: Option<Ts<ObjectFormat>>,
    names: Option<Vec<String>>,
    values: Option<Vec<i64>>,
    files: Option<js_sys::Function>,
) -> JsResult<Ts<Assembly>> {
    let (target_id, names) = (options.to_rust()?.target.unwrap_or_default(), names.unwrap_or_default());
    let (options, wants_rows) = read(options)?;
    let symbols = Vec::from_iter(names.iter().map(String::as_str).zip(values.unwrap_or_default()));
    let resolver = |name: &str| read_file(files.as_ref(), name);
    let mut build = Build::default();
    build.object = object.map(|format| format.to_rust()).transpose()?.map(Into::into);
    build.symbols = &symbols;
    build.files = Some(&resolver);
    build.features = Features::of(&target_id).unwrap_or_default();
    let assembly = gfxasm_core::assemble_with(source, &options, &build);
    let (mut rows, mut offset) = (Vec::new(), 0);
    if wants_rows {
        for found in assembly.program.code_rows() {
            let row =
                Row { offset, size: found.bytes.len(), is_instruction: found.kind == RowKind::Instruction };
            offset += row.size;
            rows.push(AssembledRow { row, text: found.text(source).to_owned(), line: found.line + 1 });
        }
    }
    let relocations = assembly.relocations().iter().map(|one| Relocation {
        offset: one.offset,
        kind: one.kind.to_string(),
        symbol: one.symbol.clone(),
        addend: one.addend as f64,
    });
    let result = result(assembly.code(), assembly.target(), source, assembly.diagnostics());
    let object = assembly.object().map(<[u8]>::to_vec);
    Ok(Assembly { result, relocations: relocations.collect(), object, rows }.into_ts()?)
}

#[wasm_bindgen]
pub fn disassemble(bytes: &[u8], options: Ts<types::Options>) -> JsResult<Ts<Disassembly>> {
    let (options, wants_rows) = read(options)?;
    let code = gfxasm_import::take_binary(bytes.into(), options.target)?;
    Ok(decode(&code, code.detect(&options).target, wants_rows, "", &[]).into_ts()?)
}

#[wasm_bindgen(js_name = disassembleHex)]
pub fn disassemble_hex(hex: &str, options: Ts<types::Options>) -> JsResult<Ts<Disassembly>> {
    let (options, wants_rows) = read(options)?;
    let dump = gfxasm_core::read_hex(hex, &options);
    Ok(decode(&dump.code, dump.detection.target, wants_rows, hex, &dump.diagnostics).into_ts()?)
}

#[wasm_bindgen(js_name = decodeInstruction)]
pub fn decode_instruction(
    code: &[u8],
    options: Ts<types::Options>,
) -> JsResult<Option<Ts<DecodedInstruction>>> {
    let (options, _) = read(options)?;
    let target = options.target.ok_or_else(|| error("one instruction is too little to detect its target"))?;
    let target = options.wave.and_then(|wave| target.with_wave(wave)).unwrap_or(target);
    let words = Vec::from_iter(code.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    optional(gfxasm_core::decode_instruction(&words, target))
}

#[wasm_bindgen]
pub fn targets() -> JsResult<Vec<Ts<types::Target>>> {
    list(Target::all().chain(Target::generic()).map(|target| {
        types::Target {
            name: target.name(),
            series: target.series(),
            code_names: target.code_names().to_vec(),
            waves: WAVES
                .into_iter()
                .filter(|&wave| target.with_wave(wave).is_some())
                .map(|wave| wave.lanes())
                .collect(),
        }
    }))
}

fn read_file(files: Option<&js_sys::Function>, name: &str) -> Result<Vec<u8>, String> {
    let files = files.ok_or("the option `files` is not set")?;
    let answer = files.call1(&JsValue::NULL, &name.into()).unwrap_or_default();
    let bytes = answer.dyn_ref().map(js_sys::Uint8Array::to_vec);
    bytes.ok_or_else(|| answer.as_string().unwrap_or_default())
}

/// The core's options, and whether rows are wanted.
fn read(given: Ts<types::Options>) -> JsResult<(Options, bool)> {
    let (given, mut options) = (given.to_rust()?, Options::default());
    options.target = given.target.as_deref().map(Target::parse).transpose()?;
    options.strict = given.input == Some(Input::Asm);
    if let Some(lanes) = given.wave {
        let wave = wave_of(lanes).ok_or_else(|| error("a wave has 32 or 64 lanes"))?;
        if options.target.is_some_and(|target| target.with_wave(wave).is_none()) {
            return Err(error("the target has no such wave size"));
        }
        options.wave = Some(wave);
    }
    Ok((options, given.rows))
}

fn decode(
    code: &Code,
    target: Target,
    wants_rows: bool,
    hex: &str,
    diagnostics: &[Diagnostic],
) -> Disassembly {
    let (disassembly, mut rows) = (gfxasm_core::disassemble(code, target), Vec::new());
    if wants_rows {
        let Ok(()) = disassembly.try_for_each::<Infallible>(|item| {
            let row = Row {
                offset: item.offset,
                size: item.bytes.len(),
                is_instruction: item.kind == ItemKind::Instruction,
            };
            if row.size > 0 {
                rows.push(DecodedRow { row, text: item.text.to_owned(), remark: item.remark.to_owned() });
            }
            Ok(())
        });
    }
    Disassembly {
        result: result(code.bytes(), target, hex, diagnostics),
        text: disassembly.to_assembly(),
        rows,
    }
}

fn result(code: &[u8], target: Target, text: &str, diagnostics: &[Diagnostic]) -> types::Result {
    let index = LazyCell::new(|| TextIndex::new(text));
    let diagnostic = |Diagnostic { severity, span, message, help, .. }: &Diagnostic| types::Diagnostic {
        severity: match severity {
            Severity::Note => types::Severity::Note,
            Severity::Warning => types::Severity::Warning,
            Severity::Error => types::Severity::Error,
        },
        message: message.clone(),
        help: help.clone(),
        line: index.line_at(span.range().start) + 1,
        start: index.unit_at(span.range().start),
        end: index.unit_at(span.range().end),
    };
    types::Result {
        ok: diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error),
        code: code.to_vec(),
        target: target.name(),
        wave: target.wave().lanes(),
        diagnostics: diagnostics.iter().map(diagnostic).collect(),
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/api.md")]
struct Manual;
