//! Writes a few short pieces of text in a row, with one check of the room for all of them.

use wide::u8x16;

pub struct Pen<'a> {
    room: &'a mut [u8; PEN_BYTES],
    /// No value that it can have is too near the end of the room for a piece.
    at: u8,
}

const LONGEST_PIECE: usize = 64;
pub(super) const PEN_BYTES: usize = u8::MAX as usize + LONGEST_PIECE;

impl<'a> Pen<'a> {
    #[inline(always)]
    pub(super) fn new(room: &'a mut [u8; PEN_BYTES]) -> Self {
        Pen { room, at: 0 }
    }

    /// Appends the first `length` of some ASCII bytes. All pieces together must stay under 256 bytes.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, ascii: &[u8; N], length: u8) {
        let at = usize::from(self.at);
        self.room[at..at + N].copy_from_slice(ascii);
        self.at += length;
    }

    /// How much has been written.
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "the length is used as a position")]
    pub fn len(&self) -> usize {
        self.at.into()
    }

    /// The offset and words that start a line of a listing, padded up to where its text goes. There
    /// are at most 20 bytes.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn listing_start(&mut self, offset: usize, bytes: &[u8]) {
        const BLANKS: [u8; 19] = [b' '; 19];
        let digits = if offset < 1 << 24 { 6 } else { 8 };
        self.push_first(&hex_digits((offset as u32) << (32 - 4 * digits), 0)[0], digits);
        self.push_first(b": ", 2);
        if let (4 | 8, Some(&first), Some(&last)) = (bytes.len(), bytes.first_chunk(), bytes.last_chunk()) {
            // Whether there is a second dword cannot be foreseen, so it takes no branch.
            let [first, last] = hex_digits(u32::from_le_bytes(first), u32::from_le_bytes(last));
            self.push_first(&first, 8);
            self.push_first(b" ", 1);
            self.push_first(&std::hint::select_unpredictable(bytes.len() == 8, last, [b' '; 8]), 8);
            return self.push_first(b"  ", 2);
        }
        let width = 9 * (bytes.len() / 4) + 3 * (bytes.len() % 4);
        for number in numbers(bytes) {
            let count = 2 * number.len() as u8;
            self.push_first(&hex_digits(little_endian(number) << (32 - 4 * count), 0)[0], count);
            self.push_first(b" ", 1);
        }
        self.push_first(&BLANKS, BLANKS.len().saturating_sub(width).max(1) as u8);
    }
}

/// Dwords, and then any bytes that are left.
pub fn numbers(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (dwords, rest) = bytes.split_at(bytes.len() & !3);
    dwords.chunks(4).chain(rest.chunks(1))
}

pub(super) fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// The eight hex digits of each of two dwords.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn hex_digits(first: u32, second: u32) -> [[u8; 8]; 2] {
    const LOW_HALVES: u64 = u64::from_ne_bytes([0xf; 8]);
    let bytes = (u64::from(first) << 32 | u64::from(second)).swap_bytes();
    let lanes = |halves: u64| u8x16::new(u128::from(halves & LOW_HALVES).to_le_bytes());
    let halves = u8x16::unpack_low(lanes(bytes >> 4), lanes(bytes));
    let is_letter = halves.max(u8x16::splat(10)).cmp_eq(halves);
    let digits = halves + u8x16::splat(b'0') + (is_letter & u8x16::splat(b'a' - b'0' - 10));
    let digits = u128::from_le_bytes(digits.to_array());
    [(digits as u64).to_le_bytes(), ((digits >> 64) as u64).to_le_bytes()]
}
