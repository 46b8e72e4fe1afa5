//! What people look at: columns, the inspector, editor help, the reference and links.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod brief;
pub mod compare;
pub mod details;
mod editor;
mod inspect;
pub mod link;
pub mod reference;
mod text_index;

pub use brief::Brief;
pub use editor::tokens as line_tokens;
pub use inspect::Descriptor;
pub use text_index::TextIndex;
