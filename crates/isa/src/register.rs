//! Operand codes: the numbers that name registers and constants.

use std::ops::RangeInclusive;

use crate::effect::Effect;
use crate::processor::Processors;

/// The code that says "the value follows in a dword of its own".
pub const LITERAL_CODE: u16 = 255;
/// The first code of a vector or accumulation register.
pub const VECTOR_CODE: u16 = 256;
/// The integers that have a code of their own.
pub const INLINE_INTEGERS: RangeInclusive<i64> = -16..=64;
/// Their codes.
pub const INTEGER_CODES: RangeInclusive<u16> = 128..=208;

#[inline]
pub fn integer_code(value: i64) -> Option<u16> {
    INLINE_INTEGERS.contains(&value).then(|| if value < 0 { 192 - value } else { 128 + value } as u16)
}

pub fn coded_integer(code: u16) -> Option<i64> {
    match i64::from(code) {
        code @ 128..=192 => Some(code - 128),
        code @ 193..=208 => Some(192 - code),
        _ => None,
    }
}

/// Operand codes that are allowed in the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Vgpr,
    Agpr,
    /// Scalar registers and trap temporaries.
    Sgpr,
    /// Named registers that go wherever a scalar register or pair does.
    Special,
    Vcc,
    M0,
    Exec,
    ExecHi,
    Null,
    /// Read-only conditions, such as `src_scc`.
    Status,
    /// The bounds of the shared and private address ranges.
    Aperture,
    LdsDirect,
    Inline,
    Literal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Groups(pub(crate) u16);

impl Groups {
    pub const fn of(groups: &[Group]) -> Groups {
        match groups {
            [] => Groups(0),
            [first, rest @ ..] => Groups(1 << *first as u8 | Groups::of(rest).0),
        }
    }

    #[inline]
    pub const fn contains(self, group: Group) -> bool {
        self.0 >> group as u8 & 1 != 0
    }

    #[inline]
    pub fn meets(self, other: Groups) -> bool {
        self.0 & other.0 != 0
    }
}

/// Numbered registers with one prefix.
#[derive(Debug, PartialEq)]
pub struct RegisterFile {
    pub prefix: &'static str,
    pub code: u16,
    pub count: u16,
    pub group: Group,
    pub processors: Processors,
}

#[derive(Debug, PartialEq)]
pub struct NamedRegister {
    pub name: &'static str,
    pub code: u16,
    /// Zero where the name suits an operand of any width.
    pub dwords: u8,
    pub group: Group,
    pub processors: Processors,
    /// What it takes to read it: `src_vccz` reads `vcc`.
    pub effects: &'static [Effect],
}

/// A float that has a code of its own, and the bits that it stands for at each size.
#[derive(Debug)]
pub struct InlineFloat {
    pub code: u16,
    pub f16: u16,
    pub bf16: u16,
    pub f32: u32,
    pub f64: u64,
    pub text: &'static str,
    pub f64_text: &'static str,
    pub processors: Processors,
}
