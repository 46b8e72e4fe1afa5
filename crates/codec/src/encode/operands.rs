//! Fits an item to each kind of operand, other than registers and constants.

use gfxasm_isa::{
    ATTRIBUTES, CHANNELS, Field, Group, ImageAddress, Number, Operand, OperandKind, Part, VECTOR_CODE,
};

use super::attempt::{Attempt, Distance, Step};
use super::{Fixup, FixupKind, wording};
use crate::constants::fits;
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, counted};
use crate::instruction::{address_dwords, address_exists, address_field};
use crate::packed::{self, Reader, counters, hardware_register, index_modes, message, version};
use crate::registers::{self, Located};
use crate::syntax::statement::{Content, Item, Wrappers};
use crate::syntax::{cursor, expression};

/// Whether LLVM reads a number here as it does a source's, with floats and `lit()`, and not as a bare
/// expression.
fn is_immediate(operand: &Operand) -> bool {
    matches!(operand.kind, OperandKind::Number(Number { quiet: false, .. }) | OperandKind::Version)
}

impl Attempt<'_> {
    #[inline(never)]
    pub(super) fn operand(&mut self, index: usize, operand: &'static Operand, item: &Item) -> Step {
        // A plain number has only one encoding, so lit() changes nothing.
        let lit = item.wrappers.lit && is_immediate(operand);
        if item.wrappers != (Wrappers { lit, ..Wrappers::default() }) {
            return self.wrong_class(operand, item);
        }
        let half_word = i64::from(i16::MIN)..=i64::from(u16::MAX);
        let bits = match &operand.kind {
            OperandKind::Value(_) => return Ok(()),
            OperandKind::Vcc { .. } => return self.implied_mask(operand, item),
            OperandKind::Off if item.bare_word() == "off" => return Ok(()),
            OperandKind::Off => return self.wrong_class(operand, item),
            OperandKind::Export { enable, repeats } => {
                return self.export(index, operand, *enable, *repeats, item);
            }
            OperandKind::ImageAddress(address) => return self.image_address(index, operand, address, item),
            OperandKind::Number(number) => {
                let value = self.integer(operand, item)?;
                return self.number(wording::operand_name(operand), operand.field, number, value, item.span);
            }
            OperandKind::Branch if item.content == Content::Symbolic => {
                self.fixup = Some(Fixup { kind: FixupKind::Branch, span: item.span });
                0
            }
            OperandKind::Branch => {
                self.within("a branch offset", self.integer(operand, item)?, half_word, item.span)?
            }
            OperandKind::Counters { parts, saturating } if item.content == Content::Call => {
                self.counters(item, parts, *saturating)?
            }
            OperandKind::Counters { saturating: false, .. } => {
                self.within("a raw counter value", self.integer(operand, item)?, half_word, item.span)?
            }
            OperandKind::Counters { .. } => self.cut(operand.field, self.integer(operand, item)?, item.span),
            OperandKind::HardwareRegister if item.content == Content::Call && item.word.is_empty() => {
                self.read(item, hardware_register::read_by_name)?
            }
            OperandKind::HardwareRegister => {
                self.call(operand, item, "hwreg", operand.field.max(), hardware_register::read)?
            }
            OperandKind::Message => {
                self.call(operand, item, "sendmsg", operand.field.max(), message::read)?
            }
            OperandKind::IndexModes => {
                self.call(operand, item, "gpr_idx", index_modes::all(), index_modes::read)?
            }
            OperandKind::Version if item.content != Content::Symbolic => {
                self.within("a version", self.integer(operand, item)?, half_word, item.span)?
            }
            OperandKind::Version => {
                let symbols = version::WithVersions(self.symbols);
                let (value, span) =
                    self.read(item, |reader| expression::constant(&mut reader.cursor, &symbols))?;
                self.within("a version", value, half_word, span)?
            }
            OperandKind::Symbol(_) | OperandKind::Attribute { .. } if item.bare_word().is_empty() => {
                return self.wrong_class(operand, item);
            }
            OperandKind::Symbol(names) => {
                self.read(item, |reader| reader.name("a name for this operand", names))?.value
            }
            OperandKind::Attribute { channel } => self.attribute(*channel, item)?,
        };
        operand.field.set(&mut self.words, bits);
        Ok(())
    }

    /// A plain number. A float counts as the bits of its f64, as in LLVM.
    fn integer(&self, operand: &Operand, item: &Item) -> Step<i64> {
        match item.content {
            Content::Number(cursor::Number::Integer(value)) => Ok(value),
            Content::Number(cursor::Number::Float(value)) if is_immediate(operand) => {
                Ok(value.to_bits() as i64)
            }
            Content::Number(cursor::Number::Float(value)) => {
                Ok(value.abs().to_bits() as i64 * value.signum() as i64)
            }
            _ => self.wrong_class(operand, item),
        }
    }

    fn within(&self, what: &str, value: i64, range: std::ops::RangeInclusive<i64>, span: Span) -> Step<u32> {
        if range.contains(&value) {
            return Ok(value as u32);
        }
        self.miss(Distance::Near, || packed::out_of_range(what, value, range.clone(), span, self.target))
    }

    /// The bits of `value` that the field holds, with a warning if that changes it.
    pub(super) fn cut(&mut self, field: Field, value: i64, span: Span) -> u32 {
        let kept = value as u32 & field.max();
        if !fits(value, field.width()) {
            self.warn_lost(
                span,
                format!("the field has {}, so this is encoded as {kept}", counted(field.width(), "bit")),
            );
        }
        kept
    }

    pub(super) fn number(
        &mut self,
        what: &str,
        field: Field,
        number: &Number,
        value: i64,
        span: Span,
    ) -> Step {
        // A form for larger values follows one for smaller ones, whose range is the better advice.
        if !(number.min..=number.max).contains(&value) {
            let max = if value > number.max && number.min == 0 {
                number.max.min(i64::from(field.max()))
            } else {
                number.max
            };
            let distance = if value < number.min && number.min > 0 { Distance::Far } else { Distance::Near };
            return self.miss(distance, || {
                packed::out_of_range(what, value, number.min.min(0)..=max, span, self.target)
            });
        }
        let bits = self.cut(field, value, span);
        field.set(&mut self.words, bits);
        Ok(())
    }

    /// `name(...)`, or the number that it stands for.
    fn call(
        &self,
        operand: &Operand,
        item: &Item,
        name: &str,
        max: u32,
        read: fn(&mut Reader) -> Fallible<u32>,
    ) -> Step<u32> {
        if item.content == Content::Call && item.word == name {
            return Ok(self.read(item, read)?);
        }
        self.within(&format!("a raw {name}"), self.integer(operand, item)?, 0..=i64::from(max), item.span)
    }

    /// Takes `first` and all the counters after it.
    fn counters(&mut self, first: &Item, parts: &'static [Part], saturating: bool) -> Step<u32> {
        let (mut packed, mut given) = (counters::idle(parts, self.target), 0);
        let mut item = *first;
        loop {
            let name = Span::new(item.span.start as usize, item.span.start as usize + item.word.len());
            let (part, count) =
                self.read(&item, |reader| counters::read(reader, item.word, name, parts, saturating))?;
            if part.get(given) != 0 {
                let message = format!("{} is given twice", part.name);
                if !saturating {
                    return Err(Diagnostic::error(Kind::Conflict, item.span, message).into());
                }
                self.warn_lost(item.span, message + ", and only the last counts");
            }
            (packed, given) = (part.with(packed, count), part.with(given, 1));
            match self.peek().filter(|next| next.content == Content::Call).and_then(|_| self.take()) {
                Some(next) => item = *next,
                None if item.comma_follows => {
                    return Err(Diagnostic::error(
                        Kind::Syntax,
                        item.span.after(),
                        "expected another counter after the comma",
                    )
                    .into());
                }
                None => return Ok(packed),
            }
        }
    }

    fn attribute(&mut self, channel: Field, item: &Item) -> Step<u32> {
        let (attribute, letter) = item.word.split_once('.').unwrap_or((item.word, ""));
        let processor = self.target.processor;
        let Some((attribute, letter)) =
            ATTRIBUTES.by_name(attribute, processor).zip(CHANNELS.by_name(letter, processor))
        else {
            let last = ATTRIBUTES.entries.len() - 1;
            let message =
                format!("`{}` is not an attribute: those run from attr0.x to attr{last}.w", self.quote(item));
            return Err(Diagnostic::error(Kind::OperandClass, item.span, message).into());
        };
        channel.set(&mut self.words, letter.value);
        Ok(attribute.value)
    }

    fn implied_mask(&self, operand: &Operand, item: &Item) -> Step {
        match self.locate(item)? {
            Some(found) if found.group == Group::Vcc => self.lane_mask_size(found, item),
            _ => self.wrong_class(operand, item),
        }
    }

    /// A vector register or tuple that must fit the file and its alignment, but may be of any size.
    fn vector(&self, operand: &Operand, item: &Item) -> Step<Located> {
        match self.locate(item)? {
            Some(found) if found.group == Group::Vgpr => {
                self.aligned(found, found.dwords, item).map(|()| found)
            }
            _ => self.wrong_class(operand, item),
        }
    }

    fn export(&mut self, index: usize, operand: &Operand, enable: Field, repeats: bool, item: &Item) -> Step {
        let register = match item.bare_word() {
            "off" => None,
            _ => Some(self.vector(operand, item)?),
        };
        if let Some(found) = register.filter(|found| found.dwords != 1) {
            return self.wrong_width(operand, found, item, 1, "");
        }
        let number = register.map(|found| u32::from(found.code - VECTOR_CODE));
        if !repeats {
            operand.field.set(&mut self.words, number.unwrap_or(0));
            enable.set(&mut self.words, if number.is_some() { u32::MAX } else { 0 });
        } else if number.is_some()
            && number != enable.is_set(&self.words).then(|| operand.field.get(&self.words))
        {
            let before = self.item_of(index - 1).map(|before| self.quote(before)).unwrap_or_default();
            self.warn_lost(item.span, format!("a compressed export holds two registers, so this is ignored and `{before}` stands for the pair"));
        }
        Ok(())
    }

    fn image_address(
        &mut self,
        index: usize,
        operand: &Operand,
        address: &ImageAddress,
        item: &Item,
    ) -> Step {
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
        let room = 1 + 4 * address.nsa.max() as usize;
        for (at, (member, span)) in scattered.iter().enumerate().take(room) {
            if member.group != Group::Vgpr || member.dwords != 1 {
                return Err(Diagnostic::error(
                    Kind::OperandClass,
                    *span,
                    "each address in a list is one vector register",
                )
                .into());
            }
            address_field(operand, self.syntax, at as u8)
                .set(&mut self.words, u32::from(member.code - VECTOR_CODE));
        }
        address.nsa.set(&mut self.words, (scattered.len().min(room) as u32 - 1).div_ceil(4));
        self.sizes[index] = Some(scattered.len().min(usize::from(u8::MAX)) as u8);
        Ok(())
    }

    pub(super) fn image_address_size(
        &self,
        operand: &Operand,
        address: &ImageAddress,
        written: u8,
        item: &Item,
    ) -> Step {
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
            let because = if address.dim.exists() && address.ray == 0 { " with this dim" } else { "" };
            let a16 = if address.a16.is_set(&self.words) && least == most { " and a16" } else { "" };
            let message = format!("the address takes {needed}{because}{a16}, not {written}");
            let error = Diagnostic::error(Kind::Width, item.span, message);
            let first = operand.field.get(&self.words);
            let fixed = registers::tuple_text("v", first, u32::from(written.clamp(least, most)));
            if is_scattered { error } else { error.with_replacement(fixed) }
        })
    }
}
