//! The text of the descriptions and the glossary.
//!
//! The wasm leaves it out. The page fetches it as a file of its own, and the npm package, which
//! shares that wasm and has no use for it, does without.

use std::sync::OnceLock;

static SUPPLIED: OnceLock<String> = OnceLock::new();

/// In the order in which the build writes them.
pub(crate) enum Section {
    Terms,
    Vocabularies,
    Rules,
}

/// Hands the wasm its copy of `PROSE`. Call it before anything is described.
pub fn supply_prose(text: String) {
    SUPPLIED.get_or_init(|| text);
}

impl Section {
    pub(crate) fn text(self) -> &'static str {
        let whole = if cfg!(target_family = "wasm") {
            SUPPLIED.get().map_or("", String::as_str)
        } else {
            crate::PROSE
        };
        whole.split('\x0c').nth(self as usize).unwrap_or_default()
    }
}
