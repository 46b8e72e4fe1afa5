//! Text that is built from many short pieces.
//!
//! With a `String`, the formatting machinery and copies of unknown length take most of the time.

use wide::u8x16;

/// Always valid UTF-8: it takes whole strings and ASCII, and is cut only where one of those ended.
#[derive(Default)]
pub(crate) struct Text {
    /// The text, and then room that has been filled in advance.
    bytes: Vec<u8>,
    length: u32,
}

/// The room after a [`Text`], for a few short pieces in a row that need no check of their own.
pub(crate) struct Pen<'a> {
    room: &'a mut [u8; PEN_BYTES],
    /// No value that it can have is too near the end of the room for a piece.
    at: u8,
}

const LONGEST_PIECE: usize = 32;
const PEN_BYTES: usize = u8::MAX as usize + LONGEST_PIECE;

impl Pen<'_> {
    /// Appends the first `length` of some ASCII bytes. All pieces together must stay under 256 bytes.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, ascii: &[u8; N], length: u8) {
        let at = usize::from(self.at);
        self.room[at..at + N].copy_from_slice(ascii);
        self.at += length;
    }

    /// How much has been written.
    #[inline(always)]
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
pub(crate) fn numbers(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (dwords, rest) = bytes.split_at(bytes.len() & !3);
    dwords.chunks(4).chain(rest.chunks(1))
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// The eight hex digits of each of two dwords.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn hex_digits(first: u32, second: u32) -> [[u8; 8]; 2] {
    const LOW_HALVES: u64 = u64::from_ne_bytes([0xf; 8]);
    let bytes = (u64::from(first) << 32 | u64::from(second)).swap_bytes();
    let lanes = |halves: u64| u8x16::new(u128::from(halves & LOW_HALVES).to_le_bytes());
    let halves = u8x16::unpack_low(lanes(bytes >> 4), lanes(bytes));
    let is_letter = halves.max(u8x16::splat(10)).cmp_eq(halves);
    let digits = halves + u8x16::splat(b'0') + (is_letter & u8x16::splat(b'a' - b'0' - 10));
    let digits = u128::from_le_bytes(digits.to_array());
    [(digits as u64).to_le_bytes(), ((digits >> 64) as u64).to_le_bytes()]
}

impl Text {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length as usize
    }

    /// `length` must not be more than it has.
    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        self.length = length as u32;
    }

    /// The text from `start` on.
    pub fn since(&self, start: usize) -> &str {
        str::from_utf8(&self.bytes[start..self.len()]).unwrap_or_default()
    }

    /// Removes and returns the text from `start` on.
    pub fn take_since(&mut self, start: usize) -> String {
        let tail = self.since(start).to_owned();
        self.truncate(start);
        tail
    }

    /// The next `size` bytes after the text.
    #[inline]
    fn room(&mut self, size: usize) -> &mut [u8] {
        let start = self.len();
        if self.bytes.len() < start + size {
            self.grow(size);
        }
        &mut self.bytes[start..start + size]
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.bytes.resize(2 * (self.len() + size) + 64, 0);
    }

    pub fn push(&mut self, ascii: char) {
        self.push_first(&[ascii as u8 & 0x7f], 1);
    }

    pub fn push_str(&mut self, text: &str) {
        self.push_bytes(text.as_bytes());
    }

    #[inline(never)]
    fn push_bytes(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.length += bytes.len() as u32;
    }

    pub fn extend(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.push_str(text));
    }

    /// Appends the first `length` of some ASCII bytes. Copying all of them needs no loop and no call.
    #[inline]
    pub fn push_first<const N: usize>(&mut self, ascii: &[u8; N], length: usize) {
        let start = self.len();
        match self.bytes.get_mut(start..start + N) {
            Some(room) => room.copy_from_slice(ascii),
            None => return self.push_bytes(&ascii[..length]),
        }
        self.length = (start + length) as u32;
    }

    /// Appends what `write` gives its pen.
    #[inline(always)]
    pub fn with_pen<T>(&mut self, write: impl FnOnce(&mut Pen) -> T) -> T {
        let room = self.room(PEN_BYTES).first_chunk_mut().expect("the room has that size");
        let mut pen = Pen { room, at: 0 };
        let result = write(&mut pen);
        self.length += u32::from(pen.at);
        result
    }

    pub fn decimal(&mut self, mut value: u32) {
        let (mut digits, length) = ([0; 10], value.checked_ilog10().map_or(1, |place| place as usize + 1));
        for digit in digits[..length].iter_mut().rev() {
            *digit = b'0' + (value % 10) as u8;
            value /= 10;
        }
        self.push_first(&digits, length);
    }

    /// With `0x` and no leading zeros.
    #[inline]
    pub fn hex(&mut self, value: u32) {
        self.push_first(b"0x", 2);
        self.hex_digits(value, (value | 1).ilog2() / 4 + 1);
    }

    /// The lowest `count` hex digits, from one to eight.
    #[inline]
    pub fn hex_digits(&mut self, value: u32, count: u32) {
        self.push_first(&hex_digits(value << (32 - 4 * count), 0)[0], count as usize);
    }

    /// An offset in hex, with the digits of at least two bytes.
    pub fn offset(&mut self, offset: usize) {
        self.hex_digits(offset as u32, 2 * ((offset as u32 | 0x100).ilog2() / 8 + 1));
    }

    pub fn signed(&mut self, value: i64, in_hex: bool) {
        if value < 0 {
            self.push('-');
        }
        let size = value.unsigned_abs() as u32;
        if in_hex { self.hex(size) } else { self.decimal(size) }
    }

    pub fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        print: impl Fn(&mut Self, T),
    ) {
        let mut before = "";
        for item in items {
            self.push_str(std::mem::replace(&mut before, separator));
            print(self, item);
        }
    }

    /// The number in one to four bytes, with two hex digits for each.
    pub fn number(&mut self, bytes: &[u8]) {
        self.hex_digits(little_endian(bytes), 2 * bytes.len() as u32);
    }
}
