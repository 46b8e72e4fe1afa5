//! `format:[...]`: how a typed buffer access lays out and converts its data.

use gfxasm_isa::{DATA_FORMATS, Modifier, NUMBER_FORMATS, SPLIT_FORMAT, Symbol, Symbols, UNIFIED_FORMATS};

use super::reader::ArgumentReader;
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::target::Target;

static HALVES: [&Symbols; 2] = [&DATA_FORMATS, &NUMBER_FORMATS];

/// The data format and the number format, where the two have bits of their own.
pub fn split(format: u32) -> [u32; 2] {
    SPLIT_FORMAT.split(format)
}

pub fn join(halves: [u32; 2]) -> u32 {
    SPLIT_FORMAT.join(&halves)
}

fn defaults() -> [u32; 2] {
    [0, 1].map(|half| SPLIT_FORMAT.parts[half].default)
}

/// GFX10's number for a data format and a number format, if it has that pair.
pub(crate) fn unify([data, number]: [u32; 2], target: Target) -> Option<u32> {
    let data = DATA_FORMATS.by_value(data, target.processor)?.name;
    let [number, default] =
        [number, defaults()[1]].map(|value| NUMBER_FORMATS.by_value(value, target.processor));
    let (number, default) = (number?.name, default?.name);
    let is_pair =
        |format: &&Symbol| format.name.rsplit_once('_').unwrap_or((format.name, default)) == (data, number);
    UNIFIED_FORMATS.on(target.processor).find(is_pair).map(|format| format.value)
}

pub fn read(reader: &mut ArgumentReader, modifier: &Modifier, unified: bool) -> Fallible<u32> {
    let start = reader.cursor.position();
    if !reader.cursor.eat(b'[') {
        return reader.number("the format", 0..=i64::from(modifier.field.max()));
    }
    let starts_with =
        |reader: &ArgumentReader, names: &Symbols| reader.cursor.peek_word().starts_with(names.prefix);
    if starts_with(reader, &UNIFIED_FORMATS) {
        let format = reader.name("a buffer format", &UNIFIED_FORMATS)?;
        return reader.cursor.expect(b']').map(|()| format.value);
    }
    let mut halves = defaults();
    let first = usize::from(starts_with(reader, &NUMBER_FORMATS));
    for half in [first, 1 - first] {
        halves[half] = reader.name(SPLIT_FORMAT.parts[half].noun, HALVES[half])?.value;
        if half != first || !reader.cursor.eat(b',') {
            break;
        }
    }
    reader.cursor.expect(b']')?;
    if !unified {
        return Ok(join(halves));
    }
    unify(halves, reader.target).ok_or_else(|| {
        let message = format!("{} has no such pair of data format and number format", reader.target);
        Diagnostic::error(Kind::Unavailable, reader.cursor.since(start), message)
    })
}

pub fn text(format: u32, unified: bool, target: Target) -> String {
    let named = |names: &'static Symbols, value: u32| {
        Some(format!("{}{}", names.prefix, names.by_value(value, target.processor)?.name))
    };
    let halves = split(format);
    let half = |at: usize| named(HALVES[at], halves[at]).filter(|_| halves[at] != defaults()[at]);
    let names = if unified { [named(&UNIFIED_FORMATS, format), None] } else { [half(0), half(1)] };
    let names: Vec<String> = names.into_iter().flatten().collect();
    if names.is_empty() { format.to_string() } else { format!("[{}]", names.join(",")) }
}
