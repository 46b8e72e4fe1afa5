//! Fits an item to the address of an image instruction.

use gfxasm_isa::{Group, ImageAddress, Operand, VECTOR_CODE};

use super::attempt::{Attempt, Distance, FitResult};
use crate::diagnostic::{Diagnostic, Kind, counted, listed};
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
        let is_list = item.content == Content::List && address.registers.len() > 1;
        let members = if is_list { self.members(item)? } else { Vec::new() };
        if members.len() < 2 {
            let found = self.vector(operand, item)?;
            operand.field.set(&mut self.words, u32::from(found.code - VECTOR_CODE));
            self.sizes[index] = Some(found.dwords);
            return Ok(());
        }
        if let Some((_, span)) = members.iter().find(|(member, _)| member.group != Group::Vgpr) {
            return Err(
                Diagnostic::error(Kind::OperandClass, *span, "an address is in vector registers").into()
            );
        }
        for ((member, _), named) in members.iter().zip(address.registers) {
            named.field.set(&mut self.words, u32::from(member.code - VECTOR_CODE));
        }
        address.nsa.set(&mut self.words, address.extra_dwords(members.len()));
        self.sizes[index] =
            Some(members.iter().fold(0, |sum, (member, _)| member.dwords.saturating_add(sum)));
        Ok(())
    }

    /// Checks that each entry of a list has the size that its place asks for.
    fn list_entries(&self, operand: &Operand, address: &ImageAddress, dwords: u8, item: &Item) -> FitResult {
        let members = match item.content {
            Content::List => self.members(item)?,
            _ => vec![(self.vector(operand, item)?, item.span)],
        };
        let sizes = address.entries(&self.words, dwords).map(|(_, size)| size);
        if members.iter().map(|(member, _)| member.dwords).eq(sizes.clone()) {
            return Ok(());
        }
        self.miss(Distance::Near, || {
            let message = match sizes.clone().all(|size| size == 1) {
                true => format!("this address is a list of {} single registers", dwords),
                false => format!("the entries of this list take {} registers", listed(sizes.clone(), "and")),
            };
            let error = Diagnostic::error(Kind::Width, item.span, message);
            let mut all =
                members.iter().flat_map(|(member, _)| member.code..member.code + u16::from(member.dwords));
            let mut entry = |size: u8| {
                let run: Vec<u16> = all.by_ref().take(size.into()).collect();
                let is_tuple = run.windows(2).all(|pair| pair[0] + 1 == pair[1]);
                is_tuple.then(|| registers::tuple_text("v", u32::from(run[0] - VECTOR_CODE), size.into()))
            };
            match sizes.clone().map(&mut entry).collect::<Option<Vec<String>>>() {
                Some(entries) => error.with_replacement(format!("[{}]", entries.join(", "))),
                None => error,
            }
        })
    }

    pub(super) fn image_address_size(
        &mut self,
        operand: &Operand,
        address: &ImageAddress,
        written: u8,
        item: &Item,
    ) -> FitResult {
        let (least, most) = address_dwords(address, &self.words, self.target);
        let is_scattered = address.is_listed(&self.words);
        // LLVM counts only the entries of a list that has room for the whole address.
        let is_full = is_scattered && usize::from(most) == address.registers.len() && !address.by_part;
        if is_full && written > most && address_exists(address, written, true) {
            self.list_entries(operand, address, written, item)?;
            self.warn_lost(
                item.span,
                format!("the address takes {}; the rest are not read", counted(most, "register")),
            );
            return Ok(());
        }
        // Older compilers had only tuples of 4 and 8, and rounded up to those.
        let is_rounded = |from: u8, to: u8| written == to && least <= to && most >= from && !is_scattered;
        if (least..=most).contains(&written) || is_rounded(5, 8) || (is_rounded(3, 4) && least != most) {
            if address_exists(address, written, is_scattered) {
                return if is_scattered {
                    self.list_entries(operand, address, written, item)
                } else {
                    Ok(())
                };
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
