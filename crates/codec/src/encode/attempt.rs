//! One try at fitting a statement's items to one form.
//!
//! A quick attempt stops at the first misfit and builds no message. Only when every form has failed
//! are they tried again thoroughly, to find the nearest and say what is wrong with it.

use gfxasm_isa::{Form, OperandKind, Syntax, Words};

use super::{Encoded, Fixup, explain};
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use crate::instruction::Instruction;
use crate::packed::Reader;
use crate::rules;
use crate::syntax::expression::Symbols;
use crate::syntax::statement::{Content, Item, Statement};
use crate::target::Target;

pub(super) const MAX_OPERANDS: usize = 8;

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
    distance: Distance,
    /// Left out in a quick attempt.
    diagnostic: Option<Box<Diagnostic>>,
}

pub(super) type Step<T = ()> = Result<T, Miss>;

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
    /// The accumulation bits that an operand has decided, which later ones must agree with.
    pub decided: Words,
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
    next: usize,
    is_thorough: bool,
    /// The sum of the distances of all misses.
    pub cost: u32,
    pub first_miss: Option<Box<Diagnostic>>,
}

impl<'a> Attempt<'a> {
    #[inline(always)]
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

    pub fn thorough(mut self) -> Self {
        self.is_thorough = true;
        self.run();
        self
    }

    /// Whether every item fits.
    #[inline(never)]
    pub fn run(&mut self) -> bool {
        self.syntax.format.opcode.set(&mut self.words, self.form.opcode.into());
        let mut index = 0;
        while index < self.syntax.operands.len() {
            if let Err(miss) = self.take_operand(index)
                && !self.goes_on(miss)
            {
                return false;
            }
            index += 1;
        }
        while let Some(item) = self.take() {
            if let Err(miss) = self.modifier(item)
                && !self.goes_on(miss)
            {
                return false;
            }
        }
        // What is left to check would only repeat an earlier miss.
        if self.cost == 0
            && let Err(miss) = self.check_whole()
        {
            self.goes_on(miss);
        }
        self.cost == 0
    }

    #[inline(always)]
    fn check_whole(&self) -> Step {
        self.required_modifiers()?;
        if self.syntax.summary.has_dependent_sizes { self.dependent_sizes() } else { Ok(()) }
    }

    fn goes_on(&mut self, miss: Miss) -> bool {
        self.cost += miss.distance as u32;
        self.first_miss = self.first_miss.take().or(miss.diagnostic);
        self.is_thorough
    }

    #[inline(always)]
    fn take_operand(&mut self, index: usize) -> Step {
        if self.skipped == Some(index) {
            return Ok(());
        }
        let operand = self.syntax.operands[index];
        let item = match self.peek() {
            Some(item) if !matches!(item.content, Content::Setting(_) | Content::Symbolic) => item,
            _ => match self.doubtful_operand(index)? {
                Some(item) => item,
                None => return Ok(()),
            },
        };
        self.next += 1;
        self.sources[index] = self.next as u8;
        match &operand.kind {
            OperandKind::Value(value) => self.value(index, operand, value, item),
            _ => self.operand(index, operand, item),
        }
    }

    /// The item for an operand where a modifier, or nothing, may come next. `None` if it is left out.
    #[inline(never)]
    fn doubtful_operand(&mut self, index: usize) -> Step<Option<&'a Item<'a>>> {
        while index + 1 == self.syntax.operands.len() && self.early_format()? {}
        let is_operand = |item: &&Item| match item.content {
            Content::Setting(_) => false,
            // Where a label may stand, it may be named like a modifier.
            Content::Symbolic => !self.syntax.modifiers.iter().any(|modifier| modifier.answers_to(item.word)),
            _ => true,
        };
        let item = self.peek().filter(is_operand);
        if item.is_some()
            || matches!(&self.syntax.operands[index].kind, OperandKind::Number(number) if number.optional)
        {
            return Ok(item);
        }
        self.miss(Distance::Misplaced, || explain::too_few_operands(self.statement, self.form, self.next))
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<&'a Item<'a>> {
        self.statement.items.get(self.next)
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<&'a Item<'a>> {
        self.peek().inspect(|_| self.next += 1)
    }

    /// Fails, and explains why only if anyone will read it.
    #[inline(always)]
    pub fn miss<T>(&self, distance: Distance, explain: impl Fn() -> Box<Diagnostic>) -> Step<T> {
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
    pub fn read<T>(&self, item: &Item, read: impl FnOnce(&mut Reader) -> Fallible<T>) -> Fallible<T> {
        let mut reader = Reader {
            cursor: self.statement.line.within(item.inner),
            symbols: self.symbols,
            target: self.target,
        };
        let value = read(&mut reader)?;
        reader.cursor.expect_end().map(|()| value)
    }

    /// An item's text, for a message.
    pub fn quote(&self, item: &Item) -> String {
        excerpt(self.statement.text(item.span))
    }

    pub fn item_of(&self, operand: usize) -> Option<&'a Item<'a>> {
        self.statement.items.get(usize::from(self.sources[operand]).checked_sub(1)?)
    }

    /// Completes an attempt in which every item fitted.
    #[inline(always)]
    pub fn finish(&mut self, warnings: &mut Vec<Diagnostic>) -> Fallible<Encoded> {
        if let Some(literal) = self.literal {
            self.words[usize::from(self.syntax.format.dwords)] = literal;
        }
        let instruction = Instruction::new(self.form, self.words);
        if let Some(violation) = rules::check_counted(&instruction, self.target, self.scalars) {
            return Err(explain::violation(self, violation));
        }
        if !self.warnings.is_empty() {
            warnings.append(&mut self.warnings);
        }
        Ok(Encoded { instruction, fixup: self.fixup })
    }
}
