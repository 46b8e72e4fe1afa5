//! From the bits of a packed operand to its text.

use std::fmt::{Result, Write};

use gfxasm_isa::{Notation, Packed, PartKind, PartValue, Processor, Symbol};

/// Bits that belong to no part make it a bare number, unless a bare number cannot say them either.
pub fn print(packed: &Packed, bits: u32, processor: &Processor, out: &mut impl Write) -> Result {
    let is_raw = packed.stray_bits(bits, processor) != 0 && packed.allows_raw(bits.into());
    match packed.notation {
        Notation::Call if is_raw => write!(out, "{bits}"),
        Notation::Number => write!(out, "{bits:#x}"),
        _ if is_raw => write!(out, "{bits:#x}"),
        Notation::Keyed { separator, .. } => keyed(packed, bits, separator, processor, out),
        Notation::Call => call(packed, bits, processor, out),
        Notation::Expression => expression(packed, bits, processor, out),
    }
}

/// The parts that are not at their defaults. If that is none, it is all of them, or a plain zero.
fn keyed(
    packed: &Packed,
    bits: u32,
    separator: Option<&str>,
    processor: &Processor,
    out: &mut impl Write,
) -> Result {
    let is_default = bits == packed.default_bits(processor);
    let values = packed.unpack(bits, processor).filter(|value| is_default || !value.is_default());
    if is_default && bits == 0 {
        return out.write_char('0');
    }
    if values.clone().any(|value| value.names.is_some() && value.symbol.is_none()) {
        return write!(out, "{bits:#x}");
    }
    for (index, value) in values.enumerate() {
        match separator {
            _ if index == 0 => {}
            Some(separator) => write!(out, " {separator} ")?,
            None => out.write_char(' ')?,
        }
        out.write_str(value.part.name)?;
        out.write_char('(')?;
        part(value, processor, out)?;
        out.write_char(')')?;
    }
    Ok(())
}

fn call(packed: &Packed, bits: u32, processor: &Processor, out: &mut impl Write) -> Result {
    let mut values: Vec<PartValue> = packed.unpack(bits, processor).collect();
    let is_dependent = |value: &PartValue| matches!(value.part.kind, PartKind::Dependent { .. });
    let is_unused = |value: &PartValue| is_dependent(value) && value.names.is_none();
    let is_odd = |value: &PartValue| match is_unused(value) {
        true => !value.is_default(),
        false => value.names.is_some() && value.symbol.is_none(),
    };
    // Names are read strictly, so parts that make no sense together are all given as numbers.
    if values.iter().any(is_dependent) && values.iter().any(is_odd) {
        values.iter_mut().for_each(|value| value.symbol = None);
    } else {
        values.retain(|value| !is_unused(value));
        let may_end = |&at: &usize| {
            values[at].part.is_optional
                && values[at..].iter().all(|value| value.is_default() && !is_dependent(value))
        };
        values.truncate((0..values.len()).find(may_end).unwrap_or(values.len()));
    }
    write!(out, "{}(", packed.word)?;
    for (index, value) in values.into_iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        part(value, processor, out)?;
    }
    out.write_char(')')
}

/// The terms joined by `|`, with the brackets that LLVM gives such an expression.
fn expression(packed: &Packed, bits: u32, processor: &Processor, out: &mut impl Write) -> Result {
    let mut terms = Vec::new();
    for value in packed.unpack(bits, processor) {
        match (value.part.kind, value.symbol) {
            (PartKind::Flags { .. }, _) => {
                terms.extend(set_flags(value, processor).map(|flag| flag.name.to_owned()))
            }
            (_, Some(symbol)) => terms.push(symbol.name.to_owned()),
            (_, None) => terms.push(value.part.with(0, value.value).to_string()),
        }
    }
    let Some((first, rest)) = terms.split_first() else { return out.write_char('0') };
    let bar = if rest.is_empty() { "" } else { "|" };
    write!(out, "{}{first}{bar}{}", "(".repeat(rest.len().saturating_sub(1)), rest.join(")|"))
}

fn part(value: PartValue, processor: &Processor, out: &mut impl Write) -> Result {
    match (value.part.kind, value.names.zip(value.symbol)) {
        (PartKind::Flags { .. }, _) => {
            out.write_str(&set_flags(value, processor).map(|flag| flag.name).collect::<Vec<&str>>().join(","))
        }
        (_, Some((names, symbol))) => write!(out, "{}{}", names.prefix, symbol.name),
        (_, None) => write!(out, "{}", value.number()),
    }
}

fn set_flags(value: PartValue, processor: &Processor) -> impl Iterator<Item = &'static Symbol> {
    let flags = value.part.own_names().into_iter().flat_map(|names| names.on(processor));
    flags.filter(move |flag| value.value & flag.value != 0)
}
