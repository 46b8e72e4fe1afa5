//! Carries a pair of operations: as a pair where the target has it, and otherwise as two instructions.

use gfxasm_isa::{Form, Role, forms_named};

use super::adaptation::Adaptation;
use super::carry::{Carried, is_there};
use super::missing::MissingReason;
use super::transfer::{Transfer, TransferResult};
use crate::target::Target;
use crate::target_instruction::TargetInstruction;
use crate::usage::RegisterUse;

impl TargetInstruction {
    pub(super) fn carry_pair(&self, target: Target) -> TransferResult<Carried> {
        if let Some(Ok(pair)) = self.same_pair(target).map(|form| Transfer::new(self, form, target).run()) {
            return Ok(pair);
        }
        let halves = self.instruction.halves(self.target).ok_or(MissingReason::Invalid)?;
        let mut halves = halves.map(|instruction| TargetInstruction { instruction, ..*self });
        // A pair reads all of its sources before it writes, which two instructions do not.
        let is_swapped = overwrites_source(&halves[0], &halves[1]);
        if is_swapped {
            halves.reverse();
        }
        if overwrites_source(&halves[0], &halves[1]) {
            return Err(MissingReason::Exchange);
        }
        if self.has_fixup {
            return Err(MissingReason::Form);
        }
        let [first, second] = halves.map(|half| {
            let alone = half.instruction.form.operation().alone.ok_or(MissingReason::Format)?;
            half.carry_into(alone, target).map_err(|reason| match reason {
                MissingReason::Operation => MissingReason::Half(alone),
                other => other,
            })
        });
        let (first, second) = (first?, second?);
        let mut carried =
            Carried::sequence(vec![first.targeted, second.targeted], Adaptation::Unpaired { is_swapped });
        carried.changes.extend(
            first.changes.into_iter().chain(second.changes).take(carried.changes.remaining_capacity()),
        );
        Ok(carried)
    }

    fn same_pair(&self, target: Target) -> Option<&'static Form> {
        let own = self.instruction.form;
        let name = own.operation().forms_on(target.processor).next()?.name();
        let second = |form: &Form| form.partner().map(|partner| std::ptr::from_ref(partner.1));
        forms_named(name)
            .iter()
            .find(|form| form.role == Role::Pair && is_there(form, target) && second(form) == second(own))
    }
}

fn overwrites_source(earlier: &TargetInstruction, later: &TargetInstruction) -> bool {
    let later = later.register_uses();
    let is_read =
        |written: &RegisterUse| later.iter().any(|one| one.is_read && one.registers == written.registers);
    earlier.register_uses().iter().any(|one| one.is_written && is_read(one))
}
