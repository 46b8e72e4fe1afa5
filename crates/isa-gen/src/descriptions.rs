//! Applies the `describe` rules to the rows.

use indexmap::IndexSet;

use crate::condition::having;
use crate::effects;
use crate::emit::Output;
use crate::glossary::check_term;
use crate::patterns::{self, Vocabulary};
use crate::processors::{Processor, ProcessorSet};
use crate::rows::Row;
use crate::source::{Data, Entry, Result};

/// All that the rules say about one row.
#[derive(Clone, Default)]
pub struct Description {
    /// The source of each `Effect`.
    pub effects: Vec<String>,
    /// The variant of `Flow`.
    pub flow: Option<String>,
    pub notes: Vec<(String, ProcessorSet)>,
    pub category: String,
    pub pseudocode: Vec<Line>,
    /// Why the emulator does not run it, or nothing.
    pub stops: String,
    /// A bit for each `check` entry that lists it.
    pub checks: u8,
    approximates: String,
    summary: String,
    example: String,
    types: IndexSet<String>,
    words: IndexSet<String>,
    related: Vec<usize>,
}

/// A line of pseudocode.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    /// Those for which its condition holds.
    pub processors: ProcessorSet,
    pub place: String,
}

/// One description for each row. `row_processors` are those that have each.
pub fn expand(
    data: &Data,
    processors: &[Processor],
    rows: &[Row],
    row_processors: &[ProcessorSet],
) -> Result<Vec<Description>> {
    let vocabularies: Vec<Vocabulary> =
        data.all("vocabulary").map(Vocabulary::read).collect::<Result<_>>()?;
    let descriptions = vec![Description::default(); rows.len()];
    let mut describer = Describer {
        data,
        processors,
        rows,
        row_processors,
        vocabularies: &vocabularies,
        category: "",
        descriptions,
    };
    for entry in &data.entries {
        if entry.words[0] == "category" {
            describer.category = entry.word(1)?;
            entry.locate(check_term(data, "category", describer.category))?;
        } else if entry.words[0] == "describe" {
            describer.apply(entry)?;
        }
    }
    for (half, row) in rows.iter().enumerate() {
        if let Some(alone) = row.alone(rows)? {
            describer.inherit(half, alone);
        }
    }
    Ok(describer.descriptions)
}

struct Describer<'a> {
    data: &'a Data,
    processors: &'a [Processor],
    rows: &'a [Row<'a>],
    row_processors: &'a [ProcessorSet],
    vocabularies: &'a [Vocabulary],
    /// That of the latest `category` line.
    category: &'a str,
    descriptions: Vec<Description>,
}

