//! Code objects: their sections, symbols, relocations, descriptors and metadata, read from ELF files and
//! bundles, and written and linked again.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod bundle;
mod container;
pub mod descriptor;
pub mod elf;
mod error;
mod file;
mod identity;
mod kernel;
mod load;
pub mod metadata;
pub mod module;
mod names;
mod object;
mod processor;
mod relocation;
pub mod unlink;
pub mod write;

pub use self::file::{Description, File};
pub use self::identity::{Features, Identity, System, VERSIONS};
pub use self::kernel::{Argument, Kernel};
pub use self::names::is_named;
pub use self::object::{Mark, MarkKind, Object};
pub use self::relocation::{Relocation, RelocationType, write_relocation};
