//! Splits an instruction's text into items: its operands and modifiers, not yet told apart.

use arrayvec::ArrayVec;

use super::cursor::Cursor;
use super::expression::{self, Symbols};
use super::number::Number;
use super::register::{Register, register, register_and_word};
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span};

/// Twice what the longest instruction needs.
const MAX_ITEMS: usize = 32;
/// What stands between the two operations of a pair.
pub const PAIRING: &str = "::";

#[derive(Clone)]
pub struct Statement<'a> {
    pub mnemonic: &'a str,
    pub mnemonic_span: Span,
    pub items: ArrayVec<Item<'a>, MAX_ITEMS>,
    /// The line that the spans lie in.
    pub line: Cursor<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub span: Span,
    /// The name before a colon or a bracket, or the name that is all of the item; else nothing.
    pub word: &'a str,
    pub content: Content,
    /// The part within source modifiers, after a colon, or between a call's brackets.
    pub inner: Span,
    pub wrappers: Wrappers,
    pub comma_follows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Register(Register),
    /// `[v0, v4, v2]`.
    List,
    Number(Number),
    /// A name or an expression whose value is not known: a label, or a word such as `glc`.
    Symbolic,
    /// `hwreg(...)`, `vmcnt(0)`; or `{...}`, which has no word.
    Call,
    /// `word:value`, with the value if it is a known number.
    Setting(Option<i64>),
    /// `:: word`, which starts the second operation of a pair.
    Partner,
}

/// The source modifiers around an operand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrappers {
    pub neg: bool,
    pub abs: bool,
    pub sext: bool,
    /// `lit(1)` asks for a literal where an inline constant would do.
    pub lit: bool,
}

impl Wrappers {
    #[inline]
    pub fn any(self) -> bool {
        self.neg | self.abs | self.sext | self.lit
    }
}

impl Item<'_> {
    /// The name that is all of this item, or nothing.
    pub fn bare_word(&self) -> &str {
        if matches!(self.content, Content::Call | Content::Setting(_) | Content::Partner) {
            ""
        } else {
            self.word
        }
    }
}

impl<'a> Statement<'a> {
    #[inline]
    pub fn new(mnemonic: &'a str, mnemonic_span: Span, line: Cursor<'a>) -> Self {
        Statement { mnemonic, mnemonic_span, items: ArrayVec::new(), line }
    }

    /// Reads the items from `line`. Commas between them are optional, as in LLVM.
    pub fn read_items(&mut self, symbols: &dyn Symbols) -> Fallible<()> {
        let mut cursor = self.line;
        while !cursor.at_end() {
            if self.items.is_full() {
                let span = compound_item(&mut cursor, symbols)?.span;
                return Err(Diagnostic::error(
                    Kind::OperandCount,
                    span,
                    "no instruction has this many operands",
                ));
            }
            let start = cursor.position();
            let Some((content, word)) = simple_item(&mut cursor, symbols)? else {
                self.items.push(compound_item(&mut cursor, symbols)?);
                continue;
            };
            let (span, comma_follows) = (cursor.since(start), cursor.eat(b','));
            self.items.push(Item {
                span,
                word,
                content,
                inner: span,
                wrappers: Wrappers::default(),
                comma_follows,
            });
        }
        Ok(())
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.line.slice(span)
    }

    /// From the mnemonic to the last item.
    pub fn span(&self) -> Span {
        self.mnemonic_span.to(self.items.last().map_or(self.mnemonic_span, |last| last.span))
    }
}

/// Takes an item that is just a register or an integer, and returns it with its word.
#[inline(always)]
fn simple_item<'a>(cursor: &mut Cursor<'a>, symbols: &dyn Symbols) -> Fallible<Option<(Content, &'a str)>> {
    let before = cursor.mark();
    Ok(match register_and_word(cursor, symbols)? {
        // `a16` and `scc` are modifiers as well as registers.
        Some((register, word)) if cursor.peek() != b':' || at_pairing(cursor) => {
            Some((Content::Register(register), word))
        }
        Some(_) => {
            cursor.back_to(before);
            None
        }
        None => expression::lone_integer(cursor).map(|value| (Content::Number(Number::Integer(value)), "")),
    })
}

/// Takes any item, and what separates it from the next.
#[inline(never)]
fn compound_item<'a>(cursor: &mut Cursor<'a>, symbols: &dyn Symbols) -> Fallible<Item<'a>> {
    let (start, before) = (cursor.position(), *cursor);
    let mut wrappers = Wrappers::default();
    let mut word = cursor.identifier().unwrap_or_default();
    let (content, inner) = if word.is_empty() && cursor.peek() == b'{' {
        (Content::Call, bracketed(cursor)?)
    } else if word.is_empty() && at_pairing(cursor) {
        cursor.advance(PAIRING.len());
        let start = cursor.position();
        word = cursor.identifier().ok_or_else(|| cursor.expected("the second mnemonic of the pair"))?;
        (Content::Partner, cursor.since(start))
    } else if !word.is_empty() && !at_pairing(cursor) && cursor.eat(b':') {
        setting(cursor, symbols)?
    } else if !word.is_empty() && cursor.peek() == b'=' && cursor.peek_at(1) != b'=' {
        return Err(cursor.expected("`:`").with_replacement(":"));
    } else if is_call(word, cursor) && !matches!(word, "neg" | "abs" | "sext" | "lit" | "lit64") {
        (Content::Call, bracketed(cursor)?)
    } else {
        *cursor = before;
        let operand = wrapped(cursor, symbols, &mut wrappers)?;
        word = if cursor.since(start).range().len() == word.len() { word } else { "" };
        operand
    };
    let (span, comma_follows) = (cursor.since(start), cursor.eat(b','));
    if matches!(content, Content::Call) && !comma_follows && cursor.eat(b'&') && cursor.at_end() {
        return Err(cursor.expected("another counter"));
    }
    // A bar between two calls parts them, and opens no absolute value.
    let mut ahead = *cursor;
    if matches!(content, Content::Call) && !comma_follows && ahead.eat(b'|') {
        let after_bar = ahead;
        if is_call(ahead.identifier().unwrap_or_default(), &ahead) {
            *cursor = after_bar;
        }
    }
    Ok(Item { span, word, content, inner, wrappers, comma_follows })
}

