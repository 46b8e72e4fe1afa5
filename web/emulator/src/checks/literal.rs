//! The value of a literal, in the type of its operand.

use gfxasm_emulator::value::{Class, Type};

use crate::numbers::show;

/// "0.7152 as f32". `type_name` is that of the tables.
pub fn describe(bits: u32, type_name: &str) -> String {
    let name = type_name.rsplit('_').next().unwrap_or(type_name);
    // A pair of dwords takes the same literal twice.
    let pack = |own: Type| if name != type_name { own.packed() } else { own };
    let own = Type::named(name).map_or(Type::DWORD, pack);
    let reading = |element: Type, bits: u64| format!("{} as {element}", show(element, bits));
    if own.is_float() {
        // It is the high half of a double.
        return reading(own, u64::from(bits) << if own.bytes == 8 { 32 } else { 0 });
    }
    let [unsigned, signed, float] = [Class::Unsigned, Class::Signed, Class::Float].map(|class| Type {
        class,
        bytes: own.bytes.min(4),
        ..own
    });
    let bits = u64::from(bits);
    let mut readings = vec![reading(unsigned, bits)];
    if show(signed, bits) != show(unsigned, bits) {
        readings.push(reading(signed, bits));
    }
    // The tables do not say what a move's bits are for, and few integers look like a float of a usual size.
    if own.bytes == 4 && (1e-12..1e12).contains(&float.to_float(bits).abs()) {
        readings.push(reading(float, bits));
    }
    readings.join(", or ")
}

#[test]
fn a_literal_is_read_in_its_operands_type() {
    for (bits, type_name, text) in [
        (0x3f37_1759, "f32", "0.7152 as f32"),
        (0x3f37_1759, "pk_f32", "0.7152 as f32"),
        (0x4009_0000, "f64", "3.125 as f64"),
        (0x2e66, "f16", "0.1 as f16"),
        (0xc000_2e66, "pk_f16", "0.1, -2.0 as f16x2"),
        (0x4049, "bf16", "3.14 as bf16"),
        (0x100, "b32", "256 as u32"),
        (0xff00, "b16", "65280 as u16, or -256 as i16"),
        (0x4120_0000, "b32", "1092616192 as u32, or 10.0 as f32"),
    ] {
        assert_eq!(describe(bits, type_name), text);
    }
}
