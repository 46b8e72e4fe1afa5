//! The entries of hazards.txt and matrix_hazards.txt.

use crate::condition::having;
use crate::emit::{Output, camel_case, list, optional};
use crate::glossary::check_term;
use crate::processors::{Processor, ProcessorSet};
use crate::sorts;
use crate::source::{Data, Entry, Options, Result, numbers};

const LINES: [&str; 9] = ["first", "second", "until", "where", "needs", "counting", "fix", "says", "source"];
const PROVISOS: [&str; 6] =
    ["exactly", "partly", "same_operation", "other_operation", "same_hardware_register", "pair_was_read"];

pub fn emit(data: &Data, processors: &[Processor], out: &mut Output) -> Result<()> {
    let hazards: Result<Vec<String>> =
        data.all("hazard").map(|entry| hazard(data, processors, entry)).collect();
    out.array("pub", "HAZARDS", "Hazard", &hazards?);
    Ok(())
}

fn hazard(data: &Data, processors: &[Processor], entry: &Entry) -> Result<String> {
    if let Some(odd) = entry.children.iter().find(|line| !LINES.contains(&line.words[0].as_str())) {
        return odd.fail(format!("a hazard has no `{}`", odd.words[0]));
    }
    let lines = |word: &'static str| entry.children.iter().filter(move |line| line.words[0] == word);
    let text = |word| lines(word).next().map(|line| line.rest(1).join(" "));
    let has = |word| lines(word).next().is_some();
    if !["first", "second", "says", "source"].into_iter().all(has) {
        return entry.fail("a hazard needs `first`, `second`, `says` and `source`");
    }
    if !has("fix") && (!has("needs") || has("counting")) {
        return entry.fail("wait states do not end this hazard, so it needs a `fix`");
    }
    let each = |word, source: &dyn Fn(&Entry, ProcessorSet) -> Result<String>| {
        let with_processors =
            |line: &Entry| line.locate(source(line, having(data, processors, &[entry, line])?));
        lines(word).map(with_processors).collect::<Result<Vec<String>>>().map(|all| list(&all))
    };
    let parties = |word| each(word, &|line, set| party(data, line, set));
    if let Some(odd) = text("where").filter(|word| !PROVISOS.contains(&word.as_str())) {
        return entry.fail(format!("there is no proviso `{odd}`"));
    }
    entry.locate(sorts::named(data, text("counting").as_deref()))?;
    Ok(format!(
        "Hazard {{ name: {:?}, first: &{}, second: &{}, until: &{}, proviso: {}, needs: &{}, counting: {}, \
         fix: {:?}, reason: {:?}, source: {:?}, processors: {} }}",
        entry.word(1)?,
        parties("first")?,
        parties("second")?,
        parties("until")?,
        optional(text("where").map(|word| format!("Proviso::{}", camel_case(&word)))),
        each("needs", &needs)?,
        optional(text("counting").map(|word| format!("Sort::{}", camel_case(&word)))),
        text("fix").unwrap_or_default(),
        text("says").unwrap_or_default(),
        text("source").unwrap_or_default(),
        having(data, processors, &[entry])?,
    ))
}

fn needs(line: &Entry, set: ProcessorSet) -> Result<String> {
    match numbers(&line.rest(1).concat())?[..] {
        [states] => Ok(format!("([{states}; 4], {set})")),
        ref by_passes @ [_, _, _, _] => Ok(format!("({by_passes:?}, {set})")),
        _ => Err("`needs` has one number, or four".to_owned()),
    }
}

/// `first SORTS [!SORT]... [reads|writes|uses GROUPS [in=OPERANDS] [named]]`
fn party(data: &Data, line: &Entry, set: ProcessorSet) -> Result<String> {
    let words = line.rest(2);
    let (except, rest) = words.split_at(words.iter().take_while(|word| word.starts_with('!')).count());
    let (verb, groups, options) = match rest {
        [] => ("", "", rest),
        [verb, groups, options @ ..] if ["reads", "writes", "uses"].contains(&verb.as_str()) => {
            (verb.as_str(), groups.as_str(), options)
        }
        _ => return Err("after the sorts come `reads`, `writes` or `uses`, and groups".to_owned()),
    };
    let (options, _) = Options::with_prose(options, &["in", "named"])?;
    let operands = Vec::from_iter(options.text("in").into_iter().flat_map(|names| names.split(',')));
    let fields =
        Vec::from_iter(data.all("format").chain(data.all("part")).flat_map(|format| &format.children));
    if let Some(odd) = operands.iter().find(|name| fields.iter().all(|field| field.words[0] != **name)) {
        return Err(format!("no format has a field `{odd}`"));
    }
    let group = |name| check_term(data, "group", name).map(|()| format!("Group::{}", camel_case(name)));
    Ok(format!(
        "Party {{ sorts: {}, except: {}, reads: {}, writes: {}, groups: Groups::of(&{}), operands: &{operands:?}, \
         is_named: {}, processors: {set} }}",
        sorts::named(data, line.word(1)?.split(','))?,
        sorts::named(data, except.iter().map(|word| &word[1..]))?,
        matches!(verb, "reads" | "uses"),
        matches!(verb, "writes" | "uses"),
        list(&groups.split_terminator(',').map(group).collect::<Result<Vec<String>>>()?),
        options.has("named"),
    ))
}
