//! Directives that put values or padding into a section.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::number::{MALFORMED, parse_integer};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Single};

use super::builder::Builder;
use super::directive::{Data, Unit};
use crate::layout::{check_fits, leb128};
use crate::limits::{self, MAX_OUTPUT_BYTES};
use crate::parsed::{Extent, Field, Gap, Pattern};
use crate::row::RowKind;
use crate::symbols::Term;

pub(super) fn read(data: Data, mut operands: Cursor, out: &mut Builder) -> Fallible<RowKind> {
    let (text, span) = (operands.rest(), operands.rest_span());
    let kind = match data {
        Data::Values(unit) => values(unit, operands, out)?,
        Data::Fill => fill(operands, out)?,
        Data::Space => {
            let count = out.expression(&mut operands)?.0.term;
            if let Some(count @ ..0) = out.parsed.symbols.early_value(count) {
                return Err(Diagnostic::error(Kind::Range, span, format!("the count is negative: {count}")));
            }
            repeat(count, byte_pattern(operands, out)?, text, out)
        }
        Data::Origin => origin(operands, out)?,
        Data::Align { is_exponent, size } => align(operands, is_exponent, size, out)?,
    };
    if out.sections.current().is_zeroed && !matches!(data, Data::Align { .. }) {
        check_zeros(span, out)?;
    }
    Ok(kind)
}

/// For a section such as `.bss`.
pub(super) fn check_zeros(span: Span, out: &Builder) -> Fallible<()> {
    let row = out.next_row();
    let is_filled = |gap: &Gap| gap.row == row && matches!(gap.pattern, Pattern::Value { value: 1.., .. });
    let has_fixup = out.parsed.fixups.last().is_some_and(|fixup| fixup.row == row);
    if has_fixup
        || out.parsed.gaps.last().is_some_and(is_filled)
        || out.row_bytes().iter().any(|&byte| byte != 0)
    {
        return Err(Diagnostic::error(Kind::Directive, span, "this section can hold nothing but zeros"));
    }
    Ok(())
}

fn values(unit: Unit, mut operands: Cursor, out: &mut Builder) -> Fallible<RowKind> {
    let mut has_more = !operands.at_end();
    while has_more {
        let start = operands.position();
        value(unit, &mut operands, out)?;
        if out.contents.bytes.len() as u64 > MAX_OUTPUT_BYTES {
            return Err(limits::output_too_large(operands.since(start)));
        }
        has_more = !operands.at_end();
        if has_more {
            operands.expect(b',')?;
        }
    }
    Ok(out.data_kind())
}

fn value(unit: Unit, operands: &mut Cursor, out: &mut Builder) -> Fallible<()> {
    match unit {
        Unit::Integer(size) => {
            let (expression, span) = out.expression(operands)?;
            let mut known = 0;
            if size < 8
                && let Some(value) = out.parsed.symbols.early_value(expression.term)
            {
                check_fits(value, size.into(), span)?;
            }
            match expression.term {
                Term::Constant(value) => known = value,
                // Even a known distance waits, since it changes when the rows are laid out for another target.
                term => out.add_fixup(Field::Data { inside: out.here().inside, size }, term, span)?,
            }
            out.contents.bytes.extend_from_slice(&known.to_le_bytes()[..size.into()]);
        }
        Unit::Octa if !operands.at_number() => return Err(operands.expected("a number of up to 128 bits")),
        Unit::Octa => out.contents.bytes.extend(operands.number_as(parse_integer)?.to_le_bytes()),
        Unit::Float => real::<Single>(operands, &mut out.contents.bytes)?,
        Unit::Double => real::<Double>(operands, &mut out.contents.bytes)?,
        Unit::Leb { is_signed } => {
            // A gap is a row of its own, so it ends the row before it.
            let has_gap = out.parsed.gaps.last().is_some_and(|gap| gap.row == out.next_row());
            if has_gap {
                out.add_row(out.data_kind().into(), "");
            }
            let term = out.expression(operands)?.0.term;
            match out.parsed.symbols.early_value(term) {
                Some(value) => out.contents.bytes.extend(leb128(value, is_signed, 1)),
                None => {
                    if !out.row_bytes().is_empty() {
                        out.add_row(out.data_kind().into(), "");
                    }
                    add_gap(Extent::Leb { term, is_signed }, Pattern::Padding, out);
                }
            }
        }
        Unit::Text { is_terminated } => {
            loop {
                out.contents.bytes.extend(text_of(operands)?);
                if is_terminated || operands.peek() != b'"' {
                    break;
                }
            }
            out.contents.bytes.extend(is_terminated.then_some(0));
        }
    }
    Ok(())
}

/// `.fill count, size, value`
fn fill(mut operands: Cursor, out: &mut Builder) -> Fallible<RowKind> {
    let text = operands.rest();
    let (count, _) = out.expression(&mut operands)?;
    let (size, size_span) = optional(&mut operands, out)?.unwrap_or((1, Span::default()));
    let (value, value_span) = optional(&mut operands, out)?.unwrap_or_default();
    operands.expect_end()?;
    if !(0..=8).contains(&size) {
        let message = format!("a size of {size} is taken as {}", size.clamp(0, 8));
        out.reporter.add(Diagnostic::warning(Kind::Lost, size_span, message), text);
    }
    if size > 4 && u32::try_from(value).is_err() {
        out.reporter.add(
            Diagnostic::warning(Kind::Lost, value_span, "`.fill` keeps only the low 32 bits of its value"),
            text,
        );
    }
    // LLVM drops the high bits only where it knows the count at once.
    let is_known = out.parsed.symbols.early_value(count.term).is_some();
    let value = if is_known { u64::from(value as u32) } else { value as u64 };
    Ok(repeat(count.term, Pattern::Value { value, size: size.clamp(0, 8) as u8 }, text, out))
}

