//! The text so far of one instruction, its tokens, and the first flaw in it.

use std::ops::Range;

use gfxasm_isa::{Field, Words};

use super::flaw::Flaw;
use super::text::Text;
use crate::instruction::Instruction;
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

pub struct Printer<'a> {
    pub(super) instruction: &'a Instruction,
    pub(super) target: Target,
    pub(super) out: &'a mut Text,
    pub(super) label: Option<&'a str>,
    /// How many operands so far may take the constant bus.
    pub(super) scalars: u8,
    pub(super) tokens: Option<&'a mut Vec<Token>>,
    pub(super) flaw: Option<Flaw>,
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

    /// Notes the text from `start` on, but for a separator of that length.
    pub(super) fn mark(&mut self, start: usize, separator: usize, role: TokenRole) {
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
