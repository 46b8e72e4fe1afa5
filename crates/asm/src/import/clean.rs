//! Undoes what editors, terminals and forums do to text.
//!
//! Every replacement is as long as what it replaces, so spans hold in the original.

use std::borrow::Cow;

use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span};
use memchr::{memchr, memchr2_iter, memchr3, memchr3_iter, memrchr};

use super::lines::{JOINED, Lines, find_comment, string_length};
use super::scan::Scan;
use super::{looks_like_instruction, scan};

/// Starts each processor's part in the output of `hipcc -S`.
const BUNDLE_PART: &str = "# __CLANG_OFFLOAD_BUNDLE____START__ ";

pub struct CleanText<'a> {
    text: Cow<'a, str>,
    /// The same with `/* */` and `#` comments blanked, if it has any.
    code: Option<String>,
    /// Where the lines start that belong to a post or a terminal session, not to the code in it.
    markup: Vec<usize>,
    /// Each with its topic.
    pub findings: Vec<(&'static str, Box<Diagnostic>)>,
}

impl<'a> CleanText<'a> {
    pub fn new(original: &'a str) -> Self {
        let mut text = Cow::Borrowed(original);
        if !original.is_ascii() || memchr3(b'\r', 0x1b, 0x0c, original.as_bytes()).is_some() {
            text = Cow::Owned(plain_characters(original));
        }
        let mut markup = Vec::new();
        if has_markup(text.as_bytes()) {
            text = Cow::Owned(unquoted(&text, &mut markup));
        }
        let mut findings = Vec::new();
        let code = blank_comments(&text, &mut findings);
        CleanText { text, code, markup, findings }
    }

    /// The text that spans refer to, with its comments.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text's first bytes, if it has so many, and if what follows them has no bearing on their lines.
    pub fn plain_start(&self, length: usize) -> Option<&str> {
        self.text.get(..length).filter(|_| self.code.is_none() && self.markup.is_empty())
    }

    /// The text with its block comments blanked and, if it has any, with them kept.
    pub fn into_texts(self) -> (String, Option<String>) {
        let text = self.text.into_owned();
        match self.code {
            Some(code) => (code.replace(char::from(JOINED), "\n"), Some(text)),
            None => (text, None),
        }
    }

    /// Widens spans that start or end inside a character that was replaced by a shorter one.
    pub fn align_spans(original: &str, diagnostics: &mut [Diagnostic]) {
        for diagnostic in diagnostics {
            diagnostic.span = whole_characters(original, diagnostic.span);
            if let Some(fix) = &mut diagnostic.fix {
                fix.span = whole_characters(original, fix.span);
            }
        }
    }

    pub fn lines(&self) -> Lines<'_> {
        let code = self.code.as_deref().unwrap_or(&self.text);
        Lines::new(&self.text, code, &self.markup)
    }
}

pub fn whole_characters(text: &str, span: Span) -> Span {
    let is_boundary = |at: &usize| text.is_char_boundary(*at);
    let start = (0..=text.len().min(span.start as usize)).rfind(is_boundary).unwrap_or(0);
    Span::new(start, (span.end as usize..text.len()).find(is_boundary).unwrap_or(text.len()))
}

/// Replaces typographic and invisible characters outside strings, colour codes and odd line ends.
fn plain_characters(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    let mut strings_close = true;
    while let Some(at) = rest.bytes().position(|byte| !matches!(byte, b' '..=b'~' | b'\t') || byte == b'"') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let Some(character) = rest.chars().next() else { break };
        let mut length = character.len_utf8();
        let in_exponent = matches!(text.as_bytes(), [.., b'0'..=b'9' | b'.', b'e' | b'E']);
        let replacement = match character {
            '"' if strings_close => {
                let string = string_length(rest.as_bytes()).filter(|&length| !rest[..length].contains('\r'));
                (strings_close, length) = (string.is_some(), string.unwrap_or(1));
                &rest[..length]
            }
            '\r' if rest[1..].trim_start_matches('\r').starts_with('\n') => {
                length = rest.len() - rest.trim_start_matches('\r').len();
                ""
            }
            '\r' => {
                (strings_close, length) = (true, rest.len() - rest.trim_start_matches('\r').len());
                text.extend(std::iter::repeat_n('\n', length - 1));
                rest = &rest[length - 1..];
                length = 1;
                "\n"
            }
            '\n' => {
                strings_close = true;
                "\n"
            }
            '\u{1b}' => {
                let digits =
                    rest.bytes().skip(2).take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
                let is_colour = rest[1..].starts_with('[')
                    && rest.as_bytes().get(2 + digits).is_some_and(u8::is_ascii_alphabetic);
                length = if is_colour { digits + 3 } else { 1 };
                ""
            }
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' => {
                if in_exponent {
                    "-00"
                } else {
                    "-"
                }
            }
            '\u{201c}' | '\u{201d}' if text.ends_with([' ', '\t', ',']) => "\"",
            '\u{201d}' => "\"  ",
            '\u{2026}' => "...",
            '\u{ff0c}' => ",",
            '\u{ff1a}' => ":",
            '\u{ff1b}' => ";",
            '\u{feff}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{ad}'
            | '\u{1a}' => "",
            _ if character.is_whitespace() => "",
            _ => &rest[..length],
        };
        text.extend(std::iter::repeat_n(' ', length - replacement.len()));
        text.push_str(replacement);
        rest = &rest[length..];
    }
    text + rest
}

