//! Prints an instruction as LLVM does, and notices on the way whether the text keeps every bit.

use std::ops::Range;

use gfxasm_isa::{Field, Operand, OperandKind, Words, joined};

use super::flaw::{Flaw, odd_bits};
use super::spelling::{COMMA, Spellings};
use super::text::Text;
use crate::instruction::Instruction;
use crate::rules;
use crate::target::Target;

/// A stretch of printed text, and the part of the form that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub range: Range<usize>,
    pub role: TokenRole,
}

/// The numbers are places in the form's operands and modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenRole {
    Mnemonic,
    Operand(usize),
    Modifier(usize),
}

/// An instruction's text. Without a flaw, it assembles to exactly the instruction's words.
pub struct Printed {
    pub text: String,
    pub tokens: Vec<Token>,
    pub flaw: Option<Flaw>,
}

impl Instruction {
    #[doc(hidden)]
    pub fn printed(&self, target: Target) -> Printed {
        let (mut text, mut tokens) = (Text::default(), Vec::new());
        let flaw = Printer { tokens: Some(&mut tokens), ..Printer::new(self, target, &mut text) }.print();
        Printed { text: text.take_since(0), tokens, flaw }
    }
}

pub struct Printer<'a> {
    pub(super) instruction: &'a Instruction,
    pub(super) target: Target,
    pub(super) out: &'a mut Text,
    pub(super) label: Option<&'a str>,
    /// How many operands so far may take the constant bus.
    pub(super) scalars: u8,
    tokens: Option<&'a mut Vec<Token>>,
    flaw: Option<Flaw>,
}

impl<'a> Printer<'a> {
    pub fn new(instruction: &'a Instruction, target: Target, out: &'a mut Text) -> Self {
        Printer { instruction, target, out, label: None, scalars: 0, tokens: None, flaw: None }
    }

    /// Prints `label` in place of a branch's offset.
    pub fn with_label(mut self, label: &'a str) -> Self {
        self.label = Some(label);
        self
    }

    /// Appends the text, and returns what keeps it from assembling to the same words.
    #[inline(always)]
    pub fn print(&mut self) -> Option<Flaw> {
        let (syntax, start) = (self.instruction.syntax(), self.out.len());
        let (suffix, suffix_length) = &syntax.summary.printed_suffix;
        self.out.push_str(self.instruction.form.name());
        self.out.push_first(suffix, usize::from(*suffix_length));
        // Each piece comes with the separator after it, and the last one is taken back.
        let mut separator = 1;
        self.mark(start, separator, TokenRole::Mnemonic);
        let spellings = Spellings::of(self.target);
        for (index, operand) in syntax.operands.iter().enumerate() {
            let start = self.out.len();
            if let Some(length) = self.separated_operand(index, operand, spellings) {
                separator = length;
                self.mark(start, separator, TokenRole::Operand(index));
            }
        }
        self.out.truncate(self.out.len() - separator);
        let changed = joined(&self.instruction.words) ^ joined(&syntax.fixed);
        if changed & syntax.summary.modifier_bits != 0 || syntax.summary.always_has_modifiers {
            self.modifiers();
        }
        if self.flaw.is_some() {
            return self.flaw;
        }
        if changed & syntax.summary.unused_bits != 0 {
            return odd_bits(self.instruction).map(Flaw::OddBits);
        }
        rules::check_counted(self.instruction, self.target, self.scalars).map(Flaw::Rule)
    }

    /// Appends any operand and the separator after it, whose length it returns; `None` if the
    /// operand is not printed.
    #[inline(always)]
    fn separated_operand(
        &mut self,
        index: usize,
        operand: &'static Operand,
        spellings: &Spellings,
    ) -> Option<usize> {
        let bits = joined(&self.instruction.words) as u64;
        if bits & operand.plain.other_bits == 0
            && let Some(spelling) = spellings.get(&operand.plain, bits, self.target.wave())
        {
            self.out.push_first(&spelling.text, spelling.length.into());
            self.scalars += u8::from(spelling.may_take_bus & operand.plain.read);
            return Some(COMMA.len());
        }
        match &operand.kind {
            OperandKind::Value(value) => self.value(operand, value),
            OperandKind::Number(number) if number.quiet && self.get(operand.field) == 0 => return None,
            _ => self.operand(operand),
        }
        // An export's target has no comma after it.
        let (text, length) = if index == 0 && matches!(operand.kind, OperandKind::Symbol(_)) {
            (b"  ", 1)
        } else {
            (b", ", 2)
        };
        self.out.push_first(text, length);
        Some(length)
    }

    #[inline(never)]
    fn modifiers(&mut self) {
        for (index, modifier) in self.instruction.syntax().modifiers.iter().enumerate() {
            let value = self.get(modifier.field);
            if modifier.always || value != modifier.default {
                self.out.push(' ');
                let start = self.out.len();
                self.modifier(modifier, value);
                self.mark(start, 0, TokenRole::Modifier(index));
            }
        }
    }

    /// Notes the text from `start` on, but for a separator of that length.
    fn mark(&mut self, start: usize, separator: usize, role: TokenRole) {
        if let Some(tokens) = &mut self.tokens {
            tokens.push(Token { range: start..self.out.len() - separator, role });
        }
    }

    #[inline]
    pub(super) fn get(&self, field: Field) -> u32 {
        field.get(&self.instruction.words)
    }

    #[inline]
    pub(super) fn is_set(&self, field: Field) -> bool {
        field.is_set(&self.instruction.words)
    }

    #[cold]
    pub(super) fn reject(&mut self, name: &'static str, value: u32, reason: &'static str) {
        self.flaw.get_or_insert(Flaw::Field { name, value, reason });
    }

    /// Notes that the text, as printed, leaves `field` at zero.
    pub(super) fn expect_zero(&mut self, field: Field) {
        if self.is_set(field) {
            let mut odd = Words::default();
            field.set(&mut odd, self.get(field));
            self.flaw.get_or_insert(Flaw::OddBits(odd));
        }
    }
}
