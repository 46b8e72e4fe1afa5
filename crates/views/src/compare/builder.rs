//! Lays out one column of a program, and adds up its totals.

use gfxasm_asm::Program;
use gfxasm_codec::Instruction;
use gfxasm_codec::translate::TargetInstruction;

use super::branches::{Branch, Branches};
use super::column::Column;
use super::counterparts::Counterpart;

/// Dropping a branch that cannot reach moves the others, so a layout may need a few passes.
const MOST_PASSES: usize = 4;

pub(super) struct Builder<'a> {
    pub source: &'a Program,
    /// For each of the source's instructions, its place among the counterparts.
    pub places: &'a [u32],
    pub branches: Branches<'a>,
}

impl Builder<'_> {
    /// The code of a column that is not the source's.
    pub fn build(&self, column: &mut Column, counterparts: &[Counterpart]) -> Program {
        let (mut moved, mut passes) = (Vec::new(), 0);
        loop {
            let code = self.lay_out(column, counterparts, &moved);
            let now = self.branches.moved(&code, &moved);
            passes += 1;
            if now == moved || passes == MOST_PASSES {
                column.size = code.code().len();
                return code;
            }
            moved = now;
        }
    }

    /// `moved` is what [`Branches::moved`] gave.
    fn lay_out(&self, column: &mut Column, counterparts: &[Counterpart], moved: &[Branch]) -> Program {
        let (target, counterpart) =
            (column.target, |index: usize| &counterparts[self.places[index] as usize]);
        let mut branches = Vec::new();
        for &(index, offset) in moved {
            let branch = counterpart(index).instruction.zip(offset);
            let branch = branch
                .map(|(branch, offset)| TargetInstruction::new(branch, target).with_branch_offset(offset));
            branches.push((index, branch.map(|branch| branch.instruction)));
        }
        let mut branches = branches.as_slice();
        column.missing = 0;
        self.source.retarget(target, |index| {
            let counterpart = counterpart(index);
            let (words, is_missing) = match branches {
                [(row, branch), rest @ ..] if *row == index => {
                    branches = rest;
                    (branch.as_ref().map(Instruction::words), branch.is_none())
                }
                _ => (counterpart.words(), counterpart.is_missing),
            };
            column.count(&counterpart.registers);
            column.missing += usize::from(is_missing);
            words
        })
    }
}
