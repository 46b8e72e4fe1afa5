//! The sorts of instruction in sorts.txt, and the queues that are stated for them.

use crate::caveats::{fitting_rows, test};
use crate::condition::having;
use crate::effects::counter;
use crate::emit::{Output, camel_case, list};
use crate::processors::Processor;
use crate::rows::Row;
use crate::source::{Data, Entry, Options, Result};

/// Returns for each row the bits of the cases that list it.
pub fn emit(data: &Data, processors: &[Processor], rows: &[Row], out: &mut Output) -> Result<Vec<u128>> {
    let (mut variants, mut facts, mut cases) = (Vec::new(), Vec::new(), Vec::new());
    let mut of_rows = vec![0; rows.len()];
    for entry in data.all("sort") {
        let (name, passes) = (entry.word(1)?, entry.option("passes"));
        let (sort, noun) = (camel_case(name), entry.rest(2 + usize::from(passes.is_some())).join(" "));
        facts.push(format!(
            "SortFacts {{ sort: Sort::{sort}, noun: {noun:?}, passes: {} }}",
            passes.unwrap_or("0")
        ));
        variants.push((name, noun));
        for line in &entry.children {
            if cases.len() == 128 {
                return line.fail("there is room for 128 lines in all sorts");
            }
            let (patterns, tests) = case(line)?;
            fitting_rows(line, patterns, rows)?.into_iter().for_each(|row| of_rows[row] |= 1 << cases.len());
            let set = having(data, processors, &[line])?;
            cases.push(format!("SortCase {{ sort: Sort::{sort}, {tests}, processors: {set} }}"));
        }
    }
    out.named_enum("Sort", "Instructions that the checks treat alike.", &variants);
    out.array("pub", "SORTS", "SortFacts", &facts);
    out.array("pub", "SORT_CASES", "SortCase", &cases);
    mix(data, out)?;
    queues(data, processors, out)?;
    Ok(of_rows)
}

/// The source of the `Sorts` with these names.
pub fn named<'a>(data: &Data, names: impl IntoIterator<Item = &'a str>) -> Result<String> {
    let bit = |name: &str| {
        let place = data.all("sort").position(|entry| entry.words[1] == name);
        place.map(|place| 1u128 << place).ok_or(format!("there is no sort `{name}`"))
    };
    let bits = names.into_iter().map(bit).collect::<Result<Vec<u128>>>()?;
    Ok(format!("Sorts({:#x})", bits.into_iter().fold(0, |all, bit| all | bit)))
}

/// The patterns of a `rows` line, and the source of its tests.
fn case(line: &Entry) -> Result<(&[String], String)> {
    if line.word(0)? != "rows" {
        return line.fail("a sort has only `rows` lines");
    }
    let (mut when, mut unless) = (Vec::new(), Vec::new());
    let mut clauses = line.words.chunk_by(|_, next| next != "when" && next != "unless");
    let patterns = &clauses.next().unwrap_or_default()[1..];
    for clause in clauses {
        let tests = if clause[0] == "when" { &mut when } else { &mut unless };
        tests.push(line.locate(test(&clause[1..]))?);
    }
    Ok((patterns, format!("when: &{}, unless: &{}", list(&when), list(&unless))))
}

fn mix(data: &Data, out: &mut Output) -> Result<()> {
    let mut units = Vec::new();
    for line in data.all("mix").flat_map(|entry| &entry.children) {
        let sorts = line.locate(named(data, line.word(1)?.split(',')))?;
        units.push(format!("({:?}, {sorts}, {:?})", line.word(0)?, line.rest(2).join(" ")));
    }
    out.array("pub", "MIX", "(&str, Sorts, &str)", &units);
    Ok(())
}

fn queues(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    let mut queues = Vec::new();
    for entry in data.all("queue") {
        let known = ["sorts", "unordered", "racing", "guards", "bounded", "optional"];
        let (options, _) = entry.locate(Options::with_prose(entry.rest(3), &known))?;
        let names = |option| options.text(option).into_iter().flat_map(|names| names.split(','));
        let counters: Result<Vec<String>> =
            entry.word(2)?.split(',').map(|name| counter(data, name)).collect();
        queues.push(format!(
            "Queue {{ counters: &{}, sorts: {}, is_ordered: {}, writes_in_order: {}, guards: &{:?}, \
             is_bounded: {}, is_optional: {}, processors: {} }}",
            list(&entry.locate(counters)?),
            entry.locate(named(data, names("sorts")))?,
            !options.has("unordered"),
            !options.has("unordered") && !options.has("racing"),
            Vec::from_iter(names("guards")),
            options.has("bounded"),
            options.has("optional"),
            having(data, processors, &[entry])?,
        ));
    }
    out.array("pub", "QUEUES", "Queue", &queues);

    let mut modifiers = Vec::new();
    for entry in data.all("waiting") {
        entry.locate(data.get("modifier", entry.word(1)?))?;
        modifiers.push(format!("({:?}, {})", entry.word(1)?, entry.locate(counter(data, entry.word(2)?))?));
    }
    out.array("pub", "WAITING_MODIFIERS", "(&str, Counter)", &modifiers);
    Ok(())
}
