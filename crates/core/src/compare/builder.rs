//! Lays out one column of a program, and adds up its totals.

use super::Column;
use super::branches::{Branch, Branches};
use super::counterparts::OnTarget;
use crate::Assembly;
use crate::translate::Placed;

/// Dropping a branch that cannot reach moves the others, so a layout may need a few passes.
const MOST_PASSES: usize = 4;

/// The code of a column that is not the source's.
pub(super) fn build(
    source: &Assembly,
    branches: &Branches,
    column: &mut Column,
    there: &mut OnTarget,
) -> Assembly {
    let (mut moved, mut passes) = (Vec::new(), 0);
    loop {
        let code = lay_out(source, column, there, &moved);
        let now = branches.moved(&code, &moved);
        passes += 1;
        if now == moved || passes == MOST_PASSES {
            column.size = code.code().len();
            return code;
        }
        moved = now;
    }
}

/// `moved` is what [`Branches::moved`] gave.
fn lay_out(source: &Assembly, column: &mut Column, there: &mut OnTarget, mut moved: &[Branch]) -> Assembly {
    let target = column.target;
    column.missing = 0;
    source.relink(target, &mut |index| {
        let mut counterpart = there.of(index);
        if let [(row, offset), rest @ ..] = moved
            && *row == index
        {
            counterpart.instruction = counterpart
                .instruction
                .zip(*offset)
                .map(|(branch, offset)| Placed::new(branch, target).with_branch_offset(offset).instruction);
            counterpart.is_missing = counterpart.instruction.is_none();
            moved = rest;
        }
        column.count(counterpart.registers);
        column.missing += usize::from(counterpart.is_missing);
        counterpart.instruction
    })
}
