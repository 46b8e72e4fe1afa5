//! The usual shape of a register or constant operand, laid out for reading without a branch.

use crate::{Field, Group, Groups, NAMED_REGISTERS, OperandKind, Width};

/// Holds for an operand of one or two dwords with its whole code in one field. For any other
/// operand `groups` is empty, so that no code passes for it.
#[derive(Clone, Copy, Debug)]
pub struct Plain {
    /// The bits that change what the code means, if any is set: `neg`, `abs`, `acc` and the like.
    pub other_bits: u64,
    pub groups: Groups,
    /// In wave32 and in wave64.
    pub dwords: [u8; 2],
    /// Counts against the constant bus.
    pub read: bool,
    low: u8,
    max: u16,
    base: u16,
}

impl Plain {
    const NEVER: Plain =
        Plain { other_bits: 0, groups: Groups(0), dwords: [1; 2], read: false, low: 0, max: 0, base: 0 };

    pub(crate) const fn of(field: Field, kind: &OperandKind) -> Plain {
        if let OperandKind::Vcc { .. } = kind {
            let groups = Groups::of(&[Group::Vcc]);
            return Plain { groups, dwords: [1, 2], base: mask_code(), ..Plain::NEVER };
        }
        let OperandKind::Value(value) = kind else { return Plain::NEVER };
        let dwords = match value.width {
            Width::Dwords(dwords @ 1..=2) => [dwords; 2],
            Width::LaneMask => [1, 2],
            _ => return Plain::NEVER,
        };
        let [piece, second, _] = field.0;
        if piece.width > 9 || piece.low >= 64 || second.width != 0 || value.shift != 0 || value.even {
            return Plain::NEVER;
        }
        let (others, mut other_bits, mut at) =
            ([value.scalar, value.acc, value.neg, value.abs, value.sext], 0, 0);
        while at < others.len() {
            let bit = others[at].0[0];
            if bit.low >= 64 {
                return Plain::NEVER;
            }
            other_bits |= ((1 << bit.width) - 1) << bit.low;
            at += 1;
        }
        let (groups, read, base) = (value.groups, value.read, value.base);
        Plain { other_bits, groups, dwords, read, low: piece.low, max: (1 << piece.width) - 1, base }
    }

    /// The operand code, given the first two dwords.
    #[inline(always)]
    pub fn code(&self, bits: u64) -> u16 {
        self.base + (bits.wrapping_shr(self.low.into()) as u16 & self.max)
    }
}

/// The code of the lane mask that short encodings imply.
const fn mask_code() -> u16 {
    let mut at = 0;
    while !matches!(NAMED_REGISTERS[at].group, Group::Vcc) {
        at += 1;
    }
    NAMED_REGISTERS[at].code
}
