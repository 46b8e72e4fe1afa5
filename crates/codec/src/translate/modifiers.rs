//! Carries modifiers, each to the one of its name.

use gfxasm_isa::{Access, COUNTERPARTS, Choice, Modifier, ModifierKind, ModifierPurpose};

use super::missing::MissingReason;
use super::transfer::{Transfer, TransferResult};
use crate::packed::carry_symbol;

/// The modifier that took this one's place, or whose place it took.
pub(super) fn counterpart(modifier: &Modifier) -> Option<&'static str> {
    COUNTERPARTS.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&name| name == modifier.name)?]))
}

impl Transfer<'_> {
    #[inline]
    pub(super) fn modifiers(&mut self) -> TransferResult {
        let targets = self.form.syntax().modifiers;
        let (implied, mut given) = (self.implied_flag(), 0u32);
        if let Some(index) = implied.and_then(|flag| targets.iter().position(|to| to.name == flag)) {
            given |= 1 << index;
            targets[index].field.set(&mut self.words, 1);
        }
        let is_policy_done = self.other_policy()?;
        let is_due = |modifier: &Modifier| !(is_policy_done && modifier.unordered);
        for &from in self.source.instruction.syntax().modifiers.iter().filter(|from| is_due(from)) {
            let value = self.get(from.field);
            // A number that the text has to give may still be zero, and then does nothing.
            let is_active =
                value != from.default || (from.required && !matches!(from.kind, ModifierKind::Number(_)));
            let place = |name: &str| targets.iter().position(|to| to.name == name && to.field.exists());
            match place(from.name)
                .or_else(|| place(counterpart(from).filter(|_| self.asks_for_old_value(from))?))
            {
                Some(index) => {
                    given |= 1 << index;
                    self.modifier(from, targets[index], value)?;
                }
                None if is_active && !gives_dimension(from) && implied != Some(from.name) => {
                    return Err(MissingReason::Modifier(from));
                }
                None => {}
            }
        }
        let is_unmet = |(index, to): (usize, &&Modifier)| {
            to.required && given >> index & 1 == 0 && !gives_dimension(to) && is_due(to)
        };
        if targets.iter().enumerate().any(is_unmet) { Err(MissingReason::Form) } else { Ok(()) }
    }

    /// The flag that one of two equivalent operations has, and the other does without.
    fn implied_flag(&self) -> Option<&'static str> {
        let equivalent = self.source.instruction.form.operation().equivalent?;
        equivalent.flag.filter(|_| std::ptr::eq(equivalent.operation, self.form.operation()))
    }

    /// That bit selects a form of its own in some atomics, and in others lets the data be written.
    fn asks_for_old_value(&self, modifier: &Modifier) -> bool {
        let mut accesses = self.source.instruction.syntax().operands.iter().map(|operand| operand.access);
        modifier.required
            || accesses
                .any(|access| matches!(access, Access::Returning { when, .. } if when == modifier.field))
    }

    #[inline]
    fn modifier(&mut self, from: &'static Modifier, to: &'static Modifier, value: u32) -> TransferResult {
        let value = match (&from.kind, &to.kind) {
            _ if value == from.default && value == to.default && !from.required => return Ok(()),
            (ModifierKind::Number(was), ModifierKind::Number(number)) if to.allows(value) => {
                return self.number(from.field, was, to.field, number);
            }
            (ModifierKind::Choice(were), ModifierKind::Choice(choices)) => {
                let was = were.iter().find(|choice| choice.covers(value)).ok_or(MissingReason::Invalid)?;
                // Two DPP controls that read the same lanes are one, whatever their names.
                let is_same = |choice: &Choice| {
                    (choice.word == was.word || (was.lanes.is_some() && choice.lanes == was.lanes))
                        && choice.covers(value)
                };
                choices.iter().any(is_same).then_some(value).ok_or(MissingReason::Choice(was))?
            }

            (ModifierKind::Symbol { symbols, .. }, _) => carry_symbol(value, symbols, self.processors())?,
            (ModifierKind::Swizzle, _) => self.swizzle(value)?,
            (ModifierKind::Format { unified: was }, ModifierKind::Format { unified }) => {
                self.buffer_format(value, *was, *unified)?
            }
            (_, ModifierKind::Bits { ignored, .. }) if value & (ignored | !to.field.max()) != 0 => {
                return Err(MissingReason::Operand);
            }
            _ => value,
        };
        to.field.set(&mut self.words, value);
        if to.allows(value) { Ok(()) } else { Err(MissingReason::Form) }
    }
}

/// Such a modifier is carried with the image's address.
fn gives_dimension(modifier: &Modifier) -> bool {
    modifier.purpose == Some(ModifierPurpose::Dimension)
}
