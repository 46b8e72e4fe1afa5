//! Tries each form that another target has for an instruction's operation.

use arrayvec::ArrayVec;
use gfxasm_isa::{Form, Operand, OperandKind, Operation, Role};

use super::adaptation::Adaptation;
use super::missing::MissingReason;
use super::text::encode_line;
use super::transfer::{Transfer, TransferResult};
use crate::instruction::Instruction;
use crate::packed::carry_symbol;
use crate::rules::{self, Violation};
use crate::target::Target;
use crate::target_instruction::TargetInstruction;

/// The same operation on another target, and what had to change beyond its spelling.
pub struct Carried {
    pub targeted: TargetInstruction,
    /// The instructions after it, where one has become several.
    pub following: Vec<TargetInstruction>,
    pub changes: ArrayVec<Adaptation, 4>,
}

impl Carried {
    pub(super) fn sequence(mut instructions: Vec<TargetInstruction>, change: Adaptation) -> Carried {
        let targeted = instructions.remove(0);
        Carried { targeted, following: instructions, changes: [change].into_iter().collect() }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &TargetInstruction> {
        [&self.targeted].into_iter().chain(&self.following)
    }
}

impl TargetInstruction {
    pub fn carry(&self, target: Target) -> TransferResult<Carried> {
        if target == self.target {
            return Ok(Carried { targeted: *self, following: Vec::new(), changes: ArrayVec::new() });
        }
        if let Some(waits) = self.with_other_counters(target) {
            return Ok(waits);
        }
        let own = self.instruction.form;
        if is_there(own, target)
            && let Ok(carried) = Transfer::new(self, own, target).run()
        {
            return Ok(carried);
        }
        if own.role == Role::Pair {
            return self.carry_pair(target);
        }
        match self.carry_into(self.operation_on(target), target) {
            Err(MissingReason::Operation) => self.replacement(target).ok_or(MissingReason::Operation),
            result => result,
        }
    }

    /// The lines that the tables give in place of an operation that the target lacks.
    fn replacement(&self, target: Target) -> Option<Carried> {
        let encode =
            |line: &&str| Some(TargetInstruction::new(encode_line(line, target)?.instruction, target));
        let lines: Vec<_> =
            self.instruction.form.operation().becomes.iter().map(encode).collect::<Option<_>>()?;
        (!lines.is_empty()).then(|| Carried::sequence(lines, Adaptation::Replaced))
    }

    pub(super) fn carry_into(
        &self,
        operation: &'static Operation,
        target: Target,
    ) -> TransferResult<Carried> {
        let own = self.instruction.form;
        let forms = operation.forms().filter(|form| is_there(form, target));
        let mut worst: Option<(u8, MissingReason)> = None;
        for is_preferred in [true, false] {
            let is_due = |form: &&Form| (is_long(form) || !self.prefers_long) == is_preferred;
            for form in forms.clone().filter(is_due).filter(|form| are_alike(own, form)) {
                let missing = match Transfer::new(self, form, target).run() {
                    Ok(carried) => return Ok(carried),
                    Err(missing) => missing,
                };
                // The long form takes the most, so what it lacks is what the target lacks.
                let rank = 2 * missing.progress(forms.clone()) + u8::from(is_long(form));
                if worst.is_none_or(|(best, _)| rank > best) {
                    worst = Some((rank, missing));
                }
            }
        }
        Err(match worst {
            Some((_, missing)) => missing,
            None if forms.count() == 0 => MissingReason::Operation,
            None => MissingReason::Format,
        })
    }

    /// Its own operation, or the equivalent one where that takes its place.
    pub(super) fn operation_on(&self, target: Target) -> &'static Operation {
        let own = self.instruction.form.operation();
        let has = |operation: &'static Operation| operation.forms_on(target.processor).next().is_some();
        match own.equivalent {
            Some(other) if has(other.operation) && (!has(own) || self.equivalence_flag().is_some()) => {
                other.operation
            }
            _ => own,
        }
    }

    /// The flag that makes it do what its equivalent always does, if it has that.
    pub(super) fn equivalence_flag(&self) -> Option<&'static str> {
        let flag = self.instruction.form.operation().equivalent?.flag?;
        self.instruction.syntax().modifiers.iter().any(|one| one.name == flag && one.required).then_some(flag)
    }
}

#[inline]
pub(super) fn is_there(form: &Form, target: Target) -> bool {
    form.is_on(target.processor) && form.syntax().suits(target.wave().lanes())
}

