//! Operands and modifiers that pack several values into one number.
//!
//! Operands are declared in the tables, and the modules here serve them all. The tables also give
//! the fields of a swizzle and of a buffer format, but their shorthands take code of their own.

pub mod buffer_format;
mod carry;
mod explain;
mod parse;
mod print;
mod reader;
pub mod swizzle;

pub use carry::{CarryError, CountChange, carry, carry_symbol, carry_symbol_or_number};
pub use explain::{Explanation, explain, names_within, symbol_text};
pub use parse::PackedParser;
pub use print::print;
pub use reader::ArgumentReader;
pub(crate) use reader::{out_of_range, unknown_name};
