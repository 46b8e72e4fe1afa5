//! What the page draws in its inspector.

use gfxasm_views::compare::{BitField, Encoding, Inspection, PackedOperand};

use crate::document::Document;
use crate::json::{Json, list, object};
use crate::reference::brief;

pub fn inspection(found: &Inspection, document: &Document) -> Json {
    let field = |field: &BitField| {
        object! {
            name: field.name,
            value: field.value,
            role: field.role.name(),
            bits: field.bits,
            high: field.high,
            span: field.span.map(|span| document.span(span.range())),
        }
    };
    let encoding = |encoding: &Encoding| {
        object! {
            label: encoding.target.series(),
            target: encoding.target.name(),
            note: encoding.note,
            words: list(encoding.words.iter().map(|word| list(word.iter().map(field)))),
        }
    };
    let operand = |operand: &PackedOperand| {
        let parts = list(operand.parts.iter().map(|(name, value)| list([name, value])));
        object! { title: operand.title, parts, lanes: operand.lanes }
    };
    object! {
        title: found.title,
        entry: found.entry.as_ref().map(brief),
        encodings: list(found.encodings.iter().map(encoding)),
        sentences: found.sentences,
        operands: list(found.operands.iter().map(operand)),
    }
}
