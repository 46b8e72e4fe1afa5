//! Whole programs.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

pub mod disassembly;
pub mod export;
pub mod import;
pub mod program;

pub use disassembly::{Code, Disassembly, Item, ItemKind, disassemble};
pub use import::{
    ByteOrder, Detection, Dialect, File, HexDump, InputError, InputKind, Options, open_file, read_binary,
    read_file, read_hex, read_text, take_binary,
};
pub use program::limits::MAX_INPUT_BYTES;
pub use program::{Assembly, Relocation, Row, RowKind, assemble};
