//! Sentences on how a format's fields changed. Each takes the old layout and the new, and the name
//! of the series that has the new.

use gfxasm_codec::diagnostic::listed;
use gfxasm_isa::{Field, Format, NamedField};

type FormatPair = [&'static Format; 2];

/// Each field that both layouts have, with where it was.
pub(super) fn shared_fields([was, format]: FormatPair) -> impl Iterator<Item = (&'static NamedField, Field)> {
    format.fields.iter().filter_map(|named| Some((named, was.field(named.name)?)))
}

/// "bit 11", "bits 14:11" or "bits 3:0 and 15:14".
pub(crate) fn bit_range(field: Field) -> String {
    let pieces = field.0.iter().filter(|piece| piece.width > 0).map(|piece| match piece.width {
        1 => piece.low.to_string(),
        width => format!("{}:{}", piece.low + width - 1, piece.low),
    });
    format!("bit{} {}", if field.width() == 1 { "" } else { "s" }, listed(pieces, "and"))
}

/// "grew from 9 to 10 bits" or "moved from bit 11 to bit 15".
pub(super) fn motion(was: Field, field: Field) -> Option<String> {
    let (from, to) = (was.width(), field.width());
    match from.cmp(&to) {
        _ if was == field => None,
        std::cmp::Ordering::Less => Some(format!("grew from {from} to {to} bits")),
        std::cmp::Ordering::Greater => Some(format!("shrank from {from} to {to} bits")),
        std::cmp::Ordering::Equal => Some(format!("moved from {} to {}", bit_range(was), bit_range(field))),
    }
}

/// What a field must hold for the words to be of that format, if it is part of the prefix.
pub(crate) fn prefix_value(format: &Format, field: Field) -> Option<u32> {
    (field.get(&format.mask) != 0).then(|| field.get(&format.prefixes[0]))
}

pub(crate) fn moved_fields(layouts: FormatPair, series: &str) -> Option<String> {
    let mut sentence = String::new();
    for (named, was) in shared_fields(layouts) {
        let name = if named.field == layouts[1].opcode { "opcode" } else { named.name };
        match motion(was, named.field).filter(|_| prefix_value(layouts[1], named.field).is_none()) {
            Some(moved) if sentence.is_empty() => sentence = format!("The {name} field {moved} in {series}"),
            Some(moved) => sentence += &format!(", and {name} {moved}"),
            None => {}
        }
    }
    (!sentence.is_empty()).then(|| sentence + ".")
}

pub(crate) fn prefix(layouts: FormatPair, series: &str) -> Option<String> {
    let [was, prefix] = layouts.map(|format| {
        let field = format.field("enc").unwrap_or(Field::ABSENT);
        format!("{:01$b}", field.get(&format.prefixes[0]), field.width() as usize)
    });
    (was != prefix)
        .then(|| format!("{series} changed the {} prefix from {was} to {prefix}.", layouts[1].shown))
}

pub(crate) fn new_fields([was, format]: FormatPair, series: &str) -> Option<String> {
    let mut clauses = Vec::new();
    for (verb, one, other) in [("added", format, was), ("removed", was, format)] {
        let names: Vec<&str> =
            one.fields.iter().map(|named| named.name).filter(|name| other.field(name).is_none()).collect();
        let plural = if names.len() == 1 { "" } else { "s" };
        if !names.is_empty() {
            clauses.push(format!("{verb} the {} field{plural}", listed(&names, "and")));
        }
    }
    (!clauses.is_empty()).then(|| format!("{series} {}.", clauses.join(", and ")))
}
