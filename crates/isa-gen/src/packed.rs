//! The operands that pack several values into one number.

use crate::condition::having;
use crate::effects;
use crate::emit::{Output, list, optional};
use crate::field::Field;
use crate::processors::Processor;
use crate::source::{Data, Entry, Options, Result, range};

const WHOLE_OPTIONS: [&str; 5] = ["word", "raw", "separator", "saturating", "repeatable"];
const PART_OPTIONS: [&str; 10] =
    ["count", "names", "flags", "meaning", "dependent", "fallback", "least", "default", "optional", "key"];

pub fn emit(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    for entry in data.all("packed") {
        let parts = entry.children.iter().map(|line| line.locate(part(data, processors, line)));
        let parts: Vec<String> = parts.collect::<Result<_>>()?;
        out.line(format!(
            "pub static {}: Packed = {};",
            entry.word(1)?.to_uppercase(),
            entry.locate(whole(entry, &parts))?
        ));
    }
    Ok(())
}

fn whole(entry: &Entry, parts: &[String]) -> Result<String> {
    let (options, noun) = Options::with_prose(entry.rest(3), &WHOLE_OPTIONS)?;
    let last = entry.children.last().ok_or("a packed operand needs a part")?.word(0)?;
    let notation = match entry.word(2)? {
        "keyed" => format!(
            "Keyed {{ separator: {:?}, saturating: {}, repeatable: {} }}",
            options.text("separator"),
            options.has("saturating"),
            options.has("repeatable"),
        ),
        "call" => "Call".to_owned(),
        "expression" => "Expression".to_owned(),
        "number" => "Number".to_owned(),
        other => return Err(format!("there is no notation `{other}`")),
    };
    let raw = options.text("raw").map(range).transpose()?.map(|(min, max)| {
        let excess = format!("has bits beyond the {}", last.replace('_', " "));
        format!(
            "RawNumber {{ min: {min}, max: {max}, noun: {:?}, excess: {excess:?} }}",
            noun.as_deref().unwrap_or("a raw value")
        )
    });
    Ok(format!(
        "Packed {{ word: {:?}, notation: Notation::{notation}, raw: {}, parts: &{} }}",
        options.text("word").unwrap_or(entry.word(1)?),
        optional(raw),
        list(parts),
    ))
}

fn part(data: &Data, processors: &[Processor], line: &Entry) -> Result<String> {
    let (name, field) = (line.word(0)?, Field::parse(line.word(1)?)?);
    let (options, noun) = Options::with_prose(line.rest(2), &PART_OPTIONS)?;
    let least = options.number("least", 0)?;
    let kind = if options.has("count") {
        "Count".to_owned()
    } else if options.has("dependent") {
        format!("Dependent {{ fallback: {} }}", optional(options.symbols(data, "fallback")?))
    } else if let Some(names) = options.symbols(data, "names")? {
        format!("Named({names})")
    } else if let Some(names) = options.symbols(data, "flags")? {
        format!(
            "Flags {{ names: {names}, meaning: {:?} }}",
            options.text("meaning").ok_or("`meaning=` is missing")?
        )
    } else {
        format!("Number {{ least: {least} }}")
    };
    let usual = if options.has("count") { field.max().into() } else { least };
    let default = options.number("default", usual)? - least;
    if !(0..=i64::from(field.max())).contains(&default) || field.positions().iter().any(|&bit| bit >= 32) {
        return Err("a part lies within one dword, and holds its default".to_owned());
    }
    Ok(format!(
        "Part {{ name: {name:?}, noun: {:?}, key: {:?}, field: {field}, kind: PartKind::{kind}, default: {default}, \
         is_optional: {}, counter: {}, processors: {} }}",
        noun.as_deref().unwrap_or(name),
        options.text("key"),
        options.has("optional"),
        optional(effects::counter(data, name).ok().filter(|_| options.has("count"))),
        having(data, processors, &[line])?,
    ))
}
