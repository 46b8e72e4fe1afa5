//! What the parts of a packed operand mean, and which names may be written in it.

use gfxasm_isa::{Field, Notation, Packed, PartKind, PartValue, Processor, Symbol, Symbols};

/// One part, or one flag of a part.
#[derive(Debug, PartialEq, Eq)]
pub struct Explanation {
    pub name: &'static str,
    /// Where a part lies in the packed number.
    pub field: Option<Field>,
    pub meaning: String,
}

pub fn explain(packed: &Packed, bits: u32, processor: &Processor) -> Vec<Explanation> {
    let mut lines = Vec::new();
    for unpacked @ PartValue { part, value, symbol, .. } in
        packed.unpack(bits, processor).filter(|one| one.part.field.exists())
    {
        let meaning = match part.kind {
            PartKind::Count if unpacked.is_default() => format!("{value}: no wait"),
            PartKind::Count if value == 0 => "0: waits for all".to_owned(),
            PartKind::Count => format!("{value}: waits until at most {value} left"),
            PartKind::Number { least: 1.. } => format!("{}, stored as {value}", unpacked.number()),
            PartKind::Flags { names, meaning } => {
                lines.extend(names.on(processor).map(|flag| {
                    let not = if value & flag.value == 0 { "not " } else { "" };
                    Explanation { name: flag.name, field: None, meaning: format!("{not}{meaning}") }
                }));
                continue;
            }
            _ => symbol_text(value, symbol),
        };
        lines.push(Explanation { name: part.name, field: Some(part.field), meaning });
    }
    lines
}

/// "HW_REG_MODE (1)", or just the number.
pub fn symbol_text(value: u32, symbol: Option<&Symbol>) -> String {
    match symbol {
        Some(symbol) if symbol.name != value.to_string() => format!("{} ({value})", symbol.name),
        _ => value.to_string(),
    }
}

/// The names that may come next within the brackets after `word`, where `arguments` stand so far.
pub fn names_within(
    packed: &Packed,
    word: &str,
    arguments: &str,
    processor: &Processor,
) -> Option<&'static Symbols> {
    match packed.notation {
        Notation::Keyed { .. } => packed.part(word, processor)?.own_names(),
        Notation::Expression | Notation::Number => None,
        Notation::Call => {
            let (mut rest, mut before) = (arguments, None);
            for part in packed.parts_on(processor) {
                let names = part.names_after(before);
                match (part.kind, rest.split_once(',')) {
                    (PartKind::Flags { names, .. }, _) => return Some(names),
                    (_, None) => return names,
                    (_, Some((name, later))) => {
                        (rest, before) =
                            (later, names.and_then(|names| names.by_name(name.trim_ascii(), processor)));
                    }
                }
            }
            None
        }
    }
}
