//! The value of a number's text.

use std::num::IntErrorKind;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

pub const MALFORMED: &str = "is not a number";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

pub(super) fn is_hex(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'x' | b'X', ..])
}

pub(super) fn parse_number(word: &str) -> Result<Number, &'static str> {
    if is_hex(word) && word.contains(['p', 'P']) {
        let value: Double = word.parse().or(Err(MALFORMED))?;
        return Ok(Number::Float(f64::from_bits(value.to_bits() as u64)));
    }
    if !is_hex(word) && word.contains(['.', 'e', 'E']) {
        return word.parse().map(Number::Float).or(Err(MALFORMED));
    }
    let value = u64::try_from(parse_integer(word)?).or(Err("does not fit in 64 bits"))?;
    Ok(Number::Integer(value as i64))
}

/// An integer in any base, with or without a suffix as in C.
pub fn parse_integer(word: &str) -> Result<u128, &'static str> {
    let word = word.trim_end_matches(['l', 'L']).trim_end_matches(['u', 'U']);
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    u128::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => "has too many digits",
        _ if radix == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            "is not a number: a leading zero means octal"
        }
        _ => MALFORMED,
    })
}
