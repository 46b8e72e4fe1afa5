//! Differences in behaviour that no change to the instruction can make up for.

use gfxasm_isa::{Access, CAVEATS, Caveat, CaveatSubject, Group, OperandKind};

use super::adaptation::Wording;
use crate::target::Wave;
use crate::target_instruction::{OperandValue, TargetInstruction};

/// The sentences from the tables that concern this instruction on these two targets.
pub fn caveats<'a>(
    source: &'a TargetInstruction,
    there: &'a TargetInstruction,
) -> impl Iterator<Item = &'static str> + 'a {
    let divides = |caveat: &&Caveat| match caveat.one_side {
        Some(side) => side.contains(source.target.processor) != side.contains(there.target.processor),
        None => source.target.wave() != there.target.wave(),
    };
    let concerns = |caveat: &&Caveat| {
        caveat
            .names
            .iter()
            .any(|name| is_about(source, caveat.about, name) || is_about(there, caveat.about, name))
    };
    CAVEATS.iter().filter(divides).filter(concerns).map(|caveat| caveat.text)
}

fn is_about(targeted: &TargetInstruction, about: CaveatSubject, name: &str) -> bool {
    let (syntax, words) = (targeted.instruction.syntax(), &targeted.instruction.words);
    match about {
        CaveatSubject::Operation => targeted.instruction.form.operation().name == name,
        CaveatSubject::Format => syntax.format.name == name,
        CaveatSubject::Modifier => syntax.modifiers.iter().any(|one| one.name == name && !one.required && one.field.is_set(words)),
        CaveatSubject::Register => syntax.operands.iter().any(|operand| {
            matches!(targeted.operand_value(operand), Some((OperandValue::Named(register), _)) if register.name.starts_with(name))
        }),
        CaveatSubject::Counter => syntax.operands.iter().any(|operand| match operand.kind {
            OperandKind::Packed(packed) => {
                packed.waits(operand.field.get(words), targeted.target.processor).any(|wait| wait.part.name == name)
            }
            _ => false,
        }),
        CaveatSubject::Result => syntax.operands.iter().any(|operand| {
            operand.access == Access::Write && matches!(&operand.kind, OperandKind::Value(value) if value.type_name == name)
        }),
    }
}

/// The warning for exec or vcc in an operand of fixed size, where the wave size differs. Such an
/// instruction computes the same, but no longer on the whole mask and nothing else.
pub(super) fn partial_mask(source: &TargetInstruction, there: &TargetInstruction) -> Option<Wording> {
    let wave = there.target.wave();
    let is_partial = |operand: &&gfxasm_isa::Operand| match there.operand_value(operand) {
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
