//! The facts of the instruction set, compiled from the files in `data/`.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.
//!
//! The build resolves every condition in the data for every processor, so nothing here depends on
//! a generation: a [`Form`] lists exactly the operands and modifiers that its processors take.

mod description;
mod difference;
mod field;
mod format;
mod glossary;
mod mnemonic;
mod modifier;
mod opcodes;
mod operand;
mod operation;
mod plain;
mod processor;
mod prose;
mod register;
mod spelling;
mod summary;
mod symbols;
mod template;
mod unpack;

pub use description::*;
pub use difference::*;
pub use field::*;
pub use format::*;
pub use glossary::*;
pub use mnemonic::*;
pub use modifier::*;
pub use opcodes::*;
pub use operand::*;
pub use operation::*;
pub use plain::*;
pub use processor::*;
pub use prose::supply_prose;
pub use register::*;
pub use spelling::*;
pub use summary::*;
pub use symbols::*;
pub use tables::*;
pub use unpack::{FORMS, OPERATIONS};

mod tables {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}
