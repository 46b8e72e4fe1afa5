//! Carries registers and constants. A register goes by its name, since codes have moved.

use gfxasm_isa::{
    Feature, Group, HIGH_HALF, INLINE_FLOATS, LITERAL_CODE, NAMED_REGISTERS, NamedRegister, Operand,
    OperandKind, RegisterFile, VECTOR_CODE, Value, Width, coded_integer, integer_code,
};

use super::adaptation::Adaptation;
use super::missing::MissingReason;
use super::transfer::{Transfer, TransferResult};
use crate::instruction::operand_dwords;
use crate::syntax::number::Number;
use crate::target_instruction::OperandValue;
use crate::{constants, registers};

impl Transfer<'_> {
    #[inline]
    pub(super) fn value(&mut self, from: &Operand, to: &'static Operand) -> TransferResult {
        let (content, had) = self.source.operand_value(from).ok_or(MissingReason::Invalid)?;
        let OperandKind::Value(value) = &to.kind else {
            if had != self.target.wave().mask_dwords() {
                self.note(Adaptation::LaneMask(to));
            }
            let is_implied = matches!(content, OperandValue::Named(register) if register.group == Group::Vcc);
            return if is_implied { Ok(()) } else { Err(MissingReason::Form) };
        };
        let dwords = operand_dwords(value, &self.words, self.target).ok_or(MissingReason::Operand)?;
        if dwords != had && !content.is_null() {
            if to.is_lane_mask() {
                self.note(Adaptation::LaneMask(to));
            } else if self.source.target.has(Feature::UnpackedD16) != self.target.has(Feature::UnpackedD16) {
                self.note(Adaptation::Packing(to));
            } else {
                return Err(MissingReason::Form);
            }
        }
        if let OperandKind::Value(was) = &from.kind {
            for (was, field) in [(was.neg, value.neg), (was.abs, value.abs), (was.sext, value.sext)] {
                if was.is_set(&self.source.instruction.words) {
                    field.exists().then(|| field.set(&mut self.words, 1)).ok_or(MissingReason::Operand)?;
                }
            }
        }
        self.put(content, to, value, dwords)?;
        match &from.kind {
            OperandKind::Value(was) if was.half.is_some() || value.half.is_some() => {
                self.half((from, was), to, value)
            }
            _ => Ok(()),
        }
    }

    /// Picks the same half of a register that has been put in its field.
    fn half(&mut self, (from, was): (&Operand, &Value), to: &Operand, value: &Value) -> TransferResult {
        let Some(is_high) = self
            .source
            .instruction
            .names_high_half(from, was)
            .or_else(|| (self.source.instruction.code(from, was) >= VECTOR_CODE).then_some(false))
        else {
            return Ok(());
        };
        let stored = to.field.get(&self.words) as u16;
        match value.half {
            Some(half) if !half.high.exists() && stored & HIGH_HALF != 0 => {
                return Err(MissingReason::Operand);
            }
            _ if !is_high => {}
            Some(half) if half.high.exists() => half.high.set(&mut self.words, 1),
            Some(_) => to.field.set(&mut self.words, (stored | HIGH_HALF).into()),
            // Otherwise the half has gone across as an entry of a modifier.
            None if was.half.is_some_and(|half| !half.high.exists()) => return Err(MissingReason::HighHalf),
            None => {}
        }
        Ok(())
    }

    #[inline]
    fn put(
        &mut self,
        content: OperandValue,
        to: &'static Operand,
        value: &Value,
        dwords: u8,
    ) -> TransferResult {
        let (code, group) = match content {
            OperandValue::Off => return Ok(()),
            OperandValue::Numbered(file, first) => (self.numbered(file, first, value, dwords)?, file.group),
            OperandValue::Named(register) => self.named(register, value, dwords)?,
            OperandValue::Inline(code)
                if coded_integer(code) == Some(0) && !value.groups.contains(Group::Inline) =>
            {
                self.zero_as_null(value).ok_or(MissingReason::Class(Group::Inline, to))?
            }
            OperandValue::Inline(code) => self.inline(code, value)?,
            OperandValue::Literal(literal) => self.literal(literal, value)?,
        };
        if !registers::is_allowed(group, value, dwords) {
            return Err(MissingReason::Class(group, to));
        }
        if to.field.width() == 32 {
            return Ok(());
        }
        let stored = u32::from(code >> value.shift);
        // A field that holds only even codes cannot name GFX10's null.
        if code < VECTOR_CODE && (stored > to.field.max() || stored << value.shift != code.into()) {
            return Err(MissingReason::Class(group, to));
        }
        to.field.set(&mut self.words, stored);
        if code < VECTOR_CODE && value.scalar.exists() {
            value.scalar.set(&mut self.words, 1);
        } else if code >= VECTOR_CODE && value.acc.exists() {
            let is_accumulator = group == Group::Agpr;
            if value.acc.is_set(&self.decided) && value.acc.is_set(&self.words) != is_accumulator {
                return Err(MissingReason::Operand);
            }
            value.acc.set(&mut self.decided, 1);
            value.acc.set(&mut self.words, u32::from(is_accumulator));
        }
        Ok(())
    }

    #[inline]
    fn numbered(
        &self,
        was: &'static RegisterFile,
        first: u16,
        value: &Value,
        dwords: u8,
    ) -> TransferResult<u16> {
        let tuple = dwords.max(2 * u8::from(value.even));
        match self.tuple(was, first, dwords, tuple) {
            Err(MissingReason::Alignment(_)) if matches!(value.width, Width::LaneMask) => {
                Err(MissingReason::MaskPair)
            }
            code => code,
        }
    }

    /// The code of `dwords` registers from `first`, which must be aligned like a tuple of `aligned_as`.
    #[inline]
    pub(super) fn tuple(
        &self,
        was: &'static RegisterFile,
        first: u16,
        dwords: u8,
        aligned_as: u8,
    ) -> TransferResult<u16> {
        let is_here = was.processors.contains(self.target.processor);
        let file = if is_here { Some(was) } else { registers::file(was.prefix, self.target) };
        let last = first + u16::from(dwords) - 1;
        let file = file.filter(|file| last < file.count).ok_or(MissingReason::Numbered(was, last))?;
        match registers::alignment(file.group, aligned_as, self.target) {
            alignment if first & (alignment - 1) != 0 => Err(MissingReason::Alignment(alignment)),
            _ => Ok(file.code + first),
        }
    }

    fn named(
        &mut self,
        was: &'static NamedRegister,
        value: &Value,
        dwords: u8,
    ) -> TransferResult<(u16, Group)> {
        let is_here = was.processors.contains(self.target.processor);
        let found = if is_here { Some(was) } else { registers::named(was.name, self.target) };
        let Some(register) = found else {
            let zero =
                integer_code(0).filter(|_| was.group == Group::Null && value.groups.contains(Group::Inline));
            self.note(Adaptation::NullAsZero);
            return zero.map(|zero| (zero, Group::Inline)).ok_or(MissingReason::Named(was));
        };
        if register.dwords == dwords || register.dwords == 0 {
            return Ok((register.code, register.group));
        }
        let resized =
            registers::named_at(register.code, dwords, self.target).ok_or(MissingReason::MaskPair)?;
        Ok((resized.code, resized.group))
    }

    fn zero_as_null(&mut self, value: &Value) -> Option<(u16, Group)> {
        let mut registers =
            NAMED_REGISTERS.iter().filter(|one| one.processors.contains(self.target.processor));
        let null = registers.find(|one| one.group == Group::Null && value.groups.contains(one.group))?;
        self.note(Adaptation::ZeroAsNull);
        Some((null.code, null.group))
    }

    /// An inline constant that the target lacks becomes a literal, if that holds all of it.
    fn inline(&mut self, code: u16, value: &Value) -> TransferResult<(u16, Group)> {
        let mut floats = INLINE_FLOATS.iter().filter(|_| coded_integer(code).is_none());
        let Some(float) =
            floats.find(|float| float.code == code && !float.processors.contains(self.target.processor))
        else {
            return Ok((code, Group::Inline));
        };
        let constant =
            constants::convert_for(Number::Float(f64::from_bits(float.f64)), value, self.target).ok();
        let literal = constant.filter(|constant| !constant.is_cut).and_then(|constant| constant.literal);
        literal.and_then(|literal| self.take_literal(literal).ok()).ok_or(MissingReason::Constant(float))
    }

    /// A literal stays one, unless it was one only for want of an inline constant.
    fn literal(&mut self, literal: u32, value: &Value) -> TransferResult<(u16, Group)> {
        let (source, target) = (self.source, self.target);
        if !source.has_fixup && !source.target.has(Feature::Inv2pi) && target.has(Feature::Inv2pi) {
            let number = Number::Integer(i64::from(literal));
            let inline = |target| constants::convert_for(number, value, target).ok()?.inline;
            if let (None, Some(code)) = (inline(source.target), inline(target)) {
                return Ok((code, Group::Inline));
            }
        }
        self.take_literal(literal)
    }

    fn take_literal(&mut self, literal: u32) -> TransferResult<(u16, Group)> {
        if *self.literal.get_or_insert(literal) == literal {
            Ok((LITERAL_CODE, Group::Literal))
        } else {
            Err(MissingReason::SecondLiteral)
        }
    }

    pub(super) fn drop_result(&mut self, mask: &Operand) -> TransferResult {
        let (content, _) = self.source.operand_value(mask).ok_or(MissingReason::Invalid)?;
        let is_exec = matches!(content, OperandValue::Named(register) if register.group == Group::Exec);
        self.note(Adaptation::WritesOnlyExec { loses_result: !is_exec });
        Ok(())
    }

    /// A form that can name its result names exec, and so writes nothing more than the source does.
    pub(super) fn add_result(&mut self, mask: &'static Operand) -> TransferResult {
        let OperandKind::Value(value) = &mask.kind else {
            self.note(Adaptation::WritesMask { overwrites: true });
            return Ok(());
        };
        self.note(Adaptation::WritesMask { overwrites: false });
        let exec = NAMED_REGISTERS
            .iter()
            .find(|register| register.group == Group::Exec)
            .ok_or(MissingReason::Form)?;
        self.put(OperandValue::Named(exec), mask, value, self.target.wave().mask_dwords())
    }
}
