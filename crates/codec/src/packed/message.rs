//! `sendmsg(message, operation, stream)`. Each value decides what the next may be.

use gfxasm_isa::{GEOMETRY_DONE_OPERATIONS, MESSAGE_PARTS, MESSAGES, SYSTEM_OPERATIONS, Symbol, Symbols};

use super::Reader;
use crate::decode::text::Text;
use crate::diagnostic::{Diagnostic, Fallible, Kind, listed};
use crate::target::Target;

static NO_NAMES: Symbols = Symbols { prefix: "", entries: &[] };
const WHAT: [&str; 3] = ["a message", "an operation of this message", "a stream"];

pub fn read(reader: &mut Reader) -> Fallible<u32> {
    let (mut packed, mut names) = (0, Some(&MESSAGES));
    // A message given by name must make sense; one given by number only has to fit.
    let mut is_strict = false;
    for (index, part) in MESSAGE_PARTS.iter().enumerate() {
        if index > 0 && !reader.cursor.eat(b',') {
            return match names.filter(|_| is_strict && index == 1) {
                Some(operations) => Err(reader
                    .cursor
                    .expected("a comma and an operation")
                    .with_help(choices(operations, reader.target))),
                None => Ok(packed),
            };
        }
        let start = reader.cursor.position();
        // After a number, LLVM knows the geometry operations for every message but the system one.
        let is_loose =
            !is_strict && index == 1 && !names.is_some_and(|names| std::ptr::eq(names, &SYSTEM_OPERATIONS));
        let spellings = if is_loose { &GEOMETRY_DONE_OPERATIONS } else { names.unwrap_or(&NO_NAMES) };
        let (value, named) = reader.name_or_number(WHAT[index], spellings, part.field.max())?;
        is_strict |= index == 0 && named.is_some();
        let symbol = names.and_then(|names| names.by_value(value, reader.target.processor));
        if is_strict && symbol.is_none() {
            let span = reader.cursor.since(start);
            return Err(match names {
                Some(names) => {
                    Diagnostic::error(Kind::Range, span, format!("{value} is not {}", WHAT[index]))
                        .with_help(choices(names, reader.target))
                }
                None => Diagnostic::error(
                    Kind::OperandCount,
                    span,
                    format!("this message takes no {}", part.name),
                ),
            });
        }
        (packed, names) = (part.with(packed, value), symbol.and_then(|symbol| symbol.next));
    }
    Ok(packed)
}

fn choices(names: &Symbols, target: Target) -> String {
    format!("it takes {}", listed(names.on(target.processor).map(|symbol| symbol.name), "or"))
}

/// The name of each part that the message has, if all its parts make sense.
pub fn names(packed: u32, target: Target) -> Option<Vec<&'static Symbol>> {
    let (mut found, mut names) = (Vec::new(), Some(&MESSAGES));
    for part in &MESSAGE_PARTS {
        match names {
            Some(table) => found.push(table.by_value(part.get(packed), target.processor)?),
            None if part.get(packed) != 0 => return None,
            None => continue,
        }
        names = found.last()?.next;
    }
    Some(found)
}

pub fn print(packed: u32, target: Target, out: &mut Text) {
    if MESSAGE_PARTS.iter().fold(packed, |rest, part| part.with(rest, 0)) != 0 {
        return out.decimal(packed);
    }
    out.push_str("sendmsg(");
    match names(packed, target) {
        Some(names) => out.separated(", ", names, |out, symbol| out.push_str(symbol.name)),
        None => out.separated(", ", &MESSAGE_PARTS, |out, part| out.decimal(part.get(packed))),
    }
    out.push(')');
}
