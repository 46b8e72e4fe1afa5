//! The shapes of the lines in tools' listings: what surrounds an instruction, and what is not one.

use std::ops::Deref;

use arrayvec::ArrayVec;
use gfxasm_asm::RowKind;
use gfxasm_asm::source::Line;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::{Span, Target};

use crate::detection::Dialect;
use crate::text::{hex_value, is_decimal, is_hex, single_spaced, starts_with_any, without_0x};

/// The dwords of one line. There is room for more than the longest instruction.
#[derive(Clone, Debug, Default)]
pub struct Words(ArrayVec<u32, 8>);

impl Words {
    fn from_bytes(bytes: &[u8]) -> Words {
        Words(bytes.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk)).take(8).collect())
    }

    /// An instruction if the words are exactly one with a known opcode, and otherwise data.
    pub fn kind(&self, target: Target) -> RowKind {
        let is_one = !self.is_empty()
            && matches!(decode(self, target), Decoded::Instruction(one) if one.words() == &**self);
        if is_one { RowKind::Instruction } else { RowKind::Data }
    }

    pub fn append(&mut self, more: &[u32]) -> bool {
        self.0.try_extend_from_slice(more).is_ok()
    }

    /// Takes the dwords or the bytes that a text starts with.
    fn take(text: &mut &str) -> Words {
        let (mut bytes, mut rest) = (ArrayVec::<u8, 32>::new(), *text);
        while !bytes.is_full() && !rest.is_empty() {
            let (token, after) = split_word(rest);
            // Markup may touch the last word.
            let digits = without_0x(token.split([',', '*', '<', '`', '|']).next().unwrap_or_default());
            let after = if token.contains('<') { "" } else { after };
            match (hex_value(digits), digits.len(), bytes.len() % 4) {
                (Some(value), 8, 0) => _ = bytes.try_extend_from_slice(&(value as u32).to_le_bytes()),
                (Some(value), 2, _) => bytes.push(value as u8),
                _ => break,
            }
            rest = after;
            if bytes.len() % 4 == 0 {
                *text = rest;
            }
        }
        Words::from_bytes(&bytes)
    }
}

impl Deref for Words {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

/// A line without the address and words that a tool put around it.
#[derive(Default)]
pub struct ListingLine<'a> {
    pub text: &'a str,
    /// Where `text` starts in the source.
    pub start: usize,
    pub address: Option<u64>,
    pub words: Words,
    /// The tool that writes lines of this shape.
    pub shape: Option<Dialect>,
    /// Whether the shape is one that nothing but a listing has.
    pub is_certain: bool,
    /// Whether the line starts with words and no address, as a dump of data may too.
    pub has_leading_words: bool,
    /// The name in objdump's `0000 <name>:`.
    pub label: Option<&'a str>,
}

impl<'a> ListingLine<'a> {
    pub fn new(line: &Line<'a>) -> ListingLine<'a> {
        let mut listed = ListingLine { text: line.statement, ..ListingLine::default() };
        let (before, rest) = line.whole.split_at(line.statement_start - line.start);
        if !line.statement.is_empty() {
            listed.shape = listed.read_leading_comments(before).or_else(|| listed.read_prefix());
            listed.is_certain = listed.address.is_some() || listed.shape == Some(Dialect::Clrx);
        }
        if listed.words.is_empty() && !listed.text.is_empty() {
            let shape = listed.read_comment(&rest[line.statement.len()..]);
            listed.shape = listed.shape.or(shape);
        }
        listed.start = line.statement_start + line.statement.len() - listed.text.len();
        listed
    }

    /// Steps over the last few bytes of the code, where a `.byte` after them says the same.
    pub fn step_over_odd_bytes(&mut self) {
        if let Some((bytes, _)) = self.address.and_then(|_| self.text.split_once(".byte"))
            && bytes.split_ascii_whitespace().all(is_hex)
        {
            (self.text, self.start) = (&self.text[bytes.len()..], self.start + bytes.len());
        }
    }

    pub fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    pub fn cursor(&self) -> Cursor<'a> {
        Cursor::new(self.text, self.start)
    }

    /// CLRX: `/*000000000010*/`, `/*8380ff00 0000ffff*/`, or both.
    fn read_leading_comments(&mut self, mut before: &str) -> Option<Dialect> {
        for _ in 0..2 {
            let Some((comment, after)) = before.split_once("/*").and_then(|parts| parts.1.split_once("*/"))
            else {
                break;
            };
            let comment = comment.trim_ascii();
            before = after;
            let (first, after) = split_word(comment);
            let (digits, mut rest) = (first.trim_end_matches(':'), comment);
            if is_hex(digits) && (digits.len() > 8 || first.ends_with(':')) {
                (self.address, rest) = (hex_value(digits), after);
            }
            let words = Words::take(&mut rest);
            if rest.is_empty() && !words.is_empty() {
                self.words = words;
            }
        }
        (self.address.is_some() || !self.words.is_empty()).then_some(Dialect::Clrx)
    }

