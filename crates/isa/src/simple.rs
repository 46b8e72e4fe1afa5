//! The usual shape of a register or constant operand, laid out for reading without a branch.

use crate::enums::VCC_CODE;
use crate::field::Field;
use crate::register::{Group, Groups, LITERAL_CODE, VECTOR_CODE};
use crate::value::{Constants, Value, Width};

/// Holds for an operand of one or two dwords with its whole code in one field. For any other
/// operand `groups` is empty, so that no code passes for it.
#[derive(Clone, Copy, Debug)]
pub struct SimpleOperand {
    /// The bits that change what the code means, if any is set: `neg`, `abs`, `acc` and the like.
    pub other_bits: u64,
    pub groups: Groups,
    /// Counts against the constant bus.
    pub read: bool,
    low: u8,
    max: u16,
    /// The key of the field's zero, in wave32 and in wave64.
    bases: [u16; 2],
}

/// A key is an operand code, plus this if the operand is two dwords.
pub const PAIR_KEY: u16 = 2 * VECTOR_CODE;

impl SimpleOperand {
    pub(crate) const NEVER: SimpleOperand =
        SimpleOperand { other_bits: 0, groups: Groups(0), read: false, low: 0, max: 0, bases: [0; 2] };

    pub(crate) const IMPLIED_MASK: SimpleOperand = SimpleOperand {
        groups: Groups::of(&[Group::Vcc]),
        bases: [VCC_CODE, VCC_CODE + PAIR_KEY],
        ..SimpleOperand::NEVER
    };

    pub(crate) const fn of(field: Field, value: &Value) -> SimpleOperand {
        let (single, pair) = (value.base, value.base + PAIR_KEY);
        let bases = match value.width {
            Width::Dwords(1) => [single; 2],
            Width::Dwords(2) => [pair; 2],
            Width::LaneMask => [single, pair],
            _ => return SimpleOperand::NEVER,
        };
        let [piece, second, _] = field.0;
        let is_odd = value.shift != 0
            || value.even
            || value.half.is_some()
            || matches!(value.constants, Constants::SplatFloat16);
        if piece.width > 9 || piece.low >= 64 || second.width != 0 || is_odd {
            return SimpleOperand::NEVER;
        }
        let (others, mut other_bits, mut at) =
            ([value.scalar, value.acc, value.neg, value.abs, value.sext], 0, 0);
        while at < others.len() {
            let bit = others[at].0[0];
            if bit.low >= 64 {
                return SimpleOperand::NEVER;
            }
            other_bits |= ((1 << bit.width) - 1) << bit.low;
            at += 1;
        }
        let (groups, read) = (value.groups, value.read);
        SimpleOperand { other_bits, groups, read, low: piece.low, max: (1 << piece.width) - 1, bases }
    }

    /// Whether it takes a literal and holds one, with no other bit set.
    #[inline]
    pub fn is_literal(&self, bits: u64) -> bool {
        self.groups.contains(Group::Literal)
            && self.key(bits, false) % PAIR_KEY == LITERAL_CODE
            && bits & self.other_bits == 0
    }

    /// What it holds, given the first two dwords: see [`PAIR_KEY`].
    #[inline]
    pub fn key(&self, bits: u64, is_wave64: bool) -> u16 {
        self.bases[usize::from(is_wave64)] + (bits.wrapping_shr(self.low.into()) as u16 & self.max)
    }
}
