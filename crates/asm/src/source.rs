//! A source text as lines, with its comments told from its statements.

use std::borrow::Cow;

use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span};
use gfxasm_codec::syntax::word::is_word_byte;
use memchr::{memchr, memchr_iter, memchr2, memchr2_iter, memchr3, memmem, memrchr};

use crate::setup::Setup;

const MOST_INDENT: usize = 255;

pub struct Source<'a> {
    text: Cow<'a, str>,
    /// The same with `/* */` and `#` comments blanked and a line feed after each statement, if that differs.
    code: Option<String>,
    /// What is wrong or surprising about the comments.
    pub(crate) findings: Vec<Diagnostic>,
    pub(crate) setup: Setup<'a>,
}

/// A line, or the part of one up to a carriage return, which also ends a statement.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Counts line feeds, from zero.
    pub number: u32,
    pub start: usize,
    /// With its comments.
    pub whole: &'a str,
    /// Without comments and the blanks around it.
    pub statement: &'a str,
    pub statement_start: usize,
}

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Statement {
    pub line: u32,
    pub span: Span,
}

#[derive(Clone)]
pub struct Lines<'a> {
    source: &'a Source<'a>,
    at: usize,
    number: u32,
}

impl<'a> Source<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        let (text, mut code, mut findings) = (text.into(), None, Vec::new());
        for at in memchr_iter(b'\r', text.as_bytes()) {
            let ends_line = text[at + 1..].starts_with('\n');
            code.get_or_insert_with(|| text.as_bytes().to_vec())[at] = if ends_line { b' ' } else { b'\n' };
        }
        blank_comments(&text, &mut code, &mut findings);
        let code = code.map(|code| String::from_utf8(code).expect("only whole characters are blanked"));
        Source { text, code, findings, setup: Setup::default() }
    }

    pub fn with_setup(self, setup: Setup<'a>) -> Self {
        Source { setup, ..self }
    }

    pub fn setup(&self) -> Setup<'a> {
        self.setup
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with each `/* */` and `#` comment blanked.
    pub fn code(&self) -> &str {
        self.code.as_deref().unwrap_or(&self.text)
    }

    pub fn lines(&self) -> Lines<'_> {
        Lines { source: self, at: 0, number: 0 }
    }
}

fn blank_comments(text: &str, code: &mut Option<Vec<u8>>, findings: &mut Vec<Diagnostic>) {
    let (mut done, mut line_end, mut blocks_close) = (0, 0, true);
    // Whether the last comment came before its line's statement, which is then still to start.
    let mut was_leading = true;
    for hit in memchr2_iter(b'#', b'*', text.as_bytes()) {
        if hit < done {
            continue;
        }
        let bytes = code.as_deref().unwrap_or(text.as_bytes());
        if hit >= line_end {
            line_end = memchr(b'\n', &bytes[hit..]).map_or(bytes.len(), |more| hit + more);
        }
        let line_start = memrchr(b'\n', &bytes[done..hit]).map(|at| done + at + 1);
        let from = line_start.unwrap_or(done);
        let starts_line = line_start.is_some() || was_leading;
        let hash = from + labels_length(&bytes[from..line_end]);
        let start = match bytes.get(hash) {
            Some(b'#') if starts_line => hash,
            _ => find_mark(&bytes[from..line_end], &["/*", "//", ";"]).map_or(line_end, |at| from + at),
        };
        (done, was_leading) = (line_end, starts_line && start == hash);
        if text[start..].starts_with("/*") {
            let close = blocks_close.then(|| memmem::find(&bytes[start + 2..], b"*/")).flatten();
            done = close.map_or(line_end, |at| start + at + 4);
            if std::mem::replace(&mut blocks_close, close.is_some()) && close.is_none() {
                findings.push(*Diagnostic::error(
                    Kind::Syntax,
                    Span::new(start, start + 2),
                    "this comment has no closing `*/`",
                ));
            }
        } else if text[start..].starts_with('#') {
            check_for_preprocessor(text, Span::new(start, line_end), findings);
        } else {
            continue;
        }
        let is_inside = done > line_end && is_inside_statement(bytes, start, done);
        // LLVM compares the texts of `.ifc` as they stand, so there a comment has to leave a trace.
        let is_compared = [".ifc ", ".ifnc "].iter().any(|name| text[hash..start].starts_with(name));
        let comment =
            &mut code.get_or_insert_with(|| text.as_bytes().to_vec())[start + usize::from(is_compared)..done];
        comment.iter_mut().filter(|byte| is_inside || **byte != b'\n').for_each(|byte| *byte = b' ');
    }
}

