//! The facts of the instruction set, compiled from the files in `data/`.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.
//!
//! The build resolves every condition in the data for every processor, so nothing here depends on
//! a generation: a [`Form`] lists exactly the operands and modifiers that its processors take.

mod descriptor;
mod difference;
mod effect;
mod enums;
mod field;
mod format;
mod glossary;
mod hazard;
mod image;
mod lanes;
mod lookup;
mod modifier;
mod number;
mod opcodes;
mod operand;
mod operation;
mod packed;
mod precomputed;
mod processor;
mod quantity;
mod register;
mod simple;
mod spelling;
mod symbols;
mod syntax;
mod tables;
mod value;

pub use descriptor::*;
pub use difference::*;
pub use effect::*;
pub use enums::*;
pub use field::*;
pub use format::*;
pub use glossary::*;
pub use hazard::*;
pub use image::*;
pub use lanes::*;
pub use lookup::*;
pub use modifier::*;
pub use number::*;
pub use opcodes::*;
pub use operand::*;
pub use operation::*;
pub use packed::*;
pub use precomputed::*;
pub use processor::*;
pub use register::*;
pub use simple::*;
pub use spelling::*;
pub use symbols::*;
pub use syntax::*;
pub use tables::*;
pub use value::*;
