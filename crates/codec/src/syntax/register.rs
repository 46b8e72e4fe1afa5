//! Reads the names of registers, whichever processors have them.

use gfxasm_isa::{NAMED_REGISTERS, NamedRegister, REGISTER_FILES, RegisterFile};

use super::cursor::Cursor;
use super::expression::{self, Symbols};
use super::word::is_word_byte;
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span};

/// What follows a register to name its low half, and its high half.
pub const HALVES: [&str; 2] = [".l", ".h"];

/// `v1` for `v1.h`, and any other word as it is.
pub fn without_half(word: &str) -> &str {
    HALVES.iter().find_map(|half| word.strip_suffix(half)).unwrap_or(word)
}

/// Each refers to the first entry in the tables with its name, which may be another processor's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Register {
    Numbered {
        file: &'static RegisterFile,
        first: u32,
        count: u32,
    },
    Named(&'static NamedRegister),
    /// `v1.l` or `v1.h`.
    Half {
        file: &'static RegisterFile,
        number: u32,
        is_high: bool,
    },
}

/// Takes a register or a range of them, if one comes next.
#[inline(never)]
pub fn register(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<Option<Register>> {
    Ok(register_and_word(cursor, symbols)?.map(|found| found.0))
}

/// Like [`register`], with the word that is all of the register, or nothing for a range.
#[inline(always)]
pub(super) fn register_and_word<'a>(
    cursor: &mut Cursor<'a>,
    symbols: &dyn Symbols,
) -> Fallible<Option<(Register, &'a str)>> {
    let with_name = |found: &'static NamedRegister| (Register::Named(found), found.name);
    let bytes = cursor.bytes();
    let mut at = 0;
    while at < bytes.len() && bytes[at].is_ascii_lowercase() {
        at += 1;
    }
    let letters = &bytes[..at];
    if letters.is_empty() {
        return Ok(None);
    }
    let Some(file) = file_named(letters) else { return Ok(named(cursor).map(with_name)) };
    let mut first = 0u64;
    while at < bytes.len() && bytes[at].is_ascii_digit() && first <= u32::MAX.into() {
        first = 10 * first + u64::from(bytes[at] - b'0');
        at += 1;
    }
    if (at < bytes.len() && is_word_byte(bytes[at])) || first > u32::MAX.into() {
        let has_number = at > letters.len() && first <= u32::MAX.into();
        let half = if has_number { half(cursor, at, file, first as u32) } else { None };
        return Ok(half.map(|half| (half, "")).or_else(|| named(cursor).map(with_name)));
    }
    if at > letters.len() {
        let word = cursor.ahead(at);
        cursor.advance(at);
        return Ok(Some((Register::Numbered { file, first: first as u32, count: 1 }, word)));
    }
    let (start, before) = (cursor.position(), cursor.mark());
    cursor.advance(at);
    if !cursor.eat(b'[') {
        cursor.back_to(before);
        return Ok(None);
    }
    let first = register_number(cursor, symbols)?;
    let last = if cursor.eat(b':') { register_number(cursor, symbols)? } else { first };
    cursor.expect(b']')?;
    if last < first {
        return Err(backwards(file.prefix, first, last, cursor.since(start)));
    }
    let half = if first == last { half(cursor, 0, file, first) } else { None };
    Ok(Some((half.unwrap_or(Register::Numbered { file, first, count: last - first + 1 }), "")))
}

/// Takes the word here, if from its byte `at` on it names a half of the register.
#[inline(never)]
fn half(cursor: &mut Cursor, at: usize, file: &'static RegisterFile, number: u32) -> Option<Register> {
    let word = cursor.peek_word();
    let is_high = HALVES.iter().position(|ending| word.get(at..) == Some(ending))? == 1;
    cursor.advance(word.len());
    Some(Register::Half { file, number, is_high })
}

#[inline]
fn file_named(letters: &[u8]) -> Option<&'static RegisterFile> {
    let mut files = REGISTER_FILES.iter();
    loop {
        let file = files.next()?;
        if file.prefix.as_bytes() == letters {
            return Some(file);
        }
    }
}

#[inline(never)]
fn named(cursor: &mut Cursor) -> Option<&'static NamedRegister> {
    let word = cursor.peek_word();
    let found = NAMED_REGISTERS.iter().find(|register| register.name == word)?;
    cursor.advance(word.len());
    Some(found)
}

#[inline]
fn register_number(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<u32> {
    let (length, number) = match *cursor.bytes() {
        [ones @ b'0'..=b'9', b':' | b']', ..] => (1, ones - b'0'),
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', b':' | b']', ..] => (2, 10 * (tens - b'0') + (ones - b'0')),
        _ => return computed_number(cursor, symbols),
    };
    cursor.advance(length);
    Ok(number.into())
}

#[inline(never)]
fn computed_number(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<u32> {
    let (number, span) = expression::constant(cursor, symbols)?;
    let error = |_| Diagnostic::error(Kind::Range, span, format!("there is no register {number}"));
    u16::try_from(number).map(u32::from).map_err(error)
}

#[cold]
fn backwards(prefix: &str, first: u32, last: u32, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Kind::Range, span, "this range of registers runs backwards")
        .with_replacement(format!("{prefix}[{last}:{first}]"))
}
