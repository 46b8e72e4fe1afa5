//! Symbols, and expressions that wait for them.

mod evaluate;
mod store;
mod table;
mod terms;

pub(crate) use self::evaluate::{Address, Evaluator, Failure, Stage, Value};
pub(crate) use self::store::{Definition, Place, Term};
pub(crate) use self::table::{Binding, SymbolTable, is_numeric};
pub(crate) use self::terms::{Expression, TermBuilder};
