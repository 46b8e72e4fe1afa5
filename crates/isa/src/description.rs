//! What each operation does, put together from the rules in `data/descriptions`.

use std::sync::LazyLock;

use crate::prose::Section;
use crate::tables::RULE_PROCESSORS;
use crate::template::{self, Vocabulary, parts};
use crate::{OPERATIONS, Operation, Processors};

#[derive(Default)]
pub struct Description {
    /// One sentence.
    pub summary: String,
    /// Lines in the notation that [`Topic::Notation`](crate::Topic) explains; empty outside the ALUs.
    pub pseudocode: Vec<String>,
    /// The name of a [`Topic::Category`](crate::Topic) term.
    pub category: &'static str,
    /// Names of [`Topic::Type`](crate::Topic) terms.
    pub types: Vec<String>,
    /// Other words and phrases that people know it by, in lower case.
    pub words: Vec<String>,
    pub notes: Vec<Note>,
    pub effects: Vec<Effect>,
    /// Operations that go with it, although their names do not show that.
    pub related: Vec<&'static Operation>,
}

/// A trap, in whole sentences.
pub struct Note {
    pub text: String,
    /// Those of the operation's processors for which it holds; never none.
    pub processors: Processors,
}

/// Something that an operation does besides reading and writing its operands.
pub struct Effect {
    pub kind: EffectKind,
    /// A kind of memory, a [`Topic::Register`](crate::Topic) or a [`Topic::Counter`](crate::Topic);
    /// nothing for a branch.
    pub what: &'static str,
    /// What it takes, such as `with gds`; nothing where the effect comes with every form.
    pub when: &'static str,
    /// Those of the operation's processors for which it holds; never none.
    pub processors: Processors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    Loads,
    Stores,
    Branches,
    /// A register that is not among the operands.
    Reads,
    Writes,
    /// A wait counter stays raised until the operation is done.
    Counts,
}

struct Rule {
    patterns: Vec<&'static str>,
    exceptions: Vec<&'static str>,
    /// Each starts with a letter for its kind and one for its place in `RULE_PROCESSORS`.
    lines: Vec<&'static str>,
}

static BOOK: LazyLock<(Vec<Vocabulary>, Vec<Rule>)> = LazyLock::new(|| {
    let mut rules = Vec::new();
    for rule in parts(Section::Rules.text(), '\n') {
        let mut lines = parts(rule, '\t');
        let mut exceptions = parts(lines.remove(0), '!');
        rules.push(Rule { patterns: parts(exceptions.remove(0), ' '), exceptions, lines });
    }
    (template::vocabularies(Section::Vocabularies.text()), rules)
});

impl Operation {
    /// Put together anew at each call, by trying every rule.
    pub fn description(&'static self) -> Description {
        let (vocabularies, rules) = &*BOOK;
        let (mut description, own) = (Description::default(), self.processors());
        let fits = |pattern, captures: &mut _| template::matches(pattern, self.name, vocabularies, captures);
        for rule in rules {
            for pattern in &rule.patterns {
                let mut captures = Vec::new();
                if !fits(pattern, &mut captures)
                    || rule.exceptions.iter().any(|one| fits(one, &mut Vec::new()))
                {
                    continue;
                }
                for line in &rule.lines {
                    description.add(line, template::fill(&line[2..], &captures), own);
                }
            }
        }
        description.related.retain(|&other| !std::ptr::eq(other, self));
        description
    }
}

impl Description {
    /// Whether any form has that kind of effect, on any processor.
    pub fn has(&self, kind: EffectKind) -> bool {
        self.effects.iter().any(|effect| effect.kind == kind)
    }

    fn add(&mut self, line: &'static str, text: String, own: Processors) {
        let processors = Processors(own.0 & RULE_PROCESSORS[usize::from(line.as_bytes()[1] - b'0')].0);
        match line.as_bytes()[0] {
            _ if processors.is_empty() || text.is_empty() => {}
            b'i' => self.summary = text,
            b'd' => self.pseudocode.push(text),
            b'c' => self.category = &line[2..],
            b't' => add_new(&mut self.types, &text),
            b'w' => add_new(&mut self.words, &text),
            b'n' => self.notes.push(Note { text, processors }),
            b's' => self.related.extend(OPERATIONS.iter().find(|other| other.name == text)),
            letter => {
                use EffectKind::*;
                let kind = [Loads, Stores, Branches, Reads, Writes, Counts][usize::from(letter - b'A')];
                let (what, when) = line[2..].split_once(';').unwrap_or_default();
                self.effects.push(Effect { kind, what, when, processors });
            }
        }
    }
}

fn add_new(list: &mut Vec<String>, items: &str) {
    for item in parts(items, ',') {
        let item = item.trim_ascii();
        if !item.is_empty() && !list.iter().any(|known| known == item) {
            list.push(item.to_owned());
        }
    }
}
