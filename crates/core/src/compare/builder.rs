//! Encodes and lays out one column of a program, and adds up its totals.

use super::Column;
use super::branches::{Branch, Branches};
use super::distinct::Distinct;
use super::program::statement;
use crate::translate::{Placed, Written, encode_line};
use crate::{Assembly, Instruction, Target};

/// Dropping a branch that cannot reach moves the others, so a layout may need a few passes.
const MOST_PASSES: usize = 4;

pub(super) struct Builder<'a> {
    pub source: &'a Assembly,
    pub text: &'a str,
    pub distinct: Distinct,
    pub branches: Branches<'a>,
    pub is_literal: bool,
}

impl Builder<'_> {
    /// The column's code, unless that is the source's own.
    pub fn build(&self, column: &mut Column) -> Option<Assembly> {
        let instructions = &self.distinct.instructions;
        if column.is_source {
            instructions.iter().for_each(|placed| column.count_registers(placed));
            column.size = self.source.code().len();
            return None;
        }
        let carry = |source: &Placed| {
            let there = source.carry(column.target).ok()?.placed;
            column.count_registers(&there);
            Some(there.instruction)
        };
        let carried: Vec<Option<Instruction>> =
            if self.is_literal { Vec::new() } else { instructions.iter().map(carry).collect() };
        let (mut code, mut moved) = (self.lay_out(column, &carried, &[]), Vec::new());
        for _ in 1..MOST_PASSES {
            let now = self.branches.moved(&code, &moved);
            if now == moved {
                break;
            }
            moved = now;
            code = self.lay_out(column, &carried, &moved);
        }
        column.size = code.code().len();
        Some(code)
    }

    /// `carried` has each distinct instruction on the column's target, and `moved` is what
    /// [`Branches::moved`] gave.
    fn lay_out(&self, column: &mut Column, carried: &[Option<Instruction>], moved: &[Branch]) -> Assembly {
        let (target, mut moved) = (column.target, moved.iter().peekable());
        column.missing = 0;
        self.source.relink(target, &mut |index| {
            let statement = || statement(&self.source.row(index), self.text);
            let mut counted = |there: Placed| {
                column.count_registers(&there);
                there.instruction
            };
            let Some(place) = self.distinct.place(index) else {
                return standing_alone(statement(), target).map(counted);
            };
            let mut there = match &self.distinct.instructions[place] {
                source if self.is_literal => {
                    Written::new(source, statement()).on(target, source).map(&mut counted)
                }
                _ => carried[place],
            };
            if let Some(&(_, offset)) = moved.next_if(|moved| moved.0 == index) {
                there = there
                    .zip(offset)
                    .map(|(there, offset)| Placed::new(there, target).with_branch_offset(offset).instruction);
            }
            column.missing += usize::from(there.is_none());
            there
        })
    }
}

/// A line that fails on the source's processor may still be an instruction on another.
fn standing_alone(statement: &str, target: Target) -> Option<Placed> {
    let encoded = encode_line(statement, target).filter(|encoded| encoded.fixup.is_none())?;
    Some(Placed::decoded(encoded.instruction.words(), target)?.with_text(|| statement, false))
}
