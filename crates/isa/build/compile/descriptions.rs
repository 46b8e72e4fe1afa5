//! Tries the `describe` rules on the rows, and packs them as src/description.rs reads them.

use std::collections::HashSet;

use super::Result;
use super::emit::{Numbering, Output};
use super::glossary::defines;
use super::processors::{Processor, having};
use super::rows::Row;
use super::source::{Data, Entry};
use super::template::{self, Vocabulary};

/// In the order of `EffectKind`, each with the glossary that has its objects.
const EFFECTS: [(&str, Option<&str>); 6] = [
    ("loads", None),
    ("stores", None),
    ("branches", None),
    ("reads", Some("register")),
    ("writes", Some("register")),
    ("counts", Some("counter")),
];

pub fn emit(data: &Data, processors: &[Processor], rows: &[Row], out: &mut Output) -> Result<()> {
    let packed: Vec<String> = data.all("vocabulary").map(pack_vocabulary).collect::<Result<_>>()?;
    let packed = packed.join("\n");
    let vocabularies = template::vocabularies(&packed);
    let mut checker = Checker { data, rows, vocabularies: &vocabularies, summarised: HashSet::new() };
    let (mut rules, mut sets, mut category) = (Vec::new(), Numbering::default(), "");
    for entry in &data.entries {
        if entry.words[0] == "category" {
            category = entry.word(1)?;
            known(data, "category", category, entry)?;
        } else if entry.words[0] == "describe" {
            checker.check(entry)?;
            let mut rule = entry.rest(1).join(" ").replace(" !", "!");
            for line in &entry.children {
                let set = char::from(b'0' + sets.number(having(data, processors, &[entry, line])?) as u8);
                for (kind, text) in pack_line(data, line, category)? {
                    rule += &format!("\t{kind}{set}{text}");
                }
            }
            rules.push(rule);
        }
    }
    out.prose.extend([packed.clone(), rules.join("\n")]);
    out.array("pub(crate)", "RULE_PROCESSORS", "Processors", &sets.values);
    Ok(())
}

/// `''` is nothing, and quotes keep the blanks at the ends of a column.
fn pack_vocabulary(entry: &Entry) -> Result<String> {
    let mut lines = vec![entry.rest(1).join(";")];
    for member in &entry.children {
        let rest = member.rest(1).join(" ");
        let columns = [member.word(0)?].into_iter().chain(rest.split_terminator(';'));
        let columns: Vec<&str> = columns.map(|column| column.trim().trim_matches('\'')).collect();
        if columns.len() != entry.rest(1).len() || !member.condition.is_empty() {
            return member.fail("a member has one text for each column, and no condition");
        }
        lines.push(columns.join(";"));
    }
    Ok(lines.join("\t"))
}

fn pack_line(data: &Data, line: &Entry, category: &str) -> Result<Vec<(char, String)>> {
    let (keyword, text) = (line.word(0)?, line.rest(1).join(" "));
    if let Some(index) = EFFECTS.iter().position(|effect| effect.0 == keyword) {
        let mut packed = Vec::new();
        for what in line.word(1).unwrap_or_default().split(',') {
            EFFECTS[index].1.map_or(Ok(()), |topic| known(data, topic, what, line))?;
            packed.push((char::from(b'A' + index as u8), format!("{what};{}", line.rest(2).join(" "))));
        }
        return Ok(packed);
    }
    match keyword {
        "note" => Ok(vec![('n', text)]),
        _ if !line.condition.is_empty() => line.fail("only notes and effects have conditions"),
        "is" => Ok(vec![('i', text), ('c', category.to_owned())]),
        "does" => Ok(vec![('d', text)]),
        "types" => Ok(vec![('t', text)]),
        "words" => Ok(vec![('w', text)]),
        "see" => Ok(line.rest(1).iter().map(|name| ('s', name.clone())).collect()),
        _ => line.fail(format!("a description has no `{keyword}`")),
    }
}

fn known(data: &Data, topic: &str, name: &str, entry: &Entry) -> Result<()> {
    if defines(data, topic, name) { Ok(()) } else { entry.fail(format!("there is no {topic} `{name}`")) }
}

struct Checker<'a> {
    data: &'a Data,
    rows: &'a [Row<'a>],
    vocabularies: &'a [Vocabulary<'a>],
    summarised: HashSet<&'a str>,
}

impl<'a> Checker<'a> {
    fn check(&mut self, rule: &'a Entry) -> Result<()> {
        let vocabularies = self.vocabularies;
        let (patterns, exceptions) =
            rule.rest(1).split_at(rule.rest(1).iter().take_while(|word| !word.starts_with('!')).count());
        let fits = |pattern: &'a str, row: &Row| {
            template::matches(pattern.trim_start_matches('!'), &row.name, vocabularies, &mut Vec::new())
        };
        if let Some(odd) = rule.rest(1).iter().find(|pattern| !self.rows.iter().any(|row| fits(pattern, row)))
        {
            return rule.fail(format!("no row fits `{odd}`"));
        }
        if exceptions.iter().any(|word| !word.starts_with('!')) {
            return rule.fail("exceptions come last");
        }
        for row in self.rows {
            for pattern in patterns {
                let mut captures = Vec::new();
                if template::matches(pattern, &row.name, vocabularies, &mut captures)
                    && !exceptions.iter().any(|exception| fits(exception, row))
                {
                    for line in &rule.children {
                        self.check_line(
                            line,
                            &template::fill(&line.rest(1).join(" "), &captures),
                            &row.name,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    fn check_line(&mut self, line: &Entry, text: &str, row: &'a str) -> Result<()> {
        match line.word(0)? {
            _ if text.contains(['{', '}']) => {
                line.fail(format!("for `{row}`, a placeholder stays in `{text}`"))
            }
            "is" if !self.summarised.insert(row) => line.fail(format!("`{row}` has two summaries")),
            "types" => {
                text.split_terminator(',').try_for_each(|name| known(self.data, "type", name.trim(), line))
            }
            "see" => {
                match text.split_whitespace().find(|name| !self.rows.iter().any(|row| row.name == *name)) {
                    Some(name) => line.fail(format!("there is no row `{name}`")),
                    None => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}
