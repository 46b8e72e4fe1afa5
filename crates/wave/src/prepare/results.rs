//! Says where each result goes.

use gfxasm_codec::target_instruction::TargetInstruction;

use super::binding::{Bound, Holder};
use super::sources::picks_high_half;
use crate::behaviour::{Behaviour, Kind};
use crate::commit::{Commit, Target};
use crate::fault::Fault;
use crate::fetch::{Extension, Part};
use crate::modifiers::{self, invalid};

/// In the order of the variables, so that `exec` and `scc` come after an operand that names them.
pub fn commits(
    instruction: &TargetInstruction,
    behaviour: &Behaviour,
    bound: &[Bound],
) -> Result<Vec<Commit>, Fault> {
    let (mut commits, mut from) = (Vec::new(), 0);
    for one in bound.iter().filter(|one| one.variable.is_written) {
        let targets = match one.holder {
            _ if !one.is_written(instruction) => Vec::new(),
            Holder::Nothing => Vec::new(),
            Holder::Pc(_) => vec![Target::Jump],
            Holder::Registers { first, .. } if one.variable.kind == Kind::LaneBit => {
                vec![Target::Mask(first)]
            }
            Holder::Registers { first, dwords } => match part(instruction, behaviour, one)? {
                Some((part, extension)) if first.has_lanes() && dwords == 1 => {
                    vec![Target::Part(first, part, extension)]
                }
                _ => {
                    let target = if first.has_lanes() { Target::Vector } else { Target::Scalar };
                    (0..dwords.min(one.variable.dwords())).map(|index| target(first.plus(index))).collect()
                }
            },
            _ => return Err(invalid(instruction, one.variable.name)),
        };
        commits.extend(targets.into_iter().zip(from..).map(|(to, from)| Commit { from, to }));
        from += one.variable.dwords() as u8;
    }
    Ok(commits)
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
