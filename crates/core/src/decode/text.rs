//! Text that is built from many short pieces.
//!
//! With a `String`, the formatting machinery and copies of unknown length take most of the time.

use gfxasm_isa::Form;

/// Always valid UTF-8: it takes whole strings and ASCII, and is cut only where one of those ended.
#[derive(Default)]
pub(crate) struct Text {
    /// The text, and then room that has been filled in advance.
    bytes: Vec<u8>,
    length: u32,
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

#[inline]
fn hex_digits(value: u32) -> [u8; 8] {
    let pair = |shift: u32| u64::from(u16::from_le_bytes(HEX_PAIRS[(value >> shift & 0xff) as usize]));
    (pair(24) | pair(16) << 16 | pair(8) << 32 | pair(0) << 48).to_le_bytes()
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

    /// Appends a mnemonic, with its suffix if that is printed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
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
    #[inline]
    pub fn hex_digits(&mut self, value: u32, count: u32) {
        self.push_first(&hex_digits(value << (32 - 4 * count)), count as usize);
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

    /// The offset and words that start a line of a listing, padded up to where its text goes. There
    /// are at most 20 bytes.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn listing_start(&mut self, offset: usize, bytes: &[u8]) {
        const WORDS_WIDTH: usize = 18;
        let line = self.room(72);
        line[..32].fill(b' ');
        let digits = if offset < 1 << 24 { 6 } else { 8 };
        line[..8].copy_from_slice(&hex_digits((offset as u32) << (32 - 4 * digits)));
        line[digits..digits + 2].copy_from_slice(b": ");
        let (mut at, (dwords, rest)) = (digits + 2, bytes.as_chunks());
        for &dword in dwords {
            let place = &mut line[at..at + 10];
            place[..8].copy_from_slice(&hex_digits(u32::from_le_bytes(dword)));
            place[8..].fill(b' ');
            at += 9;
        }
        for &byte in rest {
            let [high, low] = HEX_PAIRS[usize::from(byte)];
            line[at..at + 4].copy_from_slice(&[high, low, b' ', b' ']);
            at += 3;
        }
        self.length += (at.max(digits + 2 + WORDS_WIDTH) + 1) as u32;
    }
}
