//! The operands that a form takes, and where each goes.

use crate::field::Field;
use crate::image::ImageAddress;
use crate::number::Number;
use crate::operation::Operation;
use crate::packed::Packed;
use crate::register::{Group, Groups};
use crate::simple::SimpleOperand;
use crate::symbols::Symbols;
use crate::value::{Value, Width};

#[derive(Debug)]
pub struct Operand {
    /// The name of its field, or nothing for an operand that has none.
    pub name: &'static str,
    pub field: Field,
    pub kind: OperandKind,
    pub access: Access,
    /// It names the register from which an offset in `m0` counts, and not the one that is used.
    pub is_relative: bool,
    pub simple: SimpleOperand,
}

impl Operand {
    pub(crate) const fn new(
        name: &'static str,
        field: Field,
        access: Access,
        is_relative: bool,
        kind: OperandKind,
    ) -> Operand {
        let simple = match &kind {
            OperandKind::Value(value) => SimpleOperand::of(field, value),
            OperandKind::Vcc { .. } => SimpleOperand::IMPLIED_MASK,
            _ => SimpleOperand::NEVER,
        };
        Operand { name, field, simple, kind, access, is_relative }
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

    pub fn is_partner(&self) -> bool {
        matches!(self.kind, OperandKind::Partner { .. })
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
    /// `:: name`, which starts the second operation of a pair. Its field holds that opcode.
    Partner {
        name: &'static str,
        operation: &'static Operation,
    },
}
