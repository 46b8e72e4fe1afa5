//! Symbols, and expressions that wait for them.

mod evaluate;
mod store;
mod table;
mod terms;

pub(crate) use self::evaluate::{Address, Evaluator, Failure, Stage, Value};
pub(crate) use self::store::{Definition, Place, SymbolId, Term};
pub(crate) use self::table::{Attributes, Binding, Entry, SymbolTable, is_numeric};
pub(crate) use self::terms::{Expression, TermBuilder};
