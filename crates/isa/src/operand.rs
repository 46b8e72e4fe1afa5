//! The operands that a form takes, and where each goes.

use crate::{Counter, Field, Group, Groups, ImageAddress, Packed, Plain, Symbols};

#[derive(Debug)]
pub struct Operand {
    /// The name of its field, or nothing for an operand that has none.
    pub name: &'static str,
    pub field: Field,
    pub kind: OperandKind,
    pub access: Access,
    /// It names the register from which an offset in `m0` counts, and not the one that is used.
    pub is_relative: bool,
    pub plain: Plain,
}

impl Operand {
    pub(crate) const fn new(
        name: &'static str,
        field: Field,
        access: Access,
        is_relative: bool,
        kind: OperandKind,
    ) -> Operand {
        Operand { name, field, plain: Plain::of(field, &kind), kind, access, is_relative }
    }

    /// The groups of registers and constants that it can name.
    pub fn groups(&self) -> Groups {
        match &self.kind {
            OperandKind::Value(value) => value.groups,
            OperandKind::Vcc { .. } => Groups::of(&[Group::Vcc]),
            OperandKind::Export { .. } | OperandKind::ImageAddress(_) => Groups::of(&[Group::Vgpr]),
            _ => Groups::default(),
        }
    }

    pub fn is_lane_mask(&self) -> bool {
        matches!(
            self.kind,
            OperandKind::Vcc { .. } | OperandKind::Value(Value { width: Width::LaneMask, .. })
        )
    }
}

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Replaced in every active lane, unless a modifier says otherwise.
    Write,
    /// Written, but some or all of the old value may stay. The new bits do not depend on it.
    Merge,
    /// The old value goes into the new.
    ReadWrite,
    /// An atomic's data: read, and where `when` is set also written. With `is_half`, only the first
    /// half of it is.
    Returning {
        when: Field,
        is_half: bool,
    },
}

impl Access {
    pub fn reads(self) -> bool {
        !matches!(self, Access::Write | Access::Merge)
    }

    /// Whether any instruction of the form writes the operand.
    pub fn may_write(self) -> bool {
        self != Access::Read
    }
}

#[derive(Debug)]
pub enum OperandKind {
    /// A register or a constant.
    Value(Value),
    /// `vcc`, or `vcc_lo` in wave32, which the format implies.
    Vcc {
        read: bool,
    },
    /// The word `off`, for an address part that this form lacks.
    Off,
    Number(Number),
    /// A label, or a signed count of dwords from the next instruction.
    Branch,
    Packed(&'static Packed),
    /// One name out of a list.
    Symbol(&'static Symbols),
    /// `attr3.x`.
    Attribute {
        channel: Field,
    },
    /// A vector register or `off`. One that repeats has no effect: it restates the operand before.
    Export {
        enable: Field,
        repeats: bool,
    },
    ImageAddress(ImageAddress),
}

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
    /// Must be the same registers as the first operand, or share none with it.
    pub whole_or_apart: bool,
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
}

/// A plain number, as an operand or as a modifier's value.
#[derive(Debug)]
pub struct Number {
    /// What the text may say. Where that is more than the field holds, the excess is cut off.
    pub min: i64,
    pub max: i64,
    /// Whether the field is read as two's complement.
    pub signed: bool,
    /// The smallest value that is printed in hex.
    pub hex_from: u32,
    /// Printed like a 32-bit source: `1.0`, `-1`, `0x1234`.
    pub as_constant: bool,
    /// As an operand: may be left out, and then is zero.
    pub optional: bool,
    /// As an operand: not printed when zero.
    pub quiet: bool,
    /// An offset in dwords, where other processors have one in bytes.
    pub counts_dwords: bool,
    /// The wave waits until this counter is no higher than the number.
    pub counter: Option<Counter>,
}
