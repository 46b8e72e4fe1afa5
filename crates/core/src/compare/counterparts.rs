//! What each distinct instruction becomes in each column. Code repeats itself a great deal, and an
//! edit leaves most of it as it was, so each is worked out only once.

use super::Column;
use super::column::{Registers, registers};
use super::program::{instruction_in, statement};
use crate::distinct::{Distinct, UNNUMBERED};
use crate::translate::{Placed, Written, encode_line};
use crate::{Assembly, Instruction, Row, RowKind, Target};

/// A row's instruction on one target.
#[derive(Clone, Copy)]
pub(super) struct Counterpart {
    pub instruction: Option<Instruction>,
    pub registers: Registers,
    /// The row is an instruction on the source's processor, and none here.
    pub is_missing: bool,
    pub is_branch: bool,
}

/// All that a counterpart depends on, apart from its row and its target.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Premises {
    pub source: Target,
    pub is_listing: bool,
    pub is_literal: bool,
}

#[derive(Default)]
pub(super) struct Counterparts {
    premises: Option<Premises>,
    distinct: Distinct,
    /// For each target, by the numbers of `distinct`.
    known: Vec<(Target, Vec<Option<Counterpart>>)>,
}

/// The counterparts of one program's rows on one target.
pub(super) struct OnTarget<'a> {
    source: &'a Assembly,
    text: &'a str,
    numbers: &'a [u32],
    target: Target,
    is_literal: bool,
    known: &'a mut Vec<Option<Counterpart>>,
}

impl Counterparts {
    /// Forgets what is of no more use.
    pub fn prepare(&mut self, premises: Premises, columns: &[Column]) {
        if self.distinct.is_stale() || self.premises != Some(premises) {
            *self = Counterparts { premises: Some(premises), ..Counterparts::default() };
        }
        self.known.retain(|(target, _)| {
            *target == premises.source || columns.iter().any(|column| column.target == *target)
        });
    }

    /// Rows with one number have the same counterparts.
    #[inline]
    pub fn number(&mut self, row: &Row, has_fixup: bool, text: &str) -> u32 {
        let tag = match row.kind {
            RowKind::Instruction => u16::from(has_fixup),
            RowKind::Error => 2,
            _ => return UNNUMBERED as u32,
        };
        self.distinct.number(tag, row.bytes, statement(row, text)) as u32
    }

    /// `numbers` has the [`number`](Self::number) of each of the source's rows.
    pub fn on<'a>(
        &'a mut self,
        target: Target,
        source: &'a Assembly,
        text: &'a str,
        numbers: &'a [u32],
    ) -> OnTarget<'a> {
        let place = self.known.iter().position(|known| known.0 == target).unwrap_or(self.known.len());
        if place == self.known.len() {
            self.known.push((target, Vec::new()));
        }
        let (known, is_literal) = (&mut self.known[place].1, self.premises.is_some_and(|all| all.is_literal));
        known.resize(self.distinct.count(), None);
        OnTarget { source, text, numbers, target, is_literal, known }
    }
}

impl OnTarget<'_> {
    #[inline]
    pub fn of(&mut self, index: usize) -> Counterpart {
        match self.known.get(self.numbers[index] as usize) {
            Some(&Some(known)) => known,
            _ => self.work_out(index),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, index: usize) -> Counterpart {
        let (row, target) = (self.source.row(index), self.target);
        let (own, statement) =
            (instruction_in(self.source, &row, index, self.text), statement(&row, self.text));
        let there = match &own {
            _ if target == self.source.target() => own,
            Some(own) if self.is_literal => Written::new(own, statement).on(target, own),
            Some(own) => own.carry(target).ok().map(|carried| carried.placed),
            None => standing_alone(statement, target),
        };
        let counterpart = Counterpart {
            instruction: there.map(|there| there.instruction),
            registers: there.as_ref().map_or(Registers::default(), registers),
            is_missing: own.is_some() && there.is_none(),
            is_branch: own.is_some_and(|own| own.instruction.branch_offset().is_some()),
        };
        if let Some(known) = self.known.get_mut(self.numbers[index] as usize) {
            *known = Some(counterpart);
        }
        counterpart
    }
}

/// A line that fails on the source's processor may still be an instruction on another.
fn standing_alone(statement: &str, target: Target) -> Option<Placed> {
    let encoded = encode_line(statement, target).filter(|encoded| encoded.fixup.is_none())?;
    Some(Placed::decoded(encoded.instruction.words(), target)?.with_text(statement, false))
}
