//! One try at fitting a statement's items to one form.
//!
//! A quick attempt stops at the first misfit and builds no message. Only when every form has failed
//! are they tried again thoroughly, to find the nearest and say what is wrong with it.

use gfxasm_isa::{Form, Modifier, Symbol, Syntax, Words};

use super::encoded::Fixup;
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use crate::packed::ArgumentReader;
use crate::syntax::expression::Symbols;
use crate::syntax::statement::{Item, Statement};
use crate::target::Target;

pub(super) const MAX_OPERANDS: usize = 9;

/// How far an item is from fitting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Distance {
    /// The right sort of thing, with a wrong size or value.
    Near = 2,
    /// The wrong sort of thing.
    Far = 5,
    /// The form has no place for it, or lacks it.
    Misplaced = 7,
}

pub(super) struct Miss {
    pub distance: Distance,
    /// Left out in a quick attempt.
    pub diagnostic: Option<Box<Diagnostic>>,
}

pub(super) type FitResult<T = ()> = Result<T, Miss>;

impl From<Box<Diagnostic>> for Miss {
    fn from(diagnostic: Box<Diagnostic>) -> Miss {
        Miss { distance: Distance::Near, diagnostic: Some(diagnostic) }
    }
}

pub(super) struct Attempt<'a> {
    pub statement: &'a Statement<'a>,
    pub form: &'static Form,
    pub syntax: &'static Syntax,
    pub target: Target,
    pub symbols: &'a dyn Symbols,
    pub words: Words,
    pub literal: Option<u32>,
    pub fixup: Option<Fixup>,
    /// The bits for an accumulation register or a half that an operand has decided, which later items must agree with.
    pub decided: Words,
    /// Whether the first 16-bit vector operand was written `v1.l` or `v1.h`, and not `v1`.
    pub names_halves: Option<bool>,
    /// A name that holds only beside some values of a field: the item, the name and its modifier.
    pub conditional: Option<(&'a Item<'a>, &'static Symbol, &'static Modifier)>,
    /// The modifiers given so far, one bit each.
    pub given: u32,
    /// For each operand, how many items had been taken once it had its own; zero if it has none.
    pub sources: [u8; MAX_OPERANDS],
    /// For each operand whose size depends on modifiers, the size that was written.
    pub sizes: [Option<u8>; MAX_OPERANDS],
    /// An operand to pass over, to see whether it is the only thing missing.
    pub skipped: Option<usize>,
    pub warnings: Vec<Diagnostic>,
    /// How many operands so far may take the constant bus.
    pub scalars: u8,
    /// How many items have been taken.
    pub next: usize,
    pub is_thorough: bool,
    /// The sum of the distances of all misses.
    pub cost: u32,
    pub first_miss: Option<Box<Diagnostic>>,
}

impl<'a> Attempt<'a> {
    #[inline]
    pub fn new(
        statement: &'a Statement,
        form: &'static Form,
        target: Target,
        symbols: &'a dyn Symbols,
    ) -> Self {
        Attempt {
            statement,
            form,
            syntax: form.syntax(),
            target,
            symbols,
            words: form.syntax().fixed,
            literal: None,
            fixup: None,
            decided: Words::default(),
            names_halves: None,
            conditional: None,
            given: 0,
            sources: [0; MAX_OPERANDS],
            sizes: [None; MAX_OPERANDS],
            skipped: None,
            warnings: Vec::new(),
            scalars: 0,
            next: 0,
            is_thorough: false,
            cost: 0,
            first_miss: None,
        }
    }

    #[inline]
    pub fn peek(&self) -> Option<&'a Item<'a>> {
        self.statement.items.get(self.next)
    }

    #[inline]
    pub fn take(&mut self) -> Option<&'a Item<'a>> {
        self.peek().inspect(|_| self.next += 1)
    }

    /// Fails, and explains why only if anyone will read it.
    #[inline]
    pub fn miss<T>(&self, distance: Distance, explain: impl Fn() -> Box<Diagnostic>) -> FitResult<T> {
        Err(Miss { distance, diagnostic: self.explanation(&explain) })
    }

    #[cold]
    #[inline(never)]
    fn explanation(&self, explain: &dyn Fn() -> Box<Diagnostic>) -> Option<Box<Diagnostic>> {
        (self.is_thorough && self.first_miss.is_none()).then(explain)
    }

    #[cold]
    pub fn warn_lost(&mut self, span: Span, message: String) {
        self.warnings.push(*Diagnostic::warning(Kind::Lost, span, message));
    }

    /// Reads all of an item's inner text.
    pub fn read<T>(&self, item: &Item, read: impl FnOnce(&mut ArgumentReader) -> Fallible<T>) -> Fallible<T> {
        ArgumentReader {
            cursor: self.statement.line.within(item.inner),
            symbols: self.symbols,
            target: self.target,
        }
        .whole(read)
    }

    /// An item's text, for a message.
    pub fn quote(&self, item: &Item) -> String {
        excerpt(self.statement.text(item.span))
    }

    pub fn item_of(&self, operand: usize) -> Option<&'a Item<'a>> {
        self.statement.items.get(usize::from(self.sources[operand]).checked_sub(1)?)
    }
}
