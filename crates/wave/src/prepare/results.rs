//! Says where each result goes.

use gfxasm_codec::target_instruction::TargetInstruction;

use super::binding::{Bound, Holder};
use super::sources::picks_high_half;
use crate::behaviour::Behaviour;
use crate::commit::Commit;
use crate::context::Slot;
use crate::fault::Fault;
use crate::fetch::{Extension, Part};
use crate::modifiers::{self, invalid};
use crate::register::Register;

#[derive(Default)]
pub struct Results {
    pub slots: Vec<Slot>,
    pub commits: Vec<Commit>,
    /// The vector registers among them.
    pub writes: Vec<Register>,
}

impl Results {
    /// A dword that goes nowhere, or only later, goes to a spare row. Those in `awaited` must wait.
    pub fn add(
        &mut self,
        (instruction, behaviour): (&TargetInstruction, &Behaviour),
        bound: &Bound,
        awaited: &[Register],
        mut spare_row: impl FnMut() -> u16,
    ) -> Result<(), Fault> {
        let (first, dwords) = match bound.holder {
            Holder::Registers { first, dwords } if bound.is_written(instruction) => (first, dwords),
            Holder::Pc(_) => (Register::PC, 2),
            Holder::Registers { .. } | Holder::Nothing => (Register::PC, 0),
            _ => return Err(invalid(instruction, bound.variable.name)),
        };
        let part = part(instruction, behaviour, bound)?.filter(|_| first.has_lanes() && dwords == 1);
        for index in 0..bound.variable.dwords() {
            let to = Some(first.plus(index)).filter(|_| index < dwords);
            let late = part.or(to.filter(|to| awaited.contains(to)).map(|_| (Part::WHOLE, Extension::Zeros)));
            let from = to.filter(|_| late.is_none()).map_or_else(&mut spare_row, |to| to.0);
            self.slots.push(Slot::row(from));
            self.commits.extend(to.zip(late).map(|(to, (part, extension))| Commit {
                from,
                to,
                part,
                extension,
            }));
            self.writes.extend(to.filter(|to| to.has_lanes()));
        }
        Ok(())
    }
}

/// The part of a vector register that a result goes to, unless it replaces the whole.
fn part(
    instruction: &TargetInstruction,
    behaviour: &Behaviour,
    bound: &Bound,
) -> Result<Option<(Part, Extension)>, Fault> {
    if let Some(part) = modifiers::selected(instruction, "dst_sel")? {
        let unused = modifiers::find(instruction, "dst_unused");
        let unused =
            unused.and_then(|one| one.symbol(&instruction.instruction.words, instruction.target.processor));
        let extension = match unused.ok_or_else(|| invalid(instruction, "dst_unused"))?.name {
            "UNUSED_PAD" => Extension::Zeros,
            "UNUSED_SEXT" => Extension::Sign,
            _ => Extension::Old,
        };
        return Ok((part != Part::WHOLE).then_some((part, extension)));
    }
    let half = Part::half(picks_high_half(instruction, behaviour, bound));
    Ok((bound.variable.is_half() && (bound.merges() || half.low > 0)).then_some((half, Extension::Old)))
}
