//! A text as it was pasted, and the same without what surrounds code in a post or a terminal.
//!
//! Both are as long as the original, so spans hold in all three.

use std::borrow::Cow;

use gfxasm_asm::limits::MAX_INPUT_BYTES;
use gfxasm_asm::source::{Line, find_mark, whole_characters};
use gfxasm_asm::{Setup, Source};
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};
use gfxasm_codec::encode::is_mnemonic;
use memchr::{memchr, memchr_iter, memchr3, memchr3_iter, memmem, memrchr};

use crate::characters::plain_characters;
use crate::detection::Dialect;
use crate::frames::unframed;
use crate::resemblance::looks_like_instruction;

/// Starts each processor's part in the output of `hipcc -S`.
const BUNDLE_PART: &str = "# __CLANG_OFFLOAD_BUNDLE____START__ ";

pub struct Paste<'a> {
    pub(crate) original: &'a str,
    /// With plain characters, and otherwise as it is. Empty if the original is too large.
    pub(crate) written: Source<'a>,
    /// The same without quoting, and with each `#` comment as LLVM takes it, if that differs.
    tidied: Option<Source<'a>>,
    /// Where the lines start that belong to a post or a terminal session, not to the code in it.
    markup: Vec<usize>,
    /// The tool whose table the code was taken out of.
    pub(crate) tool: Option<Dialect>,
}

impl<'a> Paste<'a> {
    /// A strict one loses only its byte order mark.
    pub fn new(original: &'a str, is_strict: bool) -> Self {
        let mut text = Cow::Borrowed(if original.len() > MAX_INPUT_BYTES { "" } else { original });
        let (mut tidied, mut markup, mut tool) = (None, Vec::new(), None);
        if is_strict {
            text = text.strip_prefix('\u{feff}').map(|rest| Cow::Owned(format!("   {rest}"))).unwrap_or(text);
        } else {
            if !text.is_ascii() || memchr3(b'\r', 0x1b, 0x0c, text.as_bytes()).is_some() {
                text = Cow::Owned(plain_characters(&text));
            }
            tidied = has_markup(text.as_bytes()).then(|| unquoted(&text, &mut markup));
            if let Some(found) = unframed(tidied.as_deref().unwrap_or(&text)) {
                (tidied, tool) = (Some(found.text), found.tool);
                markup.extend(found.markup);
                markup.sort_unstable();
            }
            tidied = with_trailing_comments(tidied.as_deref().unwrap_or(&text)).or(tidied);
        }
        Paste { original, written: Source::new(text), tidied: tidied.map(Source::new), markup, tool }
    }

    pub fn with_setup(self, setup: Setup<'a>) -> Self {
        Paste {
            written: self.written.with_setup(setup),
            tidied: self.tidied.map(|tidied| tidied.with_setup(setup)),
            ..self
        }
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.original.len() > MAX_INPUT_BYTES
    }

    pub(crate) fn is_tidied(&self) -> bool {
        self.tidied.is_some()
    }

    /// What the importer reads.
    pub fn source(&self) -> &Source<'a> {
        self.tidied.as_ref().unwrap_or(&self.written)
    }

    pub(crate) fn is_markup(&self, line: &Line) -> bool {
        self.markup.binary_search(&line.start).is_ok()
    }

    /// For a text without statements: says so, if its comments hold instructions.
    pub(crate) fn commented_code(&self, severity: Severity) -> Option<Box<Diagnostic>> {
        let has_instruction = |line: &Line| {
            line.whole
                .split([' ', '\t', '/', ';', '#', '*'])
                .any(|word| word.contains('_') && is_mnemonic(word))
        };
        let line = self.source().lines().find(has_instruction)?;
        let notice = Diagnostic::new(
            severity,
            Kind::Input,
            Span::new(line.start, line.start + line.whole.len()),
            "all of this text is comments, so there is no code",
        );
        Some(notice.with_help("take away the comment marks around the instructions"))
    }

    /// Widens spans that start or end inside a character that was replaced by a shorter one.
    pub(crate) fn align_spans(&self, diagnostics: &mut [Diagnostic]) {
        for diagnostic in diagnostics {
            diagnostic.span = whole_characters(self.original, diagnostic.span);
            if let Some(fix) = &mut diagnostic.fix {
                fix.span = whole_characters(self.original, fix.span);
            }
        }
    }
}

fn has_markup(text: &[u8]) -> bool {
    let starts_line =
        |at: usize| text[..at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|&byte| byte == b'\n');
    memchr3_iter(b'`', b'>', b'$', text).chain(memmem::find_iter(text, b"~~~")).any(starts_line)
        || memmem::find(&text[..text.len().min(256)], BUNDLE_PART.as_bytes()).is_some()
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
            gpu_parts += usize::from(processor.contains("amdgcn"));
            is_other_part = gpu_parts > 1 || !processor.contains("amdgcn");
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

/// The text with `;` for each `#` that starts a comment after a statement, as other assemblers allow.
fn with_trailing_comments(text: &str) -> Option<String> {
    let (bytes, mut changed, mut done) = (text.as_bytes(), None, 0);
    for hit in memchr_iter(b'#', bytes) {
        if hit < done {
            continue;
        }
        let start = memrchr(b'\n', &bytes[..hit]).map_or(0, |at| at + 1);
        done = memchr(b'\n', &bytes[hit..]).map_or(bytes.len(), |more| hit + more);
        let line = text[start..done].trim_ascii_start();
        // There, `#` can also mark a flag or a type.
        if line.starts_with(".section") || line.starts_with(".type") {
            continue;
        }
        if let Some(at @ 1..) = find_mark(line.as_bytes(), &["#", "//", ";"])
            && line[at..].starts_with('#')
        {
            let at = done - line.len() + at;
            changed.get_or_insert_with(|| text.to_owned()).replace_range(at..=at, ";");
        }
    }
    changed
}
