//! Reads the tokens of one statement. There is no token list: parsers ask for what they expect.

use super::number::{Number, is_hex, parse_number};
use super::word::{is_word_byte, word_length};
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};

/// A place in one line of text. It always rests on a token, never on blanks.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    /// Where `text` starts in the source, so that spans refer to the source.
    base: usize,
    at: usize,
    /// The end of the last token taken.
    taken: usize,
}

#[derive(Clone, Copy)]
pub struct Mark {
    at: usize,
    taken: usize,
}

/// The value of each hex digit, and 16 for other bytes.
static DIGITS: [u8; 256] = {
    let (mut table, mut byte) = ([16; 256], 0u8);
    while byte < 128 {
        if let Some(digit) = (byte as char).to_digit(16) {
            table[byte as usize] = digit as u8;
        }
        byte += 1;
    }
    table
};

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(text: &'a str, base: usize) -> Self {
        let mut cursor = Cursor { text, base, at: 0, taken: 0 };
        cursor.advance(0);
        cursor
    }

    /// Where the cursor is, to come back to. Copying the whole cursor would stall the processor.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { at: self.at, taken: self.taken }
    }

    #[inline]
    pub fn back_to(&mut self, mark: Mark) {
        (self.at, self.taken) = (mark.at, mark.taken);
    }

    /// The next byte, or 0 at the end of the text.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        let (bytes, at) = (self.text.as_bytes(), self.at + ahead);
        if at < bytes.len() { bytes[at] } else { 0 }
    }

    /// Whether only a comment, if anything, is left.
    #[inline]
    pub fn at_end(&self) -> bool {
        match self.peek() {
            0 => self.at == self.text.len(),
            b';' | b'\n' => true,
            b'/' => self.peek_at(1) == b'/',
            _ => false,
        }
    }

    /// Takes `count` bytes as one token, and the blanks after them.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        let (bytes, mut at) = (self.text.as_bytes(), self.at + count);
        self.taken = at;
        while at < bytes.len() && matches!(bytes[at], b' ' | b'\t' | b'\r') {
            at += 1;
        }
        self.at = at;
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Fallible<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Box<Diagnostic> {
        self.expected(&format!("`{}`", byte as char))
    }

    pub fn expect_end(&self) -> Fallible<()> {
        if self.at_end() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    /// The run of word characters here, which may start with a digit.
    #[inline]
    pub fn peek_word(&self) -> &'a str {
        self.ahead(word_length(self.bytes()))
    }

    #[inline]
    pub fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || (self.peek() == b'.' && self.peek_at(1).is_ascii_digit())
    }

    /// Takes a name: a mnemonic, register, symbol or directive.
    #[inline]
    pub fn identifier(&mut self) -> Option<&'a str> {
        if !is_word_byte(self.peek()) || self.at_number() {
            return None;
        }
        let word = self.peek_word();
        self.advance(word.len());
        Some(word)
    }

    /// Takes `name(`, if that is what comes next.
    pub fn eat_call(&mut self, name: &str) -> bool {
        let mut ahead = *self;
        let found = self.bytes().starts_with(name.as_bytes()) && {
            ahead.advance(name.len());
            ahead.eat(b'(')
        };
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes a quoted string and returns what is between the quotes, with escapes as written.
    pub fn string(&mut self) -> Fallible<&'a str> {
        if self.peek() != b'"' {
            return Err(self.expected("a quoted string"));
        }
        let rest = self.rest();
        let mut at = 1;
        while let Some(&byte) = rest.as_bytes().get(at) {
            if byte == b'"' {
                self.advance(at + 1);
                return Ok(&rest[1..at]);
            }
            at += if byte == b'\\' { 2 } else { 1 };
        }
        let span = Span::new(self.position(), self.position() + rest.len());
        Err(Diagnostic::error(Kind::Syntax, span, "this string has no closing quote"))
    }

    /// Takes a decimal or hex integer with no suffix, of up to 16 digits, if that is what comes next.
    #[inline]
    pub fn plain_integer(&mut self) -> Option<i64> {
        let bytes = self.bytes();
        let (start, radix) = match bytes {
            [b'0', b'x', ..] => (2, 16),
            [b'0', b'0'..=b'9', ..] => return None,
            _ => (0, 10),
        };
        let (mut at, mut value) = (start, 0u64);
        while at < bytes.len() && u64::from(DIGITS[usize::from(bytes[at])]) < radix {
            value = value.wrapping_mul(radix).wrapping_add(DIGITS[usize::from(bytes[at])].into());
            at += 1;
        }
        if at == start || at > start + 16 || (at < bytes.len() && is_word_byte(bytes[at])) {
            return None;
        }
        self.advance(at);
        Some(value as i64)
    }

    /// Takes an unsigned number. Call it only where `at_number` holds.
    pub fn number(&mut self) -> Fallible<Number> {
        self.number_as(parse_number)
    }

    /// Takes the text of an unsigned number, and gives it to `parse`, whose error says what is wrong with it.
    pub fn number_as<T>(&mut self, parse: fn(&str) -> Result<T, &'static str>) -> Fallible<T> {
        let mut word = self.peek_word();
        // The sign of an exponent is not a word character.
        let exponent = if is_hex(word) { 'p' } else { 'e' };
        if matches!(self.peek_at(word.len()), b'+' | b'-')
            && word.ends_with([exponent, exponent.to_ascii_uppercase()])
        {
            let digits = self.rest()[word.len() + 1..].bytes().take_while(u8::is_ascii_digit).count();
            word = &self.rest()[..word.len() + 1 + digits];
        }
        let start = self.position();
        self.advance(word.len());
        parse(word).map_err(|problem| {
            let error =
                Diagnostic::error(Kind::Syntax, self.since(start), format!("`{}` {problem}", excerpt(word)));
            // C's suffix for a float.
            match word.strip_suffix(['f', 'F']).filter(|bare| bare.contains('.') && parse(bare).is_ok()) {
                Some(bare) => error.with_replacement(bare),
                None => error,
            }
        })
    }

    /// From here to the end of the text.
    pub fn rest_span(&self) -> Span {
        Span::new(self.position(), self.base + self.text.len())
    }

    /// Where the next token starts in the source.
    #[inline]
    pub fn position(&self) -> usize {
        self.base + self.at
    }

    /// From `start` to the end of the last token taken.
    #[inline]
    pub fn since(&self, start: usize) -> Span {
        Span::new(start, (self.base + self.taken).max(start))
    }

    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes().split_at(self.at).1
    }

    /// The text of the next `length` bytes.
    #[inline]
    pub fn ahead(&self, length: usize) -> &'a str {
        &self.text[self.at..self.at + length]
    }

    #[inline]
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The text of a span that lies in this line.
    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.start as usize - self.base..span.end as usize - self.base]
    }

    /// A cursor over just that span of this line.
    pub fn within(&self, span: Span) -> Cursor<'a> {
        Cursor::new(self.slice(span), span.start as usize)
    }

    /// An error that says what should have come next, and what came.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        if self.at_end() {
            let span = self.since(self.base).after();
            return Diagnostic::error(Kind::Syntax, span, format!("expected {what} here"));
        }
        let first = self.rest().chars().next().map_or(0, char::len_utf8);
        let found = &self.rest()[..self.peek_word().len().max(first)];
        let span = Span::new(self.position(), self.position() + found.len());
        let found = excerpt(found).replace(char::is_control, "\u{fffd}");
        Diagnostic::error(Kind::Syntax, span, format!("expected {what}, found `{found}`"))
    }
}
