//! What people look at: columns, the inspector, editor help, the reference and links.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

pub mod compare;
mod editor;
mod inspect;
pub mod json;
pub mod link;
pub mod reference;
