//! Text that is built from many short pieces.
//!
//! With a `String`, the formatting machinery and copies of unknown length take most of the time.

#[cfg(target_family = "wasm")]
use std::str::from_utf8;

#[cfg(not(target_family = "wasm"))]
use simdutf8::basic::from_utf8;

use super::pen::{PEN_BYTES, Pen, hex_digits, little_endian};

/// Always valid UTF-8: it takes whole strings and ASCII, and is cut only where one of those ended.
#[derive(Default)]
pub struct Text {
    /// The text, and then room that has been filled in advance.
    bytes: Vec<u8>,
    length: u32,
}

impl std::fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push_str(text);
        Ok(())
    }
}

impl Text {
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "the length is used as a position")]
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
        from_utf8(&self.bytes[start..self.len()]).unwrap_or_default()
    }

    /// The `N` bytes from `start` on and how many of them are text, if they hold all the rest of it.
    #[inline(always)]
    pub fn padded_since<const N: usize>(&self, start: usize) -> Option<(&[u8; N], u8)> {
        let length = self.len() - start;
        if length <= N { Some((self.bytes.split_at(start).1.first_chunk()?, length as u8)) } else { None }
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
        let mut pen = Pen::new(room);
        let result = write(&mut pen);
        self.length += pen.len() as u32;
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
