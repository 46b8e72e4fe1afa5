//! Takes the names in directives, and splits the arguments of a macro call or `.irp` by LLVM's rules.
//!
//! A comma or a blank ends an argument, unless it is in round brackets or the blank is next to an
//! operator. Square brackets do not group.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::word::is_word_byte;

use crate::symbols::is_numeric;

/// Takes a name, a quoted name or the digits of a numeric label.
#[inline(always)]
pub fn symbol_name<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    if cursor.peek() == b'"' {
        return cursor.string().ok();
    }
    let word = cursor.peek_word();
    if word.is_empty() || (cursor.peek().is_ascii_digit() && !is_numeric(word)) {
        return None;
    }
    cursor.advance(word.len());
    Some(word)
}

/// Takes a name or a quoted name, and gives its place.
pub(super) fn expect_symbol<'a>(cursor: &mut Cursor<'a>) -> Fallible<(&'a str, Span)> {
    let start = cursor.position();
    let name = if cursor.at_number() { None } else { symbol_name(cursor) };
    Ok((name.ok_or_else(|| cursor.expected("the name of a symbol"))?, cursor.since(start)))
}

/// Takes `name=`, if that comes next.
pub(super) fn keyword<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let mut ahead = *cursor;
    let name = ahead.identifier().filter(|_| ahead.peek() == b'=' && ahead.peek_at(1) != b'=')?;
    ahead.advance(1);
    *cursor = ahead;
    Some(name)
}

/// Takes one argument, but not the comma after it. Strings lose their quotes.
pub(super) fn argument(cursor: &mut Cursor) -> Fallible<String> {
    let (start, mut value) = (cursor.position(), String::new());
    let (mut depth, mut blank_ends_it) = (0usize, false);
    while !cursor.at_end() {
        let is_operator = b"+-~/*=|^&!<>".contains(&cursor.peek()) || cursor.peek_word() == ".";
        if depth == 0 && (cursor.peek() == b',' || (blank_ends_it && !is_operator)) {
            break;
        }
        let rest = cursor.rest();
        let before = cursor.position();
        match cursor.peek() {
            b'"' => value += cursor.string()?,
            byte => {
                let length = match rest.as_bytes() {
                    [b'\'', b'\\', _, b'\'', ..] => 4,
                    [b'\'', _, b'\'', ..] => 3,
                    _ if is_word_byte(byte) => cursor.peek_word().len(),
                    _ => rest.chars().next().map_or(1, char::len_utf8),
                };
                depth =
                    if byte == b'(' { depth + 1 } else { depth.saturating_sub(usize::from(byte == b')')) };
                value += &rest[..length];
                cursor.advance(length);
            }
        }
        let blanks = &rest[cursor.since(before).range().len()..cursor.position() - before];
        if depth > 0 {
            value += blanks;
        }
        blank_ends_it = !blanks.is_empty() && !is_operator;
    }
    if depth > 0 {
        return Err(Diagnostic::error(
            Kind::Syntax,
            cursor.since(start),
            "this argument has a `(` with no `)`",
        ));
    }
    Ok(value)
}

/// Takes `<text>`, the quoting that `.altmacro` adds. In it, `!` escapes a character.
pub(super) fn angled(cursor: &mut Cursor) -> Option<String> {
    let mut characters = cursor.rest().strip_prefix('<')?.char_indices();
    let mut value = String::new();
    loop {
        match characters.next()? {
            (at, '>') => {
                cursor.advance(at + 2);
                return Some(value);
            }
            (_, '!') => value.push(characters.next()?.1),
            (_, character) => value.push(character),
        }
    }
}
