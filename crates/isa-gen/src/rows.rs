//! Reads the rows of operations, spells out the families among them, and adds their amendments.

use std::collections::HashSet;

use crate::condition::Scope;
use crate::generations::History;
use crate::processors::Processor;
use crate::source::{Data, Entry, Result, alternatives, number, split_braces, starred};

/// An opcode, and its format where that is not the section's.
#[derive(Clone, Copy)]
pub struct Opcode<'a> {
    pub format: Option<&'a str>,
    pub number: i64,
}

/// One operation.
#[derive(Clone)]
pub struct Row<'a> {
    pub entry: &'a Entry,
    pub name: String,
    /// The section's formats. A processor uses the first that it has.
    pub formats: &'a [String],
    pub signature: &'a str,
    /// Arguments and flags.
    pub words: Vec<String>,
    /// The lines under it, then those of its amendments.
    pub details: Vec<Detail<'a>>,
    opcodes: History<'a>,
    /// The line of each family member that it is made from, with what that adds to the opcode.
    members: Vec<(&'a Entry, History<'a>)>,
}

/// A line that says more about a row.
#[derive(Clone)]
pub struct Detail<'a> {
    pub line: &'a Entry,
    pub keyword: &'a str,
    /// What each `{family}` or `*` in the line stands for.
    placeholders: Vec<(String, String)>,
}

impl Detail<'_> {
    pub fn fill(&self, name: &str) -> String {
        self.placeholders
            .iter()
            .fold(name.to_owned(), |name, (placeholder, text)| name.replace(placeholder, text))
    }

    /// The place of the row that the line names first.
    pub fn named_row(&self, rows: &[Row]) -> Result<usize> {
        let name = self.fill(self.line.word(1)?);
        match rows.iter().position(|row| row.name == name) {
            Some(index) => Ok(index),
            None => self.line.fail(format!("there is no row `{name}`")),
        }
    }
}

/// What a row comes to on one processor.
pub struct Resolved<'a> {
    pub opcode: Opcode<'a>,
    pub name: String,
    /// Each mnemonic that names it, with its variant of `Role` and its signature.
    pub spellings: Vec<(String, &'static str, &'a str)>,
}

pub fn read<'a>(data: &'a Data, processors: &[Processor]) -> Result<Vec<Row<'a>>> {
    let mut rows = Vec::new();
    let mut formats: &[String] = &[];
    for entry in &data.entries {
        if entry.word(0)? == "section" {
            formats = entry.rest(1);
        } else if entry.is_row() {
            let (opcodes, rest) = entry.locate(History::read(entry.rest(1), processors))?;
            let [signature, words @ ..] = rest else { return entry.fail("a row needs a signature") };
            let details = entry
                .children
                .iter()
                .map(|line| Detail { line, keyword: &line.words[0], placeholders: Vec::new() })
                .collect();
            let (name, words, members) = (entry.words[0].clone(), words.to_vec(), Vec::new());
            let row = Row { entry, name, formats, signature, words, details, opcodes, members };
            spell_out(data, processors, row, &mut rows)?;
        }
    }
    data.all("amend").try_for_each(|entry| amend(entry, &mut rows))?;
    for line in data.all("renumber").flat_map(|entry| &entry.children) {
        let Some(row) = rows.iter_mut().find(|row| row.name == line.words[0]) else {
            return line.fail(format!("there is no row `{}`", line.words[0]));
        };
        row.details.push(Detail { line, keyword: "opcode", placeholders: Vec::new() });
    }
    let mut names = HashSet::new();
    match rows.iter().find(|row| !names.insert(&row.name)) {
        Some(row) => row.entry.fail(format!("`{}` has two rows", row.name)),
        None => Ok(rows),
    }
}

/// Replaces each `{family}` in the name by each member, which adds to the opcodes and the flags.
fn spell_out<'a>(
    data: &'a Data,
    processors: &[Processor],
    row: Row<'a>,
    rows: &mut Vec<Row<'a>>,
) -> Result<()> {
    let Some((stem, (family, ending))) = split_braces(&row.name) else {
        rows.push(row);
        return Ok(());
    };
    for member in &row.entry.locate(data.get("family", family))?.children {
        let (steps, flags) = member.locate(History::read(member.rest(1), processors))?;
        let (mut one, word) = (row.clone(), member.word(0)?.trim_matches('\''));
        one.name = format!("{stem}{word}{ending}");
        let columns = flags.iter().filter_map(|flag| flag.split_once('='));
        let columns = columns.map(|(column, text)| (format!("{{{family}.{column}}}"), text.to_owned()));
        for detail in &mut one.details {
            detail.placeholders.extend(columns.clone().chain([(format!("{{{family}}}"), word.to_owned())]));
        }
        one.words.extend(flags.iter().filter(|flag| !flag.contains('=')).cloned());
        one.members.push((member, steps));
        spell_out(data, processors, one, rows)?;
    }
    Ok(())
}

