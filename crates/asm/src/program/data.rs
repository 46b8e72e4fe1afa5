//! Directives that put values or padding into a section.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::syntax::cursor::{Cursor, Number};

use super::RowKind;
use super::limits::{self, MAX_OUTPUT_BYTES};
use super::link::check_fits;
use super::parsed::{Extent, Field, Gap, Pattern};
use super::reader::Reader;
use super::symbols::Term;
use crate::import::lower_case;

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Integer(u8),
    Octa,
    Float,
    Double,
    Leb { is_signed: bool },
    Text { is_terminated: bool },
}

impl Reader<'_> {
    pub fn values(&mut self, unit: Unit, mut operands: Cursor) -> Fallible<RowKind> {
        while !operands.at_end() {
            let start = operands.position();
            self.value(unit, &mut operands)?;
            if self.contents.bytes.len() as u64 > MAX_OUTPUT_BYTES {
                return Err(limits::output_too_large(operands.since(start)));
            }
            if !operands.at_end() {
                operands.expect(b',')?;
            }
        }
        Ok(self.data_kind())
    }

    fn data_kind(&self) -> RowKind {
        if self.sections.in_code() { RowKind::Data } else { RowKind::Skipped }
    }

    fn value(&mut self, unit: Unit, operands: &mut Cursor) -> Fallible<()> {
        match unit {
            Unit::Integer(size) => {
                let (expression, span) = self.expression(operands)?;
                let mut known = 0;
                match expression.term {
                    Term::Constant(value) => known = check_fits(value, size.into(), span).map(|()| value)?,
                    term => self.add_fixup(Field::Data { inside: self.here().inside, size }, term, span)?,
                }
                self.contents.bytes.extend_from_slice(&known.to_le_bytes()[..size.into()]);
            }
            Unit::Octa => self.contents.bytes.extend(octa(operands)?.to_le_bytes()),
            Unit::Float => self
                .contents
                .bytes
                .extend(real(operands, |value| value as f32, f32::from_bits(!0 >> 1))?.to_le_bytes()),
            Unit::Double => self
                .contents
                .bytes
                .extend(real(operands, |value| value, f64::from_bits(!0 >> 1))?.to_le_bytes()),
            Unit::Leb { is_signed } => {
                let (expression, span) = self.expression(operands)?;
                // Debug sections measure code with these; their own layout is of no use here.
                let value = self
                    .parsed
                    .symbols
                    .early_value(expression.term)
                    .or((!self.sections.in_code()).then_some(0));
                let value = value.ok_or_else(|| {
                    gfxasm_codec::syntax::expression::not_constant(operands.slice(span), span)
                })?;
                leb128(
                    if is_signed { value.into() } else { (value as u64).into() },
                    is_signed,
                    &mut self.contents.bytes,
                );
            }
            Unit::Text { is_terminated } => {
                loop {
                    let start = operands.position();
                    let text = operands.string()?;
                    let error = || {
                        Diagnostic::error(
                            Kind::Syntax,
                            operands.since(start),
                            "this string has an unknown escape",
                        )
                    };
                    unescape(text.as_bytes(), &mut self.contents.bytes).ok_or_else(error)?;
                    if is_terminated || operands.peek() != b'"' {
                        break;
                    }
                }
                self.contents.bytes.extend(is_terminated.then_some(0));
            }
        }
        Ok(())
    }

    /// `.fill count, size, value`
    pub fn fill(&mut self, mut operands: Cursor) -> Fallible<RowKind> {
        let text = operands.rest();
        let (count, _) = self.expression(&mut operands)?;
        let (size, size_span) = self.optional(&mut operands)?.unwrap_or((1, Span::default()));
        let (value, value_span) = self.optional(&mut operands)?.unwrap_or_default();
        operands.expect_end()?;
        if !(0..=8).contains(&size) {
            let message = format!("a size of {size} is taken as {}", size.clamp(0, 8));
            self.diagnose(Diagnostic::warning(Kind::Lost, size_span, message), text);
        }
        if size > 4 && u32::try_from(value).is_err() {
            self.diagnose(
                Diagnostic::warning(
                    Kind::Lost,
                    value_span,
                    "`.fill` keeps only the low 32 bits of its value",
                ),
                text,
            );
        }
        self.repeat(
            count.term,
            Pattern::Value { value: u64::from(value as u32), size: size.clamp(0, 8) as u8 },
            text,
        )
    }

    /// `.space count, byte`
    pub fn space(&mut self, mut operands: Cursor) -> Fallible<RowKind> {
        let text = operands.rest();
        let (count, _) = self.expression(&mut operands)?;
        let pattern = self.byte_pattern(operands)?;
        self.repeat(count.term, pattern, text)
    }

    /// `.org offset, byte`
    pub fn origin(&mut self, mut operands: Cursor) -> Fallible<RowKind> {
        let (destination, _) = self.expression(&mut operands)?;
        let pattern = self.byte_pattern(operands)?;
        let here = self.here();
        match self.parsed.symbols.early_distance(here, destination.term) {
            Some(distance) if distance >= 0 => self.repeat(Term::Constant(distance), pattern, ""),
            _ => Ok(self.add_gap(Extent::UpTo(destination.term), pattern)),
        }
    }

    /// `.balign boundary, value, most`, with the boundary as a power of two if `is_exponent`.
    pub fn align(&mut self, mut operands: Cursor, is_exponent: bool, size: u8) -> Fallible<RowKind> {
        if is_exponent && operands.at_end() {
            return Ok(RowKind::Skipped);
        }
        let (amount, span) = self.constant(&mut operands)?;
        let (value, most) = (self.optional(&mut operands)?, self.optional(&mut operands)?);
        operands.expect_end()?;
        let boundary = match (is_exponent, amount) {
            (true, 0..32) => 1 << amount,
            (true, _) => {
                return Err(Diagnostic::error(Kind::Range, span, "the exponent must be from 0 to 31"));
            }
            (false, 0) => 1,
            (false, 1..=0x8000_0000) if amount.count_ones() == 1 => amount as u64,
            (false, _) => {
                return Err(Diagnostic::error(
                    Kind::Range,
                    span,
                    "the boundary must be a power of two, up to 2^31",
                ));
            }
        };
        let pattern =
            value.map_or(Pattern::Padding, |(value, _)| Pattern::Value { value: value as u64, size });
        let most =
            most.and_then(|(most, _)| u64::try_from(most).ok()).filter(|&most| most > 0).unwrap_or(u64::MAX);
        Ok(self.add_gap(Extent::Align { boundary, most }, pattern))
    }

    /// A constant after a comma, where both may be left out.
    fn optional(&mut self, operands: &mut Cursor) -> Fallible<Option<(i64, Span)>> {
        (operands.eat(b',') && operands.peek() != b',').then(|| self.constant(operands)).transpose()
    }

    fn byte_pattern(&mut self, mut operands: Cursor) -> Fallible<Pattern> {
        let (value, _) = self.optional(&mut operands)?.unwrap_or_default();
        operands.expect_end().map(|()| Pattern::Value { value: value as u64, size: 1 })
    }

    pub fn repeat(&mut self, count: Term, pattern: Pattern, text: &str) -> Fallible<RowKind> {
        let (Some(count), Pattern::Value { size, .. }) = (self.parsed.symbols.early_value(count), pattern)
        else {
            return Ok(self.add_gap(Extent::Repeat(count), pattern));
        };
        if count < 0 {
            self.diagnose(
                Diagnostic::warning(Kind::Lost, self.span, format!("a count of {count} adds nothing")),
                text,
            );
            return Ok(RowKind::Directive);
        }
        self.parsed.gaps.push(Gap {
            row: self.next_row(),
            extent: Extent::Repeat(Term::Constant(count)),
            pattern,
        });
        self.sections.advance((count as usize).wrapping_mul(size.into()));
        Ok(self.data_kind())
    }

    fn add_gap(&mut self, extent: Extent, pattern: Pattern) -> RowKind {
        self.parsed.gaps.push(Gap { row: self.next_row(), extent, pattern });
        self.sections.break_stretch();
        self.data_kind()
    }
}

