//! What one instruction reads, writes and does: the tables' facts, narrowed by its own bits.

use gfxasm_isa::{Access, Counter, Effect, Group, Number, Operand, OperandKind, VECTOR_CODE, When};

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
    /// They are written, but some or all of their old value may stay even in active lanes.
    pub is_merged: bool,
    /// The registers that are used lie as far past these as `m0` says.
    pub is_relative: bool,
}

/// The wave stops until a counter has come down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    pub counter: Counter,
    /// How many operations may still be under way. `None` where a register adds to that.
    pub limit: Option<u32>,
}

impl TargetInstruction {
    /// In the order of the operands. Registers that the form only implies are among the [`effects`](Self::effects).
    pub fn register_uses(&self) -> Vec<RegisterUse> {
        let mut uses = Vec::new();
        self.for_each_use(&mut |used| uses.push(used));
        uses
    }

    /// The same, with no list made.
    pub fn for_each_use(&self, visit: &mut dyn FnMut(RegisterUse)) {
        let (syntax, words) = (self.instruction.syntax(), &self.instruction.words);
        let modifiers_merge = syntax.modifiers.iter().any(|modifier| modifier.merges(words));
        for (index, operand) in syntax.operands.iter().enumerate() {
            let is_written = match operand.access {
                Access::Returning { when, .. } => when.is_set(words),
                access => access.may_write(),
            };
            let is_merged = is_written && (operand.access == Access::Merge || modifiers_merge);
            self.for_each_range(operand, |registers| {
                let (is_read, is_relative) = (operand.access.reads(), operand.is_relative);
                let whole =
                    RegisterUse { operand: index, registers, is_read, is_written, is_merged, is_relative };
                // A merge may put a status dword anywhere in the range, which therefore stays in one piece.
                if is_written
                    && !is_merged
                    && matches!(operand.access, Access::Returning { is_half: true, .. })
                {
                    let first = RegisterRange { dwords: registers.dwords / 2, ..registers };
                    let second = RegisterRange { code: first.code + u16::from(first.dwords), ..first };
                    visit(RegisterUse { registers: first, ..whole });
                    visit(RegisterUse { registers: second, is_written: false, ..whole });
                } else {
                    visit(whole);
                }
            });
        }
    }

    /// Those effects of its operation, or of both in a pair, that this instruction has, and then those of its sources.
    pub fn effects(&self) -> impl Iterator<Item = &'static Effect> {
        let sources = self.instruction.syntax().operands.iter().filter(|operand| operand.access.reads());
        let of_sources = sources.flat_map(|operand| match self.operand_value(operand) {
            Some((OperandValue::Named(register), _)) => register.effects,
            _ => &[],
        });
        let own = self.instruction.form.operation().effects;
        let of_partner = self.instruction.form.partner().map_or(&[][..], |partner| partner.1.effects);
        let of_partner = of_partner.iter().filter(|effect| own.iter().all(|one| one.action != effect.action));
        own.iter().chain(of_partner).chain(of_sources).filter(|effect| self.has_effect(effect))
    }

    /// The counters that it names and waits for.
    pub fn waits(&self) -> Vec<Wait> {
        let mut waits = Vec::new();
        for operand in self.instruction.syntax().operands {
            let bits = operand.field.get(&self.instruction.words);
            match operand.kind {
                OperandKind::Packed(packed) => {
                    let counts = packed.waits(bits, self.target.processor);
                    waits.extend(counts.filter_map(|count| {
                        Some(Wait { counter: count.part.counter?, limit: Some(count.value) })
                    }));
                }
                OperandKind::Number(Number { counter: Some(counter), .. }) => {
                    waits.push(Wait { counter, limit: self.register_uses().is_empty().then_some(bits) });
                }
                _ => {}
            }
        }
        waits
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
        let returns = || self.register_uses().iter().any(|used| used.is_written);
        effect.processors.contains(processor)
            && match effect.when {
                When::Always | When::UntilRead => true,
                When::With(modifier) => sets(modifier),
                When::Without(modifier) => !sets(modifier),
                When::Returning => returns(),
                When::NotReturning => !returns(),
                When::Implied => {
                    !syntax.operands.iter().any(|operand| operand.is_lane_mask() && operand.field.exists())
                }
                When::Naming(symbol) => syntax.operands.iter().any(|operand| names(operand, symbol)),
            }
    }

    fn for_each_range(&self, operand: &Operand, mut visit: impl FnMut(RegisterRange)) {
        let words = &self.instruction.words;
        let vector = |number: u32, dwords: u8| RegisterRange {
            code: VECTOR_CODE + number as u16,
            dwords,
            group: Group::Vgpr,
        };
        match (&operand.kind, self.operand_value(operand)) {
            (OperandKind::Value(_), Some((OperandValue::Numbered(file, first), dwords))) => {
                visit(RegisterRange { code: file.code + first, dwords, group: file.group })
            }
            (OperandKind::Value(_), Some((OperandValue::Named(register), dwords)))
                if register.group != Group::Null =>
            {
                visit(RegisterRange { code: register.code, dwords, group: register.group })
            }
            (OperandKind::Export { enable, repeats: false }, _) if enable.is_set(words) => {
                visit(vector(operand.field.get(words), 1))
            }
            (OperandKind::ImageAddress(address), _) => {
                let dwords = self.address_dwords.unwrap_or(address_dwords(address, words, self.target).0);
                address
                    .entries(words, dwords)
                    .for_each(|(named, size)| visit(vector(named.field.get(words), size)))
            }
            _ => {}
        }
    }
}
