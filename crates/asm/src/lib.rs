//! Whole programs, strictly in LLVM's language: from text to code, and from an object back to text.
//!
//! Nothing here guesses. The caller names the target, and the answer is that of `llvm-mc`.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod annotate;
mod cache;
mod declarations;
pub mod disassembly;
pub mod export;
mod inclusions;
mod layout;
pub mod limits;
mod object;
mod outline;
mod parsed;
mod program;
mod read;
mod report;
mod restore;
mod retarget;
mod row;
mod setup;
pub mod source;
mod symbols;
mod vocabulary;

pub use self::cache::EncodingCache;
pub use self::disassembly::{Disassembly, Item, ItemKind, disassemble};
pub use self::layout::{FAULTY_OFFSET, needs_padding};
pub use self::object::{DescriptorBlock, ObjectKind};
pub use self::outline::{CodeRow, DeclaredKernel, Label};
pub use self::program::{Program, assemble};
pub use self::read::{Block, Conditional, Directive, Visit, symbol_name, visit_instructions};
pub use self::report::Report;
pub use self::restore::{Restored, restore};
pub use self::retarget::RowSummary;
pub use self::row::{Row, RowKind};
pub use self::setup::{Files, Setup};
pub use self::source::Source;
