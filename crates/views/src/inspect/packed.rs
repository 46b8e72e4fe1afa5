//! Opens up the operands and modifiers that hold several values.

use gfxasm_codec::decode::TokenRole;
use gfxasm_codec::packed::swizzle::Swizzle;
use gfxasm_codec::packed::{Explanation, buffer_format, explain, symbol_text};
use gfxasm_codec::target::Target;
use gfxasm_codec::translate::TargetInstruction;
use gfxasm_isa::{
    DATA_FORMATS, LaneMove, ModifierKind, ModifierPurpose, NUMBER_FORMATS, Notation, OperandKind, Symbols,
    UNIFIED_FORMATS,
};

use super::inspection::PackedOperand;
use super::layout::bit_range;

type Parts = Vec<(String, String)>;

pub(crate) fn packed_operands(targeted: &TargetInstruction) -> Vec<PackedOperand> {
    let (syntax, words, target) =
        (targeted.instruction.syntax(), &targeted.instruction.words, targeted.target);
    let mut opened = Vec::new();
    let mut add = |role: TokenRole, name: &str, parts: Parts, lanes: Vec<Option<u8>>| {
        let text = targeted.token_text(role);
        opened.push(PackedOperand {
            title: if text.is_empty() { format!("default {name}") } else { text },
            parts,
            lanes,
        });
    };
    for (index, operand) in syntax.operands.iter().enumerate() {
        let OperandKind::Packed(packed) = operand.kind else { continue };
        // The text of an expression already gives each part as a term of its own.
        if packed.notation == Notation::Expression {
            continue;
        }
        let titled = |Explanation { name, field, meaning }| match field {
            Some(field) => (format!("{name}, {}", bit_range(field)), meaning),
            None => (name.to_owned(), meaning),
        };
        let parts =
            explain(packed, operand.field.get(words), target.processor).into_iter().map(titled).collect();
        add(TokenRole::Operand(index), operand.name, parts, Vec::new());
    }
    for (index, modifier) in syntax.modifiers.iter().enumerate() {
        let packed = modifier.field.get(words);
        let (parts, lanes) = match modifier.kind {
            ModifierKind::Format { unified } => (format(packed, unified, target), Vec::new()),
            ModifierKind::Swizzle => swizzle(packed, target),
            ModifierKind::Choice(choices) => {
                let choice = choices.iter().find(|one| one.covers(packed));
                let Some((choice, lanes)) = choice.and_then(|choice| Some((choice, choice.lanes?))) else {
                    continue;
                };
                dpp(lanes, choice.amount(packed), targeted)
            }
            _ => continue,
        };
        add(TokenRole::Modifier(index), modifier.name, parts, lanes);
    }
    opened
}

fn entry(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

fn named(value: u32, names: &Symbols, target: Target) -> String {
    symbol_text(value, names.by_value(value, target.processor))
}

fn format(packed: u32, unified: bool, target: Target) -> Parts {
    if !unified {
        let [data, number] = buffer_format::split(packed);
        return vec![
            entry("data format", named(data, &DATA_FORMATS, target)),
            entry("number format", named(number, &NUMBER_FORMATS, target)),
        ];
    }
    let halves =
        UNIFIED_FORMATS.by_value(packed, target.processor).and_then(|format| format.name.rsplit_once('_'));
    let halves = halves
        .into_iter()
        .flat_map(|(data, number)| [entry("data format", data), entry("number format", number)]);
    [entry("format", named(packed, &UNIFIED_FORMATS, target))].into_iter().chain(halves).collect()
}

fn swizzle(packed: u32, target: Target) -> (Parts, Vec<Option<u8>>) {
    let Some(pattern) = Swizzle::unpack(packed, target) else {
        return (vec![entry("pattern", "has bits that no mode uses")], Vec::new());
    };
    let parts = match pattern {
        Swizzle::Quad(lanes) => vec![entry("each four lanes read", format!("{lanes:?}"))],
        Swizzle::Masks { and, or, xor } => [("and", and), ("or", or), ("xor", xor)]
            .map(|(name, mask)| entry(&format!("{name} mask"), format!("{mask:05b}")))
            .to_vec(),
        Swizzle::Rotate { direction, lanes } => {
            vec![entry("direction", if direction == 0 { "left" } else { "right" }), entry("lanes", lanes)]
        }
        Swizzle::Fft(mask) => vec![entry("FFT mask", format!("{mask:05b}"))],
    };
    (parts, (0..target.wave().lanes()).map(|lane| Some(pattern.source(lane) as u8)).collect())
}

fn dpp(movement: LaneMove, amount: u32, targeted: &TargetInstruction) -> (Parts, Vec<Option<u8>>) {
    let wave = targeted.target.wave().lanes();
    let mut sources: Vec<Option<u8>> =
        (0..wave).map(|lane| movement.source(amount, lane, wave).map(|source| source as u8)).collect();
    let mut parts = Parts::new();
    for modifier in targeted.instruction.syntax().modifiers {
        let (value, width) = (modifier.field.get(&targeted.instruction.words), modifier.field.width());
        match modifier.purpose {
            Some(ModifierPurpose::EnablesLanes { noun, lanes }) => {
                parts.push(entry(&format!("{noun}s that write"), format!("{value:00$b}", width as usize)));
                let disabled = (0..wave).filter(|lane| value >> (lane / lanes % width) & 1 == 0);
                disabled.for_each(|lane| sources[lane as usize] = None);
            }
            Some(ModifierPurpose::ZeroFill) => {
                parts.push(entry(
                    "with no lane to read",
                    if value != 0 { "reads 0" } else { "does not write" },
                ));
            }
            _ => {}
        }
    }
    (parts, sources)
}
