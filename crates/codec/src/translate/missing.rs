//! Why a target has no encoding for an instruction.

use gfxasm_isa::{
    Choice, Form, Group, InlineFloat, Modifier, NamedRegister, Operand, Operation, Part, RegisterFile,
    Symbol, Symbols,
};

use crate::packed::CarryError;

#[derive(Clone, Copy)]
pub enum MissingReason {
    Operation,
    /// SDWA or DPP.
    Format,
    /// This arrangement of operands and modifiers.
    Form,
    Modifier(&'static Modifier),
    Choice(&'static Choice),
    /// Something about the operands that has no name of its own.
    Operand,
    Class(Group, &'static Operand),
    /// The register of that number.
    Numbered(&'static RegisterFile, u16),
    Named(&'static NamedRegister),
    Alignment(u16),
    MaskPair,
    Constant(&'static InlineFloat),
    SecondLiteral,
    ConstantBus,
    Range {
        min: i32,
        max: u32,
        counts_dwords: bool,
    },
    WholeDwords(i64),
    Symbol(&'static Symbols, &'static Symbol),
    /// A bare number that has this meaning on the target.
    Redefined(&'static Symbol),
    /// A part of a packed operand is missing, or too small.
    Part(&'static Part),
    BufferFormat,
    /// A temporal hint or a scope that no cache bits come near.
    Hint(&'static Symbol),
    HighHalf,
    /// What one half of a pair does, the target has no instruction for.
    Half(&'static Operation),
    /// Each half of a pair overwrites a source of the other.
    Exchange,
    ScatteredAddress,
    HalfGradients,
    /// The source's own words hold something that means nothing.
    Invalid,
    BranchRange,
}

impl MissingReason {
    /// How far a form got before this stopped it. `forms` are all those of the target.
    pub(super) fn progress(self, mut forms: impl Iterator<Item = &'static Form>) -> u8 {
        match self {
            MissingReason::Form => 0,
            MissingReason::Modifier(modifier) => {
                u8::from(!forms.any(|form| has_modifier(form, modifier.name)))
            }
            MissingReason::ConstantBus => 3,
            _ => 2,
        }
    }
}

impl From<CarryError> for MissingReason {
    fn from(error: CarryError) -> MissingReason {
        match error {
            CarryError::Invalid => MissingReason::Invalid,
            CarryError::Symbol(names, symbol) => MissingReason::Symbol(names, symbol),
            CarryError::Redefined(symbol) => MissingReason::Redefined(symbol),
            CarryError::Part(part) => MissingReason::Part(part),
        }
    }
}

pub(super) fn has_modifier(form: &Form, name: &str) -> bool {
    form.syntax().modifiers.iter().any(|modifier| modifier.name == name && modifier.field.exists())
}