fn is_long(form: &Form) -> bool {
    form.syntax().format.is_or_extends_long()
}

/// Short and long forms stand in for each other. SDWA and DPP do things that no other form does.
pub(super) fn are_alike(one: &Form, other: &Form) -> bool {
    extension(one) == extension(other)
}

pub(super) fn extension(form: &Form) -> Option<&'static str> {
    let format = form.syntax().format;
    format.is_extension().then_some(format.extension)
}

impl Transfer<'_> {
    pub(super) fn run(mut self) -> TransferResult<Carried> {
        let (mut from, mut to) = (self.source.instruction.syntax().operands, self.form.syntax().operands);
        // From GFX10 on, a compare that writes exec writes no other mask.
        match (from, to) {
            ([mask, rest @ ..], _) if rest.len() == to.len() && mask.is_lane_mask() => {
                self.drop_result(mask)?;
                from = rest;
            }
            (_, [mask, rest @ ..]) if rest.len() == from.len() && mask.is_lane_mask() => {
                self.add_result(mask)?;
                to = rest;
            }
            // One half of a pair reads vcc without naming it.
            (_, [rest @ .., Operand { kind: OperandKind::Vcc { .. }, .. }])
                if self.source.instruction.form.role == Role::Half =>
            {
                if self.target.wave() != self.source.target.wave() {
                    self.note(Adaptation::LaneMask(to[rest.len()]));
                }
                to = rest;
            }
            _ => {}
        }
        if from.len() != to.len() || !from.iter().zip(to).all(|(from, to)| self.may_become(from, to)) {
            return Err(MissingReason::Form);
        }
        // Modifiers come first, because they decide the size of some operands.
        self.modifiers()?;
        from.iter().zip(to).try_for_each(|(from, to)| self.operand(from, to))?;
        if let Some(literal) = self.literal {
            self.words[usize::from(self.form.syntax().format.dwords)] = literal;
        }
        let instruction = Instruction::new(self.form, self.words);
        match rules::check(&instruction, self.target) {
            Some(Violation::ConstantBus { .. }) => Err(MissingReason::ConstantBus),
            Some(_) => Err(MissingReason::Operand),
            None => {
                let Transfer { source, target, address_dwords, changes, .. } = self;
                Ok(Carried {
                    targeted: TargetInstruction { instruction, target, address_dwords, ..*source },
                    following: Vec::new(),
                    changes,
                })
            }
        }
    }

    #[inline]
    fn may_become(&self, from: &Operand, to: &Operand) -> bool {
        use OperandKind::{Number, Value, Vcc};
        match (&from.kind, &to.kind) {
            (Value(_), Vcc { .. }) | (Vcc { .. }, Value(_)) => true,
            // GFX10 writes a scalar offset of zero as `null`.
            (Value(_), Number(_)) => {
                self.source.operand_value(from).is_some_and(|(content, _)| content.is_null())
            }
            (OperandKind::Packed(from), OperandKind::Packed(to)) => std::ptr::eq(*from, *to),
            (from, to) => std::mem::discriminant(from) == std::mem::discriminant(to),
        }
    }

    #[inline]
    fn operand(&mut self, from: &'static Operand, to: &'static Operand) -> TransferResult {
        let raw = self.get(from.field);
        let bits = match (&from.kind, &to.kind) {
            (OperandKind::Value(_), OperandKind::Number(number)) => return self.store(0, to.field, number),
            (OperandKind::Value(_) | OperandKind::Vcc { .. }, _) => return self.value(from, to),
            (OperandKind::Number(was), OperandKind::Number(number)) => {
                return self.number(from.field, was, to.field, number);
            }
            (OperandKind::ImageAddress(was), OperandKind::ImageAddress(address)) => {
                return self.image_address(was, address);
            }
            (OperandKind::Attribute { channel: was }, OperandKind::Attribute { channel: field })
            | (OperandKind::Export { enable: was, .. }, OperandKind::Export { enable: field, .. }) => {
                let companion = self.get(*was);
                field.set(&mut self.words, companion);
                raw
            }
            (OperandKind::Partner { .. }, _) => return Ok(()),
            (OperandKind::Packed(packed), _) => self.packed(packed, raw)?,
            (OperandKind::Symbol(names), _) => carry_symbol(raw, names, self.processors())?,
            _ => raw,
        };
        to.field.set(&mut self.words, bits);
        Ok(())
    }
}
