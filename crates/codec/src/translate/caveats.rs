//! Differences in behaviour that no change to the instruction can make up for.

use gfxasm_isa::{CAVEATS, Caveat, Group, Operand};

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
    caveat.when.iter().all(|test| targeted.passes(test))
        && (caveat.operations.is_empty()
            || caveat.lists(form.operation())
            || form.partner().is_some_and(|partner| caveat.lists(partner.1)))
        && !caveat.unless.iter().any(|test| targeted.passes(test))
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