fn has_markup(text: &[u8]) -> bool {
    let starts_line =
        |at: usize| text[..at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|&byte| byte == b'\n');
    memchr3_iter(b'`', b'>', b'$', text).chain(scan::places(text, b"~~~")).any(starts_line)
        || scan::find(&text[..text.len().min(256)], BUNDLE_PART.as_bytes()).is_some()
}

/// Blanks `>` quoting and backticks, and notes what is not the code: fences and the prose around
/// them, shell prompts, and all parts of a bundle but the first GPU's.
fn unquoted(text: &str, markup: &mut Vec<usize>) -> String {
    fn content(line: &str) -> &str {
        line.trim_start_matches([' ', '\t', '>'])
    }
    let is_inline =
        |line: &str| line.starts_with('`') && line.ends_with('`') && !line.trim_matches('`').is_empty();
    let is_fence = |line: &str| (line.starts_with("```") || line.starts_with("~~~")) && !is_inline(line);
    let has_prose = text.lines().filter(|line| is_fence(content(line).trim_end())).count() >= 2;
    let (mut result, mut is_fenced) = (String::with_capacity(text.len()), false);
    let (mut gpu_parts, mut is_other_part) = (0, false);
    for line in text.split_inclusive('\n') {
        let (rest, start) = (content(line), result.len());
        let words = rest.trim_end();
        result.extend(std::iter::repeat_n(' ', line.len() - rest.len()));
        if is_inline(words) {
            result += &rest.replace('`', " ");
            continue;
        }
        result += rest;
        let is_code = || words.is_empty() || words.starts_with('.') || looks_like_instruction(words);
        is_fenced ^= is_fence(words);
        if let Some(processor) = words.strip_prefix(BUNDLE_PART) {
            gpu_parts += usize::from(processor.has("amdgcn"));
            is_other_part = gpu_parts > 1 || !processor.has("amdgcn");
        }
        if is_other_part
            || is_fence(words)
            || words.starts_with("$ ")
            || (has_prose && !is_fenced && !is_code())
        {
            markup.push(start);
        }
    }
    result
}

fn blank_comments(text: &str, findings: &mut Vec<(&'static str, Box<Diagnostic>)>) -> Option<String> {
    let bytes = text.as_bytes();
    let (mut code, mut done, mut blocks_close) = (None::<Vec<u8>>, 0, true);
    let mut line_end = 0;
    for hit in memchr2_iter(b'#', b'*', bytes) {
        if hit < done {
            continue;
        }
        if hit >= line_end {
            line_end = memchr(b'\n', &bytes[hit..]).map_or(bytes.len(), |more| hit + more);
        }
        let from = memrchr(b'\n', &bytes[done..hit]).map_or(done, |at| done + at + 1);
        let start = find_comment(&bytes[from..line_end], true).map_or(line_end, |at| from + at);
        done = line_end;
        if text[start..].starts_with("/*") {
            let close = blocks_close.then(|| scan::find(&bytes[start + 2..], b"*/")).flatten();
            done = close.map_or(line_end, |at| start + at + 4);
            if std::mem::replace(&mut blocks_close, close.is_some()) && close.is_none() {
                let error = Diagnostic::error(
                    Kind::Syntax,
                    Span::new(start, start + 2),
                    "this comment has no closing `*/`",
                );
                findings.push(("open comment", error));
            }
        } else if !text[start..].starts_with('#') {
            continue;
        } else if findings.is_empty()
            && ["#define ", "#include ", "#ifdef ", "#ifndef "]
                .iter()
                .any(|word| text[start..].starts_with(word))
        {
            let message = "this line is read as a comment: there is no C preprocessor";
            let warning = Diagnostic::warning(Kind::Directive, Span::new(start, line_end), message);
            findings.push(("preprocessor", warning.with_help("use `.set`, `.macro` and `.if`")));
        }
        let code = code.get_or_insert_with(|| bytes.to_vec());
        let line_break =
            if done > line_end && is_inside_statement(code, start..done) { JOINED } else { b'\n' };
        code[start..done].iter_mut().for_each(|byte| *byte = if *byte == b'\n' { line_break } else { b' ' });
    }
    code.and_then(|code| String::from_utf8(code).ok())
}

/// Whether there is code before a comment on its first line, and after it on its last.
fn is_inside_statement(code: &[u8], comment: std::ops::Range<usize>) -> bool {
    let is_blank = |byte: &&u8| b" \t".contains(byte);
    let before = code[..comment.start].iter().rev().find(|byte| !is_blank(byte));
    let after = code[comment.end..].iter().find(|byte| !is_blank(byte));
    before.is_some_and(|&byte| byte != b'\n') && after.is_some_and(|byte| !b"\n;/#".contains(byte))
}
