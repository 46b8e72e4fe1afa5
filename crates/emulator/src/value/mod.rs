//! The values that arguments and registers are given, as text. docs/running.md has the grammar.

mod list;
mod number;
mod parse;

pub use self::list::List;
pub use self::number::{Class, Type};
pub use self::parse::{Contents, Value};
