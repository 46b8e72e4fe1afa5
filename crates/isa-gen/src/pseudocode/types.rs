//! The types that bits can be taken as.

use crate::emit::camel_case;
use crate::source::Result;

const FLOATS: [(&str, u32); 9] = [
    ("f64", 64),
    ("f32", 32),
    ("f16", 16),
    ("bf16", 16),
    ("fp8", 8),
    ("bf8", 8),
    ("fp6", 6),
    ("bf6", 6),
    ("fp4", 4),
];

/// The float that the emulator computes in where no format rounds.
pub const REAL: &str = "real";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub class: Class,
    pub bits: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Like `Unsigned`, but `clamp` never saturates it.
    Bits,
    Unsigned,
    Signed,
    Float(&'static str),
}

impl Type {
    pub fn bits(bits: u32) -> Type {
        Type { class: Class::Bits, bits }
    }

    pub fn named(name: &str) -> Result<Type> {
        if let Some(&(name, bits)) = FLOATS.iter().chain(&[(REAL, 64)]).find(|float| float.0 == name) {
            return Ok(Type { class: Class::Float(name), bits });
        }
        let classes = [("b", Class::Bits), ("u", Class::Unsigned), ("i", Class::Signed)];
        let read = |(letter, class)| Some(Type { class, bits: name.strip_prefix(letter)?.parse().ok()? });
        let is_whole =
            |found: &Type| found.bits <= 64 || (found.class == Class::Bits && found.bits.is_multiple_of(32));
        classes
            .into_iter()
            .find_map(read)
            .filter(is_whole)
            .ok_or_else(|| format!("there is no type `{name}`"))
    }

    pub fn name(self) -> String {
        match self.class {
            Class::Bits => format!("b{}", self.bits),
            Class::Unsigned => format!("u{}", self.bits),
            Class::Signed => format!("i{}", self.bits),
            Class::Float(name) => name.to_owned(),
        }
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> [i128; 2] {
        match self.class {
            Class::Signed => [-(1 << (self.bits - 1)), (1 << (self.bits - 1)) - 1],
            _ => [0, (1 << self.bits) - 1],
        }
    }
}

/// The emulator's type for a float.
pub fn rust_float(name: &str) -> String {
    if matches!(name, "f32" | "f64") { name.to_owned() } else { camel_case(name) }
}
