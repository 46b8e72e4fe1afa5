//! What follows from a syntax's operands and modifiers, worked out once so that the codec need not
//! search them for each instruction.

use crate::field::{Field, Words, joined};
use crate::format::Format;
use crate::modifier::Modifier;
use crate::operand::{Operand, OperandKind};
use crate::register::{Group, LITERAL_CODE};
use crate::value::Width;

#[derive(Clone, Copy, Debug)]
pub struct Summary {
    /// The bits of all modifiers.
    pub modifier_bits: u128,
    /// The format's own bits that the text does not determine.
    pub unused_bits: u128,

    /// The fewest operands on the constant bus that can break a rule.
    risky_scalars: u8,
    /// One bit for each modifier that the text must give.
    pub required_modifiers: u32,
    /// Whether some modifier is printed even at its default.
    pub always_has_modifiers: bool,
    /// Whether the size of some operand depends on modifiers.
    pub has_dependent_sizes: bool,
    /// Whether the format implies `vcc` as a source.
    pub reads_mask: bool,
    /// The operand that must be the same registers as the first, or share none with it.
    pub whole_or_apart: Option<u8>,
    /// The operand that holds a branch's offset.
    pub branch: Option<u8>,
    /// The suffix, if it is printed, with a blank after it; and their length.
    pub printed_suffix: ([u8; 8], u8),
    pub(crate) literals: LiteralTests,
}

impl Summary {
    pub(crate) const EMPTY: Summary = Summary {
        modifier_bits: 0,
        unused_bits: 0,
        risky_scalars: 0,
        required_modifiers: 0,
        always_has_modifiers: false,
        has_dependent_sizes: false,
        reads_mask: false,
        whole_or_apart: None,
        branch: None,
        printed_suffix: ([b' '; 8], 1),
        literals: LiteralTests([LiteralTests::NEVER; 3]),
    };

    /// Runs when the tables are compiled, where there are no iterators.
    pub(crate) const fn of(
        format: &Format,
        mut operands: &[&Operand],
        mut modifiers: &[&Modifier],
        used: &Words,
        prints_suffix: bool,
        bus_limit: u8,
        has_implicit_read: bool,
    ) -> Summary {
        let mut summary = Summary::EMPTY;
        let suffix = if prints_suffix { format.suffix } else { "" };
        summary.printed_suffix.0.split_at_mut(suffix.len()).0.copy_from_slice(suffix.as_bytes());
        summary.printed_suffix.1 += suffix.len() as u8;
        while let [earlier @ .., modifier] = modifiers {
            summary.modifier_bits |= joined(&modifier.field.mask());
            summary.required_modifiers |= (modifier.required as u32) << earlier.len();
            summary.always_has_modifiers |= modifier.always;
            modifiers = earlier;
        }
        let mut literals = 0;
        while let [earlier @ .., operand] = operands {
            match &operand.kind {
                OperandKind::Value(value) => {
                    summary.has_dependent_sizes |= matches!(value.width, Width::By { .. });
                    if value.whole_or_apart {
                        summary.whole_or_apart = Some(earlier.len() as u8);
                    }
                    if value.groups.contains(Group::Literal) && !operand.field.is_dword() {
                        summary.literals.0[literals] = LiteralTests::test(operand.field);
                        literals += 1;
                    }
                }
                OperandKind::ImageAddress(_) => summary.has_dependent_sizes = true,
                OperandKind::Vcc { read } => summary.reads_mask |= *read,
                OperandKind::Branch => summary.branch = Some(earlier.len() as u8),
                _ => {}
            }
            operands = earlier;
        }
        summary.risky_scalars = match bus_limit {
            _ if summary.whole_or_apart.is_some() => 0,
            0 => u8::MAX,
            limit => limit + 1 - (has_implicit_read || summary.reads_mask) as u8,
        };
        summary.unused_bits = u128::MAX >> (128 - 32 * format.dwords as u32) & !joined(used);
        summary
    }

    /// Whether no rule about several operands can be broken, with so many on the constant bus.
    #[inline(always)]
    pub fn is_safe_with(&self, scalars: u8) -> bool {
        scalars < self.risky_scalars
    }

    /// Whether a source asks for a literal after the format's own dwords.
    #[inline(always)]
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
    #[inline(always)]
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
