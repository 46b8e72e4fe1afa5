//! Finds the numbers on one line of hex, among addresses, declarations, comments and ASCII columns.

use gfxasm_asm::source::Line;
use gfxasm_codec::diagnostic::Span;

use crate::resemblance::looks_like_instruction;
use crate::text::{is_decimal, is_hex, starts_with_any, without_0x};

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    /// Without prefix and suffix, but perhaps with underscores.
    pub digits: &'a str,
    pub has_prefix: bool,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Blank,
    /// A title, a declaration, or the frame of a patch.
    Other,
    /// hexdump's `*`: the row before repeats up to the next address.
    Repeat,
    Numbers,
    /// Numbers that a patch takes away.
    Removed,
    /// Has something here that should be a number.
    Broken(Span),
}

#[derive(Default)]
pub(crate) struct Scanner<'a> {
    /// Those of the latest line.
    pub tokens: Vec<Token<'a>>,
    pub address: Option<&'a str>,
    pub address_has_colon: bool,
    /// Whether each row starts with an address that nothing marks as one.
    pub has_offsets: bool,
    /// What came before the `=` or `{` of an array.
    pub declaration: Option<&'a str>,
    pub in_comment: bool,
    /// For a glance that needs only the first numbers.
    pub stops_early: bool,
}

/// Whether a statement starts as a line of hex does.
pub(crate) fn is_data(statement: &str) -> bool {
    let line = Line { number: 0, start: 0, whole: statement, statement, statement_start: 0 };
    let mut scanner = Scanner { stops_early: true, ..Scanner::default() };
    scanner.scan(&line, false);
    let is_telling =
        |token: &Token| token.has_prefix || token.digits.len().is_multiple_of(2) || token.digits.len() > 4;
    scanner.tokens.first().is_some_and(|first| is_telling(first) || scanner.tokens.len() > 1)
}

impl<'a> Token<'a> {
    fn new(word: &'a str, start: usize, is_escape: bool) -> Option<Token<'a>> {
        let plain = if is_escape { word.strip_prefix('x')? } else { without_0x(word) };
        // The longest suffix is as in `1u32` or `1ull`.
        let digits = Some(plain.split(['u', 'U']).next().unwrap_or_default())
            .filter(|digits| plain.len() <= digits.len() + 3)
            .unwrap_or(plain);
        let digits = digits.trim_end_matches(['l', 'L', '_']);
        let digits = digits.strip_suffix('h').filter(|digits| digits.len() >= 8).unwrap_or(digits);
        let has_prefix = plain.len() < word.len();
        let is_number = if has_prefix {
            digits.split('_').all(is_hex) && (!is_escape || digits.len() <= 2)
        } else {
            is_hex(digits) && (digits == word || digits.len() >= 8 || is_decimal(digits))
        };
        is_number.then(|| Token { digits, has_prefix, span: Span::new(start, start + word.len()) })
    }

    pub fn width(&self) -> usize {
        self.digits.bytes().filter(|&byte| byte != b'_').count()
    }
}

fn word_at(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()]
}

impl<'a> Scanner<'a> {
    pub fn scan(&mut self, line: &Line<'a>, is_markup: bool) -> Shape {
        self.tokens.clear();
        self.address = None;
        let end = line.start + line.whole.trim_ascii_end().len();
        let text = self.past_comments(line.whole.trim_ascii());
        if text.is_empty() {
            return Shape::Blank;
        }
        if is_markup || starts_with_any(text, &["+++", "---", "@@", "diff ", "index "]) {
            return Shape::Other;
        }
        if text == "*" {
            return Shape::Repeat;
        }
        let unmarked = text
            .strip_prefix(['+', '-'])
            .or_else(|| text.strip_prefix("=>"))
            .unwrap_or(text)
            .trim_ascii_start();
        let Some(rest) = self.past_address(unmarked).or_else(|| self.past_declaration(unmarked)) else {
            return Shape::Other;
        };
        match self.numbers(rest, end) {
            Shape::Numbers if text.starts_with('-') => Shape::Removed,
            Shape::Numbers
                if self.tokens.is_empty() && self.address.is_none() && rest.len() < unmarked.len() =>
            {
                Shape::Other
            }
            shape => shape,
        }
    }

