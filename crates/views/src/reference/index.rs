//! The words of every page, numbered, so that a query's term is compared with each word only once.

use std::sync::LazyLock;

use gfxasm_isa::{OPERATIONS, Processors, Topic};
use indexmap::IndexSet;

use super::format_variants;
use super::lookup::{all_targets, targets};
use super::routes::SECTIONS;
use super::section::Subject;
use super::{processors, spellings};

pub(super) static INDEX: LazyLock<Index> = LazyLock::new(Index::new);

#[derive(Default)]
pub(super) struct Index {
    pub vocabulary: IndexSet<String>,
    /// The operations come first, in the order of the tables.
    pub items: Vec<Item>,
}

pub(super) struct Item {
    pub subject: Subject,
    pub summary: String,
    pub processors: Processors,
    pub category: &'static str,
    pub types: &'static [&'static str],
    /// What it is called other than by mnemonics, parted by commas.
    pub names: String,
    pub words: Vec<Word>,
    /// What decides between equal matches: short names, many processors, 32-bit types and plain
    /// arithmetic come first.
    pub standing: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    /// Its number in the vocabulary.
    pub number: u32,
    pub source: Source,
    pub starts_phrase: bool,
    pub ends_phrase: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Name,
    OtherName,
    /// A phrase that the tables give for searching.
    Keyword,
    Text,
}

/// Runs of letters and digits, in lower case.
#[inline(never)]
pub(super) fn words_of(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for byte in text.bytes().chain([b' ']) {
        match words.last_mut() {
            Some(word) if byte.is_ascii_alphanumeric() => word.push(byte.to_ascii_lowercase().into()),
            Some(word) if word.is_empty() => {}
            _ => words.push(String::new()),
        }
    }
    words.pop();
    words
}

impl Index {
    fn new() -> Index {
        let (mut index, types) = (Index::default(), Topic::Type.terms());
        for operation in OPERATIONS.iter() {
            let description = operation.description();
            index.start(
                Subject::Operation(operation),
                description.summary.to_owned(),
                operation.processors(),
                "",
            );
            let last = index.items.len() - 1;
            for spelling in spellings::of(operation).iter().filter(|spelling| spelling.name != operation.name)
            {
                index.add(last, spelling.name, Source::OtherName);
            }
            for phrase in description.words {
                index.add(last, phrase, Source::Keyword);
            }
            for name in description.types {
                index.add(last, name, Source::Text);
                let term = types.iter().find(|term| term.names == *name);
                index.add(last, term.map_or("", |term| term.meaning), Source::Text);
            }
            index.add(last, description.category, Source::Text);
            operation
                .forms()
                .take(1)
                .for_each(|form| index.add(last, form.syntax().format.shown, Source::Text));
            let item = &mut index.items[last];
            let is_usual = description.types.iter().all(|name| name.ends_with("32"));
            let computes = !operation.effects.iter().any(|effect| effect.action.accesses_memory());
            item.standing += item.processors.iter().count() as u32 / 7;
            item.standing += 2 * u32::from(is_usual) + u32::from(computes);
            (item.category, item.types) = (description.category, description.types);
        }
        index.add_sections();
        index
    }

    fn add_sections(&mut self) {
        for section in SECTIONS {
            self.start(
                Subject::Member(section, ""),
                section.summary.to_owned(),
                all_targets(),
                section.title,
            );
            for &topic in section.topics {
                for term in topic.terms() {
                    let having = if topic == Topic::Format {
                        format_variants::having(term.name())
                    } else {
                        all_targets()
                    };
                    self.start(
                        Subject::Member(section, term.name()),
                        term.meaning.to_owned(),
                        having,
                        term.names,
                    );
                }
            }
        }
        for one in targets() {
            let subject = Subject::Member(&processors::SECTION, one.name);
            self.start(subject, processors::summary(one), all_targets(), &one.code_names.join(","));
            if one.represents_series {
                self.add(self.items.len() - 1, one.series, Source::Keyword);
            }
        }
    }

    fn start(&mut self, subject: Subject, summary: String, processors: Processors, other_names: &str) {
        let (place, name) = (self.items.len(), subject.name());
        let standing = 12u32.saturating_sub(2 * words_of(name).len() as u32);
        let names = format!("{name},{other_names}");
        let (category, words) = ("", Vec::new());
        self.items.push(Item {
            subject,
            summary: summary.clone(),
            processors,
            category,
            types: &[],
            names,
            words,
            standing,
        });
        self.add(place, name, Source::Name);
        other_names.split(',').for_each(|other| self.add(place, other, Source::OtherName));
        self.add(place, &summary, Source::Text);
    }

    #[inline(never)]
    fn add(&mut self, item: usize, phrase: &str, source: Source) {
        let words = words_of(phrase);
        for (at, word) in words.iter().enumerate() {
            let number = self.vocabulary.insert_full(word.clone()).0 as u32;
            let word = Word { number, source, starts_phrase: at == 0, ends_phrase: at + 1 == words.len() };
            self.items[item].words.push(word);
        }
    }
}
