//! Reads the numbers and names within a packed operand or a modifier.

use std::ops::RangeInclusive;

use gfxasm_isa::{Symbol, Symbols as Names};

use crate::availability::history;
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, closest, excerpt, listed};
use crate::syntax::cursor::Cursor;
use crate::syntax::expression::{self, Symbols};
use crate::target::Target;

/// Reads the arguments of a packed operand.
pub struct ArgumentReader<'a> {
    pub cursor: Cursor<'a>,
    pub symbols: &'a dyn Symbols,
    pub target: Target,
}

impl ArgumentReader<'_> {
    /// Reads to the end of the text, where nothing may be left.
    pub fn whole<T>(mut self, read: impl FnOnce(&mut ArgumentReader) -> Fallible<T>) -> Fallible<T> {
        let value = read(&mut self)?;
        self.cursor.expect_end().map(|()| value)
    }

    /// A number within `range`; `what` names it in a message.
    pub fn number(&mut self, what: &str, range: RangeInclusive<i64>) -> Fallible<u32> {
        let (value, span) = expression::constant(&mut self.cursor, self.symbols)?;
        if range.contains(&value) {
            Ok(value as u32)
        } else {
            Err(out_of_range(what, value, range, span, self.target))
        }
    }

    /// A comma, then a number within `range`.
    pub fn next_number(&mut self, what: &str, range: RangeInclusive<i64>) -> Fallible<u32> {
        self.cursor.expect(b',')?;
        self.number(what, range)
    }

    /// One of the names, with its prefix.
    pub fn name(&mut self, what: &str, names: &'static Names) -> Fallible<&'static Symbol> {
        let (start, word) = (self.cursor.position(), self.cursor.peek_word());
        if word.is_empty() {
            return Err(self.cursor.expected(what));
        }
        self.cursor.advance(word.len());
        let found =
            word.strip_prefix(names.prefix).and_then(|name| names.by_name(name, self.target.processor));
        found.ok_or_else(|| unknown_name(word, self.cursor.since(start), what, names, self.target))
    }

    /// A name, or else a number up to `max`. The symbol is given only for a name.
    pub fn name_or_number(
        &mut self,
        what: &str,
        names: &'static Names,
        max: u32,
    ) -> Fallible<(u32, Option<&'static Symbol>)> {
        let word = self.cursor.peek_word();
        let is_listed =
            names.entries.iter().any(|symbol| word.strip_prefix(names.prefix) == Some(symbol.name));
        let is_unknown = !word.is_empty()
            && matches!(expression::evaluate(&mut self.cursor.clone(), self.symbols), Ok(None));
        if !self.cursor.at_number() && (is_listed || is_unknown) {
            return self.name(what, names).map(|symbol| (symbol.value, Some(symbol)));
        }
        Ok((self.number(what, 0..=i64::from(max))?, None))
    }
}

#[cold]
pub(crate) fn out_of_range(
    what: &str,
    value: i64,
    range: RangeInclusive<i64>,
    span: Span,
    target: Target,
) -> Box<Diagnostic> {
    let allowed = match range.into_inner() {
        (min, max) if min == max => format!("{min}"),
        (min, max) => format!("from {min} to {max}"),
    };
    Diagnostic::error(Kind::Range, span, format!("{what} must be {allowed} on {target}, not {value}"))
}

#[cold]
pub(crate) fn unknown_name(
    word: &str,
    span: Span,
    what: &str,
    names: &'static Names,
    target: Target,
) -> Box<Diagnostic> {
    const MOST_LISTED: usize = 16;
    let same = names.entries.iter().filter(|symbol| word.strip_prefix(names.prefix) == Some(symbol.name));
    let having: gfxasm_isa::Processors = same.map(|symbol| symbol.processors).collect();
    if !having.is_empty() {
        let message = format!("{target} has no `{word}`: {}", history(having, target.processor));
        return Diagnostic::error(Kind::Unavailable, span, message);
    }
    let known: Vec<String> =
        names.on(target.processor).map(|symbol| format!("{}{}", names.prefix, symbol.name)).collect();
    let error =
        Diagnostic::error(Kind::OperandClass, span, format!("`{}` is not {what} on {target}", excerpt(word)));
    match (closest(word, known.iter().map(String::as_str)), known.as_slice()) {
        (Some(near), _) => error.with_help(format!("did you mean `{near}`?")).with_replacement(near),
        (None, [first, .., last]) if known.len() > MOST_LISTED => {
            error.with_help(format!("the names run from {first} to {last}"))
        }
        (None, _) => error.with_help(format!("the names are {}", listed(&known, "and"))),
    }
}
