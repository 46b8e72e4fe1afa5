//! What a source is read with, beyond its text and its target.

use std::sync::Arc;

use gfxasm_object::Features;

#[derive(Clone, Copy, Default)]
pub struct Setup<'a> {
    /// Whether all that an object file holds is read, and not only the code.
    pub makes_object: bool,
    pub features: Features,
    /// Symbols that are set before the first line.
    pub symbols: &'a [(&'a str, i64)],
    pub files: Option<&'a dyn Files>,
}

/// The files that `.include` and `.incbin` name. An error says why one cannot be had.
pub trait Files {
    fn text(&self, name: &str) -> Result<Arc<str>, String>;
    fn bytes(&self, name: &str) -> Result<Arc<[u8]>, String>;
}
