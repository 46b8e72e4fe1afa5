//! What the pages of the reference are about, and their routes.

use gfxasm_codec::target::Target;
use gfxasm_isa::{Operation, Term, Topic};

use super::markup::link;
use super::page::Page;

/// What a page of the reference is about.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Operation(&'static Operation),
    /// With no name, the section as a whole.
    Member(&'static Section, &'static str),
}

/// The pages on one kind of thing other than operations.
pub(super) struct Section {
    /// Its segment in a route.
    pub path: &'static str,
    /// What each member is, such as `format`.
    pub kind: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// The parts of the glossary that list its members.
    pub topics: &'static [Topic],
    pub overview: fn(&mut Page, Option<Target>),
    /// `None` if there is no member of that name.
    pub member: fn(&str, Option<Target>) -> Option<Page>,
}

impl Section {
    pub fn page(&self, target: Option<Target>) -> Page {
        let mut page = Page::new(self.title, self.summary);
        (self.overview)(&mut page, target);
        page
    }

    pub fn term(&self, name: &str) -> Option<Term> {
        self.topics.iter().find_map(|topic| topic.term(name))
    }

    pub fn link(&self, label: &str, name: &str) -> String {
        link(label, &format!("reference/{}/{name}", self.path))
    }
}

impl Subject {
    pub fn name(self) -> &'static str {
        match self {
            Subject::Operation(operation) => operation.name,
            Subject::Member(section, "") => section.path,
            Subject::Member(_, name) => name,
        }
    }

    /// What follows `#/reference/`.
    pub fn path(self) -> String {
        match self {
            Subject::Member(section, name) if !name.is_empty() => format!("{}/{name}", section.path),
            _ => self.name().to_owned(),
        }
    }
}
