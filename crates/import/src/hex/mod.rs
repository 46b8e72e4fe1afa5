//! Machine code written as hex.

mod dump;
mod origins;
mod reader;
mod style;

pub use self::dump::{HexDump, read_hex, read_pasted_hex};
