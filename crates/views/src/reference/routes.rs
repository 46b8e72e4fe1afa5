//! Finds the page at a route, and makes the pages that belong to no one section.

use gfxasm_codec::diagnostic::excerpt;
use gfxasm_codec::target::Target;
use gfxasm_isa::{ALL_SERIES, OPERATIONS, Topic};

use super::distinct::Phrases;
use super::markup::{format_link, link};
use super::page::Page;
use super::section::Section;
use super::{codes, descriptors, entry, formats, hazards, modifiers, processors, pseudocode};

pub(super) static SECTIONS: [&Section; 7] = [
    &formats::SECTION,
    &codes::SECTION,
    &modifiers::SECTION,
    &descriptors::SECTION,
    &processors::SECTION,
    &pseudocode::SECTION,
    &hazards::SECTION,
];

/// The page at `#/reference/PATH`, narrowed to `target` if there is one. The error is a sentence.
pub fn page(path: &str, target: Option<Target>) -> Result<Page, String> {
    let lowered = path.to_ascii_lowercase();
    let (first, name) = lowered.split_once('/').unwrap_or((&lowered, ""));
    let found = match SECTIONS.iter().find(|section| section.path == first) {
        _ if path.is_empty() => Some(front_page()),
        Some(section) if name.is_empty() => Some(section.page(target)),
        Some(section) => (section.member)(name, target),
        None => entry::named(&lowered, target),
    };
    found.ok_or_else(|| format!("The reference has no page on \"{}\".", excerpt(path)))
}

fn front_page() -> Page {
    let summary = format!(
        "All {} operations of {ALL_SERIES}, from the tables that the assembler runs on.",
        OPERATIONS.len()
    );
    let mut page = Page::new("Reference", &summary);
    let mut examples = Phrases::default();
    for query in ["v_add_u32", "saveexec", "popcount", "0x1cb", "bf8c0f70"] {
        examples.add(&format!("[`{query}`](#/reference?q={query})"));
    }
    page.paragraph(&format!("Try a search: {}.", examples.join(", ")));
    page.heading("Instructions");
    for category in Topic::Category.terms() {
        page.link(&link(category.meaning, &format!("reference?category={}", category.name())));
    }
    page.heading("Formats and opcode maps");
    for format in Topic::Format.terms() {
        page.link(&format_link(format.name()));
    }
    page.heading("Background");
    for section in SECTIONS {
        let title = link(section.title, &format!("reference/{}", section.path));
        page.fact(&title, section.summary);
    }
    page
}
