//! Text that is built from many short pieces.
//!
//! With a `String`, the formatting machinery and copies of unknown length take most of the time.

use gfxasm_isa::Form;

/// Always valid UTF-8: it takes whole strings and ASCII, and is cut only where one of those ended.
#[derive(Default)]
pub(crate) struct Text {
    /// The text, and then room that has been filled in advance.
    bytes: Vec<u8>,
    length: usize,
}

/// "00", "01" and so on to "ff".
static HEX_PAIRS: [[u8; 2]; 256] = {
    let (digits, mut pairs, mut byte) = (b"0123456789abcdef", [[0; 2]; 256], 0);
    while byte < 256 {
        pairs[byte] = [digits[byte / 16], digits[byte % 16]];
        byte += 1;
    }
    pairs
};

#[inline(always)]
fn hex_digits(value: u32) -> [u8; 8] {
    let pair = |shift: u32| u64::from(u16::from_le_bytes(HEX_PAIRS[(value >> shift & 0xff) as usize]));
    (pair(24) | pair(16) << 16 | pair(8) << 32 | pair(0) << 48).to_le_bytes()
}

impl Text {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// The text from `start` on.
    pub fn since(&self, start: usize) -> &str {
        str::from_utf8(&self.bytes[start..self.length]).unwrap_or_default()
    }

    /// Removes and returns the text from `start` on.
    pub fn take_since(&mut self, start: usize) -> String {
        let tail = self.since(start).to_owned();
        self.truncate(start);
        tail
    }

    /// The next `size` bytes after the text.
    #[inline(always)]
    fn room(&mut self, size: usize) -> &mut [u8] {
        if self.bytes.len() < self.length + size {
            self.grow(size);
        }
        &mut self.bytes[self.length..self.length + size]
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.bytes.resize(2 * (self.length + size) + 64, 0);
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
        self.length += bytes.len();
    }

    pub fn extend(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.push_str(text));
    }

    /// Appends the first `length` of some ASCII bytes. Copying all of them needs no loop and no call.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, ascii: &[u8; N], length: usize) {
        let start = self.length;
        match self.bytes.get_mut(start..start + N) {
            Some(room) => room.copy_from_slice(ascii),
            None => return self.push_bytes(&ascii[..length]),
        }
        self.length = start + length;
    }

    /// Appends a mnemonic, with its suffix if that is printed.
    #[inline(always)]
    pub fn mnemonic(&mut self, form: &Form) {
        let ((bytes, length), (suffix, suffix_length)) =
            (form.padded_name(), &form.syntax().summary.printed_suffix);
        match bytes.first_chunk::<32>() {
            Some(chunk) if length <= chunk.len() => self.push_first(chunk, length),
            _ => self.push_bytes(&bytes[..length]),
        }
        self.push_first(suffix, usize::from(*suffix_length));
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
    #[inline(always)]
    pub fn hex_digits(&mut self, value: u32, count: u32) {
        self.push_first(&hex_digits(value << (32 - 4 * count)), count as usize);
    }

    /// An offset in hex, with the digits of at least `least` bytes.
    #[inline(always)]
    pub fn offset(&mut self, offset: usize, least: u32) {
        let mut bytes = least;
        while offset as u64 >> (8 * bytes) != 0 && bytes < 4 {
            bytes += 1;
        }
        self.hex_digits(offset as u32, 2 * bytes);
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

    /// The offset and words that start a line of a listing, padded up to where its text goes.
    #[inline(always)]
    pub fn listing_start(&mut self, offset: usize, bytes: &[u8]) {
        const WORDS_WIDTH: usize = 18;
        self.offset(offset, 3);
        self.push_first(b": ", 2);
        let (end, (dwords, rest)) = (self.len() + WORDS_WIDTH, bytes.as_chunks());
        for &dword in dwords {
            let digits = u64::from_le_bytes(hex_digits(u32::from_le_bytes(dword)));
            self.push_first(&(u128::from(digits) | u128::from(b' ') << 64).to_le_bytes(), 9);
        }
        for &byte in rest {
            self.hex_digits(byte.into(), 2);
            self.push(' ');
        }
        self.push_first(&[b' '; 32], end.saturating_sub(self.len()) + 1);
    }
}