fn at_pairing(cursor: &Cursor) -> bool {
    cursor.bytes().starts_with(PAIRING.as_bytes())
}

fn is_call(word: &str, cursor: &Cursor) -> bool {
    !word.is_empty() && cursor.peek() == b'(' && expression::function(word).is_none()
}

/// What follows `word:`. Only its extent is found here; the modifier reads whatever is not a number.
fn setting(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<(Content, Span)> {
    let (start, before) = (cursor.position(), *cursor);
    let word = cursor.identifier().unwrap_or_default();
    if is_call(word, cursor) || (word.is_empty() && cursor.peek() == b'[') {
        bracketed(cursor)?;
        return Ok((Content::Setting(None), cursor.since(start)));
    }
    *cursor = before;
    // `2D_ARRAY` is a name, although it starts like a number.
    if cursor.at_number() && before.clone().number().is_err() {
        cursor.advance(cursor.peek_word().len());
        return Ok((Content::Setting(None), cursor.since(start)));
    }
    Ok((Content::Setting(expression::evaluate(cursor, symbols)?), cursor.since(start)))
}

/// Steps over a bracket and all up to its partner, and returns the span between the two.
fn bracketed(cursor: &mut Cursor) -> Fallible<Span> {
    let (open, start) = (cursor.peek(), cursor.position());
    let close = match open {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    };
    let mut depth = 0usize;
    for (at, byte) in cursor.rest().bytes().take_while(|&byte| byte != b';').enumerate() {
        depth = depth + usize::from(byte == open) - usize::from(byte == close);
        if depth == 0 {
            cursor.advance(at + 1);
            return Ok(Span::new(start + 1, start + at));
        }
    }
    let message = format!("this `{}` has no closing `{}`", open as char, close as char);
    Err(Diagnostic::error(Kind::Syntax, Span::new(start, start + 1), message))
}

/// An operand within its source modifiers, which nest as `neg(abs(lit(x)))` or `-|x|`.
fn wrapped(cursor: &mut Cursor, symbols: &dyn Symbols, wrappers: &mut Wrappers) -> Fallible<(Content, Span)> {
    let mut ahead = *cursor;
    // Before a number, a minus is part of the number.
    let minus = ahead.eat(b'-')
        && !ahead.at_number()
        && (ahead.peek() == b'|' || starts_register(ahead) || ahead.peek_word() == "abs");
    if minus {
        *cursor = ahead;
    }
    let mut brackets = 0;
    if cursor.peek().is_ascii_lowercase() && cursor.peek_at(1).is_ascii_lowercase() {
        let mut call = |name: &str| {
            let found = cursor.eat_call(name);
            brackets += usize::from(found);
            found
        };
        wrappers.sext = !minus && call("sext");
        wrappers.neg = !minus && !wrappers.sext && call("neg");
        wrappers.abs = !wrappers.sext && call("abs");
        wrappers.lit = call("lit") || call("lit64");
    }
    let bars = !wrappers.abs && !wrappers.sext && cursor.eat(b'|');
    wrappers.neg |= minus;
    wrappers.abs |= bars;
    let start = cursor.position();
    let content = plain(cursor, symbols, bars)?;
    let inner = cursor.since(start);
    if bars {
        cursor.expect(b'|')?;
    }
    (0..brackets).try_for_each(|_| cursor.expect(b')'))?;
    Ok((content, inner))
}

fn plain(cursor: &mut Cursor, symbols: &dyn Symbols, within_bars: bool) -> Fallible<Content> {
    if let Some(register) = register(cursor, symbols)? {
        return Ok(Content::Register(register));
    }
    if cursor.peek() == b'[' && starts_register(*cursor) {
        return bracketed(cursor).map(|_| Content::List);
    }
    let mut ahead = *cursor;
    let sign = if ahead.eat(b'-') { -1.0 } else { 1.0 };
    if ahead.at_number() && ahead.peek_word().bytes().any(|byte| b".eEpP".contains(&byte)) {
        // Floats take no part in arithmetic.
        if let Number::Float(value) = ahead.number()? {
            *cursor = ahead;
            return Ok(Content::Number(Number::Float(sign * value)));
        }
    }
    let value = if within_bars {
        expression::evaluate_term(cursor, symbols)
    } else {
        expression::evaluate(cursor, symbols)
    }?;
    Ok(value.map_or(Content::Symbolic, |value| Content::Number(Number::Integer(value))))
}

/// Whether a register, or a list of them, comes next.
fn starts_register(mut cursor: Cursor) -> bool {
    cursor.eat(b'[');
    !matches!(register(&mut cursor, &expression::NoSymbols), Ok(None))
}
