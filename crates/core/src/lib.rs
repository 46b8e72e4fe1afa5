//! An assembler and decoder for AMD GPU machine code, GFX6 to GFX10. It does no I/O.

mod availability;
pub mod compare;
mod constants;
mod decode;
mod diagnostic;
mod encode;
mod instruction;
pub mod link;
mod packed;
mod registers;
mod rules;
mod syntax;
mod target;
mod translate;

pub use decode::disassemble_instruction;
pub use diagnostic::{Diagnostic, Fix, Kind, Severity, Span};
pub use encode::assemble_instruction;
pub use instruction::Instruction;
pub use target::{Target, TargetError, Wave};
