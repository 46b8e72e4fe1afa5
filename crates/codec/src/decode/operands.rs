//! Prints each kind of operand.

use gfxasm_isa::{
    ATTRIBUTES, CHANNELS, Constants, Field, Group, Half, ImageAddress, LITERAL_CODE, Modifier, NamedRegister,
    Number, Operand, OperandKind, Symbol, Symbols, VECTOR_CODE, Value, coded_integer, joined,
};

use super::printer::Printer;
use super::spelling::{self, Code};
use crate::instruction::{address_dwords, address_exists, operand_dwords};
use crate::syntax::number;
use crate::syntax::register::HALVES;
use crate::syntax::statement::PAIRING;
use crate::{constants, float, packed, registers, rules};

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn operand(&mut self, operand: &'static Operand) {
        let (raw, target) = (self.get(operand.field), self.target);
        match &operand.kind {
            OperandKind::Value(value) => self.value(operand, value),
            OperandKind::Vcc { .. } => {
                self.out.push_str(registers::implied_mask(target.wave().mask_dwords()).name)
            }
            OperandKind::Off => self.out.push_str("off"),
            OperandKind::Number(number) => self.number(operand.name, operand.field, number),
            OperandKind::Branch => match self.label {
                Some(label) => self.out.push_str(label),
                None => self.out.decimal(raw),
            },
            OperandKind::Packed(packed) => {
                // Writing to memory cannot fail.
                _ = packed::print(packed, raw, target.processor, self.out);
                if let Some(limit) = packed.raw.as_ref().filter(|_| !packed.allows_raw(raw.into())) {
                    self.reject(operand.name, raw, limit.excess);
                }
            }
            OperandKind::Symbol(symbols) => self.symbol(operand.name, raw, symbols),
            OperandKind::Attribute { channel } => {
                self.symbol(operand.name, raw, &ATTRIBUTES);
                self.out.push('.');
                self.symbol(operand.name, self.get(*channel), &CHANNELS);
            }
            OperandKind::Export { enable, .. } => self.export(operand, *enable),
            OperandKind::ImageAddress(address) => self.image_address(operand, address),
            OperandKind::Partner { name, .. } => self.out.extend(&[PAIRING, " ", name]),
        }
    }

    #[inline]
    pub(super) fn value(&mut self, operand: &Operand, value: &Value) {
        if operand.simple.is_literal(joined(&self.instruction.words) as u64) {
            self.scalars += u8::from(value.read);
            self.literal(operand, value);
        } else {
            self.wrapped_value(operand, value);
        }
    }

    #[inline(never)]
    fn wrapped_value(&mut self, operand: &Operand, value: &Value) {
        let code = Code {
            code: self.instruction.code(operand, value),
            dwords: match operand_dwords(value, &self.instruction.words, self.target) {
                Some(0) => return self.off(operand),
                Some(dwords) => dwords,
                None => self.no_size(operand),
            },
            is_accumulator: self.instruction.is_accumulator(value),
            even: value.even,
        };
        self.scalars += u8::from(rules::may_take_bus(value, code.code));
        let (before, after) = self.wrappers(value, code);
        if !before.is_empty() {
            self.out.push_str(before);
        }
        let group = self.spell(operand, value, code);
        if group.is_some_and(|group| !registers::is_allowed(group, value, code.dwords)) {
            self.reject(operand.name, u32::from(code.code), "this operand does not take");
        }
        if let Some(half) = value.half {
            self.half(operand, value, half);
        }
        if !after.is_empty() {
            self.out.push_str(after);
        }
    }

    fn half(&mut self, operand: &Operand, value: &Value, half: Half) {
        let is_shown = |modifier: &&Modifier| joined(&modifier.field.mask()) & joined(&half.high.mask()) != 0;
        match self.instruction.names_high_half(operand, value) {
            Some(is_high) => self.out.push_str(HALVES[usize::from(is_high)]),
            // A scalar's high half can only be picked by a modifier.
            None if self.is_set(half.high) && !self.instruction.syntax().modifiers.iter().any(is_shown) => {
                self.expect_zero(half.high)
            }
            None => {}
        }
    }

    fn off(&mut self, operand: &Operand) {
        self.out.push_str("off");
        self.expect_zero(operand.field);
    }

    #[cold]
    fn no_size(&mut self, operand: &Operand) -> u8 {
        self.reject(operand.name, self.get(operand.field), "has no size that suits the modifiers");
        1
    }

    /// What goes before and after an operand for `neg`, `abs` and `sext`.
    fn wrappers(&self, value: &Value, code: Code) -> (&'static str, &'static str) {
        let (neg, abs) = (self.is_set(value.neg), self.is_set(value.abs));
        if self.is_set(value.sext) {
            return ("sext(", ")");
        }
        if !neg && !abs {
            return ("", "");
        }
        let is_literal = code.code == LITERAL_CODE && value.groups.contains(Group::Literal);
        let is_forced = || is_literal && self.literal_spelling(value).is_some_and(|(_, is_forced)| is_forced);
        let is_register = || {
            code.code >= VECTOR_CODE
                || registers::file_at(code.code, false, self.target).is_some()
                || registers::named_at(code.code, code.dwords, self.target).is_some()
        };
        match (neg, abs) {
            (true, true) if is_forced() => ("-abs(", ")"),
            (false, true) if is_forced() => ("abs(", ")"),
            (true, true) => ("-|", "|"),
            (false, _) => ("|", "|"),
            _ if is_register() => ("-", ""),
            // `-1` would be another constant, and not this one negated.
            _ => ("neg(", ")"),
        }
    }

    /// Prints an operand code, and returns its group if it names anything.
    fn spell(&mut self, operand: &Operand, value: &Value, code: Code) -> Option<Group> {
        if code.code == LITERAL_CODE && value.groups.contains(Group::Literal) {
            self.literal(operand, value);
            return Some(Group::Literal);
        }
        let mut mistaken =
            value.mistaken.iter().filter(|one| one.1 == code.code && coded_integer(one.1).is_none());
        if let Some((name, _)) = mistaken.next().filter(|_| code.dwords == 1) {
            self.out.push_str(name);
            return None;
        }
        if let Some(float) = spelling::float(code.code, self.target) {
            match value.constants {
                // Its name would be read as a literal for the low half alone.
                Constants::SplatFloat16 => self.out.hex(constants::float_bits(float, value.constants) as u32),
                kind if constants::is_wide(kind) || value.all_digits => self.out.push_str(float.f64_text),
                _ => self.out.push_str(float.text),
            }
            if constants::is_rounded_away(code.code, value) {
                self.reject(operand.name, u32::from(code.code), "no text gives for this operand");
            }
            return Some(Group::Inline);
        }
        if let Some((group, fault)) = spelling::spell(code, self.target, self.out) {
            self.reject_tuple(operand.name, fault);
            return Some(group);
        }
        if let Some(register) = self.cut_to_m0(operand, value, code) {
            self.out.push_str(register.name);
            return Some(register.group);
        }

        self.out.push('?');
        let reason = match code.code {
            LITERAL_CODE => "asks for a literal where none fits",
            _ => "names nothing of this size",
        };
        self.reject(operand.name, u32::from(code.code), reason);
        None
    }

    /// `m0` starts no pair. LLVM still writes its code for a lane mask, by cutting that of a source.
    fn cut_to_m0(&self, operand: &Operand, value: &Value, code: Code) -> Option<&'static NamedRegister> {
        registers::named_at(code.code, 1, self.target)
            .filter(|alone| alone.group == Group::M0 && value.cut_to_m0)?;
        let uncut = code.code + u16::try_from(operand.field.max()).ok()? + 1;
        registers::named_at(uncut, code.dwords, self.target)
            .filter(|source| registers::is_allowed(source.group, value, code.dwords))
    }

    fn reject_tuple(&mut self, name: &'static str, fault: Option<spelling::Fault>) {
        if let Some((first, reason)) = fault {
            self.reject(name, u32::from(first), reason);
        }
    }

    fn vector_tuple(&mut self, name: &'static str, first: u32, dwords: u8) {
        if let Some(file) = registers::file_at(VECTOR_CODE, false, self.target) {
            let alignment = registers::alignment(file.group, dwords, self.target);
            let fault = spelling::tuple(file, first as u16, dwords, alignment, self.out);
            self.reject_tuple(name, fault);
        }
    }

    fn literal(&mut self, operand: &Operand, value: &Value) {
        let Some((number, is_forced)) = self.literal_spelling(value) else {
            self.out.hex(self.instruction.literal());
            let reason = "takes a literal that no text gives for this operand";
            return self.reject(operand.name, u32::from(LITERAL_CODE), reason);
        };
        if is_forced {
            self.out.push_str("lit(");
        }
        match number {
            number::Number::Integer(integer) if integer >= 0 => self.out.hex(integer as u32),
            number::Number::Integer(integer) => self.out.signed(integer, false),
            number::Number::Float(float) => {
                self.out.push_str(&float_text(float, value.constants == Constants::Float64))
            }
        }
        if is_forced {
            self.out.push(')');
        }
    }

    /// The first of hex, a negative number and a float that assembles to this very literal, and
    /// whether it needs `lit()` to keep it from becoming an inline constant.
    fn literal_spelling(&self, value: &Value) -> Option<(number::Number, bool)> {
        let literal = self.instruction.literal();
        let fitting = |number: number::Number| {
            let constant = constants::convert_for(number, value, self.target).ok()?;
            (constant.literal == Some(literal)).then_some((number, constant.inline.is_some()))
        };
        let is_double = value.constants == Constants::Float64;
        if !(is_double && (self.is_set(value.neg) || self.is_set(value.abs))) {
            let integer = |integer: i64| fitting(number::Number::Integer(integer));
            if let Some(found) = integer(literal.into()).or_else(|| integer((literal as i32).into())) {
                return Some(found);
            }
        }
        let float = if is_double {
            f64::from_bits(u64::from(literal) << 32)
        } else {
            f64::from(f32::from_bits(literal))
        };
        fitting(number::Number::Float(float)).filter(|_| float.is_finite())
    }

    pub(super) fn number(&mut self, name: &'static str, field: Field, number: &Number) {
        let raw = self.get(field);
        let unused = 32 - field.width().max(1);
        let value = if number.signed { i64::from((raw << unused) as i32 >> unused) } else { i64::from(raw) };
        let as_constant = || {
            constants::convert(number::Number::Integer(value), Constants::Bits32, self.target).ok()?.inline
        };
        match number.as_constant.then(as_constant) {
            Some(Some(code)) if coded_integer(code).is_some() => {
                self.out.signed(i64::from(raw as i32), false)
            }
            Some(_) => self.out.hex(raw),
            None => self.out.signed(value, number.hex_from != u32::MAX && raw >= number.hex_from),
        }
        if value < number.min {
            self.reject(name, raw, "would be given a shorter encoding");
        }
    }

    fn symbol(&mut self, name: &'static str, value: u32, symbols: &Symbols) {
        self.named(name, value, symbols, symbols.by_value(value, self.target.processor));
    }

    pub(super) fn named(
        &mut self,
        name: &'static str,
        value: u32,
        symbols: &Symbols,
        symbol: Option<&Symbol>,
    ) {
        match symbol {
            Some(symbol) => self.out.extend(&[symbols.prefix, symbol.name]),
            None => {
                self.out.decimal(value);
                self.reject(name, value, "is reserved");
            }
        }
    }

    fn export(&mut self, operand: &Operand, enable: Field) {
        if !self.is_set(enable) {
            return self.off(operand);
        }
        self.vector_tuple(operand.name, self.get(operand.field), 1);
        if self.get(enable) != enable.max() {
            self.reject("a pair of enable bits", self.get(enable), "enables half of a compressed register");
        }
    }

    fn image_address(&mut self, operand: &Operand, address: &ImageAddress) {
        let (dwords, _) = address_dwords(address, &self.instruction.words, self.target);
        let is_listed = address.is_listed(&self.instruction.words);
        if !address_exists(address, dwords, is_listed) {
            self.reject("dim", self.get(address.dim), "this instruction does not allow");
        }
        let fields = address.registers_within(self.instruction.dwords);
        let entries = address.entries(&self.instruction.words, dwords);
        let count = entries.clone().count();
        let (open, close) = if count > 1 || self.is_set(address.nsa) { ("[", "]") } else { ("", "") };
        for (index, (named, size)) in entries.take(fields.len()).enumerate() {
            self.out.push_str(if index == 0 { open } else { ", " });
            self.vector_tuple(operand.name, self.get(named.field), size);
        }
        self.out.push_str(close);
        if self.is_set(address.nsa) && address.extra_dwords(count) != self.get(address.nsa) {
            self.reject("nsa", self.get(address.nsa), "does not match the size of the address");
        }
        fields.iter().skip(count).for_each(|spare| self.expect_zero(spare.field));
    }
}

fn float_text(value: f64, is_double: bool) -> String {
    // What is denormal as an f16 has to be exact, or reading it underflows.
    const SMALLEST_NORMAL_F16: f64 = 1.0 / 16384.0;
    if is_double || value.abs() < SMALLEST_NORMAL_F16 {
        float::shortest(value)
    } else {
        float::shortest(value as f32)
    }
}
