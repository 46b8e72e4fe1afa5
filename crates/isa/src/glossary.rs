//! What the names of formats, modifiers, registers and the like mean.

use crate::prose::Section;
use crate::tables::{REQUIREMENT_OF_ROW, REQUIREMENTS};
use crate::template::parts;
use crate::{Group, OPERATIONS, Operation};

/// What a term is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// By its name in `processors.txt`, in the order of [`Feature`](crate::Feature).
    Feature,
    Category,
    /// A data type, such as `f32`.
    Type,
    /// The legend of the pseudocode.
    Notation,
    /// By [`Format::shown`](crate::Format::shown).
    Format,
    /// By [`Modifier::name`](crate::Modifier::name) or [`Choice::word`](crate::Choice::word).
    Modifier,
    /// By [`Operand::name`](crate::Operand::name).
    Operand,
    /// A class of operand codes, in the order of [`Group`].
    Group,
    /// A named register, the prefix of a register file, or state such as `mode` that has no code.
    Register,
    Counter,
}

#[derive(Clone, Copy)]
pub struct Term {
    /// The usual name first, then others with the same meaning, parted by commas.
    pub names: &'static str,
    /// Whole sentences; for a feature, a category or a type, a phrase.
    pub meaning: &'static str,
}

impl Term {
    pub fn name(self) -> &'static str {
        parts(self.names, ',')[0]
    }
}

impl Topic {
    pub fn terms(self) -> Vec<Term> {
        let mut terms = Vec::new();
        for line in parts(Section::Terms.text().split('\n').nth(self as usize).unwrap_or_default(), '\t') {
            terms.extend(line.split_once(';').map(|(names, meaning)| Term { names, meaning }));
        }
        terms
    }

    pub fn term(self, name: &str) -> Option<Term> {
        self.terms().into_iter().find(|term| parts(term.names, ',').contains(&name))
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
        let row = OPERATIONS.iter().position(|other| std::ptr::eq(other, self))?;
        let having = self.processors().iter().filter(|processor| processor.generation == generation);
        let shared = having.map(|processor| processor.features).reduce(|all, one| all & one)?;
        let named = REQUIREMENTS[usize::from(REQUIREMENT_OF_ROW[row])];
        let needed = named.iter().find(|&&feature| shared >> feature & 1 != 0)?;
        Some(Topic::Feature.terms()[usize::from(*needed)])
    }
}