    fn read_prefix(&mut self) -> Option<Dialect> {
        let line = self.text.trim_start_matches(['=', '>', '*', ' ', '\t']);
        if let Some((place, mut rest)) = line.strip_prefix("pgm[").and_then(|rest| rest.split_once(']')) {
            let offset = place.rsplit('+').next().map(|offset| without_0x(offset.trim_ascii()));
            self.address = offset.and_then(hex_value);
            rest = rest.trim_start_matches(['=', ' ', '\t']);
            self.words = Words::take(&mut rest);
            self.text = rest;
            return Some(Dialect::Umr);
        }
        let (first, mut rest) = line.split_at(line.bytes().take_while(u8::is_ascii_alphanumeric).count());
        let address = hex_value(without_0x(first));
        rest = rest.trim_ascii_start();
        let mut shape = if first.starts_with("0x") { Dialect::Gdb } else { Dialect::Listing };
        if let Some((name, after)) = rest.strip_prefix('<').and_then(|rest| rest.split_once(">:")) {
            if after.is_empty() && shape != Dialect::Gdb && (address.is_some() || first.is_empty()) {
                (self.label, self.address) = (Some(name), address);
                return Some(Dialect::Objdump);
            }
            (shape, rest) = (Dialect::Gdb, after.trim_ascii_start());
        } else if let Some(after) = rest.strip_prefix(':') {
            rest = after.trim_ascii_start();
        } else {
            let mut rest = line;
            self.words = Words::take(&mut rest);
            self.text = if self.words.is_empty() { self.text } else { rest };
            self.has_leading_words = !self.words.is_empty();
            return self.has_leading_words.then_some(Dialect::Listing);
        }
        let words = Words::take(&mut rest);
        // `1:` and `add:` are labels.
        let is_address = first.len() >= 4
            && first.starts_with(|digit: char| digit.is_ascii_digit())
            && !rest.is_empty()
            && (first.starts_with('0') || !is_decimal(first));
        self.address = Some(address.filter(|_| is_address || !words.is_empty())?);
        (self.words, self.text) = (words, rest);
        Some(shape)
    }

    /// `// 000000000010: BF8C0F70 <f+0x8>`, `; bf8c0f70`, or `; encoding: [0x70,0x0f,0x8c,0xbf]`.
    fn read_comment(&mut self, after: &str) -> Option<Dialect> {
        // Another tool may have put a remark of its own in front.
        let last = || after.rfind("//").map(|at| &after[at..]).filter(|last| last.contains(':'));
        self.read_one_comment(after).or_else(|| self.read_one_comment(last()?))
    }

    fn read_one_comment(&mut self, after: &str) -> Option<Dialect> {
        let code = after.split_once(';').map_or(after, |parts| parts.0);
        let start = code.split_once("//").map_or(code, |parts| parts.0).len();
        let mut comment = after[start..].trim_start_matches([';', '/', ' ', '\t']);
        if let Some((list, _)) = comment
            .split_once("encoding:")
            .and_then(|(_, rest)| rest.trim_ascii_start().strip_prefix('[')?.split_once(']'))
        {
            // A byte that waits for a fixup is no number, and then there are no words.
            let byte = |byte: &str| u8::from_str_radix(byte.trim_ascii().strip_prefix("0x")?, 16).ok();
            let bytes: Option<ArrayVec<u8, 32>> = list.split(',').take(32).map(byte).collect();
            self.words = Words::from_bytes(&bytes.unwrap_or_default());
            self.is_certain = true;
            return Some(Dialect::LlvmMc);
        }
        let mut address = None;
        if let Some((digits, rest)) = comment.split_once(':').filter(|(digits, _)| is_hex(digits)) {
            (address, comment) = (hex_value(digits), rest.trim_ascii_start());
        }
        // `; 0x3f800000` is how people note a value, not how tools list words.
        let is_value = address.is_none() && comment.starts_with("0x");
        let words = Words::take(&mut comment);
        if words.is_empty()
            || is_value
            || !(address.is_some()
                || comment.is_empty()
                || comment.starts_with(['<', ';', '/'])
                || comment.starts_with("[PC="))
        {
            return None;
        }
        (self.words, self.address) = (words, self.address.or(address));
        self.is_certain |= address.is_some() || comment.starts_with("[PC=");
        Some(if address.is_some() { Dialect::Amd } else { Dialect::Listing })
    }
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) =
        text.split_at(text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

/// A line of a listing that says what the lines after it are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    /// The code of another shader, with labels of its own.
    Shader,
    /// A compiler's intermediate form, which may look like code.
    Intermediate,
}

impl Heading {
    pub fn of(text: &str) -> Option<Heading> {
        let text = &*single_spaced(text);
        if let Some(form) = text.strip_prefix("Representation:") {
            return Some(if form.contains("Assembly") { Heading::Shader } else { Heading::Intermediate });
        }
        if text.starts_with("ACO shader stage") || (text.starts_with("After ") && text.ends_with(':')) {
            return Some(Heading::Intermediate);
        }
        (starts_with_any(text, &["shader ", "** Disassembly for", ".kernel ", "disasm:", "DISASM:"])
            || text.ends_with(" disassembly:"))
        .then_some(Heading::Shader)
    }
}

/// The number in ACO's `(then repeated 3 times)`.
pub fn repeat_count(text: &str) -> Option<u64> {
    let (digits, _) = split_word(
        text.strip_prefix("(then")?.trim_ascii_start().strip_prefix("repeated")?.trim_ascii_start(),
    );
    is_decimal(digits).then(|| digits.parse().unwrap_or(u64::MAX))
}
