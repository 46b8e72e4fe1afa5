//! Text that is built from many short pieces.
//!
//! With a `String`, the formatting machinery and copies of unknown length take most of the time.

use simdutf8::basic::from_utf8;

/// Always valid UTF-8: it takes whole strings and ASCII, and is cut only where one of those ended.
#[derive(Default)]
pub struct Text(Vec<u8>);

impl std::fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push_str(text);
        Ok(())
    }
}

impl Text {
    #[expect(clippy::len_without_is_empty, reason = "the length is used as a position")]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// The text from `start` on.
    pub fn since(&self, start: usize) -> &str {
        from_utf8(&self.0[start..]).unwrap_or_default()
    }

    /// Copies the text from `start` on, for [`push_first`](Self::push_first) to repeat. It must fit.
    #[inline(always)]
    pub fn copy_since<const N: usize>(&mut self, start: usize, copy: &mut [u8; N]) {
        let end = self.len();
        self.0.extend_from_slice(&[0; N]);
        copy.copy_from_slice(&self.0[start..start + N]);
        self.truncate(end);
    }

    /// Removes and returns the text from `start` on.
    pub fn take_since(&mut self, start: usize) -> String {
        let tail = self.since(start).to_owned();
        self.truncate(start);
        tail
    }

    pub fn push(&mut self, ascii: char) {
        self.0.push(ascii as u8 & 0x7f);
    }

    pub fn push_str(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    pub fn extend(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.push_str(text));
    }

    /// Appends the first `length` of some ASCII bytes. Copying all of them needs no loop and no call.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, ascii: &[u8; N], length: usize) {
        let end = self.len() + length;
        self.0.extend_from_slice(ascii);
        self.truncate(end);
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
    #[inline(always)]
    pub fn hex(&mut self, value: u32) {
        self.push_first(b"0x", 2);
        self.hex_digits(value, (value | 1).ilog2() / 4 + 1);
    }

    /// The lowest `count` hex digits, from one to eight.
    #[inline(always)]
    pub fn hex_digits(&mut self, value: u32, count: u32) {
        let mut digits = [0; 8];
        write_pairs(&mut digits, &(value << (32 - 4 * count)).to_le_bytes(), &HEX_PAIRS);
        self.push_first(&digits, count as usize);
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
        let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
        self.hex_digits(value, 2 * bytes.len() as u32);
    }

    /// The offset and words that start a line of a listing, padded up to where its text goes.
    #[inline(always)]
    pub fn listing_start(&mut self, offset: usize, bytes: &[u8]) {
        const LINE: &[u8; 27] = b"OFFSET:                    ";
        if let (4 | 8, ..0x100_0000) = (bytes.len(), offset) {
            let start = self.len();
            self.0.extend_from_slice(LINE);
            let line = &mut self.0[start..start + LINE.len()];
            // Whether there is a second dword cannot be foreseen, so it takes no branch.
            let second = std::hint::select_unpredictable(bytes.len() == 8, &HEX_PAIRS, &[[b' '; 2]; 256]);
            write_pairs(&mut line[..6], &offset.to_le_bytes()[..3], &HEX_PAIRS);
            write_pairs(&mut line[8..16], &bytes[..4], &HEX_PAIRS);
            return write_pairs(&mut line[17..25], &bytes[bytes.len() - 4..][..4], second);
        }
        const BLANKS: [u8; 19] = [b' '; 19];
        self.hex_digits(offset as u32, if offset < 1 << 24 { 6 } else { 8 });
        self.push_str(": ");
        let start = self.len();
        for number in numbers(bytes) {
            self.number(number);
            self.push(' ');
        }
        self.push_first(&BLANKS, BLANKS.len().saturating_sub(self.len() - start).max(1));
    }
}

/// Dwords, and then any bytes that are left.
pub fn numbers(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (dwords, rest) = bytes.split_at(bytes.len() & !3);
    dwords.chunks(4).chain(rest.chunks(1))
}

/// The two hex digits of each byte.
static HEX_PAIRS: [[u8; 2]; 256] = {
    let (digits, mut pairs, mut byte) = (b"0123456789abcdef", [[0; 2]; 256], 0);
    while byte < pairs.len() {
        pairs[byte] = [digits[byte / 16], digits[byte % 16]];
        byte += 1;
    }
    pairs
};

/// Writes a little-endian number, its highest byte first.
#[inline]
fn write_pairs(digits: &mut [u8], number: &[u8], pairs: &[[u8; 2]; 256]) {
    for (pair, &byte) in digits.as_chunks_mut().0.iter_mut().zip(number.iter().rev()) {
        *pair = pairs[usize::from(byte)];
    }
}
