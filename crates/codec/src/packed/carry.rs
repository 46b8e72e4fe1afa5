//! Carries a packed operand to another processor part by part, and named values by their names.

use gfxasm_isa::{Packed, Part, PartKind, Processor, Symbol, Symbols};

/// Why another processor cannot say the same.
#[derive(Clone, Copy, Debug)]
pub enum CarryError {
    /// The value means nothing where it comes from.
    Invalid,
    Symbol(&'static Symbols, &'static Symbol),
    /// A bare number that has this meaning there.
    Redefined(&'static Symbol),
    /// The part is missing there, or too small.
    Part(&'static Part),
}

/// A wait that another processor has no need of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountChange {
    /// The count is past the counter's largest, which is this.
    Capped(&'static str, u32),
    Dropped(&'static str),
}

/// The bits that say the same on `to`. A part that is left out stays so, whatever its default there.
pub fn carry(
    packed: &Packed,
    bits: u32,
    [from, to]: [&Processor; 2],
    mut note: impl FnMut(CountChange),
) -> Result<u32, CarryError> {
    let mut carried = packed.default_bits(to) | if packed.stray_bits(bits, from) != 0 { bits } else { 0 };
    for was in packed.unpack(bits, from) {
        let is_count = matches!(was.part.kind, PartKind::Count);
        let part = match packed.part(was.part.name, to) {
            Some(part) if !(is_count && was.is_default()) => part,
            _ if was.is_default() => continue,
            _ if is_count => {
                note(CountChange::Dropped(was.part.name));
                continue;
            }
            _ => return Err(CarryError::Part(was.part)),
        };
        let value = match (was.part.kind, was.names) {
            (PartKind::Flags { names, .. }, _) => {
                let mut flags = (0..u32::BITS).map(|bit| was.value & 1 << bit).filter(|&flag| flag != 0);
                flags.try_fold(0, |all, flag| Ok(all | carry_symbol_or_number(flag, names, [from, to])?))?
            }
            (_, Some(names)) => carry_symbol_or_number(was.value, names, [from, to])?,
            (_, None) => was.value,
        };
        match value > part.field.max() {
            true if is_count => note(CountChange::Capped(part.name, part.field.max())),
            true => return Err(CarryError::Part(was.part)),
            false => {}
        }
        carried = part.with(carried, value.min(part.field.max()));
    }
    Ok(carried)
}

pub fn carry_symbol(
    value: u32,
    names: &'static Symbols,
    [from, to]: [&Processor; 2],
) -> Result<u32, CarryError> {
    let was = names.by_value(value, from).ok_or(CarryError::Invalid)?;
    // A name that the target keeps only as an alias stands for something else there.
    let is_own = |value: &u32| names.by_value(*value, to).is_some_and(|own| own.identity() == was.identity());
    let same = names.on(to).find(|symbol| symbol.identity() == was.identity());
    same.map(|symbol| symbol.value).filter(is_own).ok_or(CarryError::Symbol(names, was))
}

/// A value that may also be a bare number. That stays, unless it has a meaning on the target.
pub fn carry_symbol_or_number(
    value: u32,
    names: &'static Symbols,
    processors: [&Processor; 2],
) -> Result<u32, CarryError> {
    match processors.map(|processor| names.by_value(value, processor)) {
        [Some(_), _] => carry_symbol(value, names, processors),
        [None, Some(symbol)] => Err(CarryError::Redefined(symbol)),
        [None, None] => Ok(value),
    }
}
