//! The part of an instruction's text that is ready made: the mnemonic, and the registers and inline
//! constants up to the first other operand. For most instructions that is all.

use gfxasm_isa::{Form, Syntax, joined};

use super::pen::Pen;
use super::spelling::{COMMA, Spellings};
use crate::target::{Target, Wave};

/// Writes heads for one target.
#[derive(Clone, Copy)]
pub struct Heads {
    spellings: &'static Spellings,
    wave: Wave,
}

/// How far a head goes. Its text ends in a separator.
#[derive(Clone, Copy, Default)]
pub struct Head {
    pub operands: usize,
    /// How many of those may take the constant bus.
    pub scalars: u8,
}

impl Heads {
    pub fn of(target: Target) -> Heads {
        Heads { spellings: Spellings::of(target), wave: target.wave() }
    }

    /// `bits` are the instruction's first two dwords.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn write(self, form: &Form, bits: u64, pen: &mut Pen) -> Head {
        let mut head = Head::mnemonic(form, pen);
        let syntax = form.syntax();
        if bits & syntax.summary.wrapper_bits != 0 {
            return head;
        }
        for operand in syntax.operands {
            let Some(spelling) = self.spellings.get(&operand.plain, bits, self.wave) else { break };
            head.scalars += u8::from(spelling.may_take_bus & operand.plain.read);
            head.operands += 1;
            pen.push_first(&spelling.text, spelling.length);
        }
        head
    }
}

impl Head {
    /// Writes the shortest head: the mnemonic, with its suffix if that is printed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn mnemonic(form: &Form, pen: &mut Pen) -> Head {
        let (suffix, suffix_length) = &form.syntax().summary.printed_suffix;
        form.name().bytes().for_each(|byte| pen.push_first(&[byte], 1));
        pen.push_first(suffix, *suffix_length);
        Head::default()
    }

    #[inline(always)]
    pub fn separator(self) -> usize {
        if self.operands == 0 { 1 } else { COMMA.len() }
    }

    /// Whether there is nothing more to print or to check. `bits` are the first four dwords.
    #[inline(always)]
    pub fn is_all(self, syntax: &Syntax, bits: u128) -> bool {
        let summary = &syntax.summary;
        self.operands == syntax.operands.len()
            && (bits ^ joined(&syntax.fixed)) & (summary.modifier_bits | summary.unused_bits) == 0
            && summary.is_safe_with(self.scalars)
            && !summary.always_has_modifiers
    }
}
