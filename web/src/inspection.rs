//! What the page draws in its inspector.

use gfxasm_core::compare::{self, BitField};
use serde::Serialize;

use crate::document::{Document, Span};

#[derive(Serialize)]
pub struct Inspection {
    title: String,
    encodings: Vec<Encoding>,
    sentences: Vec<String>,
    operands: Vec<PackedOperand>,
}

#[derive(Serialize)]
struct Encoding {
    label: &'static str,
    target: &'static str,
    note: String,
    words: Vec<Vec<Field>>,
}

#[derive(Serialize)]
struct Field {
    name: String,
    value: String,
    role: &'static str,
    bits: String,
    high: u32,
    span: Option<Span>,
}

#[derive(Serialize)]
struct PackedOperand {
    title: String,
    parts: Vec<(String, String)>,
    lanes: Vec<Option<u8>>,
}

impl Inspection {
    pub fn new(found: compare::Inspection, document: &Document) -> Inspection {
        let field = |field: BitField| Field {
            name: field.name.to_string(),
            value: field.value,
            role: field.role.name(),
            bits: field.bits,
            high: field.high,
            span: field.span.map(|span| document.span(span.range())),
        };
        let encodings = found.encodings.into_iter().map(|encoding| Encoding {
            label: encoding.target.series(),
            target: encoding.target.name(),
            note: encoding.note,
            words: encoding.words.into_iter().map(|word| word.into_iter().map(field).collect()).collect(),
        });
        let operands = found.operands.into_iter().map(|operand| PackedOperand {
            title: operand.title,
            parts: operand.parts,
            lanes: operand.lanes,
        });
        Inspection {
            title: found.title,
            encodings: encodings.collect(),
            sentences: found.sentences,
            operands: operands.collect(),
        }
    }
}
