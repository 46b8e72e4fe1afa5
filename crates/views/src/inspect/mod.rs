//! Takes an instruction apart: its bits by field, its packed operands, and its history.

mod descriptor;
mod fields;
mod history;
mod inspection;
pub(crate) mod layout;
mod packed;
mod structure;

pub use self::descriptor::Descriptor;
pub(crate) use self::fields::{SourceText, bit_fields, later_fields, layout_fields};
pub(crate) use self::history::{life, sentences};
pub use self::inspection::{BitField, Encoding, FieldRole, Inspection, PackedOperand};
pub(crate) use self::layout::bit_range;
pub(crate) use self::packed::packed_operands;
pub(crate) use self::structure::{ROW_BYTES, is_in_row, row_words};
