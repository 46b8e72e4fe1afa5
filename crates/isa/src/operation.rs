//! Operations, and the forms in which processors encode them.

use std::fmt;

use crate::effect::{Effect, Flow};
use crate::enums::Feature;
use crate::field::Words;
use crate::operand::OperandKind;
use crate::processor::{Processor, Processors};
use crate::syntax::Syntax;

/// One operation through all generations, whatever each calls it.
pub struct Operation {
    pub name: &'static str,
    pub flow: Flow,
    /// A bit for each of the [`SORT_CASES`](crate::SORT_CASES) that lists it.
    pub cases: u128,
    pub equivalent: Option<&'static Equivalent>,
    /// For one half of a pair: the operation that does the same in an instruction of its own.
    pub alone: Option<&'static Operation>,
    /// The lines that do its work on processors that lack it.
    pub becomes: &'static [&'static str],
    pub effects: &'static [Effect],
    pub(crate) forms: &'static [&'static Form],
    /// Those that its row's condition names.
    pub(crate) features: &'static [Feature],
    pub(crate) nearest: &'static [Nearest],
    pub(crate) description: &'static Description,
}

/// What an operation does, for people to read.
pub struct Description {
    /// One sentence.
    pub summary: &'static str,
    /// Lines in the notation that [`Topic::Notation`](crate::Topic) explains. Unless the operation stops,
    /// they are what the emulator runs.
    pub pseudocode: &'static [Note],
    /// Why the emulator does not run it, to follow "because"; or nothing.
    pub stops: &'static str,
    /// How hardware's results may differ from the pseudocode's, as a sentence; or nothing.
    pub approximates: &'static str,
    /// A bit for each of the [`CHECKS`](crate::CHECKS) that it has passed.
    pub checks: u8,
    /// The operands of its example, where plain ones would mislead; or nothing.
    pub example: &'static str,
    /// The name of a [`Topic::Category`](crate::Topic) term.
    pub category: &'static str,
    /// Names of [`Topic::Type`](crate::Topic) terms.
    pub types: &'static [&'static str],
    /// Other words and phrases that people know it by, in lower case.
    pub words: &'static [&'static str],
    pub notes: &'static [Note],
    /// Operations that go with it, although their names do not show that.
    pub related: &'static [&'static Operation],
}

/// A trap, in whole sentences, or a line of pseudocode.
pub struct Note {
    pub text: &'static str,
    /// Those for which it holds; never none.
    pub processors: Processors,
}

/// Another row that does the same, for processors that lack this one.
#[derive(Debug)]
pub struct Equivalent {
    pub operation: &'static Operation,
    /// The flag that one of the two needs in order to do what the other always does.
    pub flag: Option<&'static str>,
}

/// What to use where an operation is missing.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// How it differs, to follow "which": "rounds once".
    pub difference: &'static str,
    /// Whether changing the mnemonic is all that it takes.
    pub same_operands: bool,
    pub(crate) operation: &'static Operation,
}

impl Nearest {
    pub fn operation(self) -> &'static Operation {
        self.operation
    }
}

/// One encoding of one operation on some processors.
#[derive(Debug)]
pub struct Form {
    pub opcode: u16,
    pub role: Role,
    pub(crate) name: &'static str,
    pub(crate) operation: &'static Operation,
    pub(crate) syntax: &'static Syntax,
    pub(crate) processors: Processors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What the decoder gives.
    Primary,
    /// Another way to write a primary form.
    Alias,
    /// A spelling that older tools printed and LLVM no longer takes.
    Former,
    /// One of the two operations of a pair. It is neither assembled nor decoded alone.
    Half,
    /// Two operations, as the decoder gives them. The form's own is the first.
    Pair,
}

impl Role {
    #[inline]
    pub fn is_decoded(self) -> bool {
        matches!(self, Role::Primary | Role::Pair)
    }
}

impl Operation {
    /// Its own forms on all processors: the primary ones, or its halves of a pair.
    pub fn forms(&'static self) -> impl Iterator<Item = &'static Form> + Clone {
        self.forms.iter().copied()
    }

    pub fn forms_on(&'static self, processor: &Processor) -> impl Iterator<Item = &'static Form> + Clone {
        self.forms().filter(move |form| form.is_on(processor))
    }

    pub fn processors(&'static self) -> Processors {
        self.forms().map(Form::processors).collect()
    }

    /// What to use where it is missing, the best first.
    pub fn nearest(&self) -> &'static [Nearest] {
        self.nearest
    }

    /// The best of those that a processor has, and its first form there.
    pub fn nearest_on(&self, processor: &Processor) -> Option<(Nearest, &'static Form)> {
        self.nearest.iter().find_map(|one| Some((*one, one.operation.forms_on(processor).next()?)))
    }

    pub fn description(&self) -> &'static Description {
        self.description
    }
}

/// Only the name, since its forms lead back to it.
impl fmt::Debug for Operation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Form {
    /// The mnemonic that is printed, without suffix.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn operation(&self) -> &'static Operation {
        self.operation
    }

    #[inline]
    pub fn syntax(&self) -> &'static Syntax {
        self.syntax
    }

    #[inline]
    pub fn processors(&self) -> Processors {
        self.processors
    }

    #[inline]
    pub fn is_on(&self, processor: &Processor) -> bool {
        self.processors().contains(processor)
    }

    /// For a pair, the mnemonic and the operation of its second half.
    #[inline]
    pub fn partner(&self) -> Option<(&'static str, &'static Operation)> {
        match self.syntax.operands[usize::from(self.syntax.precomputed.partner?)].kind {
            OperandKind::Partner { name, operation } => Some((name, operation)),
            _ => None,
        }
    }

    /// The words with the opcode in place, all operands zero and all modifiers at their defaults.
    #[inline]
    pub fn blank(&self) -> Words {
        let syntax = self.syntax();
        let mut words = syntax.fixed;
        syntax.format.opcode.set(&mut words, u32::from(self.opcode));
        words
    }
}
