//! `hwreg(register, offset, size)`: some bits of a hardware register.

use gfxasm_isa::{HARDWARE_REGISTER_PARTS, HARDWARE_REGISTERS, Part};

use super::Reader;
use crate::decode::text::Text;
use crate::diagnostic::Fallible;
use crate::syntax::expression;
use crate::target::Target;

static REGISTER: &Part = &HARDWARE_REGISTER_PARTS[0];
static OFFSET: &Part = &HARDWARE_REGISTER_PARTS[1];
/// Holds the size less one.
static SIZE: &Part = &HARDWARE_REGISTER_PARTS[2];

fn read_part(reader: &mut Reader, part: &Part, packed: u32) -> Fallible<u32> {
    let max = part.field.max();
    let value = if std::ptr::eq(part, REGISTER) {
        reader.name_or_number("a hardware register", &HARDWARE_REGISTERS, max)?.0
    } else if std::ptr::eq(part, OFFSET) {
        reader.number("the bit offset", 0..=i64::from(max))?
    } else {
        reader.number("the size", 1..=i64::from(max) + 1)? - 1
    };
    Ok(part.with(packed, value))
}

pub fn read(reader: &mut Reader) -> Fallible<u32> {
    let mut packed = read_part(reader, REGISTER, SIZE.with(0, u32::MAX))?;
    if reader.cursor.eat(b',') {
        packed = read_part(reader, OFFSET, packed)?;
        reader.cursor.expect(b',')?;
        packed = read_part(reader, SIZE, packed)?;
    }
    Ok(packed)
}

/// The inside of `{id: 1, offset: 2, size: 3}`, where each part is optional.
pub(crate) fn read_by_name(reader: &mut Reader) -> Fallible<u32> {
    let mut packed = SIZE.with(0, u32::MAX);
    let mut left = vec![("id", REGISTER), ("offset", OFFSET), ("size", SIZE)];
    loop {
        let Some(at) = left.iter().position(|&(name, _)| name == reader.cursor.peek_word()) else {
            return Err(reader.cursor.expected("`id`, `offset` or `size`, each at most once"));
        };
        reader.cursor.identifier();
        reader.cursor.expect(b':')?;
        // Here LLVM takes no register names.
        expression::constant(&mut reader.cursor.clone(), reader.symbols)?;
        packed = read_part(reader, left.remove(at).1, packed)?;
        if !reader.cursor.eat(b',') {
            return Ok(packed);
        }
    }
}

pub fn print(packed: u32, target: Target, out: &mut Text) {
    out.push_str("hwreg(");
    match HARDWARE_REGISTERS.by_value(REGISTER.get(packed), target.processor) {
        Some(register) => out.push_str(register.name),
        None => out.decimal(REGISTER.get(packed)),
    }
    if OFFSET.get(packed) != 0 || SIZE.get(packed) != SIZE.field.max() {
        for value in [OFFSET.get(packed), SIZE.get(packed) + 1] {
            out.push_str(", ");
            out.decimal(value);
        }
    }
    out.push(')');
}
