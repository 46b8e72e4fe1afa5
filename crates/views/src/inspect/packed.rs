//! Opens up the operands and modifiers that hold several values.

use gfxasm_codec::decode::TokenRole;
use gfxasm_codec::packed::swizzle::Swizzle;
use gfxasm_codec::packed::{buffer_format, counters};
use gfxasm_codec::target::Target;
use gfxasm_codec::translate::TargetInstruction;
use gfxasm_isa::{
    Choice, DATA_FORMATS, HARDWARE_REGISTER_PARTS, HARDWARE_REGISTERS, INDEX_MODES, MESSAGE_PARTS, MESSAGES,
    Modifier, ModifierKind, NUMBER_FORMATS, OperandKind, Part, Symbols, UNIFIED_FORMATS,
};

use super::lanes::{dpp_source, is_enabled, swizzle_source};
use super::{PackedOperand, bit_range};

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
        let packed = operand.field.get(words);
        let parts = match operand.kind {
            OperandKind::Counters { parts, .. } => counts(packed, parts, target),
            OperandKind::HardwareRegister => hardware_register(packed, target),
            OperandKind::Message => message(packed, target),
            OperandKind::IndexModes => {
                let state = |bit: u32| if packed & bit != 0 { "indexed" } else { "not indexed" };
                INDEX_MODES.entries.iter().map(|mode| entry(mode.name, state(mode.value))).collect()
            }
            _ => continue,
        };
        add(TokenRole::Operand(index), operand.name, parts, Vec::new());
    }
    for (index, modifier) in syntax.modifiers.iter().enumerate() {
        let packed = modifier.field.get(words);
        let (parts, lanes) = match modifier.kind {
            ModifierKind::Format { unified } => (format(packed, unified, target), Vec::new()),
            ModifierKind::Swizzle => swizzle(packed, target),
            // The one choice that a form cannot do without is the way in which it moves lanes.
            ModifierKind::Choice(choices) if modifier.required => {
                match choices.iter().find(|one| one.covers(packed)) {
                    Some(choice) => dpp(choice, packed, targeted),
                    None => continue,
                }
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

fn part_entry(part: &Part, value: String) -> (String, String) {
    (format!("{}, {}", part.name, bit_range(part.field)), value)
}

/// "HW_REG_MODE (1)", or just the number.
fn named(value: u32, names: Option<&Symbols>, target: Target) -> String {
    match names.and_then(|names| names.by_value(value, target.processor)) {
        Some(symbol) if symbol.name != value.to_string() => format!("{} ({value})", symbol.name),
        _ => value.to_string(),
    }
}

fn counts(packed: u32, parts: &'static [Part], target: Target) -> Parts {
    let count = |part: &Part| match part.get(packed) {
        count if count == part.field.max() => format!("{count}: no wait"),
        0 => "0: waits for all".to_owned(),
        count => format!("{count}: waits until at most {count} left"),
    };
    counters::on(parts, target).map(|part| part_entry(part, count(part))).collect()
}

fn hardware_register(packed: u32, target: Target) -> Parts {
    let [register, offset, size] = &HARDWARE_REGISTER_PARTS;
    vec![
        part_entry(register, named(register.get(packed), Some(&HARDWARE_REGISTERS), target)),
        part_entry(offset, offset.get(packed).to_string()),
        part_entry(size, format!("{}, stored as {}", size.get(packed) + 1, size.get(packed))),
    ]
}

fn message(packed: u32, target: Target) -> Parts {
    let mut names = Some(&MESSAGES);
    let open = |part: &Part| {
        let value = named(part.get(packed), names, target);
        names = names.and_then(|names| names.by_value(part.get(packed), target.processor)?.next);
        part_entry(part, value)
    };
    MESSAGE_PARTS.iter().map(open).collect()
}

fn format(packed: u32, unified: bool, target: Target) -> Parts {
    if !unified {
        let [data, number] = buffer_format::split(packed);
        return vec![
            entry("data format", named(data, Some(&DATA_FORMATS), target)),
            entry("number format", named(number, Some(&NUMBER_FORMATS), target)),
        ];
    }
    let halves =
        UNIFIED_FORMATS.by_value(packed, target.processor).and_then(|format| format.name.rsplit_once('_'));
    let halves = halves
        .into_iter()
        .flat_map(|(data, number)| [entry("data format", data), entry("number format", number)]);
    [entry("format", named(packed, Some(&UNIFIED_FORMATS), target))].into_iter().chain(halves).collect()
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
    (parts, (0..target.wave().lanes()).map(|lane| Some(swizzle_source(pattern, lane) as u8)).collect())
}

fn dpp(choice: &Choice, code: u32, targeted: &TargetInstruction) -> (Parts, Vec<Option<u8>>) {
    let setting = |name: &str| {
        let found = targeted.instruction.syntax().modifiers.iter().find(|modifier| modifier.name == name);
        found.map(|modifier: &&Modifier| modifier.field.get(&targeted.instruction.words))
    };
    let (rows, banks) = (setting("row_mask"), setting("bank_mask"));
    let mut parts = Parts::new();
    for (name, mask) in [("rows that write", rows), ("banks that write", banks)] {
        parts.extend(mask.map(|mask| entry(name, format!("{mask:04b}"))));
    }
    parts.extend(
        setting("bound_ctrl").map(|zeros| {
            entry("with no lane to read", if zeros != 0 { "reads 0" } else { "does not write" })
        }),
    );
    let lanes = targeted.target.wave().lanes();
    let source = |lane: u32| {
        let is_enabled = is_enabled(lane, rows.unwrap_or(u32::MAX), banks.unwrap_or(u32::MAX));
        dpp_source(choice, code, lane, lanes).filter(|_| is_enabled).map(|source| source as u8)
    };
    (parts, (0..lanes).map(source).collect())
}
