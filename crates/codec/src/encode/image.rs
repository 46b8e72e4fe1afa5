//! Fits an item to the address of an image instruction.

use gfxasm_isa::{Group, ImageAddress, Operand, VECTOR_CODE};

use super::attempt::{Attempt, Distance, FitResult};
use crate::diagnostic::{Diagnostic, Kind, counted};
use crate::instruction::{address_dwords, address_exists};
use crate::registers;
use crate::syntax::statement::{Content, Item};

impl Attempt<'_> {
    pub(super) fn image_address(
        &mut self,
        index: usize,
        operand: &Operand,
        address: &ImageAddress,
        item: &Item,
    ) -> FitResult {
        let scattered = if item.content == Content::List && address.nsa.exists() {
            self.members(item)?
        } else {
            Vec::new()
        };
        if scattered.len() < 2 {
            let found = self.vector(operand, item)?;
            operand.field.set(&mut self.words, u32::from(found.code - VECTOR_CODE));
            self.sizes[index] = Some(found.dwords);
            return Ok(());
        }
        for ((member, span), register) in scattered.iter().zip(address.registers) {
            if member.group != Group::Vgpr || member.dwords != 1 {
                return Err(Diagnostic::error(
                    Kind::OperandClass,
                    *span,
                    "each address in a list is one vector register",
                )
                .into());
            }
            register.field.set(&mut self.words, u32::from(member.code - VECTOR_CODE));
        }
        address.nsa.set(&mut self.words, address.extra_dwords(scattered.len()));
        self.sizes[index] = Some(scattered.len().min(usize::from(u8::MAX)) as u8);
        Ok(())
    }

    pub(super) fn image_address_size(
        &self,
        operand: &Operand,
        address: &ImageAddress,
        written: u8,
        item: &Item,
    ) -> FitResult {
        let (least, most) = address_dwords(address, &self.words, self.target);
        let is_scattered = address.nsa.is_set(&self.words);
        // Older compilers had only tuples of 4 and 8, and rounded up to those.
        let is_rounded = |from: u8, to: u8| written == to && least <= to && most >= from && !is_scattered;
        if (least..=most).contains(&written) || is_rounded(5, 8) || (is_rounded(3, 4) && least != most) {
            if address_exists(address, written, is_scattered) {
                return Ok(());
            }
            let message = || format!("{} cannot take a multisampled array", self.form.name());
            return self.miss(Distance::Near, || Diagnostic::error(Kind::Conflict, item.span, message()));
        }
        self.miss(Distance::Near, || {
            let needed = if least == most {
                counted(least, "register")
            } else {
                format!("{least} to {most} registers")
            };
            let because = if address.dim.exists() && !address.is_fixed { " with this dim" } else { "" };
            let a16 = if address.a16.is_set(&self.words) && least == most { " and a16" } else { "" };
            let message = format!("the address takes {needed}{because}{a16}, not {written}");
            let error = Diagnostic::error(Kind::Width, item.span, message);
            let first = operand.field.get(&self.words);
            let fixed = registers::tuple_text("v", first, u32::from(written.clamp(least, most)));
            if is_scattered { error } else { error.with_replacement(fixed) }
        })
    }
}
