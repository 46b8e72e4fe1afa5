//! The types of numbers, and one number as text and as bits.

use std::fmt;

use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use crate::launch::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub class: Class,
    pub bytes: usize,
    /// Whether a register holds as many as fit, and not just one.
    pub is_packed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bits,
    Unsigned,
    Signed,
    Float,
    /// The upper half of an `f32`.
    BrainFloat,
}

/// Each with the start of its types' names, and their sizes.
const CLASSES: [(Class, &str, &[usize]); 5] = [
    (Class::Bits, "b", &[1, 2, 4, 8]),
    (Class::Unsigned, "u", &[1, 2, 4, 8]),
    (Class::Signed, "i", &[1, 2, 4, 8]),
    (Class::Float, "f", &[2, 4, 8]),
    (Class::BrainFloat, "bf", &[2]),
];

impl Type {
    pub const DWORD: Type = Type::new(Class::Bits, 4);

    pub const fn new(class: Class, bytes: usize) -> Type {
        Type { class, bytes, is_packed: false }
    }

    /// Reads `u32`, `bf16`, `f16x2` and so on.
    pub fn named(name: &str) -> Option<Type> {
        let (plain, count) = name.split_once('x').map_or((name, None), |(plain, count)| (plain, Some(count)));
        let (prefix, bits) = plain.split_at(plain.find(|letter: char| letter.is_ascii_digit())?);
        let &(class, _, sizes) = CLASSES.iter().find(|class| class.1 == prefix)?;
        let bytes = *sizes.iter().find(|&&size| bits.parse() == Ok(8 * size))?;
        let fills_dword = |count: &str| bytes < 4 && count.parse() == Ok(4 / bytes);
        count.is_none_or(fills_dword).then_some(Type { class, bytes, is_packed: count.is_some() })
    }

    pub fn packed(self) -> Type {
        Type { is_packed: self.bytes < 4, ..self }
    }

    pub fn is_float(self) -> bool {
        matches!(self.class, Class::Float | Class::BrainFloat)
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.bytes)
    }

    /// The bits of a number. Hex gives the bits themselves, whatever the type.
    pub fn parse(self, text: &str) -> Result<u64, String> {
        let misfit = || format!("{} does not fit in {}", quoted(text), Type { is_packed: false, ..self });
        let is_hex = text.trim_start_matches('-').starts_with("0x");
        if self.is_float() && !is_hex {
            let number = text.parse::<f64>().map_err(|_| format!("{} is not a number", quoted(text)))?;
            // By way of an `f64` it would be rounded twice.
            let single = text.parse::<f32>().ok().filter(|_| self.bytes == 4);
            let bits = single.map_or_else(|| self.of_float(number), |single| single.to_bits().into());
            let is_meant =
                self.to_float(bits).is_finite() || !text.contains(|letter: char| letter.is_ascii_digit());
            return if is_meant { Ok(bits) } else { Err(misfit()) };
        }
        let number = integer(text).ok_or_else(|| format!("{} is not a whole number", quoted(text)))?;
        let (all, half) = (i128::from(self.mask()), i128::from(self.mask() >> 1));
        let range = match self.class {
            Class::Bits => -half - 1..=all,
            Class::Signed => -half - 1..=if is_hex { all } else { half },
            _ => 0..=all,
        };
        if range.contains(&number) { Ok(number as u64 & self.mask()) } else { Err(misfit()) }
    }

    /// The nearest number of a float type.
    pub fn of_float(self, number: f64) -> u64 {
        let wide = Double::from_bits(number.to_bits().into());
        match (self.class, self.bytes) {
            (Class::BrainFloat, _) => converted::<_, BFloat>(wide),
            (_, 2) => converted::<_, Half>(wide),
            (_, 4) => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        }
    }

    pub fn to_float(self, bits: u64) -> f64 {
        let bits = bits & self.mask();
        f64::from_bits(match (self.class, self.bytes) {
            (Class::BrainFloat, _) => converted::<_, Double>(BFloat::from_bits(bits.into())),
            (_, 2) => converted::<_, Double>(Half::from_bits(bits.into())),
            (_, 4) => f64::from(f32::from_bits(bits as u32)).to_bits(),
            _ => bits,
        })
    }

    /// With the sign of a signed type in all the bits above.
    pub fn extended(self, bits: u64) -> u64 {
        let spare = if self.class == Class::Signed { 64 - 8 * self.bytes } else { 0 };
        (((bits & self.mask()) << spare) as i64 >> spare) as u64
    }

    /// Text that [`parse`](Self::parse) takes.
    pub fn show(self, bits: u64) -> String {
        match self.class {
            Class::Bits => format!("{:#01$x}", bits & self.mask(), 2 + 2 * self.bytes),
            Class::Unsigned => self.extended(bits).to_string(),
            Class::Signed => (self.extended(bits) as i64).to_string(),
            _ if self.bytes == 8 => format!("{:?}", self.to_float(bits)),
            _ => format!("{:?}", self.to_float(bits) as f32),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", CLASSES[self.class as usize].1, 8 * self.bytes)?;
        if self.is_packed { write!(out, "x{}", 4 / self.bytes) } else { Ok(()) }
    }
}

fn converted<From: FloatConvert<To>, To: Float>(number: From) -> u64 {
    number.convert(&mut false).value.to_bits() as u64
}

/// In decimal or in hex.
pub(super) fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    i128::try_from(u128::from_str_radix(digits, radix).ok()?).ok().map(|magnitude| sign * magnitude)
}
