//! Differences in behaviour that no change to the instruction can make up for.

use gfxasm_isa::{
    Access, CAVEATS, Caveat, CaveatTest, Field, Group, ModifierKind, Operand, OperandKind, UNIFIED_FORMATS,
    coded_integer,
};

use super::adaptation::Wording;
use crate::target::Wave;
use crate::target_instruction::{OperandValue, TargetInstruction};

/// Those of the tables that concern this instruction on these two targets.
pub fn caveats<'a>(
    source: &'a TargetInstruction,
    there: &'a TargetInstruction,
) -> impl Iterator<Item = &'static Caveat> + 'a {
    let divides = |caveat: &&Caveat| match caveat.sides {
        Some(_) => caveat.divides([source.target.processor, there.target.processor]),
        None => source.target.wave() != there.target.wave(),
    };
    CAVEATS.iter().filter(divides).filter(|caveat| concerns(caveat, source) || concerns(caveat, there))
}

fn concerns(caveat: &Caveat, targeted: &TargetInstruction) -> bool {
    let form = targeted.instruction.form;
    caveat.when.iter().all(|test| passes(targeted, test))
        && (caveat.operations.is_empty()
            || caveat.lists(form.operation())
            || form.partner().is_some_and(|partner| caveat.lists(partner.1)))
        && !caveat.unless.iter().any(|test| passes(targeted, test))
}

fn passes(targeted: &TargetInstruction, test: &CaveatTest) -> bool {
    let (syntax, words) = (targeted.instruction.syntax(), &targeted.instruction.words);
    let (mut operands, mut modifiers) = (syntax.operands.iter(), syntax.modifiers.iter());
    match *test {
        CaveatTest::Having(names) => modifiers.any(|one| names.contains(&one.name)),
        CaveatTest::With(names) => {
            modifiers.any(|one| names.contains(&one.name) && one.field.get(words) != 0)
                || operands.any(|one| names.contains(&one.name) && !is_zero(targeted, one))
        }
        CaveatTest::Bits(name, mask) => {
            field(targeted, name).is_some_and(|field| field.get(words) & mask != 0)
        }
        CaveatTest::Negative(name) => {
            field(targeted, name).is_some_and(|field| field.get(words) > field.max() / 2)
        }
        CaveatTest::Naming(names) => named(targeted).any(|name| names.contains(&name)),
        CaveatTest::Waiting(names) => operands.any(|operand| match operand.kind {
            OperandKind::Packed(packed) => packed
                .waits(operand.field.get(words), targeted.target.processor)
                .any(|wait| names.contains(&wait.part.name)),
            _ => false,
        }),
        CaveatTest::Replacing(types) => operands.any(|operand| {
            operand.access == Access::Write
                && matches!(&operand.kind, OperandKind::Value(value) if types.contains(&value.type_name))
        }),
    }
}

fn is_zero(targeted: &TargetInstruction, operand: &Operand) -> bool {
    match targeted.operand_value(operand) {
        Some((OperandValue::Inline(code), _)) => coded_integer(code) == Some(0),
        Some((OperandValue::Off, _)) => true,
        Some((content, _)) => content.is_null(),
        None => operand.field.get(&targeted.instruction.words) == 0,
    }
}

/// That of the modifier or operand of this name.
fn field(targeted: &TargetInstruction, name: &str) -> Option<Field> {
    let syntax = targeted.instruction.syntax();
    let modifiers = syntax.modifiers.iter().map(|one| (one.name, one.field));
    let mut fields = modifiers.chain(syntax.operands.iter().map(|one| (one.name, one.field)));
    fields.find(|one| one.0 == name).map(|one| one.1)
}

/// The registers, the symbols in packed operands and the buffer format that an instruction gives by name.
fn named(targeted: &TargetInstruction) -> impl Iterator<Item = &'static str> {
    let (syntax, words) = (targeted.instruction.syntax(), &targeted.instruction.words);
    let registers = syntax.operands.iter().filter_map(|operand| match targeted.operand_value(operand)? {
        (OperandValue::Named(register), _) => Some(register.name),
        _ => None,
    });
    let formats =
        syntax.modifiers.iter().filter(|one| matches!(one.kind, ModifierKind::Format { unified: true }));
    let formats =
        formats.filter_map(|one| UNIFIED_FORMATS.by_value(one.field.get(words), targeted.target.processor));
    let symbols = syntax.operands.iter().filter_map(|operand| match operand.kind {
        OperandKind::Packed(packed) => {
            Some(packed.unpack(operand.field.get(words), targeted.target.processor))
        }
        _ => None,
    });
    let symbols = symbols.flatten().filter_map(|value| value.symbol);
    registers.chain(formats.chain(symbols).map(|symbol| symbol.name))
}

/// The warning for exec or vcc in an operand of fixed size, where the wave size differs. Such an
/// instruction computes the same, but no longer on the whole mask and nothing else.
pub(super) fn partial_mask(source: &TargetInstruction, there: &TargetInstruction) -> Option<Wording> {
    let wave = there.target.wave();
    let is_partial = |operand: &&Operand| match there.operand_value(operand) {
        Some((OperandValue::Named(register), dwords)) if !operand.is_lane_mask() => {
            (matches!(register.group, Group::Vcc | Group::Exec) && dwords != wave.mask_dwords())
                || (register.group == Group::ExecHi && wave == Wave::W32)
        }
        _ => false,
    };
    let operand = there.instruction.syntax().operands.iter().copied().find(is_partial)?;
    let mask = there.operand_text(operand);
    let (note, sentence) = match wave {
        _ if wave == source.target.wave() => return None,
        Wave::W64 => (
            "covers only lanes 0 to 31",
            format!("In wave64, {mask} is only the lower half of the lane mask."),
        ),
        Wave::W32 => (
            "wave32 uses only the low half",
            format!("In wave32, {mask} reaches past the 32 bits of the lane mask."),
        ),
    };
    Some(Wording { note: note.to_owned(), sentence })
}
