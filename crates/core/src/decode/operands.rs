//! Prints each kind of operand.

use gfxasm_isa::{
    ATTRIBUTES, CHANNELS, Constants, Field, Group, INLINE_FLOATS, ImageAddress, LITERAL_CODE, Number,
    Operand, OperandKind, RegisterFile, Symbols, VECTOR_CODE, Value, coded_integer,
};

use super::printer::Printer;
use super::text::Text;
use crate::constants;
use crate::instruction::{address_dwords, address_exists, address_field, operand_dwords};
use crate::packed::{counters, hardware_register, index_modes, message, version};
use crate::registers;
use crate::syntax::cursor;

impl Printer<'_> {
    #[inline]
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
            OperandKind::Counters { parts, .. } => counters::print(raw, parts, target, self.out),
            OperandKind::HardwareRegister => hardware_register::print(raw, target, self.out),
            OperandKind::Message => message::print(raw, target, self.out),
            OperandKind::Version => version::print(raw, self.out),
            OperandKind::IndexModes => {
                index_modes::print(raw, self.out);
                if raw > index_modes::all() {
                    self.reject(operand.name, raw, "has bits beyond the index modes");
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
        }
    }

    #[inline]
    fn value(&mut self, operand: &Operand, value: &Value) {
        let code = self.instruction.code(operand, value);
        let dwords = operand_dwords(value, &self.instruction.words, self.target).unwrap_or_else(|| {
            self.reject(operand.name, self.get(operand.field), "has no size that suits the modifiers");
            1
        });
        if dwords == 0 {
            self.out.push_str("off");
            return self.expect_zero(operand.field);
        }
        let (neg, abs, sext) = (self.is_set(value.neg), self.is_set(value.abs), self.is_set(value.sext));
        if !(neg || abs || sext) {
            return self.register_or_constant(operand, value, code, dwords);
        }
        let start = self.out.len();
        self.register_or_constant(operand, value, code, dwords);
        let inner = &self.out[start..];
        let is_forced = inner.starts_with("lit(");
        let (before, after) = match (neg, abs) {
            _ if sext => ("sext(", ")"),
            (true, true) if is_forced => ("-abs(", ")"),
            (false, true) if is_forced => ("abs(", ")"),
            (true, true) => ("-|", "|"),
            (false, _) => ("|", "|"),
            // `-1` would be another constant, and not this one negated.
            _ if is_forced || !inner.starts_with(char::is_alphabetic) => ("neg(", ")"),
            _ => ("-", ""),
        };
        self.out.insert_str(start, before);
        self.out.push_str(after);
    }

    #[inline]
    fn register_or_constant(&mut self, operand: &Operand, value: &Value, code: u16, dwords: u8) {
        let target = self.target;
        let group = if let Some(file) =
            registers::file_at(code, self.instruction.is_accumulator(value), target)
        {
            let alignment = registers::alignment(file.group, dwords.max(2 * u8::from(value.even)), target);
            self.tuple(operand.name, file, code - file.code, dwords, alignment);
            file.group
        } else if let Some(integer) = coded_integer(code) {
            self.out.signed(integer, false);
            Group::Inline
        } else if code == LITERAL_CODE && value.groups.contains(Group::Literal) {
            return self.literal(operand, value);
        } else if let Some(register) = registers::named_at(code, dwords, target) {
            self.out.push_str(register.name);
            register.group
        } else if let Some(float) =
            INLINE_FLOATS.iter().find(|one| one.code == code && one.processors.contains(target.processor))
        {
            self.out.push_str(if constants::is_wide(value.constants) { float.f64_text } else { float.text });
            Group::Inline
        } else {
            self.out.push('?');
            let reason = if code == LITERAL_CODE {
                "asks for a literal where none fits"
            } else {
                "names nothing of this size"
            };
            return self.reject(operand.name, u32::from(code), reason);
        };
        if !registers::is_allowed(group, value, dwords) {
            self.reject(operand.name, u32::from(code), "this operand does not take");
        }
    }

    #[inline]
    fn tuple(&mut self, name: &'static str, file: &RegisterFile, first: u16, dwords: u8, alignment: u16) {
        let end = first + u16::from(dwords);
        self.out.push_str(file.prefix);
        if dwords == 1 {
            self.out.decimal(u32::from(first));
        } else {
            self.out.push('[');
            self.out.decimal(u32::from(first));
            self.out.push(':');
            self.out.decimal(u32::from(end - 1));
            self.out.push(']');
        }
        if end > file.count {
            self.reject(name, u32::from(first), "runs past the last register");
        } else if first & (alignment - 1) != 0 {
            self.reject(name, u32::from(first), "is not aligned");
        }
    }

    fn vector_tuple(&mut self, name: &'static str, first: u32, dwords: u8) {
        if let Some(file) = registers::file_at(VECTOR_CODE, false, self.target) {
            self.tuple(
                name,
                file,
                first as u16,
                dwords,
                registers::alignment(file.group, dwords, self.target),
            );
        }
    }

    /// Prints the first of hex, a negative number and a float that assembles to this very literal.
    fn literal(&mut self, operand: &Operand, value: &Value) {
        let literal = self.instruction.literal();
        let is_double = value.constants == Constants::Float64;
        let float = if is_double {
            f64::from_bits(u64::from(literal) << 32)
        } else {
            f64::from(f32::from_bits(literal))
        };
        let spellings = [i64::from(literal), i64::from(literal as i32)].map(cursor::Number::Integer);
        let float = float.is_finite().then_some(cursor::Number::Float(float));
        let needs_float = is_double && (self.is_set(value.neg) || self.is_set(value.abs));
        for number in spellings.into_iter().filter(|_| !needs_float).chain(float) {
            let Ok(constant) = constants::convert_for(number, value, self.target) else { continue };
            if constant.literal != Some(literal) {
                continue;
            }
            let is_forced = constant.inline.is_some();
            if is_forced {
                self.out.push_str("lit(");
            }
            match number {
                cursor::Number::Integer(integer) => self.out.signed(integer, integer >= 0),
                cursor::Number::Float(float) => self.out.push_str(&float_text(float, is_double)),
            }
            if is_forced {
                self.out.push(')');
            }
            return;
        }
        self.out.hex(literal);
        self.reject(
            operand.name,
            u32::from(LITERAL_CODE),
            "takes a literal that no text gives for this operand",
        );
    }

    pub(super) fn number(&mut self, name: &'static str, field: Field, number: &Number) {
        let raw = self.get(field);
        let unused = 32 - field.width().max(1);
        let value = if number.signed { i64::from((raw << unused) as i32 >> unused) } else { i64::from(raw) };
        let as_constant = || {
            constants::convert(cursor::Number::Integer(value), Constants::Bits32, self.target).ok()?.inline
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

    pub(super) fn symbol(&mut self, name: &'static str, value: u32, symbols: &Symbols) {
        match symbols.by_value(value, self.target.processor) {
            Some(symbol) => self.out.extend([symbols.prefix, symbol.name]),
            None => {
                self.out.decimal(value);
                self.reject(name, value, "is reserved");
            }
        }
    }

    fn export(&mut self, operand: &Operand, enable: Field) {
        if !self.is_set(enable) {
            self.out.push_str("off");
            return self.expect_zero(operand.field);
        }
        self.vector_tuple(operand.name, self.get(operand.field), 1);
        if self.get(enable) != enable.max() {
            self.reject("a pair of enable bits", self.get(enable), "enables half of a compressed register");
        }
    }

    fn image_address(&mut self, operand: &Operand, address: &ImageAddress) {
        let (dwords, _) = address_dwords(address, &self.instruction.words, self.target);
        let extra_dwords = self.get(address.nsa) as u8;
        if !address_exists(address, dwords, extra_dwords != 0) {
            self.reject("dim", self.get(address.dim), "this instruction does not allow");
        }
        if extra_dwords == 0 {
            return self.vector_tuple(operand.name, self.get(operand.field), dwords);
        }
        let (syntax, room) = (self.instruction.syntax(), 1 + 4 * extra_dwords);
        for index in 0..dwords.min(room) {
            self.out.push_str(if index == 0 { "[" } else { ", " });
            self.vector_tuple(operand.name, self.get(address_field(operand, syntax, index)), 1);
        }
        self.out.push(']');
        if (dwords - 1).div_ceil(4) != extra_dwords {
            self.reject("nsa", u32::from(extra_dwords), "does not match the size of the address");
        }
        (dwords..room).for_each(|index| self.expect_zero(address_field(operand, syntax, index)));
    }
}

/// The shortest text that reads back as this value, with the point that LLVM needs to see a float.
fn float_text(value: f64, is_double: bool) -> String {
    // What is denormal as an f16 has to be exact, or reading it underflows.
    const SMALLEST_NORMAL_F16: f64 = 1.0 / 16384.0;
    let text = if is_double || value.abs() < SMALLEST_NORMAL_F16 {
        format!("{value:?}")
    } else {
        format!("{:?}", value as f32)
    };
    if text.contains('.') { text } else { text.replacen('e', ".0e", 1) }
}
