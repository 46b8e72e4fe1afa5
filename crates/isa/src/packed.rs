//! Operands that pack several values into one number, such as those of `s_waitcnt` and `s_sendmsg`.

use crate::enums::Counter;
use crate::field::Field;
use crate::processor::{Processor, Processors};
use crate::symbols::{Symbol, Symbols};

#[derive(Debug)]
pub struct Packed {
    /// The word of a call, such as `hwreg`. In a keyed notation, what each part is: `counter`.
    pub word: &'static str,
    pub notation: Notation,
    /// With none, any bare number is taken and cut to fit.
    pub raw: Option<RawNumber>,
    /// A part that has moved has an entry for each place.
    pub parts: &'static [Part],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `vmcnt(0) lgkmcnt(1)`: any of the parts, by name.
    Keyed {
        /// What must stand between parts. With none, blanks, commas and `&` do.
        separator: Option<&'static str>,
        /// `vmcnt_sat(99)` gives the largest count.
        saturating: bool,
        /// A part may be given twice, and the last counts.
        repeatable: bool,
    },
    /// `hwreg(HW_REG_MODE, 0, 4)`: the parts in their order.
    Call,
    /// `UC_VERSION_GFX10|UC_VERSION_W32_BIT`: any expression, in which each name stands for its bits.
    Expression,
    /// `0x100`: the parts have no spelling.
    Number,
}

/// What a bare number may be in place of the parts.
#[derive(Debug)]
pub struct RawNumber {
    pub min: i64,
    pub max: i64,
    /// What a message calls it.
    pub noun: &'static str,
    /// What is wrong with a field that holds more than `max`.
    pub excess: &'static str,
}

#[derive(Debug)]
pub struct Part {
    pub name: &'static str,
    /// What a message calls it: "the bit offset".
    pub noun: &'static str,
    /// Its name in `{id: 1, size: 4}`, which may stand for a call whose parts all have one.
    pub key: Option<&'static str>,
    /// Counted from the lowest bit of the packed number.
    pub field: Field,
    pub kind: PartKind,
    /// What the bits hold when the text leaves the part out.
    pub default: u32,
    /// A call may end before this part.
    pub is_optional: bool,
    /// What a count waits for, unless that is a dependency between ALU instructions.
    pub counter: Option<Counter>,
    pub processors: Processors,
}

#[derive(Clone, Copy, Debug)]
pub enum PartKind {
    /// How many operations may still be under way. The largest count waits for nothing.
    Count,
    /// The bits hold the number less `least`.
    Number { least: u32 },
    /// A name or a number.
    Named(&'static Symbols),
    /// The symbol in the part before says which names this one has, if it is used at all. Where that
    /// part was written as a number, `fallback` has more names to write.
    Dependent { fallback: Option<&'static Symbols> },
    /// Any of the names, each for one bit. `meaning` says what a set bit does: "indexed".
    Flags { names: &'static Symbols, meaning: &'static str },
}

/// What one part of a packed number holds.
#[derive(Clone, Copy)]
pub struct PartValue {
    pub part: &'static Part,
    pub value: u32,
    /// The names that a named or dependent part can have here.
    pub names: Option<&'static Symbols>,
    pub symbol: Option<&'static Symbol>,
}

impl Packed {
    pub fn parts_on(&self, processor: &Processor) -> impl Iterator<Item = &'static Part> + Clone {
        self.parts.iter().filter(move |part| part.processors.contains(processor))
    }

    pub fn part(&self, name: &str, processor: &Processor) -> Option<&'static Part> {
        self.parts_on(processor).find(|part| part.name == name)
    }

    /// Whether that may be written as a bare number.
    pub fn allows_raw(&self, number: i64) -> bool {
        self.raw.as_ref().is_none_or(|raw| (raw.min..=raw.max).contains(&number))
    }

    /// The counters that an operand with these bits waits for.
    pub fn waits(&self, bits: u32, processor: &Processor) -> impl Iterator<Item = PartValue> {
        self.unpack(bits, processor)
            .filter(|value| matches!(value.part.kind, PartKind::Count) && !value.is_default())
    }

    /// What the first parts hold. This suits an operand whose parts are the same on all processors.
    pub fn split<const N: usize>(&self, bits: u32) -> [u32; N] {
        std::array::from_fn(|index| self.parts[index].get(bits))
    }

    /// The reverse of [`split`](Self::split).
    pub fn join(&self, values: &[u32]) -> u32 {
        self.parts.iter().zip(values).fold(0, |bits, (part, &value)| part.with(bits, value))
    }

    /// Every part at its default.
    pub fn default_bits(&self, processor: &Processor) -> u32 {
        self.parts_on(processor).fold(0, |bits, part| part.with(bits, part.default))
    }

    /// The set bits that belong to no part.
    pub fn stray_bits(&self, bits: u32, processor: &Processor) -> u32 {
        self.parts_on(processor).fold(bits, |rest, part| part.with(rest, 0))
    }

    pub fn unpack(&self, bits: u32, processor: &Processor) -> impl Iterator<Item = PartValue> + Clone {
        self.parts_on(processor).scan(None, move |before: &mut Option<&'static Symbol>, part| {
            let (value, names) = (part.get(bits), part.names_after(*before));
            *before = names.and_then(|names| names.by_value(value, processor));
            Some(PartValue { part, value, names, symbol: *before })
        })
    }
}

impl Part {
    pub fn get(&self, packed: u32) -> u32 {
        self.field.get(&[packed, 0, 0, 0, 0])
    }

    pub fn with(&self, packed: u32, value: u32) -> u32 {
        let mut words = [packed, 0, 0, 0, 0];
        self.field.set(&mut words, value);
        words[0]
    }

    /// The names for its whole value, given the symbol in the part before.
    pub fn names_after(&self, before: Option<&Symbol>) -> Option<&'static Symbols> {
        match self.kind {
            PartKind::Named(names) => Some(names),
            PartKind::Dependent { .. } => before?.next,
            _ => None,
        }
    }

    /// The names that it has whatever other parts hold.
    pub fn own_names(&self) -> Option<&'static Symbols> {
        match self.kind {
            PartKind::Named(names) | PartKind::Flags { names, .. } => Some(names),
            _ => None,
        }
    }
}

impl PartValue {
    pub fn is_default(&self) -> bool {
        self.value == self.part.default
    }

    /// The number as it is written.
    pub fn number(&self) -> u32 {
        if let PartKind::Number { least } = self.part.kind { self.value + least } else { self.value }
    }
}
