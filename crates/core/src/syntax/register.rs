//! Reads the names of registers, whichever processors have them.

use gfxasm_isa::{NAMED_REGISTERS, NamedRegister, REGISTER_FILES, RegisterFile};

use super::cursor::{Cursor, is_word_byte, same_word};
use super::expression::{self, Symbols};
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span};

/// Each refers to the first entry in the tables with its name, which may be another processor's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Register {
    Numbered { file: &'static RegisterFile, first: u32, count: u32 },
    Named(&'static NamedRegister),
}

/// Takes a register or a range of them, if one comes next.
#[inline(never)]
pub(crate) fn register(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<Option<Register>> {
    inlined_register(cursor, symbols)
}

/// For the one caller that reads nearly all registers.
#[inline(always)]
pub(super) fn inlined_register(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<Option<Register>> {
    let bytes = cursor.bytes();
    let mut at = 0;
    while at < bytes.len() && bytes[at].is_ascii_lowercase() {
        at += 1;
    }
    let letters = &bytes[..at];
    if letters.is_empty() {
        return Ok(None);
    }
    let Some(file) = file_named(letters) else { return Ok(named(cursor)) };
    let mut first = 0u64;
    while at < bytes.len() && bytes[at].is_ascii_digit() && first <= u32::MAX.into() {
        first = 10 * first + u64::from(bytes[at] - b'0');
        at += 1;
    }
    if (at < bytes.len() && is_word_byte(bytes[at])) || first > u32::MAX.into() {
        return Ok(named(cursor));
    }
    if at == letters.len() {
        return range(file, cursor, symbols);
    }
    cursor.advance(at);
    Ok(Some(Register::Numbered { file, first: first as u32, count: 1 }))
}

#[inline(always)]
fn file_named(letters: &[u8]) -> Option<&'static RegisterFile> {
    let mut files = REGISTER_FILES.iter();
    loop {
        let file = files.next()?;
        if same_word(file.prefix.as_bytes(), letters) {
            return Some(file);
        }
    }
}

#[inline(never)]
fn named(cursor: &mut Cursor) -> Option<Register> {
    let word = cursor.peek_word();
    let found =
        NAMED_REGISTERS.iter().find(|register| same_word(register.name.as_bytes(), word.as_bytes()))?;
    cursor.advance(word.len());
    Some(Register::Named(found))
}

/// Takes `v[4:7]`, if the prefix at the cursor has a bracket after it.
#[inline(never)]
fn range(
    file: &'static RegisterFile,
    cursor: &mut Cursor,
    symbols: &dyn Symbols,
) -> Fallible<Option<Register>> {
    let (start, mut ahead) = (cursor.position(), *cursor);
    ahead.advance(file.prefix.len());
    if !ahead.eat(b'[') {
        return Ok(None);
    }
    let first = register_number(&mut ahead, symbols)?;
    let last = if ahead.eat(b':') { register_number(&mut ahead, symbols)? } else { first };
    ahead.expect(b']')?;
    if last < first {
        return Err(backwards(file.prefix, first, last, ahead.since(start)));
    }
    *cursor = ahead;
    Ok(Some(Register::Numbered { file, first, count: last - first + 1 }))
}

#[inline(always)]
fn register_number(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<u32> {
    let (number, span) = expression::constant(cursor, symbols)?;
    if number as u64 > u16::MAX.into() { Err(no_such_register(number, span)) } else { Ok(number as u32) }
}

#[cold]
fn no_such_register(number: i64, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Kind::Range, span, format!("there is no register {number}"))
}

#[cold]
fn backwards(prefix: &str, first: u32, last: u32, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Kind::Range, span, "this range of registers runs backwards")
        .with_replacement(format!("{prefix}[{last}:{first}]"))
}
