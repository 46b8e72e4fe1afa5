//! Finds things in the tables.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::glossary::{Term, Topic};
use crate::operation::{Form, Operation};
use crate::processor::{Processor, Processors};
use crate::register::Group;
use crate::tables::{FORM_COUNTS, FORMS, GENERIC_PROCESSORS, MNEMONICS, PROCESSORS, TERMS};

static FORMS_BY_MNEMONIC: LazyLock<HashMap<&str, &[Form]>> = LazyLock::new(|| {
    let mut rest = &FORMS[..];
    let mut take = |count: u8| rest.split_off(..usize::from(count)).unwrap_or_default();
    MNEMONICS.iter().zip(FORM_COUNTS).map(|(&name, count)| (name, take(count))).collect()
});

/// The forms that a lower-case mnemonic without suffix names, in the order to try them.
#[inline]
pub fn forms_named(mnemonic: &str) -> &'static [Form] {
    FORMS_BY_MNEMONIC.get(mnemonic).copied().unwrap_or_default()
}

/// Every mnemonic of every processor, in alphabetical order.
pub fn mnemonics() -> &'static [&'static str] {
    &MNEMONICS
}

impl Processors {
    /// The processors. Generic targets count only in a set that has nothing else.
    pub fn iter(self) -> impl Iterator<Item = &'static Processor> + Clone {
        let is_generic = self.0.trailing_zeros() as usize >= PROCESSORS.len();
        let all: &[Processor] = if is_generic { &GENERIC_PROCESSORS } else { &PROCESSORS };
        all.iter().filter(move |processor| self.contains(processor))
    }
}

impl Topic {
    pub fn terms(self) -> &'static [Term] {
        TERMS[self as usize]
    }

    pub fn term(self, name: &str) -> Option<Term> {
        self.terms().iter().copied().find(|term| term.names.split(',').any(|known| known == name))
    }
}

impl Group {
    pub fn term(self) -> Term {
        Topic::Group.terms()[self as usize]
    }
}

impl Operation {
    /// The feature that a processor of that generation needs to have this operation.
    pub fn requires(&'static self, generation: u8) -> Option<Term> {
        let having = self.processors().iter().filter(|processor| processor.generation == generation);
        having.clone().next()?;
        let needed = self.features.iter().find(|&&feature| having.clone().all(|one| one.has(feature)))?;
        Some(Topic::Feature.terms()[*needed as usize])
    }
}