fn check_for_preprocessor(text: &str, comment: Span, findings: &mut Vec<Diagnostic>) {
    let starts = |word: &&str| text[comment.range()].starts_with(word);
    if findings.is_empty() && ["#define ", "#include ", "#ifdef ", "#ifndef "].iter().any(starts) {
        let message = "this line is read as a comment: there is no C preprocessor";
        findings.push(
            *Diagnostic::warning(Kind::Directive, comment, message)
                .with_help("use `.set`, `.macro` and `.if`"),
        );
    }
}

/// The length of the blanks and labels that a line starts with. Only there does `#` start a comment.
fn labels_length(line: &[u8]) -> usize {
    let mut rest = line.trim_ascii_start();
    loop {
        let word = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
        match rest[word..].trim_ascii_start() {
            [b':', after @ ..] if word > 0 => rest = after.trim_ascii_start(),
            _ => return line.len() - rest.len(),
        }
    }
}

/// Whether there is code before a comment on its first line, and after it on its last.
fn is_inside_statement(code: &[u8], start: usize, end: usize) -> bool {
    let is_mark = |byte: &&u8| !b" \t".contains(byte);
    let (before, after) = (code[..start].iter().rfind(is_mark), code[end..].iter().find(is_mark));
    before.is_some_and(|&byte| byte != b'\n') && after.is_some_and(|&byte| byte != b'\n')
}

impl Line<'_> {
    /// The blanks in front of the statement, up to a bound that no text with a use for them reaches.
    pub(crate) fn indent(&self) -> u8 {
        (self.statement_start - self.start).min(MOST_INDENT) as u8
    }

    pub fn statement_span(&self) -> Span {
        Span::new(self.statement_start, self.statement_start + self.statement.len())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let (text, code) = (self.source.text(), self.source.code());
        let (bytes, start, number) = (code.as_bytes(), self.at, self.number);
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
        let stop = start + memchr3(b'\n', b';', b'/', rest).unwrap_or(rest.len());
        let (last, end) = match bytes.get(stop) {
            None | Some(b'\n') => (stop, stop),
            _ => ends_with_comment(code, start, stop),
        };
        self.at = end + 1;
        self.number += match self.source.code {
            None => 1,
            Some(_) => memchr_iter(b'\n', &text.as_bytes()[start..self.at.min(text.len())]).count() as u32,
        };
        let indented = code[start..last].trim_ascii_end();
        let statement = indented.trim_ascii_start();
        let statement_start = start + indented.len() - statement.len();
        Some(Line { number, start, whole: &text[start..end], statement, statement_start })
    }
}

/// Where a line's code ends, and where the line does, given the first place where a comment may start.
fn ends_with_comment(code: &str, start: usize, stop: usize) -> (usize, usize) {
    let bytes = code.as_bytes();
    let end = memchr(b'\n', &bytes[stop..]).map_or(bytes.len(), |more| stop + more);
    // Only a quote can hide a comment's mark.
    if matches!(bytes[stop..], [b';', ..] | [b'/', b'/', ..])
        && memchr2(b'"', b'\'', &bytes[start..stop]).is_none()
    {
        return (stop, end);
    }
    (start + without_comment(&code[start..end]).len(), end)
}

/// The line up to its `;` or `//` comment.
pub fn without_comment(line: &str) -> &str {
    line[..find_mark(line.as_bytes(), &["//", ";"]).unwrap_or(line.len())].trim_ascii_end()
}

/// Where the first of the marks is, outside quotes.
pub fn find_mark(line: &[u8], marks: &[&str]) -> Option<usize> {
    let (mut at, mut strings_close) = (0, true);
    while at < line.len() {
        at += match line[at..] {
            [b'\'', b'\\', _, b'\'', ..] => 4,
            [b'\'', _, b'\'', ..] => 3,
            [b'"', ..] if strings_close => {
                let length = string_length(&line[at..]);
                strings_close = length.is_some();
                length.unwrap_or(1)
            }
            [first, ..]
                if first.is_ascii_punctuation()
                    && marks.iter().any(|mark| line[at..].starts_with(mark.as_bytes())) =>
            {
                return Some(at);
            }
            _ => 1,
        };
    }
    None
}

/// The length of the quoted string that a text starts with, if it ends on its line.
pub fn string_length(text: &[u8]) -> Option<usize> {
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

/// Widens a span that starts or ends inside a character.
pub fn whole_characters(text: &str, span: Span) -> Span {
    let is_boundary = |at: &usize| text.is_char_boundary(*at);
    let start = (0..=text.len().min(span.start as usize)).rfind(is_boundary).unwrap_or(0);
    Span::new(start, (span.end as usize..text.len()).find(is_boundary).unwrap_or(text.len()))
}
