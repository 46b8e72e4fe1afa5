//! An assembler and decoder for AMD GPU machine code, GFX6 to GFX10. It does no I/O.

mod availability;
pub mod compare;
mod constants;
mod decode;
mod diagnostic;
mod disassembly;
mod distinct;
mod editor;
mod encode;
pub mod export;
mod import;
mod inspect;
mod instruction;
#[doc(hidden)]
pub mod json;
pub mod link;
mod names;
mod order;
mod packed;
mod program;
mod registers;
mod rules;
mod syntax;
mod target;
mod translate;

pub use decode::disassemble_instruction;
pub use diagnostic::{Diagnostic, Fix, Kind, Severity, Span};
pub use disassembly::{Code, Disassembly, Item, ItemKind, disassemble};
pub use encode::assemble_instruction;
pub use import::{
    ByteOrder, Detection, Dialect, File, HexDump, InputError, InputKind, Options, open_file, read_binary,
    read_file, read_hex,
};
pub use instruction::Instruction;
pub use program::limits::MAX_INPUT_BYTES;
pub use program::{Assembly, Relocation, Row, RowKind, assemble};
pub use target::{Target, TargetError, Wave};
