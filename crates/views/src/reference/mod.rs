//! The instruction reference: pages, search and differences, all made from the assembler's tables.
//!
//! This module is internal to gfxasm's own front ends, and may change in any release. What stays is
//! described in docs/reference.md: the routes of the pages, and the JSON.

mod brief;
mod changes;
mod codes;
mod differences;
mod entry;
mod example;
mod formats;
mod index;
mod modifiers;
mod opcode_map;
mod page;
mod processors;
mod ranking;
mod related;
mod search;
mod spellings;
mod syntax;
mod tables;

use gfxasm_isa::{ALL_SERIES, Form, OPERATIONS, Operation, Processor, Processors, Term, Topic};

pub use self::brief::Brief;
pub use self::differences::Differences;
pub use self::opcode_map::opcode_map;
pub use self::page::{Kind, Line, Page};
use self::page::{Phrases, line, link, with_links};
pub use self::search::{Filters, Hit, filter_choices, results, search};
pub use self::tables::{hits_json, tables_json};
use gfxasm_codec::availability;
use gfxasm_codec::diagnostic::excerpt;
use gfxasm_codec::target::Target;

/// What a page of the reference is about.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Operation(&'static Operation),
    /// With no name, the section as a whole.
    Member(&'static Section, &'static str),
}

/// The pages on one kind of thing other than operations.
pub(crate) struct Section {
    /// Its segment in a route.
    path: &'static str,
    /// What each member is, such as `format`.
    kind: &'static str,
    title: &'static str,
    summary: &'static str,
    /// The parts of the glossary that list its members.
    topics: &'static [Topic],
    overview: fn(&mut Page, Option<Target>),
    /// `None` if there is no member of that name.
    member: fn(&str, Option<Target>) -> Option<Page>,
}

static SECTIONS: [&Section; 5] =
    [&formats::SECTION, &codes::SECTION, &modifiers::SECTION, &processors::SECTION, &PSEUDOCODE];

static PSEUDOCODE: Section = Section {
    path: "pseudocode",
    kind: "",
    title: "Pseudocode",
    summary: "The notation in which the entries say what an operation computes.",
    topics: &[],
    overview: |page, _| {
        for term in Topic::Notation.terms() {
            let names: Vec<&str> = term.names.split(',').collect();
            line!(page, Fact, "`{}`\t{}", names.join("`, `"), with_links(term.meaning));
        }
    },
    member: |_, _| None,
};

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

impl Section {
    fn page(&self, target: Option<Target>) -> Page {
        let mut page = Page::new(self.title, self.summary);
        (self.overview)(&mut page, target);
        page
    }

    fn term(&self, name: &str) -> Option<Term> {
        self.topics.iter().find_map(|topic| topic.term(name))
    }

    fn link(&self, label: &str, name: &str) -> String {
        link(label, &format!("reference/{}/{name}", self.path))
    }
}

impl Subject {
    fn name(self) -> &'static str {
        match self {
            Subject::Operation(operation) => operation.name,
            Subject::Member(section, "") => section.path,
            Subject::Member(_, name) => name,
        }
    }

    /// What follows `#/reference/`.
    fn path(self) -> String {
        match self {
            Subject::Member(section, name) if !name.is_empty() => format!("{}/{name}", section.path),
            _ => self.name().to_owned(),
        }
    }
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
    line!(page, Text, "Try a search: {}.", examples.join(", "));
    page.heading("Instructions");
    for category in Topic::Category.terms() {
        line!(page, Link, "{}", link(category.meaning, &format!("reference?category={}", category.name())));
    }
    page.heading("Formats and opcode maps");
    for format in Topic::Format.terms() {
        line!(page, Link, "{}", formats::link(format.name()));
    }
    page.heading("Background");
    for section in SECTIONS {
        let title = link(section.title, &format!("reference/{}", section.path));
        line!(page, Fact, "{title}\t{}", section.summary);
    }
    page
}

/// An operation's form in its own format, from which its other forms take their opcodes.
fn home(operation: &'static Operation, processor: &Processor) -> Option<&'static Form> {
    operation.forms_on(processor).next()
}

/// `having`, or only `target` if that is among them.
fn narrowed(having: Processors, target: Option<Target>) -> Processors {
    match target {
        Some(target) if having.contains(target.processor) => Processors::only(target.processor),
        _ => having,
    }
}

fn scope(target: Option<Target>) -> Processors {
    narrowed(availability::everywhere(), target)
}

/// `Vec::retain`, compiled once for each kind of item and not for each closure.
#[inline(never)]
fn keep<Item>(items: &mut Vec<Item>, test: &dyn Fn(&Item) -> bool) {
    items.retain(test);
}

/// What the glossary says about a name, or nothing.
fn meaning(topic: Topic, name: &str) -> &'static str {
    topic.term(name).map_or("", |term| term.meaning)
}
