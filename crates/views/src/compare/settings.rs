//! What a comparison is asked for.

use gfxasm_codec::Target;
use gfxasm_import::{InputKind, Options};

/// What to compare. Whatever is left at its default is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    pub kind: Option<InputKind>,
    /// How to read the text. Its wave size also holds for each column that has that size; without
    /// one, the columns follow the source.
    pub source: Options,
    /// With none, they are GFX6/7, GFX8/9 and GFX10, and the source's family if that is another. The
    /// source's processor stands for its own.
    pub columns: Vec<Target>,
    /// Assemble the text as it stands on every column, in place of the same operation.
    pub literal: bool,
}
