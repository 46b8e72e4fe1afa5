//! The entries of caveats.txt.

use crate::condition::{Scope, having};
use crate::descriptions::Description;
use crate::emit::{Output, camel_case, list, optional};
use crate::patterns;
use crate::processors::{Processor, ProcessorSet};
use crate::rows::Row;
use crate::source::{Data, Entry, Result, alternatives, number};

pub struct Caveat {
    text: String,
    rows: Vec<usize>,
    sides: Option<[ProcessorSet; 2]>,
    /// The source of each `CaveatTest`, and of each warning.
    when: Vec<String>,
    unless: Vec<String>,
    warnings: Vec<String>,
}

pub fn read(data: &Data, processors: &[Processor], rows: &[Row]) -> Result<Vec<Caveat>> {
    data.all("caveat").map(|entry| read_one(data, processors, rows, entry)).collect()
}

/// Makes each caveat a note of those of its rows that exist on both of its sides.
pub fn add_notes(caveats: &[Caveat], row_processors: &[ProcessorSet], descriptions: &mut [Description]) {
    for caveat in caveats {
        for &row in &caveat.rows {
            let having = row_processors[row];
            if caveat.sides.iter().flatten().all(|side| side.0 & having.0 != 0) {
                descriptions[row].notes.push((caveat.text.clone(), having));
            }
        }
    }
}

pub fn emit(caveats: &[Caveat], out: &mut Output) {
    let source = |Caveat { text, rows, sides, when, unless, warnings }: &Caveat| {
        let operations: Vec<String> = rows.iter().map(|row| format!("&OPERATIONS[{row}]")).collect();
        let [operations, when, unless, warnings] = [&operations, when, unless, warnings].map(|one| list(one));
        let sides = optional(sides.map(|[first, second]| format!("[{first}, {second}]")));
        format!(
            "Caveat {{ operations: &{operations}, when: &{when}, unless: &{unless}, text: {text:?}, \
             sides: {sides}, warnings: &{warnings} }}"
        )
    };
    out.array("pub", "CAVEATS", "Caveat", &caveats.iter().map(source).collect::<Vec<String>>());
}

fn read_one(data: &Data, processors: &[Processor], rows: &[Row], entry: &Entry) -> Result<Caveat> {
    let (mut when, mut unless, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let (mut text, mut has_source, mut against) = (None, false, String::new());
    for line in &entry.children {
        match line.word(0)? {
            "warns" => {
                let set = having(data, processors, &[line])?;
                warnings.push(format!("({:?}, {set})", line.rest(1).join(" ")));
            }
            _ if !line.condition.is_empty() => return line.fail("only a warning has a condition"),
            "when" => when.push(line.locate(test(line.rest(1)))?),
            "unless" => unless.push(line.locate(test(line.rest(1)))?),
            "against" => against = line.rest(1).concat(),
            "says" => text = Some(line.rest(1).join(" ")),
            "source" => has_source = true,
            word => return line.fail(format!("a caveat has no `{word}`")),
        }
    }
    let Some(text) = text.filter(|_| has_source) else {
        return entry.fail("a caveat needs `says` and `source`");
    };
    let (rows, sides) =
        (fitting_rows(entry, entry.rest(1), rows)?, sides(data, processors, entry, &against)?);
    Ok(Caveat { text, rows, sides, when, unless, warnings })
}

/// The processors of the entry's condition, and those of the others for which `against` holds.
fn sides(
    data: &Data,
    processors: &[Processor],
    entry: &Entry,
    against: &str,
) -> Result<Option<[ProcessorSet; 2]>> {
    if entry.condition.is_empty() {
        return Ok(None);
    }
    let (first, mut second) = (having(data, processors, &[entry])?, 0);
    for (index, processor) in processors.iter().enumerate() {
        second |= u64::from(entry.locate(Scope::new(data, processor).holds(against))?) << index;
    }
    Ok(Some([first, ProcessorSet(second & !first.0)]))
}

/// Those that fit one of the patterns, and none of the exceptions among them.
pub fn fitting_rows(entry: &Entry, patterns: &[String], rows: &[Row]) -> Result<Vec<usize>> {
    let fits = |pattern: &str, row: &Row| {
        patterns::matches(pattern.trim_start_matches('!'), &row.name, &[], &mut Vec::new())
    };
    if let Some(odd) = patterns.iter().find(|pattern| !rows.iter().any(|row| fits(pattern, row))) {
        return entry.fail(format!("no row fits `{odd}`"));
    }
    let is_listed = |row: &Row| {
        let mut fitting = patterns.iter().filter(|pattern| fits(pattern, row)).peekable();
        fitting.peek().is_some() && fitting.all(|pattern| !pattern.starts_with('!'))
    };
    Ok((0..rows.len()).filter(|&index| is_listed(&rows[index])).collect())
}

/// The source of a `CaveatTest`.
pub fn test(words: &[String]) -> Result<String> {
    let [kind, arguments @ ..] = words else { return Err("a test is missing".to_owned()) };
    let arguments = match (kind.as_str(), arguments) {
        ("bits" | "field" | "wider", [name, value]) => format!("{name:?}, {}", number(value)?),
        ("negative" | "changing" | "register" | "emptying", [name]) => format!("{name:?}"),
        ("covering", [bit]) => number(bit)?.to_string(),
        ("having" | "with" | "naming" | "waiting" | "replacing" | "extended", [_, ..]) => {
            let names = arguments.iter().map(|word| alternatives(word));
            format!("&{:?}", names.collect::<Result<Vec<Vec<String>>>>()?.concat())
        }
        _ => return Err(format!("there is no test `{}`", words.join(" "))),
    };
    Ok(format!("CaveatTest::{}({arguments})", camel_case(kind)))
}
