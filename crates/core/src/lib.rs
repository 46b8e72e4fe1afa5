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
//! | Run a kernel or a snippet, or step through it | [`Executable`], [`Launch`], [`Machine`] |
//! | Find missing waits and hazards, and each function's figures | [`check`] |
//! | See how two programs differ | [`compare_programs`] |
//!
//! What is wrong with a text comes back as [`Diagnostic`]s, beside whatever could be done with the rest.
//!
//! A [`Launch`] takes the words of `gfxasm run`:
//!
//! ```
//! use gfxasm_core::{Executable, Launch, Machine, Options, Pause, Target};
//!
//! let source = "v_add_u32 v1, s4, v0\nv_lshlrev_b32 v0, 2, v0\nglobal_store_dword v0, v1, s[0:1]";
//! let executable = Executable::from_text(source, &Options::for_target(Target::parse("gfx900")?)).unwrap();
//! let mut launch = Launch::default();
//! launch.set = vec!["s4=100".into(), "s[0:1]=zeros:256".into()];
//!
//! let mut machine = Machine::new(executable, &launch)?;
//! assert_eq!(machine.step(), Pause::Stepped);
//! assert_eq!(machine.register("v1").unwrap()[..3], [100, 101, 102]);
//! machine.run()?;
//! assert_eq!(machine.register_buffer("s[0:1]").unwrap()[4..8], 101_u32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A missing wait comes with the weakest one that is enough:
//!
//! ```
//! use gfxasm_core::{Kind, Options, Target, check};
//!
//! let source = "ds_read_b32 v1, v0\nds_read_b32 v2, v0 offset:4\nv_not_b32 v1, v1";
//! let analysis = check(source, &Options::for_target(Target::parse("gfx900")?));
//! let warning = &analysis.diagnostics()[0];
//! assert_eq!(warning.kind, Kind::Wait);
//! assert_eq!(warning.fix.as_ref().unwrap().replacement, "s_waitcnt lgkmcnt(1)\n");
//! assert_eq!(analysis.functions()[0].occupancy.waves, 10);
//! # Ok::<(), gfxasm_core::TargetError>(())
//! ```
//!
//! What these pages show keeps working in later releases, though the wording of a message may change.
//! Hidden methods are internal, and so are the crates that this one is made of.

#![warn(missing_docs)]

pub use gfxasm_analysis::{
    Analysis, Change, ChangeKind, Declared, Figures, Function, FunctionDifference, Limit, Loop, Occupancy,
    check, compare_programs,
};
pub use gfxasm_asm::{Disassembly, Item, ItemKind, Row, RowKind};
pub use gfxasm_codec::{
    Diagnostic, Fix, Instruction, Kind, Severity, Span, Target, TargetError, Wave, assemble_instruction,
    disassemble_instruction,
};
pub use gfxasm_emulator::{
    Executable, Fault, FaultKind, Launch, LaunchError, Location, Machine, Pause, Warning, WarningKind,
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
