//! The entry of one operation.

use gfxasm_codec::availability::{self, names};
use gfxasm_codec::diagnostic::listed;
use gfxasm_codec::target::Target;
use gfxasm_codec::translate::encode_line;
use gfxasm_isa::{
    Description, Equivalent, OPERATIONS, Operation, PROCESSORS, Processor, Processors, Role, Topic,
};

use super::distinct::{Phrases, Variants};
use super::lookup::{covers, home, meaning, narrowed};
use super::markup::{entry_link, format_link, link, with_links};
use super::page::Page;
use super::spellings::{self, Spelling, meanings};
use super::{codes, example, processors, pseudocode, related, syntax};
use crate::inspect;

/// The name of a fact, how it words each verb of the effects that it tells of, and what it says if there are none.
type EffectFact = (&'static str, &'static [(&'static str, &'static str)], &'static str);

const EFFECTS: [EffectFact; 3] = [
    (
        "Effects",
        &[("loads", "loads from "), ("stores", "stores to "), ("branches", "branches")],
        "no load, store or branch",
    ),
    ("Implicit registers", &[("reads", "reads "), ("writes", "writes ")], "none"),
    ("Wait counter", &[("counts", "")], "none"),
];

/// An operation's own name always gives its entry. Any other spelling gives the operation that it
/// names, or a choice where that depends on the processor.
pub(super) fn named(word: &str, target: Option<Target>) -> Option<Page> {
    if let Some(operation) = OPERATIONS.iter().find(|operation| operation.name == word) {
        return Some(entry(operation, target));
    }
    match meanings(word, target).as_slice() {
        [] => None,
        [(operation, _)] => Some(entry(operation, target)),
        several => {
            // Being a mnemonic, the word is safe to show.
            let mut page =
                Page::new(word, "This mnemonic names different operations on different processors.");
            for &(operation, having) in several {
                let (name, summary) =
                    (entry_link(operation.name, operation), operation.description().summary);
                page.search_match(&name, summary, &format!("`{word}` on {}", names(having)));
            }
            Some(page)
        }
    }
}

fn entry(operation: &'static Operation, target: Option<Target>) -> Page {
    let (description, having) = (operation.description(), operation.processors());
    let shown = narrowed(having, target);
    let mut page = Page::new(&format!("`{}`", operation.name), &with_links(description.summary));
    if let Some(target) = target.filter(|target| !having.contains(target.processor)) {
        page.warning(&format!("Not on {target}: {}.", availability::history(having, target.processor)));
    }
    let spellings = spellings::of(operation);
    homonyms(&mut page, operation, &spellings);
    for line in pseudocode::lines(operation) {
        page.code(&line);
    }
    facts(&mut page, operation, description, &spellings);
    super::trial::add(&mut page, operation, shown);

    page.heading("Notes");
    for note in description.notes {
        match with_links(note.text) {
            text if covers(note.processors, having) => page.item(&text),
            text => page.item(&format!("On {}: {text}", names(note.processors))),
        }
    }
    if let Some(Equivalent { operation: other, flag }) = operation.equivalent {
        let link = entry_link(other.name, other);
        let flag = flag.map(|flag| format!(", with `{flag}` on the one that takes it")).unwrap_or_default();
        page.item(&format!("In a comparison, this and {link} stand in for each other{flag}."));
    }
    generations(&mut page, operation);
    page.heading("History");
    for sentence in inspect::life(operation) {
        page.item(&sentence);
    }
    page.heading("Example");
    example::add(&mut page, operation, shown);
    page.heading("Syntax");
    syntax::add(&mut page, operation, shown);
    codes::add_operand_values(&mut page, operation, shown);
    super::hazards::add_links(&mut page, operation);
    page.heading("Related");
    for (_, other) in related::to(operation, description) {
        page.link(&entry_link(other.name, other));
    }
    page.heading("Processors");
    for processor in having.iter() {
        page.link(&processors::link(processor));
    }
    page
}

fn homonyms(page: &mut Page, operation: &'static Operation, spellings: &[&Spelling]) {
    let mut clauses = Phrases::default();
    for Spelling { name, .. } in spellings {
        for (other, having) in meanings(name, None) {
            if !std::ptr::eq(other, operation) {
                clauses.add(&format!("`{name}` on {} is {}", names(having), entry_link(other.name, other)));
            }
        }
    }
    if !clauses.0.is_empty() {
        page.warning(&format!("The same spelling can name another operation: {}.", clauses.join("; ")));
    }
}

fn facts(page: &mut Page, operation: &'static Operation, description: &Description, spellings: &[&Spelling]) {
    let having = operation.processors();
    page.fact("Processors", &names(having));
    let (mut needs, mut others) = (Variants::default(), Variants::default());
    for processor in having.iter() {
        if let Some(feature) = operation.requires(processor.generation) {
            needs.add(format!("{} (`{}`)", feature.meaning, feature.name()), Processors::only(processor));
        }
    }
    fact(page, "Requires", needs, having, "");
    for spelling in spellings.iter().filter(|spelling| spelling.name != operation.name) {
        let how = match spelling.role {
            Role::Primary | Role::Half | Role::Pair => "",
            Role::Alias => " as an alias",
            Role::Former => " in old listings",
        };
        others.add(format!("`{}`{how}", spelling.name), spelling.processors);
    }
    fact(page, "Other names", others, having, "");
    let category = description.category;
    page.fact(
        "Category",
        &format!("[{}](#/reference?category={category})", meaning(Topic::Category, category)),
    );
    let mut types = Phrases::default();
    for name in description.types {
        types.add(&link(name, &format!("reference?type={name}")));
    }
    if !types.0.is_empty() {
        page.fact("Data types", &types.join(", "));
    }

    for (name, verbs, otherwise) in EFFECTS {
        let mut effects = Variants::default();
        for &(kind, verb) in verbs {
            for effect in operation.effects.iter().filter(|effect| effect.action.words().0 == kind) {
                let object = effect.action.words().1;
                let object = codes::link(object).unwrap_or_else(|| object.to_owned());
                effects
                    .add(format!("{verb}{object} {}", effect.when).trim_end().to_owned(), effect.processors);
            }
        }
        fact(page, name, effects, having, otherwise);
    }
    pseudocode::add_facts(page, description);
}

/// Each part names its processors, unless it holds for all that have the operation.
fn fact(page: &mut Page, name: &str, parts: Variants, having: Processors, otherwise: &str) {
    let mut value = String::new();
    for (text, processors) in parts.0 {
        value += if value.is_empty() { "" } else { "; " };
        value += &text;
        if !covers(processors, having) {
            value += &format!(" on {}", names(processors));
        }
    }
    if !value.is_empty() || !otherwise.is_empty() {
        page.fact(name, if value.is_empty() { otherwise } else { &value });
    }
}

/// The spelling and the opcodes on each processor, or what to use in their place.
fn generations(page: &mut Page, operation: &'static Operation) {
    let mut rows = Variants::default();
    for processor in PROCESSORS.iter() {
        let mut encodings = Phrases::default();
        for form in operation.forms_on(processor) {
            let format = form.syntax().format;
            match format_link(format.shown) {
                // An extension keeps the opcode of the format that it extends.
                name if format.is_extension() => encodings.add(&name),
                name => encodings.add(&format!("{name} `{:#x}`", form.opcode)),
            }
        }
        let row = match home(operation, processor) {
            Some(own) => (format!("`{}`", own.name()), encodings.join(", ")),
            None => ("none".to_owned(), stand_in(operation, processor).unwrap_or_default()),
        };
        rows.add(row, Processors::only(processor));
    }
    page.table("By generation", &["Processors", "Spelling", "Formats and opcodes"]);
    for ((spelling, encodings), processors) in rows.0 {
        page.row(&[&names(processors), &spelling, &encodings]);
    }
}

/// What a processor that lacks the operation has for it.
fn stand_in(operation: &'static Operation, processor: &'static Processor) -> Option<String> {
    if let Some(lines) = replacement(operation, processor) {
        return Some(format!("done by {lines}"));
    }
    let (nearest, form) = operation.nearest_on(processor)?;
    Some(format!("nearest: {}, which {}", entry_link(form.name(), form.operation()), nearest.difference))
}

/// The instructions that do all of an operation's work on a processor that lacks it.
pub(super) fn replacement(operation: &Operation, processor: &'static Processor) -> Option<String> {
    if let Some(alone) = operation.alone {
        return Some(entry_link(home(alone, processor)?.name(), alone));
    }
    let link = |line: &&str| {
        Some(entry_link(line, encode_line(line, Target::new(processor))?.instruction.form.operation()))
    };
    let links: Vec<String> = operation.becomes.iter().map(link).collect::<Option<_>>()?;
    (!links.is_empty()).then(|| listed(links, "and"))
}
