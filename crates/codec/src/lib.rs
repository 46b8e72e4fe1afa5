//! One instruction: parsed, matched to a form, encoded, decoded, printed, and carried to another processor.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

pub mod availability;
pub mod constants;
pub mod decode;
pub mod diagnostic;
pub mod encode;
mod float;
pub mod instruction;
pub mod packed;
mod questions;
pub mod registers;
pub mod rules;
pub mod syntax;
pub mod target;
pub mod target_instruction;
pub mod translate;
pub mod usage;

pub use decode::disassemble_instruction;
pub use diagnostic::{Diagnostic, Fix, Kind, Severity, Span};
pub use encode::assemble_instruction;
pub use instruction::Instruction;
pub use target::{Target, TargetError, Wave};
