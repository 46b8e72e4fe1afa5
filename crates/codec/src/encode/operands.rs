//! Fits an item to each kind of operand, other than registers and constants.

use gfxasm_isa::{
    ATTRIBUTES, CHANNELS, Field, Group, Notation, Number, Operand, OperandKind, Packed, VECTOR_CODE,
};

use super::attempt::{Attempt, Distance, FitResult};
use super::encoded::{Fixup, FixupKind};
use super::wording;
use crate::constants::fits;
use crate::diagnostic::{Diagnostic, Kind, Span, counted};
use crate::packed::{self, PackedParser};
use crate::syntax::number;
use crate::syntax::statement::{Content, Item, Wrappers};

/// Whether LLVM reads a number here as it does a source's, with floats and `lit()`, and not as a bare
/// expression.
fn is_immediate(operand: &Operand) -> bool {
    matches!(
        operand.kind,
        OperandKind::Number(Number { quiet: false, .. })
            | OperandKind::Packed(Packed { notation: Notation::Expression | Notation::Number, .. })
    )
}

impl Attempt<'_> {
    #[inline(never)]
    pub(super) fn operand(&mut self, index: usize, operand: &'static Operand, item: &Item) -> FitResult {
        // A plain number has only one encoding, so lit() changes nothing.
        let lit = item.wrappers.lit && is_immediate(operand);
        if item.wrappers != (Wrappers { lit, ..Wrappers::default() }) {
            return self.wrong_class(operand, item);
        }
        let half_word = i64::from(i16::MIN)..=i64::from(u16::MAX);
        let bits = match &operand.kind {
            OperandKind::Value(_) => return Ok(()),
            OperandKind::Vcc { .. } => return self.implied_mask(operand, item),
            OperandKind::Off if item.bare_word() == "off" => {
                if operand.field.exists() {
                    self.warn_lost(
                        item.span,
                        format!("{} has no code for `off`, so this is encoded as v0", operand.name),
                    );
                }
                return Ok(());
            }
            OperandKind::Partner { name, .. } if item.content == Content::Partner && item.word == *name => {
                return Ok(());
            }
            OperandKind::Off | OperandKind::Partner { .. } => return self.wrong_class(operand, item),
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
            OperandKind::Packed(packed) => self.packed(operand, packed, item)?,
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
    fn integer(&self, operand: &Operand, item: &Item) -> FitResult<i64> {
        match item.content {
            Content::Number(number::Number::Integer(value)) => Ok(value),
            Content::Number(number::Number::Float(value)) if is_immediate(operand) => {
                Ok(value.to_bits() as i64)
            }
            Content::Number(number::Number::Float(value)) => {
                Ok(value.abs().to_bits() as i64 * value.signum() as i64)
            }
            _ => self.wrong_class(operand, item),
        }
    }

    fn within(
        &self,
        what: &str,
        value: i64,
        range: std::ops::RangeInclusive<i64>,
        span: Span,
    ) -> FitResult<u32> {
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
    ) -> FitResult {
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

    /// The operand in its own notation, which may take further items, or a bare number.
    fn packed(&mut self, operand: &Operand, packed: &'static Packed, item: &Item) -> FitResult<u32> {
        let Attempt { statement, symbols, target, .. } = *self;
        self.next -= 1;
        let mut parser = PackedParser { packed, statement, symbols, target, warnings: &mut self.warnings };
        if let Some(bits) = parser.parse(&mut self.next)? {
            return Ok(bits);
        }
        let number = self.integer(operand, item)?;
        match &packed.raw {
            Some(raw) => {
                self.within(raw.noun, number, raw.min..=raw.max, item.span)?;
                Ok(self.cut(operand.field, number, item.span))
            }
            None => Ok(self.cut(operand.field, number, item.span)),
        }
    }

    fn attribute(&mut self, channel: Field, item: &Item) -> FitResult<u32> {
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

    fn implied_mask(&self, operand: &Operand, item: &Item) -> FitResult {
        match self.locate(item)? {
            Some(found) if found.group == Group::Vcc => self.lane_mask_size(found, item),
            _ => self.wrong_class(operand, item),
        }
    }

    fn export(
        &mut self,
        index: usize,
        operand: &Operand,
        enable: Field,
        repeats: bool,
        item: &Item,
    ) -> FitResult {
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
}
