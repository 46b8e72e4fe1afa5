//! What the page draws in its inspector.

use gfxasm_views::{Brief, Descriptor, compare};
use serde::Serialize;
use tsify::Tsify;

use crate::document::{Document, Span};

#[derive(Serialize, Tsify)]
pub struct Inspection {
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<Brief>,
    encodings: Vec<Encoding>,
    sentences: Vec<String>,
    operands: Vec<PackedOperand>,
}

#[derive(Serialize, Tsify)]
pub struct Encoding {
    label: String,
    target: &'static str,
    /// How the instruction reads there if that differs, or why it is not there.
    note: String,
    /// Each dword's fields, from its highest bit down.
    words: Vec<Vec<Field>>,
}

#[derive(Serialize, Tsify)]
pub struct Field {
    name: &'static str,
    /// A caption to use in place of the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    short: Option<&'static str>,
    value: String,
    role: &'static str,
    /// Highest first.
    bits: String,
    /// The place of the first of `bits` in the whole instruction.
    high: u32,
    /// The text that this field encodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<Span>,
}

#[derive(Serialize, Tsify)]
pub struct PackedOperand {
    title: String,
    /// Names and values.
    parts: Vec<(String, String)>,
    /// For each lane, the lane that it reads, if any.
    lanes: Vec<Option<u8>>,
}

impl Inspection {
    pub fn of_descriptor(descriptor: &Descriptor, document: &Document) -> Inspection {
        let mut inspection = Inspection::new(descriptor.inspection(), document);
        for (encoding, start) in inspection.encodings.iter_mut().zip(descriptor.rows()) {
            encoding.label = format!("Byte {start}");
        }
        inspection
    }

    pub fn new(found: compare::Inspection, document: &Document) -> Inspection {
        let field = |compare::BitField { name, short, value, role, bits, high, span, .. }| Field {
            name,
            short: (!short.is_empty()).then_some(short),
            value,
            role: role.name(),
            bits,
            high,
            span: span.map(|span| document.span(span.range())),
        };
        let encoding = |compare::Encoding { target, note, words, .. }| {
            let words = words.into_iter().map(|word| word.into_iter().map(field).collect()).collect();
            Encoding { label: target.series().to_owned(), target: target.name(), note, words }
        };
        let operand =
            |compare::PackedOperand { title, parts, lanes, .. }| PackedOperand { title, parts, lanes };
        Inspection {
            title: found.title,
            entry: found.entry,
            encodings: found.encodings.into_iter().map(encoding).collect(),
            sentences: found.sentences,
            operands: found.operands.into_iter().map(operand).collect(),
        }
    }
}
