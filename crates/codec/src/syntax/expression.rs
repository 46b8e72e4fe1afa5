//! Integer expressions, with the operators and precedence of LLVM's assembler.

use super::cursor::Cursor;
use super::number::Number;
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};

/// How deep brackets and prefix operators may nest.
pub(crate) const MAX_DEPTH: usize = 200;

/// The symbols whose values are known while a line is read.
pub trait Symbols {
    fn constant(&self, name: &str) -> Option<i64>;
}

impl<Lookup: Fn(&str) -> Option<i64>> Symbols for Lookup {
    fn constant(&self, name: &str) -> Option<i64> {
        self(name)
    }
}

/// For a line that stands alone.
pub struct NoSymbols;

impl Symbols for NoSymbols {
    fn constant(&self, _: &str) -> Option<i64> {
        None
    }
}

/// What the parser makes of an expression: a number, or a tree to evaluate later.
pub trait Builder {
    type Value;
    fn number(&mut self, value: i64) -> Self::Value;
    /// `name` may also be `.` or a numeric label such as `1b`. `specifier` is what follows an `@`.
    fn symbol(&mut self, name: &str, specifier: &str, span: Span) -> Fallible<Self::Value>;
    fn binary(&mut self, operator: Operator, sides: [Self::Value; 2], span: Span) -> Fallible<Self::Value>;

    /// A prefix operator, as a number and a binary one: `-x` is `0 - x`, and `~x` is `-1 ^ x`.
    fn prefixed(
        &mut self,
        left: i64,
        operator: Operator,
        right: Self::Value,
        span: Span,
    ) -> Fallible<Self::Value> {
        let sides = [self.number(left), right];
        self.binary(operator, sides, span)
    }

