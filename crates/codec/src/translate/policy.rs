//! Carries a cache policy between the bits of earlier processors and a temporal hint with a scope.

use gfxasm_isa::{Field, Modifier, ModifierKind, POLICIES, Policy, Symbols, Syntax};

use super::adaptation::Adaptation;
use super::missing::MissingReason;
use super::transfer::{Transfer, TransferResult};
use crate::target::Target;

/// The hints of a form that has them. The modifiers of a cache policy are the unordered ones.
fn hints(syntax: &Syntax) -> Option<&'static Symbols> {
    syntax.modifiers.iter().find_map(|modifier| match modifier.kind {
        ModifierKind::Symbol { symbols, .. } if modifier.unordered => Some(symbols),
        _ => None,
    })
}

fn policies(hints: &'static Symbols, earlier: Target) -> impl Iterator<Item = &'static Policy> {
    POLICIES.iter().filter(move |policy| {
        std::ptr::eq(policy.hints, hints) && policy.processors.contains(earlier.processor)
    })
}

impl Transfer<'_> {
    /// False if both forms have the same kind of policy, so that it goes by name like any modifier.
    #[inline]
    pub(super) fn other_policy(&mut self) -> TransferResult<bool> {
        let (from, to) = (self.source.instruction.syntax(), self.form.syntax());
        let (was, is) = (hints(from), hints(to));
        if was.is_some() == is.is_some() {
            return Ok(false);
        }
        let is_set = |modifier: &&Modifier| modifier.unordered && self.get(modifier.field) != 0;
        let active: Vec<&'static Modifier> = from.modifiers.iter().copied().filter(is_set).collect();
        if !active.is_empty() {
            self.note(Adaptation::Policy);
        }
        match was {
            Some(hints) => active.into_iter().try_for_each(|modifier| self.as_bits(modifier, hints)),
            None => is.map_or(Ok(()), |hints| self.as_hints(active, hints)),
        }?;
        Ok(true)
    }

    fn as_bits(&mut self, modifier: &'static Modifier, hints: &'static Symbols) -> TransferResult {
        let symbol = modifier.symbol(&self.source.instruction.words, self.source.target.processor);
        let symbol = symbol.ok_or(MissingReason::Invalid)?;
        let missing = MissingReason::Hint(symbol);
        let policy =
            policies(hints, self.target).find(|policy| policy.symbol == symbol.name).ok_or(missing)?;
        for flag in policy.flags {
            let found =
                self.form.syntax().modifiers.iter().find(|one| one.name == *flag && one.field.exists());
            found.ok_or(missing)?.field.set(&mut self.words, 1);
        }
        Ok(())
    }

    fn as_hints(&mut self, mut bits: Vec<&'static Modifier>, hints: &'static Symbols) -> TransferResult {
        for policy in policies(hints, self.source.target).filter(|policy| !policy.flags.is_empty()) {
            let place = self.form.syntax().modifiers.iter().find_map(|modifier| match modifier.kind {
                ModifierKind::Symbol { symbols, .. } => {
                    Some((modifier.field, symbols.by_name(policy.symbol, self.target.processor)?.value))
                }
                _ => None,
            });
            let fits = policy.flags.iter().all(|flag| bits.iter().any(|bit| bit.name == *flag));
            // A form that returns a value has that bit of its hint set from the start.
            let has_room = |&(field, value): &(Field, u32)| {
                field.get(&self.words) == field.get(&self.form.syntax().fixed) && value <= field.max()
            };
            if let Some((field, value)) = place.filter(|place| fits && has_room(place)) {
                field.set(&mut self.words, value);
                bits.retain(|bit| !policy.flags.contains(&bit.name));
            }
        }
        bits.first().map_or(Ok(()), |left| Err(MissingReason::Modifier(left)))
    }
}
