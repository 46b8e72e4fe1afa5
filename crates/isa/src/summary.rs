//! What follows from a syntax's operands and modifiers, worked out once so that the codec need not
//! search them for each instruction.

use crate::{Field, Group, LITERAL_CODE, Operand, OperandKind, Syntax, Width, Words, joined};

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The bits of all modifiers.
    pub modifier_bits: u128,
    /// The format's own bits that the text does not determine.
    pub unused_bits: u128,

    /// The other bits of all plain operands.
    pub wrapper_bits: u64,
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
    pub(crate) fn of(syntax: &Syntax) -> Summary {
        let takes_literal = |operand: &&&Operand| {
            matches!(&operand.kind, OperandKind::Value(value) if value.groups.contains(Group::Literal))
                && !operand.field.is_dword()
        };
        let literals =
            LiteralTests::of(syntax.operands.iter().filter(takes_literal).map(|operand| operand.field));
        let (mut summary, mut modifier_bits) = (Summary { literals, ..Summary::default() }, Words::default());
        let suffix = if syntax.prints_suffix { syntax.format.suffix } else { "" };
        summary.printed_suffix = ([b' '; 8], suffix.len() as u8 + 1);
        summary.printed_suffix.0[..suffix.len()].copy_from_slice(suffix.as_bytes());
        for (index, modifier) in syntax.modifiers.iter().enumerate() {
            modifier.field.set(&mut modifier_bits, u32::MAX);
            summary.required_modifiers |= u32::from(modifier.required) << index;
            summary.always_has_modifiers |= modifier.always;
        }
        for (index, operand) in syntax.operands.iter().enumerate() {
            summary.wrapper_bits |= operand.plain.other_bits;
            match &operand.kind {
                OperandKind::Value(value) => {
                    summary.has_dependent_sizes |= matches!(value.width, Width::By { .. });
                    if value.whole_or_apart {
                        summary.whole_or_apart = Some(index as u8);
                    }
                }
                OperandKind::ImageAddress(_) => summary.has_dependent_sizes = true,
                OperandKind::Vcc { read } => summary.reads_mask |= read,
                OperandKind::Branch => summary.branch = Some(index as u8),
                _ => {}
            }
        }
        let unnamed = u8::from(syntax.implicit_read.is_some() || summary.reads_mask);
        summary.risky_scalars = match syntax.bus_limit {
            _ if summary.whole_or_apart.is_some() => 0,
            0 => u8::MAX,
            limit => limit + 1 - unnamed,
        };
        let own_bits = u128::MAX >> (128 - 32 * u32::from(syntax.format.dwords));
        Summary {
            modifier_bits: joined(&modifier_bits),
            unused_bits: own_bits & !joined(&syntax.used),
            ..summary
        }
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
            let low = field.0[0].low;
            tests[index] = (u64::from(field.max()) << low, u64::from(LITERAL_CODE) << low);
        }
        LiteralTests(tests)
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
