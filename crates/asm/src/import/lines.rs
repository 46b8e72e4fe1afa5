//! Splits cleaned text into lines, and finds where their comments start.

use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::syntax::runs::plain_length;
use memchr::{memchr, memchr2};

/// Stands for a line break in a comment that a statement goes on after. It reads as a blank.
pub(super) const JOINED: u8 = b'\r';

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u32,
    pub start: usize,
    /// The whole line, with its comments.
    pub whole: &'a str,
    /// Without comments and the blanks around it.
    pub statement: &'a str,
    pub statement_start: usize,
    pub is_markup: bool,
}

#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a str,
    code: &'a str,
    markup: &'a [usize],
    at: usize,
    number: u32,
}

impl Line<'_> {
    #[inline]
    pub fn statement_span(&self) -> Span {
        Span::new(self.statement_start, self.statement_start + self.statement.len())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(never)]
    fn next(&mut self) -> Option<Line<'a>> {
        self.next_inline()
    }
}

impl<'a> Lines<'a> {
    /// `code` is `text` with its block comments blanked. `markup` has the starts of lines that are no code.
    pub(super) fn new(text: &'a str, code: &'a str, markup: &'a [usize]) -> Self {
        Lines { text, code, markup, at: 0, number: 0 }
    }

    /// The next line, for the loop that reads nearly all of them.
    #[inline(always)]
    pub fn next_inline(&mut self) -> Option<Line<'a>> {
        let (bytes, start, number) = (self.code.as_bytes(), self.at, self.number);
        if start >= bytes.len() {
            return None;
        }
        let stop = start + plain_length(bytes.split_at(start).1);
        let (mut last, end) =
            if stop == bytes.len() || bytes[stop] == b'\n' { (stop, stop) } else { self.with_comment(stop) };
        let mut first = start;
        while first < last && bytes[first].is_ascii_whitespace() {
            first += 1;
        }
        while first < last && bytes[last - 1].is_ascii_whitespace() {
            last -= 1;
        }
        let is_markup = matches!(self.markup, [markup, ..] if *markup == start);
        if is_markup {
            self.markup = &self.markup[1..];
        }
        (self.at, self.number) = (end + 1, number + 1);
        if self.code.as_ptr() != self.text.as_ptr() {
            self.number += memchr::memchr_iter(JOINED, &bytes[start..end]).count() as u32;
        }
        let (whole, statement) = (&self.text[start..end], &self.code[first..last]);
        // An empty statement stands at the start of its line.
        let statement_start = if first < last { first } else { start };
        Some(Line { number, start, whole, statement, statement_start, is_markup })
    }

    /// Where the code and the line end, given the first place where a comment may start.
    #[inline(never)]
    fn with_comment(&self, stop: usize) -> (usize, usize) {
        let bytes = self.code.as_bytes();
        let end = memchr(b'\n', &bytes[stop..]).map_or(bytes.len(), |more| stop + more);
        // Only a quote can hide a comment's mark.
        if matches!(bytes[stop..], [b';', ..] | [b'/', b'/', ..])
            && memchr2(b'"', b'\'', &bytes[self.at..stop]).is_none()
        {
            return (stop, end);
        }
        (self.at + without_comment(&self.code[self.at..end]).len(), end)
    }
}

/// The line up to its `;` or `//` comment.
pub fn without_comment(line: &str) -> &str {
    line[..find_comment(line.as_bytes(), false).unwrap_or(line.len())].trim_ascii_end()
}

/// Where the first comment outside quotes starts. `of_any_style` includes `#` and `/*`.
pub(super) fn find_comment(line: &[u8], of_any_style: bool) -> Option<usize> {
    let (mut at, mut strings_close) = (0, true);
    while at < line.len() {
        at += match line[at..] {
            [b';', ..] | [b'/', b'/', ..] => return Some(at),
            [b'#', ..] | [b'/', b'*', ..] if of_any_style => return Some(at),
            [b'\'', b'\\', _, b'\'', ..] => 4,
            [b'\'', _, b'\'', ..] => 3,
            [b'"', ..] if strings_close => {
                let length = string_length(&line[at..]);
                strings_close = length.is_some();
                length.unwrap_or(1)
            }
            _ => 1,
        };
    }
    None
}

pub(super) fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.get(at)? {
            b'"' => return Some(at + 1),
            b'\n' => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
