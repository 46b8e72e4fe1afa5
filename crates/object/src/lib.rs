//! Machine code with what its file says about it, and the reading of ELF files and bundles.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod container;
pub mod elf;
mod object;
mod relocation;

pub use self::object::{Mark, MarkKind, Object};
pub use self::relocation::{Relocation, RelocationType, write_relocation};