    /// A function's result, once its arguments have been folded.
    fn called(&mut self, result: Self::Value) -> Self::Value {
        result
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Either,
    Both,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Or,
    OrNot,
    Xor,
    And,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Max,
    AlignTo,
}

impl Operator {
    pub fn apply(self, left: i64, right: i64, span: Span) -> Fallible<i64> {
        use Operator::*;
        if matches!(self, Divide | Remainder | AlignTo) && right == 0 {
            return Err(Diagnostic::error(Kind::Range, span, "this divides by zero"));
        }
        // A true comparison is all ones, but a true `&&` or `||` is 1.
        let truth = |holds: bool| -i64::from(holds);
        Ok(match self {
            Either => i64::from(left != 0 || right != 0),
            Both => i64::from(left != 0 && right != 0),
            Equal => truth(left == right),
            Unequal => truth(left != right),
            Less => truth(left < right),
            LessOrEqual => truth(left <= right),
            Greater => truth(left > right),
            GreaterOrEqual => truth(left >= right),
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            Or => left | right,
            OrNot => left | !right,
            Xor => left ^ right,
            And => left & right,
            Multiply => left.wrapping_mul(right),
            Divide => left.wrapping_div(right),
            Remainder => left.wrapping_rem(right),
            ShiftLeft => left.wrapping_shl(right as u32),
            ShiftRight => (left as u64).wrapping_shr(right as u32) as i64,
            Max => left.max(right),
            AlignTo => (left as u64).div_ceil(right as u64).wrapping_mul(right as u64) as i64,
        })
    }
}

/// The operator at the cursor, its length and how tightly it binds.
fn peek_operator(cursor: &Cursor) -> Option<(Operator, usize, u8)> {
    use Operator::*;
    Some(match (cursor.peek(), cursor.peek_at(1)) {
        (b'|', b'|') => (Either, 2, 1),
        (b'&', b'&') => (Both, 2, 2),
        (b'=', b'=') => (Equal, 2, 3),
        (b'!', b'=') | (b'<', b'>') => (Unequal, 2, 3),
        (b'<', b'=') => (LessOrEqual, 2, 3),
        (b'>', b'=') => (GreaterOrEqual, 2, 3),
        (b'<', b'<') => (ShiftLeft, 2, 6),
        (b'>', b'>') => (ShiftRight, 2, 6),
        (b'/', b'/') => return None,
        (b'<', _) => (Less, 1, 3),
        (b'>', _) => (Greater, 1, 3),
        (b'+', _) => (Add, 1, 4),
        (b'-', _) => (Subtract, 1, 4),
        (b'|', _) => (Or, 1, 5),
        (b'!', _) => (OrNot, 1, 5),
        (b'^', _) => (Xor, 1, 5),
        (b'&', _) => (And, 1, 5),
        (b'*', _) => (Multiply, 1, 6),
        (b'/', _) => (Divide, 1, 6),
        (b'%', _) => (Remainder, 1, 6),
        _ => return None,
    })
}

/// The operator that a function folds its arguments with.
pub fn function(name: &str) -> Option<Operator> {
    match name {
        "max" => Some(Operator::Max),
        "or" => Some(Operator::Or),
        "alignto" => Some(Operator::AlignTo),
        _ => None,
    }
}

/// Takes an expression that is just an integer, which nearly all are.
#[inline]
pub(crate) fn lone_integer(cursor: &mut Cursor) -> Option<i64> {
    let before = cursor.mark();
    let is_negative = cursor.eat(b'-');
    let value = cursor.plain_integer();
    let Some(value) =
        value.filter(|_| matches!(cursor.peek(), 0 | b',' | b':' | b']') || peek_operator(cursor).is_none())
    else {
        cursor.back_to(before);
        return None;
    };
    Some(if is_negative { value.wrapping_neg() } else { value })
}

pub fn parse<B: Builder>(cursor: &mut Cursor, builder: &mut B) -> Fallible<B::Value> {
    match lone_integer(cursor) {
        Some(value) => Ok(builder.number(value)),
        None => Parser { cursor, builder }.binary(0, 0),
    }
}

/// The value of an expression, or `None` if it depends on a label or an unknown symbol.
pub fn evaluate(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<Option<i64>> {
    parse(cursor, &mut Folder(symbols))
}

/// Like `evaluate`, but stops before any operator: between the bars of `|x|`, a bar is not an or.
pub(crate) fn evaluate_term(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<Option<i64>> {
    Parser { cursor, builder: &mut Folder(symbols) }.term(0)
}

/// The value of an expression that must be known here and now, and its span.
pub fn constant(cursor: &mut Cursor, symbols: &dyn Symbols) -> Fallible<(i64, Span)> {
    let start = cursor.position();
    let value = evaluate(cursor, symbols)?;
    let span = cursor.since(start);
    value.map(|value| (value, span)).ok_or_else(|| not_constant(cursor.slice(span), span))
}

#[cold]
pub fn not_constant(text: &str, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Kind::Symbol, span, format!("the value of `{}` is not known here", excerpt(text)))
        .with_help("this needs a number, or a symbol that an earlier line set to one")
}

struct Folder<'a>(&'a dyn Symbols);

impl Builder for Folder<'_> {
    type Value = Option<i64>;

    fn number(&mut self, value: i64) -> Option<i64> {
        Some(value)
    }

    fn symbol(&mut self, name: &str, specifier: &str, _: Span) -> Fallible<Option<i64>> {
        Ok(if specifier.is_empty() { self.0.constant(name) } else { None })
    }

    fn binary(&mut self, operator: Operator, sides: [Option<i64>; 2], span: Span) -> Fallible<Option<i64>> {
        sides[0].zip(sides[1]).map(|(left, right)| operator.apply(left, right, span)).transpose()
    }
}

struct Parser<'p, 'a, B> {
    cursor: &'p mut Cursor<'a>,
    builder: &'p mut B,
}

impl<B: Builder> Parser<'_, '_, B> {
    fn binary(&mut self, above: u8, depth: usize) -> Fallible<B::Value> {
        let start = self.cursor.position();
        let mut left = self.term(depth)?;
        while let Some((operator, length, level)) = peek_operator(self.cursor).filter(|next| next.2 > above) {
            self.cursor.advance(length);
            let right = self.binary(level, depth + 1)?;
            left = self.builder.binary(operator, [left, right], self.cursor.since(start))?;
        }
        Ok(left)
    }

