//! The parts that all JSON output shares.

use std::cell::LazyCell;
use std::fmt::{self, Write};

use gfxasm_asm::export;
use gfxasm_core::{Detection, Diagnostic};
use gfxasm_views::TextIndex;
use serde::Serialize;
use serde_json::json;

use crate::output::Sink;

/// Writes an object that starts with the detection and the diagnostics. `rest` adds its other members.
pub fn document(
    out: &mut Sink,
    detection: &Detection,
    source: &str,
    diagnostics: &[Diagnostic],
    rest: impl FnOnce(&mut Sink) -> fmt::Result,
) -> fmt::Result {
    #[derive(Serialize)]
    struct Located<'a> {
        line: usize,
        #[serde(flatten)]
        diagnostic: &'a Diagnostic,
    }

    let target = detection.target;
    write!(
        out,
        "{{\"version\":1,\"target\":\"{target}\",\"wave\":{},\n\"detection\":",
        target.wave().lanes()
    )?;
    out.write_json(&json!({
        "kind": detection.kind,
        "dialect": detection.dialect,
        "byte_order": detection.byte_order,
        "is_guess": detection.is_guess,
        "reason": detection.reason,
        "alternatives": detection.alternatives.iter().map(|other| other.name()).collect::<Vec<_>>(),
    }))?;
    let index = LazyCell::new(|| TextIndex::new(source));
    list(out, "diagnostics", |add| {
        diagnostics.iter().try_for_each(|diagnostic| {
            add.item(&Located { line: index.line_at(diagnostic.span.start as usize) + 1, diagnostic })
        })
    })?;
    rest(out)?;
    out.write_str("}\n")
}

pub struct List<'a, 'b> {
    out: &'a mut Sink<'b>,
    is_empty: bool,
}

impl List<'_, '_> {
    pub fn item(&mut self, item: &impl Serialize) -> fmt::Result {
        self.out.write_str(if std::mem::take(&mut self.is_empty) { "\n" } else { ",\n" })?;
        self.out.write_json(item)
    }
}

/// Adds a member that is a list, with one item on each line.
pub fn list(out: &mut Sink, name: &str, items: impl FnOnce(&mut List) -> fmt::Result) -> fmt::Result {
    write!(out, ",\n\"{name}\":[")?;
    items(&mut List { out, is_empty: true })?;
    out.write_str("]")
}

pub fn hex(bytes: &[u8]) -> String {
    let mut text = String::new();
    export::push_hex(&mut text, bytes);
    text
}
