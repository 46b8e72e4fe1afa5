//! Prints each kind of modifier.

use gfxasm_isa::{Argument, Choice, Modifier, ModifierKind};

use super::printer::Printer;
use crate::packed::{buffer_format, swizzle};

impl Printer<'_> {
    pub(super) fn modifier(&mut self, modifier: &'static Modifier, value: u32) {
        if !matches!(modifier.kind, ModifierKind::Choice(_)) {
            self.out.push_str(modifier.name);
        }
        if !matches!(modifier.kind, ModifierKind::Choice(_) | ModifierKind::Flag) {
            self.out.push(':');
        }
        match &modifier.kind {
            ModifierKind::Flag => {}
            ModifierKind::Number(number) => self.number(modifier.name, modifier.field, number),
            ModifierKind::Symbol { symbols, .. } => {
                let symbol = modifier.symbol(&self.instruction.words, self.target.processor);
                self.named(modifier.name, value, symbols, symbol);
            }
            ModifierKind::Bits { ignored, entries, .. } => {
                self.list(value, *entries, 1);
                if value & ignored != 0 {
                    self.reject(modifier.name, value, "has an entry set that this instruction does not take");
                }
            }
            ModifierKind::Choice(choices) => self.choice(modifier, choices, value),
            ModifierKind::Swizzle => self.out.push_str(&swizzle::text(value, self.target)),
            ModifierKind::Format { unified } => {
                self.out.push_str(&buffer_format::text(value, *unified, self.target))
            }
        }
        if !modifier.allows(value) {
            self.reject(modifier.name, value, "this instruction does not allow");
        }
    }

    fn choice(&mut self, modifier: &Modifier, choices: &[Choice], code: u32) {
        let Some(choice) = choices.iter().find(|choice| choice.covers(code)) else {
            self.out.extend(&[modifier.name, ":"]);
            self.out.hex(code);
            return self.reject(modifier.name, code, "is reserved");
        };
        self.out.push_str(choice.word);
        match choice.argument {
            Argument::None => {}
            Argument::Range { .. } => {
                self.out.push(':');
                self.out.decimal(choice.amount(code));
            }
            Argument::Lanes { count, bits } => {
                self.out.push(':');
                self.list(choice.amount(code), count, bits);
            }
        }
    }

    fn list(&mut self, packed: u32, count: u32, bits: u32) {
        self.out.push('[');
        self.out.separated(",", 0..count, |out, at| out.decimal(packed >> (at * bits) & ((1 << bits) - 1)));
        self.out.push(']');
    }
}
