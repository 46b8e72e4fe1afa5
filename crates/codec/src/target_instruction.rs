//! An instruction together with its target, and what its operands hold there.

use gfxasm_isa::{
    Group, INLINE_FLOATS, LITERAL_CODE, NamedRegister, Operand, OperandKind, RegisterFile, coded_integer,
};

use crate::decode::{Decoded, decode};
use crate::instruction::{Instruction, operand_dwords};
use crate::registers;
use crate::target::Target;

/// An instruction on a target, with what its text said and its words do not.
#[derive(Clone, Copy, PartialEq)]
pub struct TargetInstruction {
    pub instruction: Instruction,
    pub target: Target,
    /// The registers in an image address, which the words do not give before GFX10.
    pub address_dwords: Option<u8>,
    /// That length was given by an author or a compiler. A disassembler cannot know it, and guesses.
    pub knows_address: bool,
    /// The long form was chosen, and is not merely the only one.
    pub prefers_long: bool,
    /// A label or symbol decides the literal or the branch offset.
    pub has_fixup: bool,
}

/// What a register-or-constant operand holds.
#[derive(Clone, Copy)]
pub enum OperandValue {
    Numbered(&'static RegisterFile, u16),
    Named(&'static NamedRegister),
    Inline(u16),
    Literal(u32),
    Off,
}

impl OperandValue {
    pub fn is_null(self) -> bool {
        matches!(self, OperandValue::Named(register) if register.group == Group::Null)
    }
}

impl TargetInstruction {
    #[inline]
    pub fn new(instruction: Instruction, target: Target) -> TargetInstruction {
        let syntax = instruction.syntax();
        let prefers_long = syntax.prints_suffix && syntax.format.is_or_extends_long();
        TargetInstruction {
            instruction,
            target,
            address_dwords: None,
            knows_address: false,
            prefers_long,
            has_fixup: false,
        }
    }

    /// The instruction that `words` start with, in the form that the decoder gives.
    #[inline]
    pub fn decoded(words: &[u32], target: Target) -> Option<TargetInstruction> {
        words.first()?;
        match decode(words, target) {
            Decoded::Instruction(instruction) => Some(TargetInstruction::new(instruction, target)),
            _ => None,
        }
    }

    /// What an operand holds and how many dwords that is, if it is a valid register or constant.
    #[inline]
    pub fn operand_value(&self, operand: &Operand) -> Option<(OperandValue, u8)> {
        let (instruction, target) = (&self.instruction, self.target);
        let value = match &operand.kind {
            OperandKind::Value(value) => value,
            OperandKind::Vcc { .. } => {
                let dwords = target.wave().mask_dwords();
                return Some((OperandValue::Named(registers::implied_mask(dwords)), dwords));
            }
            _ => return None,
        };
        let (code, dwords) =
            (instruction.code(operand, value), operand_dwords(value, &instruction.words, target)?);
        let content = if dwords == 0 {
            OperandValue::Off
        } else if let Some(file) = registers::file_at(code, instruction.is_accumulator(value), target) {
            OperandValue::Numbered(file, code - file.code)
        } else if coded_integer(code).is_some() {
            OperandValue::Inline(code)
        } else if code == LITERAL_CODE && value.groups.contains(Group::Literal) {
            OperandValue::Literal(instruction.literal())
        } else if let Some(register) = registers::named_at(code, dwords, target) {
            OperandValue::Named(register)
        } else {
            INLINE_FLOATS
                .iter()
                .find(|float| float.code == code && float.processors.contains(target.processor))?;
            OperandValue::Inline(code)
        };
        Some((content, dwords))
    }
}
