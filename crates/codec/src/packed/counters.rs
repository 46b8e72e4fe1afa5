//! The counters of `s_waitcnt` and `s_waitcnt_depctr`.

use gfxasm_isa::Part;

use super::Reader;
use crate::availability::history;
use crate::decode::text::Text;
use crate::diagnostic::{Diagnostic, Fallible, Kind, Span, closest, excerpt, listed};
use crate::syntax::expression;
use crate::target::Target;

pub fn on(parts: &'static [Part], target: Target) -> impl Iterator<Item = &'static Part> + Clone {
    parts.iter().filter(move |part| part.processors.contains(target.processor))
}

/// Every counter at its largest value, which waits for nothing.
pub fn idle(parts: &'static [Part], target: Target) -> u32 {
    on(parts, target).fold(0, |packed, part| part.with(packed, u32::MAX))
}

/// Reads the argument of the counter `word`, whose name stands at `span`.
pub fn read(
    reader: &mut Reader,
    word: &str,
    span: Span,
    parts: &'static [Part],
    saturating: bool,
) -> Fallible<(&'static Part, u32)> {
    let saturated = word.strip_suffix("_sat").filter(|_| saturating);
    let Some(part) = on(parts, reader.target).find(|part| part.name == saturated.unwrap_or(word)) else {
        return Err(unknown(word, span, parts, reader.target));
    };
    let max = part.field.max();
    let count = match saturated {
        Some(_) => {
            (expression::constant(&mut reader.cursor, reader.symbols)?.0 as u64).min(u64::from(max)) as u32
        }
        None => reader.number(part.name, 0..=i64::from(max))?,
    };
    Ok((part, count))
}

#[cold]
fn unknown(word: &str, span: Span, parts: &'static [Part], target: Target) -> Box<Diagnostic> {
    if let Some(part) = parts.iter().find(|part| part.name == word) {
        let message = format!("{target} has no `{word}`: {}", history(part.processors, target.processor));
        return Diagnostic::error(Kind::Unavailable, span, message);
    }
    let names = on(parts, target).map(|part| part.name);
    let error = Diagnostic::error(Kind::OperandClass, span, format!("`{}` is not a counter", excerpt(word)));
    match closest(word, names.clone()) {
        Some(near) => error.with_help(format!("did you mean `{near}`?")).with_replacement(near),
        None => error.with_help(format!("the counters are {}", listed(names, "and"))),
    }
}

pub fn print(packed: u32, parts: &'static [Part], target: Target, out: &mut Text) {
    let idle = idle(parts, target);
    if packed & !idle != 0 {
        return out.hex(packed);
    }
    let shown = on(parts, target).filter(|part| packed == idle || part.get(packed) != part.field.max());
    for (index, part) in shown.enumerate() {
        if index > 0 {
            out.push(' ');
        }
        out.push_str(part.name);
        out.push('(');
        out.decimal(part.get(packed));
        out.push(')');
    }
}
