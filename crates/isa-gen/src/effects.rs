//! The lines of a description that say what an operation does besides using its operands.

use crate::emit::camel_case;
use crate::glossary::check_term;
use crate::processors::ProcessorSet;
use crate::source::{Data, Result};

/// The kinds of flow that send the wave elsewhere.
const BRANCHES: [&str; 8] = [
    "jump",
    "conditional",
    "indirect",
    "conditional_indirect",
    "call",
    "indirect_call",
    "trap",
    "trap_return",
];

/// The source of an `Effect` for each object of a line such as `reads m0,exec with gds`.
pub fn read(data: &Data, verb: &str, text: &str, set: ProcessorSet) -> Result<Vec<String>> {
    let (objects, when) = text.split_once(' ').unwrap_or((text, ""));
    let when = condition(data, when)?;
    let effect = |name: &str| {
        let object = match verb {
            "loads" | "stores" => {
                check_term(data, "memory", name).map(|()| format!("Memory::{}", camel_case(name)))
            }
            "counts" => counter(data, name),
            _ => state(data, name),
        }?;
        Ok(format!(
            "Effect {{ action: Action::{}({object}), when: When::{when}, processors: {set} }}",
            camel_case(verb)
        ))
    };
    objects.split(',').map(effect).collect()
}

/// The source of the `State` of that name.
pub fn state(data: &Data, name: &str) -> Result<String> {
    check_term(data, "register", name).map(|()| format!("State::{}", camel_case(name)))
}

/// The source of the `Counter` of that name.
pub fn counter(data: &Data, name: &str) -> Result<String> {
    check_term(data, "counter", name).map(|()| format!("Counter::{}", camel_case(name)))
}

/// The variant of `Flow`, and for a branch the source of its `Effect`.
pub fn flow(kind: &str, set: ProcessorSet) -> Result<(String, Option<String>)> {
    let effect = match kind {
        "end" | "fault" => None,
        _ if BRANCHES.contains(&kind) => {
            Some(format!("Effect {{ action: Action::Branches, when: When::Always, processors: {set} }}"))
        }
        _ => return Err(format!("there is no kind of flow `{kind}`")),
    };
    Ok((camel_case(kind), effect))
}

/// The variant of `When`.
fn condition(data: &Data, text: &str) -> Result<String> {
    match text.split_once(' ').unwrap_or((text, "")) {
        ("", _) => Ok("Always".to_owned()),
        (word @ ("implied" | "until_read" | "returning" | "not_returning"), "") => Ok(camel_case(word)),
        (word @ ("with" | "without"), modifier) => {
            data.get("modifier", modifier).map(|_| format!("{}({modifier:?})", camel_case(word)))
        }
        ("naming", symbol) => {
            let mut names = data.all("symbols").flat_map(|table| &table.children);
            names.find(|line| line.words[0] == symbol).ok_or(format!("there is no symbol `{symbol}`"))?;
            Ok(format!("Naming({symbol:?})"))
        }
        _ => Err(format!("`{text}` does not say when an effect holds")),
    }
}
