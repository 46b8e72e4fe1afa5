//! The type that LLVM gives a scalar. Quotes make no difference to it; only a tag does.

use std::borrow::Cow;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

use super::node::Value;

/// Longer hex floats are taken for text.
const LONGEST_HEX_FLOAT: usize = 64;

pub(super) fn untagged(text: Cow<str>) -> Value {
    integer(&text).or_else(|| boolean(&text)).or_else(|| float(&text)).unwrap_or(Value::Text(text))
}

/// Nothing if the text is not of the tag's type.
pub(super) fn tagged<'a>(text: Cow<'a, str>, tag: &str) -> Option<Value<'a>> {
    match tag {
        "int" => integer(&text),
        "bool" => boolean(&text),
        "float" => float(&text),
        "nil" => Some(Value::Nil),
        _ => Some(Value::Text(text)),
    }
}

fn integer(text: &str) -> Option<Value<'static>> {
    let (is_negative, text) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', b'o', ..] => (8, &text[2..]),
        [b'0', b'0'..=b'9', ..] => (8, &text[1..]),
        _ => (10, text),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    if is_negative { 0i64.checked_sub_unsigned(size).map(Value::Signed) } else { Some(Value::Unsigned(size)) }
}

fn boolean(text: &str) -> Option<Value<'static>> {
    text.parse().ok().map(Value::Boolean)
}

/// As C reads one, for which an empty text is zero.
fn float(text: &str) -> Option<Value<'static>> {
    if text.is_empty() {
        return Some(Value::Float(0.0));
    }
    let text = text.trim_ascii_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !digits.starts_with("0x") && !digits.starts_with("0X") {
        return text.parse().ok().map(Value::Float);
    }
    let exponent = if text.contains(['p', 'P']) { "" } else { "p0" };
    let value: Double =
        (text.len() <= LONGEST_HEX_FLOAT).then(|| format!("{text}{exponent}").parse().ok())??;
    Some(Value::Float(f64::from_bits(value.to_bits() as u64)))
}
