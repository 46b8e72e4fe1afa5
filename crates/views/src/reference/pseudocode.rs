//! The pseudocode of entries, its notation, and a page for each of its functions.

use gfxasm_codec::availability::names;
use gfxasm_isa::{CHECKS, Description, Note, OPERATIONS, Operation, Term, Topic};

use super::lookup::covers;
use super::markup::{entry_link, with_links};
use super::page::Page;
use super::section::Section;

pub(super) static SECTION: Section = Section {
    path: "pseudocode",
    kind: "function",
    title: "Pseudocode",
    summary: "The notation in which the entries say what an operation computes. The emulator runs this same text.",
    // A search for `min` or `floor` is one for instructions.
    topics: &[],
    overview,
    member: |name, _| Topic::Function.term(name).map(function),
};

/// A line that holds only for some processors names them in a comment.
pub(super) fn lines(operation: &'static Operation) -> Vec<String> {
    let having = operation.processors();
    let shown = |&Note { text, processors }: &Note| match covers(processors, having) {
        true => Some(text.to_owned()),
        false if (processors & having).is_empty() => None,
        false => {
            let lead = if text.contains("//") { "," } else { " //" };
            Some(format!("{text}{lead} on {}", names(processors & having)))
        }
    };
    operation.description().pseudocode.iter().filter_map(shown).collect()
}

/// Whether the operation runs, how exactly, and how that is known.
pub(super) fn add_facts(page: &mut Page, description: &Description) {
    if !description.stops.is_empty() {
        return page.fact("Emulator", &format!("Stops here, because {}.", description.stops));
    }
    let called = Topic::Function.terms().iter().filter(|function| calls(description, function.name()));
    let links = Vec::from_iter(called.map(|function| link(*function)));
    if !links.is_empty() {
        page.fact("Functions", &links.join(", "));
    }
    if !description.approximates.is_empty() {
        page.fact("Approximate", description.approximates);
    }
    let passed = CHECKS.iter().enumerate().filter(|(index, _)| description.checks >> index & 1 != 0);
    match Vec::from_iter(passed.map(|(_, check)| check.meaning)).join(" ") {
        none if none.is_empty() => {
            page.fact("Checked", "It runs, but its results have not been compared with anything.")
        }
        checks => page.fact("Checked", &checks),
    }
}

fn calls(description: &Description, function: &str) -> bool {
    let is_call = |before: &str| {
        before.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next() == Some(function)
    };
    description.pseudocode.iter().any(|line| line.text.rsplit('(').skip(1).any(is_call))
}

fn link(function: Term) -> String {
    SECTION.link(&format!("`{}`", function.name()), function.name())
}

fn overview(page: &mut Page, _: Option<gfxasm_codec::Target>) {
    for term in Topic::Notation.terms() {
        let names: Vec<&str> = term.names.split(',').collect();
        page.fact(&format!("`{}`", names.join("`, `")), &with_links(term.meaning));
    }
    page.heading("Functions");
    for function in Topic::Function.terms() {
        page.fact(&link(*function), &with_links(function.meaning));
    }
}

fn function(term: Term) -> Page {
    let mut page = Page::new(&format!("`{}`", term.name()), &with_links(term.meaning));
    page.heading("Used by");
    for operation in OPERATIONS.iter().filter(|operation| calls(operation.description(), term.name())) {
        page.link(&entry_link(operation.name, operation));
    }
    page
}
