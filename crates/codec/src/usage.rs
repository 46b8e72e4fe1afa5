//! What one instruction reads, writes and does: the tables' facts, narrowed by its own bits.

use gfxasm_isa::{Access, Action, Effect, Group, Operand, OperandKind, VECTOR_CODE, When};

use crate::instruction::address_dwords;
use crate::registers::RegisterRange;
use crate::target_instruction::{OperandValue, TargetInstruction};

/// Registers that a field of the instruction names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterUse {
    /// The place of the operand in the form.
    pub operand: usize,
    pub registers: RegisterRange,
    pub is_read: bool,
    pub is_written: bool,
}

impl TargetInstruction {
    /// In the order of the operands. Registers that the form only implies are among the [`actions`](Self::actions).
    pub fn register_uses(&self) -> Vec<RegisterUse> {
        let mut uses = Vec::new();
        for (index, operand) in self.instruction.syntax().operands.iter().enumerate() {
            for registers in self.registers(operand) {
                let whole = RegisterUse {
                    operand: index,
                    registers,
                    is_read: operand.access.reads(),
                    is_written: operand.access.may_write(),
                };
                let part = |skipped: u8, dwords: u8, is_written: bool| {
                    let registers =
                        RegisterRange { code: registers.code + u16::from(skipped), dwords, ..registers };
                    RegisterUse { registers, is_written, ..whole }
                };
                match operand.access {
                    Access::Returning { when, .. } if !when.is_set(&self.instruction.words) => {
                        uses.push(RegisterUse { is_written: false, ..whole });
                    }
                    Access::Returning { is_half: true, .. } => {
                        let returned = registers.dwords.div_ceil(2);
                        uses.extend([
                            part(0, returned, true),
                            part(returned, registers.dwords - returned, false),
                        ]);
                    }
                    _ => uses.push(whole),
                }
            }
        }
        uses
    }

    /// Those of the operation's effects that this instruction has.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        let effects = self.instruction.form.operation().effects.iter();
        effects.filter(|effect| self.has_effect(effect)).map(|effect| effect.action)
    }

    fn has_effect(&self, effect: &Effect) -> bool {
        let (syntax, words, processor) =
            (self.instruction.syntax(), &self.instruction.words, self.target.processor);
        let sets =
            |name: &str| syntax.modifiers.iter().any(|one| one.name == name && one.field.is_set(words));
        let names = |operand: &Operand, name: &str| {
            let OperandKind::Packed(packed) = operand.kind else { return false };
            let mut values = packed.unpack(operand.field.get(words), processor);
            values.any(|value| value.symbol.is_some_and(|symbol| symbol.name == name))
        };
        effect.processors.contains(processor)
            && match effect.when {
                When::Always | When::UntilRead => true,
                When::With(modifier) => sets(modifier),
                When::Without(modifier) => !sets(modifier),
                When::Implied => {
                    !syntax.operands.iter().any(|operand| operand.is_lane_mask() && operand.field.exists())
                }
                When::Naming(symbol) => syntax.operands.iter().any(|operand| names(operand, symbol)),
            }
    }

    fn registers(&self, operand: &Operand) -> Vec<RegisterRange> {
        let words = &self.instruction.words;
        let vector = |number: u32, dwords: u8| RegisterRange {
            code: VECTOR_CODE + number as u16,
            dwords,
            group: Group::Vgpr,
        };
        match (&operand.kind, self.operand_value(operand)) {
            (OperandKind::Value(_), Some((OperandValue::Numbered(file, first), dwords))) => {
                vec![RegisterRange { code: file.code + first, dwords, group: file.group }]
            }
            (OperandKind::Value(_), Some((OperandValue::Named(register), dwords))) => {
                vec![RegisterRange { code: register.code, dwords, group: register.group }]
            }
            (OperandKind::Export { enable, repeats: false }, _) if enable.is_set(words) => {
                vec![vector(operand.field.get(words), 1)]
            }
            (OperandKind::ImageAddress(address), _) => {
                let dwords = self.address_dwords.unwrap_or(address_dwords(address, words, self.target).0);
                if !address.nsa.is_set(words) {
                    return vec![vector(operand.field.get(words), dwords)];
                }
                let fields = address.registers_within(self.instruction.dwords).iter().take(dwords.into());
                fields.map(|named| vector(named.field.get(words), 1)).collect()
            }
            _ => Vec::new(),
        }
    }
}
