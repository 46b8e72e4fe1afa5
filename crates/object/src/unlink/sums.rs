//! Follows code that reads its own address and adds a distance to it.

use gfxasm_codec::target_instruction::{OperandValue, TargetInstruction};
use gfxasm_codec::usage::RegisterUse;
use gfxasm_codec::{Instruction, Target};
use gfxasm_isa::{ADD_HIGH_STEP, ADD_LOW_STEP, Flow, OWN_ADDRESS_STEP, Operation, coded_integer};

use super::code::Step;

/// A compiler keeps the steps together, but for some waits.
const MOST_STEPS: usize = 32;

pub(super) struct Sum {
    /// The offset of its first instruction, and the offset that this reads.
    pub start: usize,
    pub base: usize,
    /// The offset of the literal, and its value.
    pub low: (usize, u32),
    pub high: Half,
}

#[derive(Clone, Copy)]
pub(super) enum Half {
    Literal(usize, u32),
    Inline(u32),
}

impl Sum {
    pub fn starts_with(instruction: &Instruction) -> bool {
        is(instruction, OWN_ADDRESS_STEP)
    }

    /// The first step is one that a sum [starts with](Self::starts_with). Its offset is the error.
    pub fn of(mut steps: impl Iterator<Item = Step>, target: Target) -> Result<Sum, usize> {
        let first = steps.next().ok_or(0usize)?;
        Sum::following(&first, steps.take(MOST_STEPS), target).ok_or(first.offset)
    }

    fn following(first: &Step, steps: impl Iterator<Item = Step>, target: Target) -> Option<Sum> {
        let pair = TargetInstruction::new(*first.decoded.instruction()?, target)
            .register_uses()
            .first()?
            .registers
            .code;
        let mut low = None;
        for step in steps {
            let instruction = TargetInstruction::new(*step.decoded.instruction()?, target);
            let added = |operation, code| added_to(code, operation, &instruction, &step);
            let writes_low = |used: &RegisterUse| {
                used.is_written
                    && (used.registers.code..used.registers.code + u16::from(used.registers.dwords))
                        .contains(&pair)
            };
            match (low, added(ADD_LOW_STEP, pair), added(ADD_HIGH_STEP, pair + 1)) {
                (None, Some(Half::Literal(field, value)), _) => low = Some((field, value)),
                (Some(low), _, Some(high)) => {
                    return Some(Sum { start: first.offset, base: first.end(), low, high });
                }
                _ if instruction.instruction.form.operation().flow != Flow::Next => return None,
                (None, ..) if instruction.register_uses().iter().any(writes_low) => return None,
                _ => {}
            }
        }
        None
    }

    pub fn distance(&self) -> i64 {
        let (Half::Literal(_, high) | Half::Inline(high)) = self.high;
        (u64::from(high) << 32 | u64::from(self.low.1)) as i64
    }
}

fn is(instruction: &Instruction, operation: &Operation) -> bool {
    std::ptr::eq(instruction.form.operation(), operation)
}

/// The constant that the instruction adds to the register with that code, if it is of that operation.
fn added_to(code: u16, operation: &Operation, instruction: &TargetInstruction, step: &Step) -> Option<Half> {
    let reads = |used: &RegisterUse| used.is_read && used.registers.code == code;
    if !is(&instruction.instruction, operation) || !instruction.register_uses().iter().any(reads) {
        return None;
    }
    instruction.instruction.syntax().operands.iter().find_map(|operand| {
        match instruction.operand_value(operand)?.0 {
            OperandValue::Literal(value) => Some(Half::Literal(step.end() - 4, value)),
            OperandValue::Inline(code) => coded_integer(code).map(|value| Half::Inline(value as u32)),
            _ => None,
        }
    })
}
