//! Which lane each lane reads, under a DPP control or a swizzle.

use gfxasm_codec::packed::swizzle::Swizzle;
use gfxasm_isa::{Argument, Choice};

const ROW: u32 = 16;
const BANK: u32 = 4;
/// A swizzle stays within groups of this many lanes.
const GROUP: u32 = 32;

/// `None` where the lane to read lies outside the row or the wave.
pub(super) fn dpp_source(choice: &Choice, code: u32, lane: u32, lanes: u32) -> Option<u32> {
    let (row, place) = (lane - lane % ROW, lane % ROW);
    let amount = match choice.argument {
        Argument::Lanes { count, bits } => {
            let own = lane % count;
            return Some(lane - own + ((code - choice.code) >> (own * bits) & ((1 << bits) - 1)));
        }
        Argument::Range { min, .. } => min + code - choice.code,
        Argument::None => 0,
    };
    match choice.word {
        "row_shl" => (place + amount < ROW).then_some(lane + amount),
        "row_shr" => place.checked_sub(amount).map(|place| row + place),
        "row_ror" => Some(row + (place + ROW - amount) % ROW),
        "wave_shl" => (lane + amount < lanes).then_some(lane + amount),
        "wave_rol" => Some((lane + amount) % lanes),
        "wave_shr" => lane.checked_sub(amount),
        "wave_ror" => Some((lane + lanes - amount) % lanes),
        "row_mirror" => Some(lane ^ (ROW - 1)),
        "row_half_mirror" => Some(lane ^ (ROW / 2 - 1)),
        // The last lane of each 16 or 32 goes to all of the next 16 or 32.
        "row_bcast" => (lane - lane % (amount + 1)).checked_sub(1),
        "row_newbcast" | "row_share" => Some(row + amount),
        "row_xmask" => Some(lane ^ amount),
        _ => None,
    }
}

/// Whether a DPP instruction's row and bank masks let a lane write its result.
pub(super) fn is_enabled(lane: u32, row_mask: u32, bank_mask: u32) -> bool {
    (row_mask >> (lane / ROW)) & (bank_mask >> (lane % ROW / BANK)) & 1 != 0
}

pub(super) fn swizzle_source(pattern: Swizzle, lane: u32) -> u32 {
    let (group, place) = (lane - lane % GROUP, lane % GROUP);
    match pattern {
        Swizzle::Quad(lanes) => lane - lane % 4 + lanes[lane as usize % 4],
        Swizzle::Masks { and, or, xor } => group + ((place & and | or) ^ xor),
        Swizzle::Rotate { direction: 0, lanes } => group + (place + lanes) % GROUP,
        Swizzle::Rotate { lanes, .. } => group + (place + GROUP - lanes) % GROUP,
        Swizzle::Fft(mask) => {
            group + (place.reverse_bits() >> (32 - GROUP.ilog2()) >> mask.count_ones() | place & mask)
        }
    }
}
