//! Splits a line into tokens for highlighting. It takes any text, valid or not.

use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::encode::Mnemonic;
use gfxasm_codec::syntax::register::without_half;
use gfxasm_codec::syntax::statement::PAIRING;
use gfxasm_codec::syntax::word::is_word_byte;
use gfxasm_isa::{Group, NAMED_REGISTERS, REGISTER_FILES};

/// More than a screen shows of one line.
const MAX_TOKENS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    Comment,
    Mnemonic,
    /// A vector or accumulation register.
    Vector,
    /// A numbered scalar register.
    Scalar,
    /// A register with a name, such as `vcc`.
    Special,
    Number,
    /// Any other word in an instruction: a modifier, a counter, or the name of a value.
    Modifier,
    /// A label or symbol.
    Label,
    Directive,
    String,
}

impl TokenKind {
    /// The variant's name in lower case.
    pub fn name(self) -> &'static str {
        [
            "comment",
            "mnemonic",
            "vector",
            "scalar",
            "special",
            "number",
            "modifier",
            "label",
            "directive",
            "string",
        ][self as usize]
    }
}

/// The tokens of a line that starts at `base` in the source. Punctuation has none.
pub fn tokens(line: &str, base: usize, is_symbol: &dyn Fn(&str) -> bool) -> Vec<Token> {
    let (mut tokens, mut at): (Vec<Token>, usize) = (Vec::new(), 0);
    let (mut mnemonic, mut has_head): (Option<Mnemonic>, bool) = (None, false);
    while at < line.len() && tokens.len() < MAX_TOKENS {
        let rest = &line[at..];
        let (length, kind) = match rest.as_bytes() {
            [b';', ..] | [b'/', b'/', ..] => (rest.len(), Some(TokenKind::Comment)),
            [b'#', ..] if tokens.is_empty() => (rest.len(), Some(TokenKind::Comment)),
            [b'/', b'*', ..] => {
                (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), Some(TokenKind::Comment))
            }
            [b'"', ..] => (string_length(rest), Some(TokenKind::String)),
            [b':', ..] if mnemonic.is_some() && rest.starts_with(PAIRING) => {
                (mnemonic, has_head) = (None, false);
                (PAIRING.len(), None)
            }
            [byte, ..] if is_word_byte(*byte) => word(line, at, has_head, mnemonic, is_symbol),
            _ => (rest.chars().next().map_or(1, char::len_utf8), None),
        };
        if kind == Some(TokenKind::Mnemonic) {
            mnemonic = Mnemonic::find(&rest[..length]);
        }
        has_head |= mnemonic.is_some() || kind == Some(TokenKind::Directive);
        tokens.extend(kind.map(|kind| Token { span: Span::new(base + at, base + at + length), kind }));
        at += length;
    }
    tokens
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let closes = |byte: u8| {
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    };
    text.bytes().skip(1).position(closes).map_or(text.len(), |at| at + 2)
}

/// `has_head` says that a mnemonic or a directive has been passed.
fn word(
    line: &str,
    at: usize,
    has_head: bool,
    mnemonic: Option<Mnemonic>,
    is_symbol: &dyn Fn(&str) -> bool,
) -> (usize, Option<TokenKind>) {
    let text = &line[at..];
    let length = text.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(text.len());
    let (word, rest) = text.split_at(length);
    // `a16` and `scc` are registers as operands, and modifiers after them.
    let is_modifier = || {
        let is_past_operand =
            line[..at].rsplit_once(',').is_some_and(|(_, since)| !since.trim_ascii().is_empty());
        let forms = mnemonic.filter(|_| is_past_operand).map_or(&[][..], |mnemonic| mnemonic.forms);
        forms.iter().flat_map(|form| form.syntax().modifiers).any(|modifier| modifier.name == word)
    };
    if let Some((length, kind)) = register(word, rest).filter(|_| !is_modifier()) {
        return (length, Some(kind));
    }
    let is_number = word.strip_prefix('.').unwrap_or(word).starts_with(|first: char| first.is_ascii_digit());
    let kind = match () {
        _ if is_number => Some(TokenKind::Number),
        _ if !has_head && rest.starts_with(':') => Some(TokenKind::Label),
        _ if !has_head && Mnemonic::find(word).is_some() => Some(TokenKind::Mnemonic),
        _ if is_symbol(word) => Some(TokenKind::Label),
        _ if !has_head && word.starts_with('.') => Some(TokenKind::Directive),
        _ => mnemonic.map(|_| TokenKind::Modifier),
    };
    (length, kind)
}

/// A register, with the range in brackets that follows it.
fn register(word: &str, rest: &str) -> Option<(usize, TokenKind)> {
    if NAMED_REGISTERS.iter().any(|register| register.name.eq_ignore_ascii_case(word)) {
        return Some((word.len(), TokenKind::Special));
    }
    let prefix = without_half(word).trim_end_matches(|last: char| last.is_ascii_digit());
    let file = REGISTER_FILES.iter().find(|file| file.prefix.eq_ignore_ascii_case(prefix))?;
    let range = match prefix.len() == word.len() {
        true => rest
            .strip_prefix('[')?
            .bytes()
            .position(|byte| matches!(byte, b']' | b';'))
            .filter(|&end| rest.as_bytes()[end + 1] == b']')
            .map_or(0, |end| end + 2),
        false => 0,
    };
    Some((word.len() + range, if file.group == Group::Sgpr { TokenKind::Scalar } else { TokenKind::Vector }))
}
