//! The meanings of names, and the features that each row's condition names.

use super::Result;
use super::emit::{Numbering, Output};
use super::rows::Row;
use super::source::Data;

/// In the order of `Topic`, after the features.
const TOPICS: [&str; 9] =
    ["category", "type", "notation", "format", "modifier", "operand", "group", "register", "counter"];

pub fn emit(data: &Data, rows: &[Row], out: &mut Output) -> Result<()> {
    let mut topics = vec![Vec::new(); 1 + TOPICS.len()];
    for feature in data.all("feature") {
        topics[0].push(format!("{};{}", feature.word(1)?, feature.rest(2).join(" ")));
    }
    for entry in data.all("glossary") {
        let Some(topic) = TOPICS.iter().position(|topic| *topic == entry.words[1]) else {
            return entry.fail("there is no such topic");
        };
        for term in &entry.children {
            let text = term.words.join(" ");
            match text.split_once(" -- ") {
                Some((names, meaning)) if term.condition.is_empty() => {
                    topics[1 + topic].push(format!("{names};{meaning}"));
                }
                _ => return term.fail("a term is `NAMES -- MEANING`, with no condition"),
            }
        }
    }
    let topics: Vec<String> = topics.iter().map(|terms| terms.join("\t")).collect();
    out.prose.push(topics.join("\n"));

    let (mut lists, mut of_rows) = (Numbering::default(), Vec::new());
    for row in rows {
        let atoms = row.entry.condition.split(['&', '|']);
        let named: Vec<usize> = atoms
            .filter_map(|atom| data.all("feature").position(|feature| feature.words[1] == atom))
            .collect();
        of_rows.push(lists.number(format!("&{named:?}")));
    }
    out.array("pub(crate)", "REQUIREMENTS", "&[u8]", &lists.values);
    out.array("pub(crate)", "REQUIREMENT_OF_ROW", "u8", &of_rows);
    Ok(())
}

/// Whether the glossary of that topic has that name.
pub fn defines(data: &Data, topic: &str, name: &str) -> bool {
    let terms = data.find("glossary", topic).map_or(&[][..], |entry| &entry.children);
    terms.iter().any(|term| term.words[0].split(',').any(|known| known == name))
}
