//! Text that is built from many short pieces.
//!
//! With a `String`, the formatting machinery and copies of unknown length take most of the time.

/// Always valid UTF-8: it takes whole strings and ASCII, and is cut only where one of those ended.
#[derive(Default)]
pub(crate) struct Text(Vec<u8>);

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
        self.0.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// The text from `start` on.
    pub fn since(&self, start: usize) -> &str {
        str::from_utf8(&self.0[start..]).unwrap_or_default()
    }

    /// Removes and returns the text from `start` on.
    pub fn take_since(&mut self, start: usize) -> String {
        let tail = self.since(start).to_owned();
        self.truncate(start);
        tail
    }

    pub fn into_string(self) -> String {
        String::from_utf8(self.0).unwrap_or_default()
    }

    #[inline(always)]
    pub fn push(&mut self, ascii: char) {
        self.0.push(ascii as u8 & 0x7f);
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    pub fn extend(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.push_str(text));
    }

    /// Appends the first `length` of some ASCII bytes. Copying all and taking the rest back needs
    /// no loop and no call.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, ascii: &[u8; N], length: usize) {
        let end = self.0.len() + length;
        self.0.extend_from_slice(ascii);
        self.0.truncate(end);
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
        self.hex_digits(offset as u32, 2 * least.max((offset as u32 | 1).ilog2() / 8 + 1));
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
        self.push(':');
        let (start, (dwords, rest)) = (self.len(), bytes.as_chunks());
        for &dword in dwords {
            let [a, b, c, d, e, f, g, h] = hex_digits(u32::from_le_bytes(dword));
            self.0.extend_from_slice(&[b' ', a, b, c, d, e, f, g, h]);
        }
        for &byte in rest {
            self.push(' ');
            self.hex_digits(byte.into(), 2);
        }
        self.push_first(&[b' '; WORDS_WIDTH + 2], WORDS_WIDTH.saturating_sub(self.len() - start) + 2);
    }
}
