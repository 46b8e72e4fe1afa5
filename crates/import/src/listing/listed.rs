//! What a listing says beside its statements.

use foldhash::HashSet;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};

use crate::listing_line::Words;

#[derive(Default)]
pub(crate) struct Listed {
    /// The instructions that have words, in order.
    pub(super) lines: Vec<ListedLine>,
    /// The labels and symbols that the statements define.
    pub(super) defined: HashSet<String>,
}

#[derive(Clone)]
pub(crate) struct ListedLine {
    pub number: u32,
    pub words: Words,
    /// Between an instruction that ends a program and the next label.
    pub is_past_end: bool,
}

impl Listed {
    pub fn has_words(&self) -> bool {
        !self.lines.is_empty()
    }

    pub fn of_line(&self, number: u32) -> Option<&ListedLine> {
        self.lines.binary_search_by_key(&number, |line| line.number).ok().map(|index| &self.lines[index])
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    pub fn no_instruction(span: Span) -> Box<Diagnostic> {
        Diagnostic::new(
            Severity::Note,
            Kind::Listing,
            span,
            "this is no instruction, so its listed words are used",
        )
    }
}
