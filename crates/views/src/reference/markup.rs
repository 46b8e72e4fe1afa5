//! Writes links in the markup that [`Prose`](super::prose::Prose) reads.

use gfxasm_codec::encode::is_mnemonic;
use gfxasm_isa::Operation;

/// `route` is what follows `#/`.
pub(super) fn link(label: &str, route: &str) -> String {
    format!("[{label}](#/{route})")
}

/// A link to an operation's entry, under one of its names.
pub(super) fn entry_link(name: &str, operation: &Operation) -> String {
    format!("[`{name}`](#/reference/{})", operation.name)
}

/// The text, with each mnemonic that stands in backticks made a link.
pub(super) fn with_links(text: &str) -> String {
    let mut linked = String::new();
    for (index, part) in text.split('`').enumerate() {
        match index % 2 {
            0 => linked += part,
            _ if is_mnemonic(part) => linked += &format!("[`{part}`](#/reference/{part})"),
            _ => linked += &format!("`{part}`"),
        }
    }
    linked
}

pub(super) const FORMATS_PATH: &str = "formats";
pub(super) const MODIFIERS_PATH: &str = "modifiers";

pub(super) fn format_link(name: &str) -> String {
    link(name, &format!("reference/{FORMATS_PATH}/{name}"))
}

pub(super) fn modifier_link(name: &str) -> String {
    link(&format!("`{name}`"), &format!("reference/{MODIFIERS_PATH}/{name}"))
}
