//! Carries a wait between processors that count memory accesses with different counters.

use std::sync::LazyLock;

use gfxasm_isa::{
    Counter, Feature, Form, Group, NAMED_REGISTERS, OPERATIONS, OperandKind, SPLIT_COUNTERS, SplitCounter,
};

use super::adaptation::Adaptation;
use super::carry::Carried;
use crate::instruction::Instruction;
use crate::target::Target;
use crate::target_instruction::TargetInstruction;

/// The forms that name a counter, each with one that it names.
static WAITING: LazyLock<Vec<(&Form, Counter)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for form in OPERATIONS.iter().flat_map(|operation| operation.forms()) {
        for operand in form.syntax().operands {
            match &operand.kind {
                OperandKind::Number(number) => all.extend(number.counter.map(|counter| (form, counter))),
                OperandKind::Packed(packed) => {
                    all.extend(packed.parts.iter().filter_map(|part| Some((form, part.counter?))));
                }
                _ => {}
            }
        }
    }
    all
});

impl TargetInstruction {
    /// `None` unless this is a wait, and just one of the two targets has split its counters.
    #[inline]
    pub(super) fn with_other_counters(&self, target: Target) -> Option<Carried> {
        let is_splitting = target.has(Feature::SplitCounters);
        if is_splitting == self.target.has(Feature::SplitCounters) {
            return None;
        }
        let mut limits: Vec<(Counter, u32)> = Vec::new();
        let mut is_partial = false;
        for wait in self.waits() {
            let limit = wait.limit?;
            if is_splitting {
                let heirs =
                    SPLIT_COUNTERS.iter().filter(|split| earlier(split, self.target) == Some(wait.counter));
                is_partial |= limit > 0 && heirs.clone().count() > 1;
                limits.extend(heirs.filter(|split| limit < split.most).map(|split| (split.counter, limit)));
            } else {
                let split = SPLIT_COUNTERS.iter().find(|split| split.counter == wait.counter)?;
                limits.push((earlier(split, target)?, limit & split.most));
            }
        }
        let waits = waiting_for(&limits, target)?;
        (!waits.is_empty()).then(|| Carried::sequence(waits, Adaptation::Counters { is_partial }))
    }
}

/// The instructions that wait until each counter has come down to its limit.
pub fn waiting_for(limits: &[(Counter, u32)], target: Target) -> Option<Vec<TargetInstruction>> {
    let mut waits = Vec::new();
    limits.iter().try_for_each(|&(counter, limit)| add_wait(&mut waits, counter, limit, target))?;
    Some(waits)
}

/// The count that waits for nothing, where a wait can name the counter among others or alone.
pub fn largest_count(counter: Counter, target: Target) -> Option<u32> {
    let split =
        SPLIT_COUNTERS.iter().find(|split| split.counter == counter && target.has(Feature::SplitCounters));
    let of_form = |form: &Form| {
        let OperandKind::Packed(packed) = form.syntax().operands[0].kind else { return None };
        packed.parts_on(target.processor).find(|part| part.counter == Some(counter)).map(|part| part.default)
    };
    split.map(|split| split.most).or_else(|| forms_for(counter, target).find_map(of_form))
}

fn forms_for(counter: Counter, target: Target) -> impl Iterator<Item = &'static Form> {
    WAITING
        .iter()
        .filter(move |(form, named)| *named == counter && form.is_on(target.processor))
        .map(|one| one.0)
}

fn earlier(split: &SplitCounter, target: Target) -> Option<Counter> {
    split.earlier.iter().copied().find(|&counter| forms_for(counter, target).next().is_some())
}

/// Split counters have an instruction each. The earlier ones share one, where they can.
fn add_wait(waits: &mut Vec<TargetInstruction>, counter: Counter, limit: u32, target: Target) -> Option<()> {
    let is_packed = |form: &Form| matches!(form.syntax().operands[0].kind, OperandKind::Packed(_));
    let form = forms_for(counter, target)
        .min_by_key(|form| is_packed(form) == target.has(Feature::SplitCounters))?;
    let shared = waits.iter().position(|wait| std::ptr::eq(wait.instruction.form, form));
    let mut words = shared.map_or(form.blank(), |shared| waits.remove(shared).instruction.words);
    for operand in form.syntax().operands {
        let bits = match operand.kind {
            OperandKind::Packed(packed) => {
                let bits =
                    shared.map_or(packed.default_bits(target.processor), |_| operand.field.get(&words));
                let part = packed.parts_on(target.processor).find(|part| part.counter == Some(counter))?;
                part.with(bits, limit.min(part.get(bits)))
            }
            // The register whose value is added to the count.
            OperandKind::Value(_) => {
                let mut registers =
                    NAMED_REGISTERS.iter().filter(|one| one.processors.contains(target.processor));
                registers.find(|register| register.group == Group::Null)?.code.into()
            }
            _ => limit,
        };
        operand.field.set(&mut words, bits);
    }
    waits.push(TargetInstruction::new(Instruction::new(form, words), target));
    Some(())
}
