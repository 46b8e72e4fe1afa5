//! Makes sense of what people paste or save: which kind of input it is, from which tool, for which
//! processor. All guessing happens here, in front of the assembler, which gets ordinary source.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod assembly;
mod build;
mod characters;
mod code;
mod code_object;
mod detect;
mod detection;
mod dialect;
mod edits;
mod file;
mod file_set;
mod frames;
mod hex;
mod hex_line;
mod importer;
mod input_error;
mod listing;
mod listing_line;
mod paste;
mod resemblance;
mod text;

pub use gfxasm_asm::ObjectKind;
pub use gfxasm_object::elf::is_object as holds_objects;
pub use gfxasm_object::is_named;

pub use self::assembly::{Assembly, assemble, assemble_paste};
pub use self::build::{
    Build, Fetched, Pasted, Resolver, assemble_declared, assemble_for, assemble_with, read_pasted,
};
pub use self::code::{Code, disassemble};
pub use self::code_object::{CodeObject, code_objects};
pub use self::detect::Survey;
pub use self::detection::{ByteOrder, Detection, Dialect, InputKind, Options};
pub use self::file::{File, open_file, open_named_file, read_binary, read_file, read_text, take_binary};
pub use self::file_set::FileSet;
pub use self::hex::{HexDump, read_hex, read_pasted_hex};
pub use self::input_error::InputError;
pub use self::paste::Paste;
