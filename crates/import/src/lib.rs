//! Makes sense of what people paste or save: which kind of input it is, from which tool, for which
//! processor. All guessing happens here, in front of the assembler, which gets ordinary source.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod assembly;
mod characters;
mod code;
mod detect;
mod detection;
mod dialect;
mod edits;
mod file;
mod frames;
mod hex;
mod hex_line;
mod importer;
mod listing;
mod listing_line;
mod paste;
mod resemblance;
mod text;

pub use self::assembly::{Assembly, assemble, assemble_paste};
pub use self::code::{Code, disassemble};
pub use self::detect::Survey;
pub use self::detection::{ByteOrder, Detection, Dialect, InputKind, Options};
pub use self::file::{
    File, InputError, open_file, open_named_file, read_binary, read_file, read_text, take_binary,
};
pub use self::hex::{HexDump, read_hex, read_pasted_hex};
pub use self::paste::Paste;