    fn term(&mut self, depth: usize) -> Fallible<B::Value> {
        let start = self.cursor.position();
        if depth > MAX_DEPTH {
            let message = format!("this expression nests more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::error(Kind::Limit, Span::new(start, start), message));
        }
        if self.cursor.at_number() {
            return self.number();
        }
        if let Some(name) = self.cursor.identifier() {
            return match function(name).filter(|_| self.cursor.peek() == b'(') {
                Some(operator) => self.call(operator, start, depth),
                None => self.symbol(name, start),
            };
        }
        match self.cursor.peek() {
            open @ (b'(' | b'[') => {
                self.cursor.advance(1);
                let value = self.binary(0, depth + 1)?;
                self.cursor.expect(if open == b'(' { b')' } else { b']' })?;
                Ok(value)
            }
            b'+' => self.prefixed(0, Operator::Add, depth),
            b'-' => self.prefixed(0, Operator::Subtract, depth),
            b'~' => self.prefixed(-1, Operator::Xor, depth),
            b'!' => {
                let sides = [self.prefixed(0, Operator::Equal, depth)?, self.builder.number(1)];
                self.builder.binary(Operator::And, sides, self.cursor.since(start))
            }
            b'"' => {
                let name = self.cursor.string()?;
                self.symbol(name, start)
            }
            b'\'' => self.character(),
            _ => Err(self.cursor.expected("a value")),
        }
    }

    fn prefixed(&mut self, left: i64, operator: Operator, depth: usize) -> Fallible<B::Value> {
        let start = self.cursor.position();
        self.cursor.advance(1);
        let right = self.term(depth + 1)?;
        self.builder.prefixed(left, operator, right, self.cursor.since(start))
    }

    fn number(&mut self) -> Fallible<B::Value> {
        let (start, word) = (self.cursor.position(), self.cursor.peek_word());
        if word.strip_suffix(['b', 'f']).is_some_and(|label| label.bytes().all(|byte| byte.is_ascii_digit()))
        {
            self.cursor.advance(word.len());
            return self.symbol(word, start);
        }
        let value = match self.cursor.number()? {
            Number::Integer(value) => value,
            Number::Float(value) => value.to_bits() as i64,
        };
        Ok(self.builder.number(value))
    }

    fn symbol(&mut self, name: &str, start: usize) -> Fallible<B::Value> {
        let mut specifier = "";
        if self.cursor.eat(b'@') {
            let rest = self.cursor.rest();
            specifier = &rest[..rest.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b == b'@').count()];
            if specifier.is_empty() {
                return Err(self.cursor.expected("a relocation such as `rel32@lo`"));
            }
            self.cursor.advance(specifier.len());
        }
        self.builder.symbol(name, specifier, self.cursor.since(start))
    }

    fn call(&mut self, operator: Operator, start: usize, depth: usize) -> Fallible<B::Value> {
        self.cursor.advance(1);
        let mut value = self.binary(0, depth + 1)?;
        if operator == Operator::AlignTo && self.cursor.peek() != b',' {
            return Err(self.cursor.expected("`,` and the alignment"));
        }
        while self.cursor.eat(b',') {
            let sides = [value, self.binary(0, depth + 1)?];
            value = self.builder.binary(operator, sides, self.cursor.since(start))?;
        }
        self.cursor.expect(b')')?;
        Ok(self.builder.called(value))
    }

    fn character(&mut self) -> Fallible<B::Value> {
        let (value, length) = match self.cursor.rest().as_bytes() {
            [_, b'\\', b'n', b'\'', ..] => (b'\n', 4),
            [_, b'\\', b't', b'\'', ..] => (b'\t', 4),
            [_, b'\\', b'r', b'\'', ..] => (b'\r', 4),
            [_, b'\\', b'b', b'\'', ..] => (8, 4),
            [_, b'\\', b'f', b'\'', ..] => (12, 4),
            [_, b'\\', byte, b'\'', ..] => (*byte, 4),
            [_, byte, b'\'', ..] => (*byte, 3),
            _ => return Err(self.cursor.expected("one character in single quotes")),
        };
        self.cursor.advance(length);
        Ok(self.builder.number(i64::from(value)))
    }
}
