//! A page in one sentence, for the editor's help and the inspector.

use gfxasm_isa::Operation;

use super::section::{Section, Subject};
use super::{codes, modifiers};
use crate::brief::Brief;

impl Brief {
    pub(crate) fn of_operation(operation: &'static Operation) -> Brief {
        Brief { summary: operation.description().summary.to_owned(), path: operation.name.to_owned() }
    }

    pub(crate) fn of_register(name: &str) -> Option<Brief> {
        Brief::of_member(&codes::SECTION, name)
    }

    /// For a word after the operands, or for a wait counter.
    pub(crate) fn of_modifier(word: &str) -> Option<Brief> {
        Brief::of_member(&modifiers::SECTION, word).or_else(|| Brief::of_register(word))
    }

    fn of_member(section: &'static Section, name: &str) -> Option<Brief> {
        let term = section.term(&name.to_ascii_lowercase())?;
        Some(Brief { summary: term.meaning.to_owned(), path: Subject::Member(section, term.name()).path() })
    }
}