impl<'a> Describer<'a> {
    fn apply(&mut self, rule: &'a Entry) -> Result<()> {
        let vocabularies = self.vocabularies;
        let (patterns, exceptions) =
            rule.rest(1).split_at(rule.rest(1).iter().take_while(|word| !word.starts_with('!')).count());
        let fits = |pattern: &'a str, row: &Row| {
            patterns::matches(pattern.trim_start_matches('!'), &row.name, vocabularies, &mut Vec::new())
        };
        if let Some(odd) = rule.rest(1).iter().find(|pattern| !self.rows.iter().any(|row| fits(pattern, row)))
        {
            return rule.fail(format!("no row fits `{odd}`"));
        }
        if exceptions.iter().any(|word| !word.starts_with('!')) {
            return rule.fail("exceptions come last");
        }
        let sets = rule.children.iter().map(|line| having(self.data, self.processors, &[rule, line]));
        let sets: Vec<ProcessorSet> = sets.collect::<Result<_>>()?;
        for (index, row) in self.rows.iter().enumerate() {
            for pattern in patterns {
                let mut captures = Vec::new();
                if !patterns::matches(pattern, &row.name, vocabularies, &mut captures)
                    || exceptions.iter().any(|exception| fits(exception, row))
                {
                    continue;
                }
                for (line, set) in rule.children.iter().zip(&sets) {
                    let text = patterns::fill(&line.rest(1).join(" "), &captures);
                    line.locate(self.add(index, line, text, *set))?;
                }
            }
        }
        Ok(())
    }

    /// Gives one half of a pair the meaning of the row that does the same alone.
    fn inherit(&mut self, half: usize, alone: usize) {
        self.descriptions[alone].related.push(half);
        let (whole, own) = (self.descriptions[alone].clone(), &mut self.descriptions[half]);
        own.summary = format!("{}, as one half of a pair.", whole.summary.trim_end_matches('.'));
        own.category = whole.category;
        if own.pseudocode.is_empty() {
            (own.pseudocode, own.approximates) = (whole.pseudocode, whole.approximates);
        }
        own.related.push(alone);
        for (text, set) in whole.notes {
            let set = ProcessorSet(set.0 & self.row_processors[half].0);
            if set.0 != 0 && own.notes.iter().all(|note| note.0 != text) {
                own.notes.push((text, set));
            }
        }
    }

    fn add(&mut self, row: usize, line: &Entry, text: String, meant: ProcessorSet) -> Result<()> {
        let set = ProcessorSet(meant.0 & self.row_processors[row].0);
        let (name, description, keyword) = (&self.rows[row].name, &mut self.descriptions[row], line.word(0)?);
        let listed = || text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned);
        match keyword {
            _ if text.contains(['{', '}']) => {
                return Err(format!("for `{name}`, a placeholder stays in `{text}`"));
            }
            _ if set.0 == 0 => {}
            "loads" | "stores" | "reads" | "writes" | "counts" => {
                description.effects.extend(effects::read(self.data, keyword, &text, set)?);
            }
            "note" => description.notes.extend((!text.is_empty()).then_some((text, set))),
            "does" => {
                description.pseudocode.push(Line { text, processors: meant, place: line.place.clone() })
            }
            _ if !line.condition.is_empty() => {
                return Err("only notes, effects and pseudocode have conditions".to_owned());
            }
            "flow" if description.flow.is_some() => return Err(format!("`{name}` has two kinds of flow")),
            "flow" => {
                let (flow, effect) = effects::flow(&text, set)?;
                description.flow = Some(flow);
                description.effects.extend(effect);
            }
            "is" if !description.summary.is_empty() => return Err(format!("`{name}` has two summaries")),
            "is" => (description.summary, description.category) = (text, self.category.to_owned()),
            "stops" => description.stops = text,
            "approximates" => description.approximates = text,
            "example" => description.example = text,
            "types" => {
                listed().try_for_each(|name| check_term(self.data, "type", &name))?;
                description.types.extend(listed());
            }
            "words" => description.words.extend(listed()),
            "see" => {
                for other in text.split_whitespace() {
                    let index = self.rows.iter().position(|row| row.name == other);
                    let index = index.ok_or(format!("there is no row `{other}`"))?;
                    description.related.extend((index != row).then_some(index));
                }
            }
            _ => return Err(format!("a description has no `{keyword}`")),
        }
        Ok(())
    }
}

impl Description {
    /// A reference to the generated `Description`.
    pub fn emit(&self, out: &mut Output) -> String {
        let mut texts = |texts: Vec<&String>| {
            out.share_slice("&str", &texts.iter().map(|text| format!("{text:?}")).collect::<Vec<String>>())
        };
        let [types, words] = [&self.types, &self.words].map(|set| texts(set.iter().collect()));
        let note =
            |(text, set): &(String, ProcessorSet)| format!("Note {{ text: {text:?}, processors: {set} }}");
        let code = Vec::from_iter(self.pseudocode.iter().map(|line| (line.text.clone(), line.processors)));
        let [notes, pseudocode] = [&self.notes, &code]
            .map(|lines| out.share_slice("Note", &lines.iter().map(note).collect::<Vec<String>>()));
        let related: Vec<String> = self.related.iter().map(|row| format!("&OPERATIONS[{row}]")).collect();
        let related = out.share_slice("&Operation", &related);
        let Description { summary, category, example, stops, approximates, checks, .. } = self;
        out.share(
            "Description",
            format!(
                "Description {{ summary: {summary:?}, pseudocode: {pseudocode}, category: {category:?}, \
                 example: {example:?}, types: {types}, words: {words}, notes: {notes}, related: {related}, \
                 stops: {stops:?}, approximates: {approximates:?}, checks: {checks} }}"
            ),
        )
    }
}
