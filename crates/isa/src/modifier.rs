//! The modifiers that may follow a form's operands.

use crate::field::{Field, Words};
use crate::lanes::LaneMove;
use crate::number::Number;
use crate::processor::Processor;
use crate::symbols::{Symbol, Symbols};

#[derive(Debug)]
pub struct Modifier {
    /// The word in the text. A choice is written with the words of its options instead.
    pub name: &'static str,
    /// Another word for it, or nothing.
    pub also: &'static str,
    pub field: Field,
    /// What the field holds when the text leaves the modifier out.
    pub default: u32,
    pub required: bool,
    /// Printed even at its default.
    pub always: bool,
    /// Such modifiers may come in any order among themselves.
    pub unordered: bool,
    /// If not empty, the only values allowed.
    pub only: &'static [u32],
    pub kind: ModifierKind,
    pub purpose: Option<ModifierPurpose>,
    /// If not empty, a result is replaced whole only when one of these fields has its value.
    pub(crate) whole_with: &'static [(Field, u32)],
}

/// What a modifier does, where code has to know that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModifierPurpose {
    /// It says what shape an image has.
    Dimension,
    /// Each bit lets a run of so many lanes write, and the pattern repeats. `noun` names such a run.
    EnablesLanes { noun: &'static str, lanes: u32 },
    /// A lane with no lane to read gets zero, and otherwise writes nothing.
    ZeroFill,
}

#[derive(Debug)]
pub enum ModifierKind {
    Flag,
    Number(Number),
    /// A name, or where `numeric` also its number. Some names hold only for some values of `beside`.
    Symbol {
        symbols: &'static Symbols,
        numeric: bool,
        beside: Field,
    },
    /// `op_sel:[0,1]`. Entries past the field's width are refused where `strict`, and otherwise
    /// dropped, as are those in `ignored`. `entries` are printed. With `needs_halves`, it does not go with
    /// the plain spelling of 16-bit registers.
    Bits {
        strict: bool,
        ignored: u32,
        entries: u32,
        needs_halves: bool,
    },
    Choice(&'static [Choice]),
    /// The `offset` of `ds_swizzle_b32`.
    Swizzle,
    /// A buffer format: one number where `unified`, else a data format below a number format.
    Format {
        unified: bool,
    },
}

/// One way to write a choice. Of two with the same code, the first is printed.
#[derive(Debug)]
pub struct Choice {
    pub word: &'static str,
    pub argument: Argument,
    pub code: u32,
    pub lanes: Option<LaneMove>,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    None,
    /// The code counts up from `min`.
    Range {
        min: u32,
        max: u32,
    },
    /// A list of lane numbers, packed from the lowest bit.
    Lanes {
        count: u32,
        bits: u32,
    },
}

impl Modifier {
    /// The words that introduce this modifier in the text.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        let (own, choices): ([&'static str; 2], &'static [Choice]) = match self.kind {
            ModifierKind::Choice(choices) => (["", ""], choices),
            _ => ([self.name, self.also], &[]),
        };
        own.into_iter().filter(|word| !word.is_empty()).chain(choices.iter().map(|choice| choice.word))
    }

    #[inline]
    pub fn answers_to(&self, word: &str) -> bool {
        match self.kind {
            ModifierKind::Choice(choices) => choices.iter().any(|choice| choice.word == word),
            ModifierKind::Flag => word == self.name || word.strip_prefix("no") == Some(self.name),
            _ => word == self.name || (!self.also.is_empty() && word == self.also),
        }
    }

    /// Whether, as these words set it, some of the old value of a vector result may stay.
    pub fn merges(&self, words: &Words) -> bool {
        !self.whole_with.is_empty() && self.whole_with.iter().all(|(field, value)| field.get(words) != *value)
    }

    /// The name that these words give it.
    pub fn symbol(&self, words: &Words, processor: &Processor) -> Option<&'static Symbol> {
        let ModifierKind::Symbol { symbols, beside, .. } = self.kind else { return None };
        symbols
            .on(processor)
            .find(|one| one.value == self.field.get(words) && one.goes_with(beside.get(words)))
    }

    pub fn allows(&self, value: u32) -> bool {
        self.only.is_empty() || self.only.contains(&value)
    }
}

impl Choice {
    /// The argument that a code stands for. That of a list is its packed entries.
    pub fn amount(&self, code: u32) -> u32 {
        code - self.code + if let Argument::Range { min, .. } = self.argument { min } else { 0 }
    }

    pub fn covers(&self, code: u32) -> bool {
        let span = match self.argument {
            Argument::None => 0,
            Argument::Range { min, max } => max - min,
            Argument::Lanes { count, bits } => (1 << (count * bits)) - 1,
        };
        (self.code..=self.code + span).contains(&code)
    }
}
