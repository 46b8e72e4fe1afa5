//! What follows from a syntax's operands and modifiers, worked out once so that the codec need not
//! search them for each instruction.

use crate::{Group, LITERAL_CODE, OperandKind, Piece, Syntax, Width, Words, joined};

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The bits of all modifiers.
    pub modifier_bits: u128,
    /// The format's own bits that the text does not determine.
    pub unused_bits: u128,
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
    /// The suffix, if it is printed, and its length.
    pub printed_suffix: ([u8; 8], u8),
    /// The bits of each field that can announce a literal, and what they then hold.
    literal_sources: [(u64, u64); 3],
}

impl Summary {
    pub(crate) fn of(syntax: &Syntax) -> Summary {
        let mut summary = Summary { literal_sources: [(0, 1); 3], ..Summary::default() };
        let (mut modifier_bits, mut literal_sources) = (Words::default(), 0);
        let suffix = if syntax.prints_suffix { syntax.format.suffix } else { "" };
        summary.printed_suffix.0[..suffix.len()].copy_from_slice(suffix.as_bytes());
        summary.printed_suffix.1 = suffix.len() as u8;
        for (index, modifier) in syntax.modifiers.iter().enumerate() {
            modifier.field.set(&mut modifier_bits, u32::MAX);
            summary.required_modifiers |= u32::from(modifier.required) << index;
            summary.always_has_modifiers |= modifier.always;
        }
        for (index, operand) in syntax.operands.iter().enumerate() {
            match &operand.kind {
                OperandKind::Value(value) => {
                    summary.has_dependent_sizes |= matches!(value.width, Width::By { .. });
                    if value.whole_or_apart {
                        summary.whole_or_apart = Some(index as u8);
                    }
                    if value.groups.contains(Group::Literal) && !operand.field.is_dword() {
                        let Piece { low, .. } = operand.field.0[0];
                        summary.literal_sources[literal_sources] =
                            (u64::from(operand.field.max()) << low, u64::from(LITERAL_CODE) << low);
                        literal_sources += 1;
                    }
                }
                OperandKind::ImageAddress(_) => summary.has_dependent_sizes = true,
                OperandKind::Vcc { read } => summary.reads_mask |= read,
                OperandKind::Branch => summary.branch = Some(index as u8),
                _ => {}
            }
        }
        let own_bits = u128::MAX >> (128 - 32 * u32::from(syntax.format.dwords));
        Summary {
            modifier_bits: joined(&modifier_bits),
            unused_bits: own_bits & !joined(&syntax.used),
            ..summary
        }
    }

    /// Whether a source asks for a literal after the format's own dwords.
    #[inline(always)]
    pub fn announces_literal(&self, words: &Words) -> bool {
        let bits = joined(words) as u64;
        let [first, second, third] = &self.literal_sources;
        (bits & first.0 == first.1) | (bits & second.0 == second.1) | (bits & third.0 == third.1)
    }
}
