//! The meanings of names. Those of registers, counters and memories also become enums.

use crate::emit::{Output, list};
use crate::pseudocode::Function;
use crate::source::{Data, Entry, Result};

/// In the order of `Topic`, between the features and the functions.
const TOPICS: [&str; 11] = [
    "category",
    "type",
    "notation",
    "format",
    "modifier",
    "operand",
    "group",
    "register",
    "counter",
    "memory",
    "descriptor",
];

const ENUMS: [(&str, &str, &str); 3] = [
    ("register", "State", "A register, or a file of them, by the name that it has on all processors."),
    ("counter", "Counter", "What counts the operations that are still under way."),
    ("memory", "Memory", "What an operation can load from or store to."),
];

pub fn emit(data: &Data, out: &mut Output) -> Result<()> {
    if let Some(odd) = data.all("glossary").find(|entry| !TOPICS.contains(&entry.words[1].as_str())) {
        return odd.fail("there is no such topic");
    }
    let features = data.all("feature").map(|entry| (entry.words[1].clone(), entry.rest(2).join(" ")));
    let mut topics = vec![features.collect::<Vec<(String, String)>>()];
    for topic in TOPICS {
        let terms: Vec<(String, String)> = terms(data, topic).iter().map(read_term).collect::<Result<_>>()?;
        if let Some((_, name, about)) = ENUMS.iter().find(|one| one.0 == topic) {
            let variants = terms.iter().map(|(names, meaning)| (usual_name(names), meaning.clone()));
            out.named_enum(name, about, &variants.collect::<Vec<_>>());
        }
        topics.push(terms);
    }
    topics.push(data.all("function").map(function_term).collect::<Result<_>>()?);
    let source = |terms: &Vec<(String, String)>| {
        let terms =
            terms.iter().map(|(names, meaning)| format!("Term {{ names: {names:?}, meaning: {meaning:?} }}"));
        format!("&{}", list(&terms.collect::<Vec<String>>()))
    };
    out.array("pub(crate)", "TERMS", "&[Term]", &topics.iter().map(source).collect::<Vec<String>>());
    Ok(())
}

/// Fails unless that is the usual name of a term of that topic.
pub fn check_term(data: &Data, topic: &str, name: &str) -> Result<()> {
    let is_known = terms(data, topic).iter().any(|term| usual_name(&term.words[0]) == name);
    if is_known { Ok(()) } else { Err(format!("there is no {topic} `{name}`")) }
}

fn terms<'a>(data: &'a Data, topic: &str) -> &'a [Entry] {
    data.find("glossary", topic).map_or(&[], |entry| &entry.children)
}

fn read_term(term: &Entry) -> Result<(String, String)> {
    match term.words.join(" ").split_once(" -- ") {
        Some((names, meaning)) if term.condition.is_empty() => Ok((names.to_owned(), meaning.to_owned())),
        _ => term.fail("a term is `NAMES -- MEANING`, with no condition"),
    }
}

fn function_term(entry: &Entry) -> Result<(String, String)> {
    let [meaning] = entry.children.as_slice() else {
        return entry.fail("a function has one line of meaning");
    };
    let heading = Function::read(entry)?.heading();
    Ok((entry.word(1)?.to_owned(), format!("`{heading}`: {}", meaning.words.join(" "))))
}

fn usual_name(names: &str) -> &str {
    names.split(',').next().unwrap_or(names)
}