fn octa(operands: &mut Cursor) -> Fallible<u128> {
    let word = operands.peek_word();
    let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |digits| (digits, 16));
    let value =
        u128::from_str_radix(digits, radix).map_err(|_| operands.expected("a number of up to 128 bits"))?;
    operands.advance(word.len());
    Ok(value)
}

/// Reads decimal text straight into the type, so that it is rounded only once.
fn real<T: std::str::FromStr + std::ops::Neg<Output = T>>(
    operands: &mut Cursor,

    narrow: fn(f64) -> T,
    nan: T,
) -> Fallible<T> {
    let is_negative = operands.eat(b'-');
    operands.eat(b'+');
    let (start, word) = (operands.position(), operands.peek_word());
    let value = if operands.at_number() {
        let number = operands.number()?;
        operands.slice(operands.since(start)).parse().unwrap_or_else(|_| match number {
            Number::Integer(value) => narrow(value as f64),
            Number::Float(value) => narrow(value),
        })
    } else {
        let value = match &*lower_case(word) {
            "nan" => nan,
            "inf" | "infinity" => narrow(f64::INFINITY),
            _ => return Err(operands.expected("a number")),
        };
        operands.advance(word.len());
        value
    };
    Ok(if is_negative { -value } else { value })
}

fn leb128(mut value: i128, is_signed: bool, bytes: &mut Vec<u8>) {
    loop {
        let low = value as u8 & 0x7f;
        value >>= 7;
        let sign = if is_signed && low & 0x40 != 0 { -1 } else { 0 };
        if value == sign {
            return bytes.push(low);
        }
        bytes.push(low | 0x80);
    }
}

fn unescape(mut text: &[u8], bytes: &mut Vec<u8>) -> Option<()> {
    let number = |text: &mut &[u8], radix: u32, most: usize| {
        let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let (count, value) =
            digits.fold((0, 0u32), |(count, sum), digit| (count + 1, sum.wrapping_mul(radix) + digit));
        *text = &text[count..];
        (count > 0).then_some(value)
    };
    while let Some((&byte, rest)) = text.split_first() {
        text = rest;
        if byte != b'\\' {
            bytes.push(byte);
        } else if let Some(value) = number(&mut text, 8, 3) {
            bytes.push(u8::try_from(value).ok()?);
        } else {
            let (&letter, rest) = text.split_first()?;
            text = rest;
            bytes.push(match letter {
                b'x' | b'X' => number(&mut text, 16, usize::MAX)? as u8,
                b'b' => 8,
                b'f' => 12,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                b'"' | b'\\' => letter,
                _ => return None,
            });
        }
    }
    Some(())
}
