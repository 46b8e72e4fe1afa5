//! Operands that take a register or a constant.

use crate::field::Field;
use crate::register::Groups;

#[derive(Debug)]
pub struct Value {
    pub groups: Groups,
    pub width: Width,
    pub constants: Constants,
    /// The type's name in the tables, such as `f32`.
    pub type_name: &'static str,
    /// How many low bits of the code the field leaves out.
    pub shift: u8,
    /// What the field adds to the code: a narrow field holds just the number of a vector register.
    pub base: u16,
    /// Set when an 8-bit field holds a scalar code rather than a vector register's number.
    pub scalar: Field,
    /// Set when the register is an accumulation register. Several operands may share it.
    pub acc: Field,
    pub neg: Field,
    pub abs: Field,
    pub sext: Field,
    /// `neg` and `abs` on a constant change the constant, there being no bits for them.
    pub folds_sign: bool,
    /// `sext` on a constant is accepted and does nothing.
    pub folds_sext: bool,
    /// Counts against the constant bus and the literal limit.
    pub read: bool,
    /// Reading `m0` here does not use the constant bus.
    pub m0_is_free: bool,
    /// Even a single register must have an even number.
    pub even: bool,
    /// LLVM lets a pair stand for one register here, and one for a pair.
    pub either_width: bool,
    /// LLVM knows an inline float here only by its spelling as an f64.
    pub all_digits: bool,
    /// LLVM rounds a float for a 16-bit integer to f16 before it looks for the inline constant.
    pub exact_half: bool,
    /// The code of `m0` in place of a pair is printed as the source whose code LLVM cuts to it.
    pub cut_to_m0: bool,
    /// Must be the same registers as the first operand, or share none with it.
    pub whole_or_apart: bool,
    pub half: Option<Half>,
    pub bank: Option<Bank>,
    /// Where it exists, the lowest bit of the code is not stored, but is the opposite of this bit.
    pub opposite: Field,
    /// Registers that do not belong here but that LLVM lets through, each with the code that it writes.
    pub mistaken: &'static [(&'static str, u16)],
}

/// How a 16-bit operand names half a vector register, as `v1.l` and `v1.h` do.
#[derive(Clone, Copy, Debug)]
pub struct Half {
    /// Set for the high half. Where it is absent, [`HIGH_HALF`] in the register's number is.
    pub high: Field,
    /// The older spelling, with a plain `v1` for `v1.l`, is not taken.
    pub is_required: bool,
}

/// The top bit of a vector register's number.
pub const HIGH_HALF: u16 = 0x80;

/// The two vector registers that a pair reads through one port must lie in different banks.
#[derive(Clone, Copy, Debug)]
pub struct Bank {
    pub port: u8,
    /// A register's bank is its number modulo this.
    pub count: u8,
}

#[derive(Debug)]
pub enum Width {
    Dwords(u8),
    /// One bit for each lane of the wave.
    LaneMask,
    /// Looked up by the value of other fields, which `names` lists. Zero dwords are written `off`.
    By {
        field: Field,
        dwords: &'static [Option<u8>],
        names: &'static str,
    },
}

/// How a number in the text becomes an inline constant or a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constants {
    Int16,
    Float16,
    BFloat16,
    Bits32,
    Int64,
    Float64,
    PackedInt16,
    PackedFloat16,
    PackedBFloat16,
    /// Like `PackedFloat16`, but an inline constant is in both halves.
    SplatFloat16,
}
