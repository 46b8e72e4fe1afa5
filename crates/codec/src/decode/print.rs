//! Prints an instruction as LLVM does, and notices on the way whether the text keeps every bit.

use gfxasm_isa::{Operand, OperandKind, joined};

use super::flaw::{Flaw, odd_bits};
use super::printer::{Printer, Token, TokenRole};
use super::spelling::{COMMA, Spellings};
use super::text::Text;
use crate::instruction::Instruction;
use crate::rules;
use crate::target::Target;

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

impl Printer<'_> {
    /// Appends the text, and returns what keeps it from assembling to the same words.
    #[inline(always)]
    pub fn print(&mut self) -> Option<Flaw> {
        let (syntax, start) = (self.instruction.syntax(), self.out.len());
        self.out.push_str(self.instruction.form.name());
        if syntax.prints_suffix {
            self.out.push_str(syntax.format.suffix);
        }
        self.out.push(' ');
        // Each piece comes with the separator after it, and the last one is taken back.
        let mut separator = 1;
        self.mark(start, separator, TokenRole::Mnemonic);
        let spellings = Spellings::of(self.target);
        for (index, operand) in syntax.operands.iter().enumerate() {
            let mut start = self.out.len();
            if let Some(length) = self.separated_operand(index, operand, spellings, &mut start) {
                separator = length;
                self.mark(start, separator, TokenRole::Operand(index));
            }
        }
        self.out.truncate(self.out.len() - separator);
        self.modifiers();
        if self.flaw.is_some() {
            return self.flaw;
        }
        if let Some(odd) = odd_bits(self.instruction) {
            return Some(Flaw::OddBits(odd));
        }
        rules::check_counted(self.instruction, self.target, self.scalars).map(Flaw::Rule)
    }

    /// Appends any operand and the separator after it, whose length it returns; `None` if the
    /// operand is not printed. `start` is where the operand goes.
    #[inline(always)]
    fn separated_operand(
        &mut self,
        index: usize,
        operand: &'static Operand,
        spellings: &Spellings,
        start: &mut usize,
    ) -> Option<usize> {
        let bits = joined(&self.instruction.words) as u64;
        if bits & operand.simple.other_bits == 0
            && let Some(spelling) = spellings.get(&operand.simple, bits, self.target.wave())
        {
            self.out.push_first(&spelling.text, spelling.length.into());
            self.scalars += u8::from(spelling.may_take_bus & operand.simple.read);
            return Some(COMMA.len());
        }
        match &operand.kind {
            OperandKind::Value(value) => self.value(operand, value),
            OperandKind::Number(number) if number.quiet && self.get(operand.field) == 0 => return None,
            // Neither side of it has a comma.
            OperandKind::Partner { .. } => {
                self.out.truncate(*start - COMMA.len());
                self.out.push(' ');
                *start = self.out.len();
                self.operand(operand);
                self.out.push(' ');
                return Some(1);
            }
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

    #[inline]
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
}
