//! How a number in the text becomes an inline constant or a literal, for each operand type.

use gfxasm_isa::{Constants, Group, INLINE_FLOATS, InlineFloat, Value, integer_code};

use crate::syntax::number::Number;
use crate::target::Target;

/// The two ways in which an operand can hold a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constant {
    pub inline: Option<u16>,
    pub literal: Option<u32>,
    /// The number itself is the inline constant, and not just its high half.
    pub is_exactly_inline: bool,
    /// An f64 whose low half is not zero: only the high half is kept.
    pub is_cut: bool,
}

/// Why a number does not suit a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConstantError {
    Integer { bits: u32 },
    Overflow(&'static str),
    Underflow(&'static str),
}

/// A float format: its name, and the bits of its exponent and of its fraction.
struct Narrow(&'static str, u32, u32);

fn narrow_format(kind: Constants) -> Narrow {
    match kind {
        Constants::Float16 | Constants::PackedFloat16 | Constants::SplatFloat16 => Narrow("f16", 5, 10),
        Constants::BFloat16 | Constants::PackedBFloat16 => Narrow("bf16", 8, 7),
        _ => Narrow("f32", 8, 23),
    }
}

pub(crate) fn is_wide(kind: Constants) -> bool {
    matches!(kind, Constants::Int64 | Constants::Float64)
}

fn is_half(kind: Constants) -> bool {
    matches!(kind, Constants::Float16 | Constants::BFloat16)
}

/// `neg` and `abs` applied to the number itself. On an integer they work on the type's sign bit.
pub(crate) fn fold_sign(number: Number, neg: bool, abs: bool, kind: Constants) -> Option<Number> {
    let fold = |bits: u64, sign: u64| (bits & !(sign * u64::from(abs))) ^ (sign * u64::from(neg));
    match number {
        Number::Float(value) => Some(Number::Float(f64::from_bits(fold(value.to_bits(), 1 << 63)))),
        Number::Integer(_) if is_wide(kind) => None,
        Number::Integer(value) => {
            let bits = if is_half(kind) { 16 } else { 32 };
            let sign = if kind == Constants::Bits32 { 1 << 31 } else { 1 << 15 };
            fits(value, bits).then(|| Number::Integer((fold(value as u64, sign) & ((1 << bits) - 1)) as i64))
        }
    }
}

/// Whether that many bits hold the value, read as either signed or unsigned.
pub fn fits(value: i64, bits: u32) -> bool {
    (-(1 << bits >> 1)..1 << bits).contains(&value)
}

/// Like `convert`, but with only the encodings that the operand has.
#[inline]
pub(crate) fn convert_for(number: Number, value: &Value, target: Target) -> Result<Constant, ConstantError> {
    let mut constant = convert(number, value.constants, target)?;
    if !value.groups.contains(Group::Inline) {
        constant.inline = None;
        // The constant of a v_madak or its kin keeps the sign extension that other f16 literals lose.
        if let Number::Integer(integer) = number {
            constant.literal = Some(integer as u32);
        }
    }
    // Rounding 1/(2*pi) does not give its bf16 constant, so the spelling has to.
    if value.all_digits
        && let Number::Float(float) = number
    {
        constant.inline = constant.inline.or(inline_float(float.to_bits(), Constants::Float64, target));
        constant.is_exactly_inline = constant.inline.is_some();
    }
    if value.exact_half {
        constant.inline = constant.inline.filter(|&code| !is_rounded_away(code, value));
    }
    // The addend of a matrix product takes no constant by its high half alone.
    constant.inline = constant.inline.filter(|_| value.read || constant.is_exactly_inline);
    constant.literal = constant.literal.filter(|_| value.groups.contains(Group::Literal));
    Ok(constant)
}

/// Whether the code is that of an inline float which no number gives in this operand.
pub(crate) fn is_rounded_away(code: u16, value: &Value) -> bool {
    /// The bits of an f32's fraction that an f16 lacks.
    const LOST: u32 = 0x1fff;
    value.exact_half
        && value.constants == Constants::Int16
        && INLINE_FLOATS.iter().any(|float| float.code == code && float.f32 & LOST != 0)
}

#[inline]
pub(crate) fn convert(number: Number, kind: Constants, target: Target) -> Result<Constant, ConstantError> {
    if is_wide(kind) {
        return convert_wide(number, kind, target);
    }
    let literal = match number {
        // LLVM checks a float for any 16-bit operand against the range of f16, whatever it then encodes.
        Number::Float(value) if matches!(kind, Constants::Int16 | Constants::BFloat16) => {
            narrow(value, Constants::Float16).and_then(|_| narrow(value, kind))?
        }
        Number::Float(value) => narrow(value, kind)?,
        Number::Integer(value) => {
            let bits = if is_half(kind) || kind == Constants::Int16 { 16 } else { 32 };
            if !fits(value, bits) {
                return Err(ConstantError::Integer { bits });
            }
            if is_half(kind) { u32::from(value as u16) } else { value as u32 }
        }
    };
    let integer = if is_half(kind) { i64::from(literal as i16) } else { i64::from(literal as i32) };
    let is_splat = kind == Constants::SplatFloat16 && literal >> 16 == literal & 0xffff;
    let integer = if is_splat { i64::from(literal as i16) } else { integer };
    let inline = integer_code(integer).or_else(|| inline_float(literal.into(), kind, target));
    Ok(Constant { inline, literal: Some(literal), is_exactly_inline: inline.is_some(), is_cut: false })
}

fn convert_wide(number: Number, kind: Constants, target: Target) -> Result<Constant, ConstantError> {
    let inline = |bits: u64| integer_code(bits as i64).or_else(|| inline_float(bits, kind, target));
    let (bits, literal) = match number {
        Number::Integer(value) => (value as u64, fits(value, 32).then_some(value as u32)),
        Number::Float(value) => {
            (value.to_bits(), (kind == Constants::Float64).then_some((value.to_bits() >> 32) as u32))
        }
    };
    let exact = inline(bits);
    // An f64 literal is the high half of the value, which may itself be an inline constant.
    let as_high_half =
        literal.filter(|_| kind == Constants::Float64).and_then(|high| inline(u64::from(high) << 32));
    if exact.is_none() && literal.is_none() && matches!(number, Number::Integer(_)) {
        return Err(ConstantError::Integer { bits: 32 });
    }
    let is_cut = matches!(number, Number::Float(_)) && exact.is_none() && bits as u32 != 0;
    Ok(Constant { inline: exact.or(as_high_half), literal, is_exactly_inline: exact.is_some(), is_cut })
}

fn inline_float(bits: u64, kind: Constants, target: Target) -> Option<u16> {
    let float = INLINE_FLOATS.iter().find(|float| float_bits(float, kind) == bits)?;
    float.processors.contains(target.processor).then_some(float.code)
}

#[inline]
pub fn float_bits(float: &InlineFloat, kind: Constants) -> u64 {
    match kind {
        Constants::Float16 | Constants::PackedFloat16 => float.f16.into(),
        Constants::BFloat16 | Constants::PackedBFloat16 => float.bf16.into(),
        Constants::SplatFloat16 => u64::from(float.f16) * 0x1_0001,
        Constants::Int64 | Constants::Float64 => float.f64,
        _ => float.f32.into(),
    }
}

/// Rounds to the nearest value of the type's float format. The float crates round twice on the way
/// from f64, and none reports underflow.
fn narrow(value: f64, kind: Constants) -> Result<u32, ConstantError> {
    let is_brain_float = matches!(kind, Constants::BFloat16 | Constants::PackedBFloat16);
    // The bf16 form of 1/(2*pi) is cut and not rounded, so an inline float goes by its spelling.
    let is_spelled = |float: &&InlineFloat| is_brain_float && float.text.parse() == Ok(value);
    if let Some(float) = INLINE_FLOATS.iter().find(is_spelled) {
        return Ok(float.bf16.into());
    }
    let Narrow(name, exponent_bits, fraction_bits) = narrow_format(kind);
    let bias = (1 << (exponent_bits - 1)) - 1;
    let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(1 - bias);
    if exponent > bias {
        return Err(ConstantError::Overflow(name));
    }
    let steps = value.abs() * f64::from_bits(((1023 + fraction_bits as i32 - exponent) as u64) << 52);
    // A normal number's leading one carries into the exponent.
    let magnitude = (((exponent + bias - 1) as u32) << fraction_bits) + steps.round_ties_even() as u32;
    if magnitude >> fraction_bits >= (1 << exponent_bits) - 1 {
        Err(ConstantError::Overflow(name))
    } else if magnitude >> fraction_bits == 0 && steps.fract() != 0.0 {
        Err(ConstantError::Underflow(name))
    } else {
        Ok(magnitude | u32::from(value.is_sign_negative()) << (exponent_bits + fraction_bits))
    }
}
