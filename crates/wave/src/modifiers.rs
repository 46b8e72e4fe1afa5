//! What an instruction's modifiers ask for.

use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::{Choice, Modifier, ModifierKind, ModifierPurpose};

use super::fault::Fault;
use super::fetch::{Part, Permutation};

pub fn find(instruction: &TargetInstruction, name: &str) -> Option<&'static Modifier> {
    instruction.instruction.syntax().modifiers.iter().copied().find(|modifier| modifier.name == name)
}

/// A list of bits is given as the format holds it, where each operand has the same bit in every form.
pub fn value(instruction: &TargetInstruction, name: &str) -> Option<u32> {
    let (modifier, words) = (find(instruction, name)?, &instruction.instruction.words);
    Some(match &modifier.kind {
        ModifierKind::Bits { .. } => {
            instruction.instruction.syntax().format.field(name).unwrap_or(modifier.field).get(words)
        }
        ModifierKind::Number(number) if number.signed => {
            signed(modifier.field.get(words), modifier.field.width())
        }
        _ => modifier.field.get(words),
    })
}

pub fn signed(bits: u32, width: u32) -> u32 {
    super::bits::field(i64::from(bits), width) as u32
}

fn choice(instruction: &TargetInstruction, modifier: &Modifier) -> Option<(&'static Choice, u32)> {
    let (ModifierKind::Choice(choices), code) =
        (&modifier.kind, modifier.field.get(&instruction.instruction.words))
    else {
        return None;
    };
    choices.iter().find(|choice| choice.covers(code)).map(|choice| (choice, choice.amount(code)))
}

pub fn factor(instruction: &TargetInstruction) -> Option<f32> {
    let (choice, amount) = choice(instruction, find(instruction, "omod")?).filter(|chosen| chosen.1 != 1)?;
    Some(if choice.word == "div" { 1.0 / amount as f32 } else { amount as f32 })
}

/// The part of a dword that an SDWA select names, if the instruction has that modifier.
pub fn selected(instruction: &TargetInstruction, name: &str) -> Result<Option<Part>, Fault> {
    let part = |modifier: &Modifier| {
        let symbol = modifier.symbol(&instruction.instruction.words, instruction.target.processor);
        let [low, width] = symbol.ok_or_else(|| invalid(instruction, name))?.counts.map(u32::from);
        Ok(Part { low, width })
    };
    find(instruction, name).map(part).transpose()
}

/// The modifier that says which lane each lane reads.
pub fn lane_control(instruction: &TargetInstruction) -> Option<&'static Modifier> {
    let moves_lanes =
        |one: &&Modifier| matches!(one.kind, ModifierKind::Choice(choices) if choices[0].lanes.is_some());
    instruction.instruction.syntax().modifiers.iter().copied().find(moves_lanes)
}

pub fn permutation(instruction: &TargetInstruction) -> Result<Option<Permutation>, Fault> {
    let Some(control) = lane_control(instruction) else { return Ok(None) };
    let chosen = choice(instruction, control).and_then(|(choice, amount)| Some((choice.lanes?, amount)));
    let ((movement, amount), lanes) =
        (chosen.ok_or_else(|| invalid(instruction, control.name))?, instruction.target.wave().lanes());
    let source = |lane: usize| movement.source(amount, lane as u32, lanes).filter(|&source| source < lanes);
    let sources = std::array::from_fn(|lane| source(lane).map(|source| source as u8));
    let mut permutation =
        Permutation { sources, enabled: u64::MAX, reads_inactive: false, fills_with_zero: true };
    for modifier in instruction.instruction.syntax().modifiers {
        let value = modifier.field.get(&instruction.instruction.words);
        match modifier.purpose {
            Some(ModifierPurpose::EnablesLanes { lanes, .. }) => {
                let bit = |lane: u32| u64::from(value >> (lane / lanes % modifier.field.width()) & 1) << lane;
                permutation.enabled &= (0..64).map(bit).sum::<u64>();
            }
            Some(ModifierPurpose::ZeroFill) => permutation.fills_with_zero = value != 0,
            _ if modifier.name == "fi" => permutation.reads_inactive = value != modifier.default,
            _ => {}
        }
    }
    Ok(Some(permutation))
}

pub fn invalid(instruction: &TargetInstruction, what: &str) -> Fault {
    Fault::illegal(format!("`{}` has no valid `{what}`", instruction.instruction.form.name()))
}