/// Adds the lines of an `amend` entry to each row that one of its patterns names.
fn amend<'a>(entry: &'a Entry, rows: &mut [Row<'a>]) -> Result<()> {
    if !entry.condition.is_empty() {
        return entry.fail("a condition goes on an amendment's lines");
    }
    for word in entry.rest(1) {
        for pattern in entry.locate(alternatives(word))? {
            let mut is_used = false;
            for row in rows.iter_mut() {
                let Some(middle) = starred(&pattern, &row.name) else { continue };
                let placeholders = vec![("*".to_owned(), middle.to_owned())];
                let detail = |line: &'a Entry| Detail {
                    line,
                    keyword: &line.words[0],
                    placeholders: placeholders.clone(),
                };
                row.details.extend(entry.children.iter().map(detail));
                is_used = true;
            }
            if !is_used {
                return entry.fail(format!("no row fits `{pattern}`"));
            }
        }
    }
    Ok(())
}

impl<'a> Row<'a> {
    /// `None` if the scope's processor lacks the operation.
    pub fn resolve(&self, scope: &Scope, processors: &[Processor]) -> Result<Option<Resolved<'a>>> {
        for entry in self.members.iter().map(|(member, _)| *member).chain([self.entry]) {
            if !scope.admits(entry)? {
                return Ok(None);
            }
        }
        let generation = scope.processor.generation;
        let (mut opcode, mut name, mut spellings) =
            (self.own_opcode(generation)?, self.name.clone(), Vec::new());
        for detail @ Detail { line, .. } in &self.details {
            let current = || match line.locate(History::read(line.rest(1), processors))? {
                (history, []) => Ok(history.at(generation)),
                (_, [extra, ..]) => line.fail(format!("`{extra}` is one word too many")),
            };
            match detail.keyword {
                _ if !scope.admits(line)? => {}
                "spelled" => name = current()?.map_or(name, |text| detail.fill(text)),
                "renamed" => {
                    let (history, _) = line.locate(History::read(line.rest(1), processors))?;
                    for text in history.until(generation).map(|text| detail.fill(text)) {
                        if text != name {
                            spellings.push((std::mem::replace(&mut name, text), "Alias", self.signature));
                        }
                    }
                }
                "opcode" => opcode = current()?.map_or(Ok(opcode), |text| line.locate(read_opcode(text)))?,
                "alias" => spellings.push((
                    detail.fill(line.word(1)?),
                    "Alias",
                    line.word(2).unwrap_or(self.signature),
                )),
                "formerly" => spellings.push((detail.fill(line.word(1)?), "Former", self.signature)),
                "nearest" | "rewrite" | "alone" | "becomes" => {}
                word => return line.fail(format!("a row has no `{word}`")),
            }
        }
        spellings.push((name.clone(), "Primary", self.signature));
        Ok(opcode.map(|opcode| Resolved { opcode, name, spellings }))
    }

    /// For one half of a pair, the place of the row that does the same in an instruction of its own.
    pub fn alone(&self, rows: &[Row]) -> Result<Option<usize>> {
        let detail = self.details.iter().find(|detail| detail.keyword == "alone");
        detail.map(|detail| detail.named_row(rows)).transpose()
    }

    fn own_opcode(&self, generation: i64) -> Result<Option<Opcode<'a>>> {
        let current = |history: &History<'a>| read_opcode(history.at(generation).unwrap_or("-"));
        let mut opcode = current(&self.opcodes)?;
        for (member, steps) in &self.members {
            let step = member.locate(current(steps))?;
            opcode =
                opcode.zip(step).map(|(base, step)| Opcode { number: base.number + step.number, ..base });
        }
        Ok(opcode)
    }
}

/// `0x1f`, `VOP3:0x30f`, or `-` for none.
fn read_opcode(text: &str) -> Result<Option<Opcode<'_>>> {
    let (format, digits) =
        text.split_once(':').map_or((None, text), |(format, digits)| (Some(format), digits));
    if text == "-" { Ok(None) } else { Ok(Some(Opcode { format, number: number(digits)? })) }
}
