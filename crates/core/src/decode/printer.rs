//! Prints an instruction as LLVM does, and notices on the way whether the text keeps every bit.

use std::ops::Range;

use gfxasm_isa::{Field, OperandKind, Words};

use super::flaw::{Flaw, odd_bits};
use crate::instruction::Instruction;
use crate::rules;
use crate::target::Target;

/// A stretch of printed text, and the part of the form that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub range: Range<usize>,
    pub role: TokenRole,
}

/// The numbers are places in the form's operands and modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenRole {
    Mnemonic,
    Operand(usize),
    Modifier(usize),
}

pub(crate) struct Printer<'a> {
    pub(super) instruction: &'a Instruction,
    pub(super) target: Target,
    pub(super) out: &'a mut String,
    pub(super) label: Option<&'a str>,
    tokens: Option<&'a mut Vec<Token>>,
    flaw: Option<Flaw>,
}

impl<'a> Printer<'a> {
    #[inline]
    pub fn new(instruction: &'a Instruction, target: Target, out: &'a mut String) -> Self {
        Printer { instruction, target, out, label: None, tokens: None, flaw: None }
    }

    /// Prints `label` in place of a branch's offset.
    #[inline]
    pub fn with_label(self, label: Option<&'a str>) -> Self {
        Printer { label, ..self }
    }

    /// Also records where each part lands in the text.
    pub fn with_tokens(self, tokens: &'a mut Vec<Token>) -> Self {
        Printer { tokens: Some(tokens), ..self }
    }

    /// Appends the text. Without a flaw, it assembles to exactly the instruction's words.
    pub fn print(mut self) -> Option<Flaw> {
        let syntax = self.instruction.syntax();
        let start = self.out.len();
        self.out.push_str(self.instruction.form.name());
        if syntax.prints_suffix {
            self.out.push_str(syntax.format.suffix);
        }
        self.mark(start, TokenRole::Mnemonic);

        let mut comma = false;
        for (index, operand) in syntax.operands.iter().enumerate() {
            if matches!(&operand.kind, OperandKind::Number(number) if number.quiet)
                && self.get(operand.field) == 0
            {
                continue;
            }
            if comma {
                self.out.push(',');
            }
            self.out.push(' ');
            let start = self.out.len();
            self.operand(operand);
            self.mark(start, TokenRole::Operand(index));
            // An export's target has no comma after it.
            comma = index > 0 || !matches!(operand.kind, OperandKind::Symbol(_));
        }
        for (index, modifier) in syntax.modifiers.iter().enumerate() {
            let value = self.get(modifier.field);
            if modifier.always || value != modifier.default {
                self.out.push(' ');
                let start = self.out.len();
                self.modifier(modifier, value);
                self.mark(start, TokenRole::Modifier(index));
            }
        }
        if self.flaw.is_some() {
            return self.flaw;
        }
        odd_bits(self.instruction)
            .map(Flaw::OddBits)
            .or_else(|| rules::check(self.instruction, self.target).map(Flaw::Rule))
    }

    #[inline]
    fn mark(&mut self, start: usize, role: TokenRole) {
        if let Some(tokens) = &mut self.tokens {
            tokens.push(Token { range: start..self.out.len(), role });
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