/// `.org offset, byte`
fn origin(mut operands: Cursor, out: &mut Builder) -> Fallible<RowKind> {
    let (destination, _) = out.expression(&mut operands)?;
    let pattern = byte_pattern(operands, out)?;
    Ok(match out.parsed.symbols.early_distance(out.here(), destination.term) {
        Some(distance) if distance >= 0 => repeat(Term::Constant(distance), pattern, "", out),
        _ => add_gap(Extent::UpTo(destination.term), pattern, out),
    })
}

/// `.balign boundary, value, most`, with the boundary as a power of two if `is_exponent`.
fn align(mut operands: Cursor, is_exponent: bool, size: u8, out: &mut Builder) -> Fallible<RowKind> {
    if is_exponent && size == 1 && operands.at_end() {
        return Ok(RowKind::Skipped);
    }
    let (amount, span) = out.constant(&mut operands)?;
    let (value, most) = (optional(&mut operands, out)?, optional(&mut operands, out)?);
    operands.expect_end()?;
    let boundary = match (is_exponent, amount) {
        (true, 0..32) => 1 << amount,
        (true, _) => return Err(Diagnostic::error(Kind::Range, span, "the exponent must be from 0 to 31")),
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
    let most = match most {
        Some((..=0, span)) => {
            return Err(Diagnostic::error(Kind::Range, span, "the most to pad must be 1 or more"));
        }
        most => most.map_or(u64::MAX, |(most, _)| most as u64),
    };
    let usual =
        if out.sections.current().is_code { Pattern::Padding } else { Pattern::Value { value: 0, size: 1 } };
    let pattern = value.map_or(usual, |(value, _)| Pattern::Value { value: value as u64, size });
    Ok(add_gap(Extent::Align { boundary, most }, pattern, out))
}

/// A constant after a comma, where both may be left out.
fn optional(operands: &mut Cursor, out: &mut Builder) -> Fallible<Option<(i64, Span)>> {
    (operands.eat(b',') && operands.peek() != b',').then(|| out.constant(operands)).transpose()
}

fn byte_pattern(mut operands: Cursor, out: &mut Builder) -> Fallible<Pattern> {
    let (value, _) = optional(&mut operands, out)?.unwrap_or_default();
    operands.expect_end().map(|()| Pattern::Value { value: u64::from(value as u8), size: 1 })
}

fn repeat(count: Term, pattern: Pattern, text: &str, out: &mut Builder) -> RowKind {
    let (Some(count), Pattern::Value { size, .. }) = (out.parsed.symbols.early_value(count), pattern) else {
        return add_gap(Extent::Repeat(count), pattern, out);
    };
    if count < 0 {
        let message = format!("a count of {count} adds nothing");
        out.reporter.add(Diagnostic::warning(Kind::Lost, out.reporter.statement.span, message), text);
        return RowKind::Directive;
    }
    out.parsed.gaps.push(Gap { row: out.next_row(), extent: Extent::Repeat(Term::Constant(count)), pattern });
    out.sections.advance((count as usize).wrapping_mul(size.into()));
    out.data_kind()
}

fn add_gap(extent: Extent, pattern: Pattern, out: &mut Builder) -> RowKind {
    out.parsed.gaps.push(Gap { row: out.next_row(), extent, pattern });
    out.sections.break_stretch();
    out.data_kind()
}

/// Reads the text straight into the type, so that it is rounded only once.
fn real<F: Float>(operands: &mut Cursor, bytes: &mut Vec<u8>) -> Fallible<()> {
    let is_negative = operands.eat(b'-');
    _ = is_negative || operands.eat(b'+');
    let value = if operands.at_number() {
        operands.number_as(|word| word.parse().or(Err(MALFORMED)))?
    } else {
        let word = operands.peek_word();
        let value = match &*word.to_ascii_lowercase() {
            "nan" => F::qnan(Some(u128::MAX)),
            "inf" | "infinity" => F::INFINITY,
            _ => return Err(operands.expected("a number")),
        };
        operands.advance(word.len());
        value
    };
    let bits = if is_negative { -value } else { value }.to_bits();
    bytes.extend_from_slice(&bits.to_le_bytes()[..F::BITS / 8]);
    Ok(())
}

/// Takes a string, and gives the bytes that it stands for.
pub(super) fn text_of(operands: &mut Cursor) -> Fallible<Vec<u8>> {
    let (start, mut bytes) = (operands.position(), Vec::new());
    let text = operands.string()?;
    let error =
        || Diagnostic::error(Kind::Syntax, operands.since(start), "this string has an unknown escape");
    unescape(text.as_bytes(), &mut bytes).ok_or_else(error).map(|()| bytes)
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
