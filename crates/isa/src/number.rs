//! Operands and modifiers that are a bare number.

use crate::enums::Counter;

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
