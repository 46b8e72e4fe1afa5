//! An assembler and decoder for AMD GPU machine code, GFX6 to GFX12 and CDNA. It does no I/O.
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
//! | Work on one instruction | [`assemble_instruction`], [`disassemble_instruction`], [`decode_instruction`] |
//! | Write a code object, or include files | [`assemble_with`] |
//! | List the code objects in a file, with their kernels and source | [`code_objects`] |
//!
//! What is wrong with a text comes back as [`Diagnostic`]s, beside whatever could be done with the rest.
//!
//! What these pages show keeps working in later releases, though the wording of a message may change.
//! Hidden methods are internal, and so are the crates that this one is made of.

#![warn(missing_docs)]

pub use gfxasm_asm::{Disassembly, Item, ItemKind, Row, RowKind};
pub use gfxasm_codec::{
    Diagnostic, Fix, Instruction, Kind, Severity, Span, Target, TargetError, Wave, assemble_instruction,
    disassemble_instruction,
};
pub use gfxasm_import::{
    Assembly, Build, ByteOrder, Code, CodeObject, Detection, Dialect, HexDump, InputError, InputKind,
    ObjectKind, Options, Resolver, assemble, assemble_with, code_objects, disassemble, read_binary, read_hex,
};
pub use gfxasm_object::{Argument, Features, Kernel, Relocation};
#[doc(hidden)]
pub use gfxasm_views::compare;
pub use gfxasm_views::details::{
    DecodedInstruction, DecodedOperand, Effect, FieldValue, Registers, Role, decode_instruction,
};
