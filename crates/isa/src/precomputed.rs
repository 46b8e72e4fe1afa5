//! What follows from a syntax's operands and modifiers, worked out once so that the codec need not
//! search them for each instruction.

use crate::field::{Field, Words, joined};
use crate::format::Format;
use crate::modifier::Modifier;
use crate::operand::{Operand, OperandKind};
use crate::register::{Group, LITERAL_CODE};

#[derive(Clone, Copy, Debug)]
pub struct Precomputed {
    /// The format's own bits that the text does not determine.
    pub unused_bits: u128,

    /// The fewest operands on the constant bus that can break a rule.
    risky_scalars: u8,
    /// One bit for each modifier that the text must give.
    pub required_modifiers: u32,
    /// Whether the format implies `vcc` as a source.
    pub reads_mask: bool,
    /// The operand that must be the same registers as the first, or share none with it.
    pub whole_or_apart: Option<u8>,
    /// The operand that holds a branch's offset.
    pub branch: Option<u8>,
    /// The operand that starts the second operation of a pair.
    pub partner: Option<u8>,
    pub(crate) literals: LiteralTests,
}

impl Precomputed {
    pub(crate) const EMPTY: Precomputed = Precomputed {
        unused_bits: 0,
        risky_scalars: 0,
        required_modifiers: 0,
        reads_mask: false,
        whole_or_apart: None,
        branch: None,
        partner: None,
        literals: LiteralTests([LiteralTests::NEVER; 3]),
    };

    /// Runs when the tables are compiled, where there are no iterators.
    pub(crate) const fn of(
        format: &Format,
        mut operands: &[&Operand],
        mut modifiers: &[&Modifier],
        used: &Words,
        bus_limit: u8,
        has_implicit_read: bool,
    ) -> Precomputed {
        let mut precomputed = Precomputed::EMPTY;
        while let [earlier @ .., modifier] = modifiers {
            precomputed.required_modifiers |= (modifier.required as u32) << earlier.len();
            modifiers = earlier;
        }
        let mut literals = 0;
        while let [earlier @ .., operand] = operands {
            match &operand.kind {
                OperandKind::Value(value) => {
                    if value.whole_or_apart {
                        precomputed.whole_or_apart = Some(earlier.len() as u8);
                    }
                    if value.groups.contains(Group::Literal) && !operand.field.is_dword() {
                        precomputed.literals.0[literals] = LiteralTests::test(operand.field);
                        literals += 1;
                    }
                }
                OperandKind::Vcc { read } => precomputed.reads_mask |= *read,
                OperandKind::Partner { .. } => precomputed.partner = Some(earlier.len() as u8),
                OperandKind::Branch => precomputed.branch = Some(earlier.len() as u8),
                _ => {}
            }
            operands = earlier;
        }
        precomputed.risky_scalars = match bus_limit {
            _ if precomputed.whole_or_apart.is_some() || precomputed.partner.is_some() => 0,
            0 => u8::MAX,
            limit => limit + 1 - (has_implicit_read || precomputed.reads_mask) as u8,
        };
        precomputed.unused_bits = u128::MAX >> (128 - 32 * format.dwords as u32) & !joined(used);
        precomputed
    }

    /// Whether no rule about several operands can be broken, with so many on the constant bus.
    #[inline]
    pub fn is_safe_with(&self, scalars: u8) -> bool {
        scalars < self.risky_scalars
    }

    /// Whether a source asks for a literal after the format's own dwords.
    #[inline]
    pub fn announces_literal(&self, words: &Words) -> bool {
        self.literals.passed(joined(words) as u64) != 0
    }
}

/// For each field that can announce a literal, its bits in the first two dwords and what they then hold.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LiteralTests([(u64, u64); 3]);

impl LiteralTests {
    /// No bits hold this.
    const NEVER: (u64, u64) = (0, 1);

    pub fn of(fields: impl Iterator<Item = Field>) -> LiteralTests {
        let mut tests = [Self::NEVER; 3];
        for (index, field) in fields.enumerate() {
            tests[index] = Self::test(field);
        }
        LiteralTests(tests)
    }

    const fn test(field: Field) -> (u64, u64) {
        let low = field.0[0].low;
        ((field.max() as u64) << low, (LITERAL_CODE as u64) << low)
    }

    /// One bit for each field that announces a literal.
    #[inline]
    pub fn passed(&self, bits: u64) -> u8 {
        let [first, second, third] = &self.0;
        u8::from(bits & first.0 == first.1)
            | u8::from(bits & second.0 == second.1) << 1
            | u8::from(bits & third.0 == third.1) << 2
    }

    /// Which of `all` these are, as in `passed`; `None` if one is not among them.
    pub fn among(&self, all: &LiteralTests) -> Option<u8> {
        let mut tests = self.0.iter().filter(|&&test| test != Self::NEVER);
        tests.try_fold(0, |found, test| Some(found | 1 << all.0.iter().position(|other| other == test)?))
    }
}
