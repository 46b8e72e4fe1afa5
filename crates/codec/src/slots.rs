//! What the tables that remember results have in common.

/// Multiplying by it spreads a word over the product's high bits.
pub const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
/// More would find little more, and miss the processor's cache.
const MOST_RECENT: usize = 8192;

/// How many slots a table of the latest instructions gets, as a power of two. A small input is not
/// worth a large table.
#[inline]
pub fn recent_count(input_bytes: usize, bytes_per_slot: usize) -> usize {
    (input_bytes / bytes_per_slot).min(MOST_RECENT).next_power_of_two()
}
