//! An assembler and decoder for AMD GPU machine code, GFX6 to GFX10 and CDNA. It does no I/O.
//!
//! ```
//! use gfxasm_core::{Code, Options, Target, assemble, disassemble};
//!
//! let target = Target::parse("gfx900")?;
//! let assembly = assemble("v_add_f32 v0, v1, v2", &Options::for_target(target));
//! assert_eq!(assembly.code(), 0x02000501_u32.to_le_bytes());
//!
//! let code = Code::new(assembly.code().to_vec());
//! assert!(disassemble(&code, target).to_assembly().contains("v_add_f32_e32 v0, v1, v2"));
//! # Ok::<(), gfxasm_core::TargetError>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Assemble a program, or a tool's listing | [`assemble`] |
//! | Get machine code from bytes, a code object or hex | [`Code::new`], [`read_binary`], [`read_hex`] |
//! | Decode it | [`disassemble`] |
//! | Work on one instruction | [`assemble_instruction`], [`disassemble_instruction`] |
//!
//! What is wrong with a text comes back as [`Diagnostic`]s, beside whatever could be done with the rest.
//!
//! What these pages show keeps working in later releases, though the wording of a message may change.
//! Hidden items are internal: they serve gfxasm's own command line and page, and may change at any time.

#![warn(missing_docs)]

mod availability;
#[doc(hidden)]
pub mod compare;
mod constants;
mod decode;
mod diagnostic;
mod disassembly;
mod distinct;
#[allow(missing_docs)]
mod editor;
mod encode;
#[doc(hidden)]
pub mod export;
mod float;
mod import;
#[allow(missing_docs)]
mod inspect;
mod instruction;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod link;
mod names;
mod order;
mod packed;
mod program;
#[doc(hidden)]
pub mod reference;
mod registers;
mod rules;
mod slots;
mod syntax;
mod target;
#[allow(missing_docs)]
mod translate;

pub use decode::disassemble_instruction;
pub use diagnostic::{Diagnostic, Fix, Kind, Severity, Span};
pub use disassembly::{Code, Disassembly, Item, ItemKind, disassemble};
pub use encode::assemble_instruction;
#[doc(hidden)]
pub use gfxasm_isa::supply_prose;
pub use import::{
    ByteOrder, Detection, Dialect, HexDump, InputError, InputKind, Options, read_binary, read_hex,
};
#[doc(hidden)]
pub use import::{File, open_file, read_file, read_text, take_binary};
pub use instruction::Instruction;
#[doc(hidden)]
pub use program::limits::MAX_INPUT_BYTES;
pub use program::{Assembly, Relocation, Row, RowKind, assemble};
pub use target::{Target, TargetError, Wave};
