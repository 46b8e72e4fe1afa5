//! The bytes of one cell as text, and back.

use gfxasm_emulator::value::{Class, Type};
use serde::Deserialize;
use tsify::Tsify;

/// How the reader wants to see values. `auto` goes by what the program takes them for.
#[derive(Clone, Copy, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Auto,
    Hex,
    Integer,
    Float,
    Half,
}

impl Format {
    /// The type of a cell, where `own` names that of the values.
    pub fn cell_type(self, own: Option<&str>) -> Type {
        match self {
            Format::Auto => match own.and_then(Type::named) {
                Some(own) if own.class != Class::Bits => own,
                _ => Type::DWORD,
            },
            Format::Hex => Type::DWORD,
            Format::Integer => Type::new(Class::Signed, 4),
            Format::Float => Type::new(Class::Float, 4),
            Format::Half => Type::new(Class::Float, 2).packed(),
        }
    }
}

/// A cell is never narrower than a register.
pub fn cell_bytes(element: Type) -> usize {
    element.bytes.max(4)
}

/// Packed numbers have commas between them, the lowest first.
pub fn show(element: Type, bits: u64) -> String {
    let count = if element.is_packed { 4 / element.bytes } else { 1 };
    Vec::from_iter((0..count).map(|index| show_one(element, bits >> (8 * element.bytes * index)))).join(", ")
}

fn show_one(element: Type, bits: u64) -> String {
    if element.class == Class::Bits {
        return format!("{:01$x}", bits & element.mask(), 2 * element.bytes);
    }
    if !element.is_float() || element.bytes > 2 {
        return element.show(bits);
    }
    // The fewest digits that give the same bits: 0.1, and not 0.099975586.
    let number = element.to_float(bits);
    let mut rounded = (0..5).filter_map(|digits| format!("{number:.digits$e}").parse::<f64>().ok());
    format!("{:?}", rounded.find(|&near| element.of_float(near) == bits & element.mask()).unwrap_or(number))
}

/// Reads what [`show`] writes. An integer may have either sign.
pub fn parse(element: Type, text: &str) -> Result<u64, String> {
    let (words, count) =
        (Vec::from_iter(text.split(',').map(str::trim)), cell_bytes(element) / element.bytes);
    if words.len() != if element.is_packed { count } else { 1 } {
        let wanted = if element.is_packed {
            format!("{count} numbers with commas between them")
        } else {
            "one number".into()
        };
        return Err(format!("expected {wanted}"));
    }
    let one = |word: &str| match element.class {
        Class::Bits => u32::from_str_radix(word.trim_start_matches("0x"), 16)
            .map(u64::from)
            .map_err(|_| "expected up to eight hex digits".to_owned()),
        Class::Signed | Class::Unsigned => Type::new(Class::Bits, element.bytes).parse(word),
        Class::Float | Class::BrainFloat => element.parse(word),
    };
    let mut parts = words.into_iter().enumerate();
    parts.try_fold(0, |bits, (index, word)| Ok(bits | one(word)? << (8 * element.bytes * index)))
}

#[test]
fn cells_read_back_as_they_are_shown() {
    for (format, own, bits, text) in [
        (Format::Hex, "f32", 0x3f80_0000, "3f800000"),
        (Format::Auto, "f32", 0x3f80_0000, "1.0"),
        (Format::Auto, "u32", 0xffff_ffff, "4294967295"),
        (Format::Integer, "u32", 0xffff_ffff, "-1"),
        (Format::Half, "b32", 0xc000_2e66, "0.1, -2.0"),
        (Format::Auto, "u8x4", 0x0403_0201, "1, 2, 3, 4"),
        (Format::Auto, "f64", 0x3fb9_9999_9999_999a, "0.1"),
    ] {
        let element = format.cell_type(Some(own));
        assert_eq!((show(element, bits), parse(element, text)), (text.to_owned(), Ok(bits)));
    }
    assert!(parse(Format::Half.cell_type(None), "1").unwrap_err().contains("2 numbers"));
    assert!(parse(Type::DWORD, "123456789").unwrap_err().contains("hex digits"));
}