    /// Steps over comments; to the end, if one runs that far.
    fn past_comments(&mut self, mut text: &'a str) -> &'a str {
        while self.in_comment || text.starts_with("/*") {
            let close = text[if self.in_comment { 0 } else { 2 }..].split_once("*/");
            self.in_comment = close.is_none();
            let Some((_, rest)) = close else { return "" };
            text = rest.trim_ascii_start();
        }
        if starts_with_any(text, &[";", "#", "//"]) { "" } else { text }
    }

    fn past_address(&mut self, text: &'a str) -> Option<&'a str> {
        let bracketed =
            text.strip_prefix('[').and_then(|rest| rest.split_once("] ")).filter(|parts| is_hex(parts.0));
        let first = word_at(text);
        let rest = text[first.len()..].trim_ascii_start();
        let after_colon = if rest.starts_with('<') {
            rest.split_once(">:").map(|parts| parts.1)
        } else {
            rest.strip_prefix(':')
        };
        let (digits, second) = (without_0x(first), word_at(rest));
        let is_wider = digits.len() >= 6
            && is_hex(second)
            && [2, 4, 8].contains(&second.len())
            && digits.len() > second.len();
        let is_offset = self.has_offsets
            || (is_wider && digits.len() <= 16 && (second.len() < 8 || digits.starts_with("0000")));
        let (address, rest) = match (bracketed, after_colon) {
            (Some(parts), _) => parts,
            (_, Some(rest)) => (digits, rest),
            _ if is_offset => (digits, rest),
            _ => return None,
        };
        self.address_has_colon = after_colon.is_some();
        self.address = Some(address).filter(|address| is_hex(address));
        self.address.map(|_| rest.trim_ascii_start())
    }

    /// What follows `name[] = {`, or all of a line that has no such thing. `None` if it is all declaration.
    fn past_declaration(&mut self, text: &'a str) -> Option<&'a str> {
        let first = word_at(text);
        let code = text.split_once("//").map_or(text, |parts| parts.0);
        let is_number = first.starts_with(|digit: char| digit.is_ascii_digit());
        let declared = code.split_once('=').or_else(|| code.split_once('{')).map_or("", |parts| parts.0);
        if declared.is_empty() || is_number || starts_with_any(code, &["{", "}", "\""]) {
            return Some(text);
        }
        let open = declared.len()
            + code[declared.len()..].split(['{', '[', '"', '\'']).next().unwrap_or_default().len();
        if open < code.len() || code.trim_ascii_end().ends_with('=') {
            self.declaration = Some(declared);
        }
        (open < code.len()).then(|| &text[open..])
    }

    /// `end` is where the text ends in the source.
    fn numbers(&mut self, mut text: &'a str, end: usize) -> Shape {
        let mut first_gap = None;
        loop {
            let rest = text.trim_start_matches([' ', '\t', ',', '{', '}', '[', ']', '(', ')', '"', '\'']);
            let gap = text.len() - rest.len();
            text = self.past_comments(rest);
            if text.len() < rest.len() && !text.is_empty() {
                continue;
            }
            if text.is_empty() || text == "\\" || (self.stops_early && self.tokens.len() > 1) {
                return Shape::Numbers;
            }
            if self.address.is_some()
                && !self.tokens.is_empty()
                && gap > *first_gap.get_or_insert(gap)
                && self.is_ascii_column(text, gap)
            {
                return Shape::Numbers;
            }
            let is_escape = text.starts_with('\\');
            text = &text[usize::from(is_escape)..];
            let (word, start) = (word_at(text), end - text.len());
            let width = self.tokens.first().map(Token::width);
            let fits_row = |token: &Token| {
                self.address.is_none() || token.has_prefix || width.is_none_or(|width| token.width() <= width)
            };
            let is_whole =
                text[word.len()..].bytes().next().is_none_or(|next| b" \t,{}[]()\"'\\;/#|".contains(&next));
            match Token::new(word, start, is_escape).filter(|token| is_whole && fits_row(token)) {
                Some(token) => self.tokens.push(token),
                None => return self.stop_at(text, start),
            }
            text = &text[word.len()..];
        }
    }

    /// Whether the rest of a dump's row, after a wider gap, shows its bytes as characters.
    fn is_ascii_column(&self, rest: &str, gap: usize) -> bool {
        let bytes = self.tokens.iter().take(64).map(Token::width).sum::<usize>() / 2;
        let is_middle = gap == 2
            && bytes == 8
            && self.tokens.len() == 8
            && rest.split(' ').take(3).all(|word| word.len() == 2 && is_hex(word));
        rest.len() <= bytes && !is_middle
    }

    /// Decides whether text that is no number is a slip, or the words that go with the numbers.
    fn stop_at(&mut self, text: &str, start: usize) -> Shape {
        let word = text.split([' ', '\t', ',']).next().unwrap_or_default();
        let digits = word.bytes().filter(u8::is_ascii_hexdigit).count();
        let has_row_width = self.tokens.last().is_some_and(|last| last.span.range().len() == word.len());
        let is_slip = word.starts_with("0x")
            || (digits + 1 >= word.len() && (word.len() >= 8 || has_row_width) && word.len() <= 64);
        let is_title = self.tokens.len() < 3
            && self.tokens.iter().all(|token| !token.has_prefix && token.digits.len() < 6);
        // After a number with a prefix, a bar is an operator and not the edge of an ASCII column.
        let is_column = text.starts_with('|') && self.tokens.last().is_none_or(|last| !last.has_prefix);
        if is_slip && !is_column && (self.address.is_none() || has_row_width || self.tokens.is_empty()) {
            Shape::Broken(Span::new(start, start + word.len()))
        } else if self.tokens.is_empty() || (is_title && self.address.is_none()) {
            self.tokens.clear();
            self.address = None;
            Shape::Other
        } else if self.address.is_some() || is_column || looks_like_instruction(text) {
            Shape::Numbers
        } else {
            Shape::Broken(Span::new(start, start + word.len()))
        }
    }
}
