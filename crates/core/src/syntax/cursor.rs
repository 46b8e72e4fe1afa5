//! Reads the tokens of one statement. There is no token list: parsers ask for what they expect.

use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};

/// A place in one line of text. It always rests on a token, never on blanks.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    /// Where `text` starts in the source, so that spans refer to the source.
    base: usize,
    at: usize,
    /// The end of the last token taken.
    taken: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i64),
    Float(f64),
}

const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'?');
        byte += 1;
    }
    table
};

pub(crate) fn is_word_byte(byte: u8) -> bool {
    IN_WORD[byte as usize]
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, base: usize) -> Self {
        let mut cursor = Cursor { text, base, at: 0, taken: 0 };
        cursor.advance(0);
        cursor
    }

    /// The next byte, or 0 at the end of the text.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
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
        self.at += count;
        self.taken = self.at;
        while matches!(self.peek(), b' ' | b'\t' | b'\r') {
            self.at += 1;
        }
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    pub fn expect(&mut self, byte: u8) -> Fallible<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&format!("`{}`", byte as char))) }
    }

    pub fn expect_end(&self) -> Fallible<()> {
        if self.at_end() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    /// The run of word characters here, which may start with a digit.
    #[inline]
    pub fn peek_word(&self) -> &'a str {
        let rest = &self.text.as_bytes()[self.at..];
        let length = rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len());
        &self.text[self.at..self.at + length]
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
        let found = ahead.identifier() == Some(name) && ahead.eat(b'(');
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

    /// Takes an unsigned number. Call it only where `at_number` holds.
    pub fn number(&mut self) -> Fallible<Number> {
        let mut word = self.peek_word();
        if let Some(value) = short_decimal(word) {
            self.advance(word.len());
            return Ok(Number::Integer(value));
        }
        // The sign of an exponent is not a word character.
        let exponent: &[char] = if is_hex(word) { &['p', 'P'] } else { &['e', 'E'] };
        if word.ends_with(exponent) && matches!(self.peek_at(word.len()), b'+' | b'-') {
            let digits = self.rest()[word.len() + 1..].bytes().take_while(u8::is_ascii_digit).count();
            word = &self.rest()[..word.len() + 1 + digits];
        }
        let start = self.position();
        self.advance(word.len());
        parse_number(word).map_err(|problem| {
            Diagnostic::error(Kind::Syntax, self.since(start), format!("`{}` {problem}", excerpt(word)))
        })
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

/// The value of up to nine decimal digits with no leading zero.
#[inline]
pub(crate) fn short_decimal(digits: &str) -> Option<i64> {
    if digits.is_empty() || digits.len() > 9 || (digits.len() > 1 && digits.starts_with('0')) {
        return None;
    }
    digits.bytes().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0')))
}

fn is_hex(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'x' | b'X', ..])
}

fn parse_number(word: &str) -> Result<Number, &'static str> {
    const MALFORMED: &str = "is not a number";
    if is_hex(word) && word.contains(['p', 'P']) {
        return hex_float(&word[2..]).map(Number::Float).ok_or(MALFORMED);
    }
    if !is_hex(word) && word.contains(['.', 'e', 'E']) {
        return word.parse().map(Number::Float).map_err(|_| MALFORMED);
    }
    let word = word.trim_end_matches(['l', 'L']).trim_end_matches(['u', 'U']);
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Number::Integer(value as i64)),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Err("does not fit in 64 bits"),
        Err(_) if radix == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err("is not a number: a leading zero means octal")
        }
        Err(_) => Err(MALFORMED),
    }
}

/// The value of `1.8p3`, the part of a hexadecimal float after `0x`.
fn hex_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len().min(1 << 16) as i32;
    // Two steps, so that a power below the normal range does not vanish on its own.
    Some(digits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}
