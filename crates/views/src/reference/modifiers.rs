//! The pages on modifiers.

use gfxasm_codec::availability::names;
use gfxasm_codec::target::Target;
use gfxasm_isa::{
    Argument, Choice, DATA_FORMATS, FORMS, Modifier, ModifierKind, NUMBER_FORMATS, OPERATIONS, Operation,
    Processors, Topic, UNIFIED_FORMATS,
};

use super::codes::{Code, add_values, symbol_values};
use super::distinct::{Phrases, Variants};
use super::lookup::scope;
use super::markup::{MODIFIERS_PATH, entry_link, format_link, modifier_link, with_links};
use super::page::Page;
use super::section::Section;
use super::syntax;
use crate::inspect::bit_range;

const MOST_OPERATIONS: usize = 48;

pub(super) static SECTION: Section = Section {
    path: MODIFIERS_PATH,
    kind: "modifier",
    title: "Modifiers",
    summary: "The words that follow an instruction's operands, and the bits that they set.",
    topics: &[Topic::Modifier],
    overview,
    member,
};

/// The names that the values of modifiers have.
pub(super) fn values() -> Vec<Code> {
    let mut distinct: Vec<(&Modifier, Processors)> = Vec::new();
    for form in FORMS.iter() {
        for &modifier in form.syntax().modifiers {
            if !matches!(
                modifier.kind,
                ModifierKind::Symbol { .. } | ModifierKind::Format { .. } | ModifierKind::Choice(_)
            ) {
                continue;
            }
            match distinct.iter_mut().find(|known| std::ptr::eq(known.0, modifier)) {
                Some(known) => known.1 = known.1 | form.processors(),
                None => distinct.push((modifier, form.processors())),
            }
        }
    }
    let mut codes = Vec::new();
    for (modifier, having) in distinct {
        let mut symbols = |symbols| symbol_values(modifier.name, symbols, having, &mut codes);
        match modifier.kind {
            ModifierKind::Symbol { symbols: names, .. } => symbols(names),
            ModifierKind::Format { unified: true } => symbols(&UNIFIED_FORMATS),
            ModifierKind::Format { .. } => [&DATA_FORMATS, &NUMBER_FORMATS].into_iter().for_each(symbols),
            ModifierKind::Choice(choices) => {
                for choice in choices {
                    let (name, count) = choice_pattern(choice);
                    Code::new(modifier.name, name, choice.code, count, having).add_to(&mut codes);
                }
            }
            _ => {}
        }
    }
    codes
}

/// How a choice is written, and how many codes it has.
fn choice_pattern(choice: &Choice) -> (String, u32) {
    let word = choice.word;
    match choice.argument {
        Argument::None => (word.to_owned(), 1),
        Argument::Range { min, max } if min == max => (format!("{word}:{min}"), 1),
        Argument::Range { min, max } => (format!("{word}:{min}..{max}"), max - min + 1),
        Argument::Lanes { count, bits } => {
            (format!("{word}:[{}]", &"a,b,c,d,e,f,g,h"[..2 * count as usize - 1]), 1 << (count * bits))
        }
    }
}

fn overview(page: &mut Page, _: Option<Target>) {
    for term in Topic::Modifier.terms() {
        let mut names = Phrases::default();
        term.names.split(',').for_each(|name| names.add(&modifier_link(name)));
        page.fact(&names.join(" "), &with_links(term.meaning));
    }
}

fn member(name: &str, target: Option<Target>) -> Option<Page> {
    let (term, shown) = (Topic::Modifier.term(name)?, scope(target));
    let words: Vec<&str> = term.names.split(',').collect();
    let is_meant =
        |modifier: &Modifier| words.iter().any(|&word| modifier.name == word || modifier.answers_to(word));
    let (mut rows, mut takers, mut owners) = (Variants::default(), Vec::<&Operation>::new(), Vec::new());
    for operation in OPERATIONS.iter() {
        for form in operation.forms() {
            for modifier in form.syntax().modifiers.iter().filter(|one| one.field.exists() && is_meant(one)) {
                let having = form.processors() & shown;
                if having.is_empty() {
                    continue;
                }
                let (format, bits) = (format_link(form.syntax().format.shown), bit_range(modifier.field));
                rows.add([format, bits, pattern(modifier)], having);
                if takers.last().is_none_or(|&last| !std::ptr::eq(last, operation)) {
                    takers.push(operation);
                    owners.push(modifier.name);
                }
            }
        }
    }

    let mut page = Page::new(term.name(), &with_links(term.meaning));
    if words.len() > 1 {
        page.fact("Also covers", &format!("`{}`", words[1..].join("`, `")));
    }
    if let Some(target) = target.filter(|_| takers.is_empty()) {
        page.warning(&format!("No instruction of {target} has a field for it."));
    }
    page.table("Encoding", &["Processors", "Format", "Field", "Written as"]);
    for ([format, bits, pattern], processors) in rows.0 {
        page.row(&[&names(processors), &format, &bits, &pattern]);
    }
    let mut values = values();
    values.retain(|code| owners.contains(&code.owner));
    add_values(&mut page, "Values", &values, shown);
    page.heading("Operations");
    for operation in takers.iter().take(MOST_OPERATIONS) {
        page.link(&entry_link(operation.name, operation));
    }
    if takers.len() > MOST_OPERATIONS {
        page.paragraph(&format!("And {} more.", takers.len() - MOST_OPERATIONS));
    }
    page.trim();
    Some(page)
}

fn pattern(modifier: &Modifier) -> String {
    let name = modifier.name;
    match &modifier.kind {
        ModifierKind::Flag => format!("`{name}`"),
        ModifierKind::Number(number) => format!("`{name}:N`, from {}", syntax::range(modifier.field, number)),
        ModifierKind::Bits { entries, .. } => {
            format!("`{name}:[{}]`", &"0,1,0,1"[..2 * *entries as usize - 1])
        }
        ModifierKind::Choice(_) => "one of the values below".to_owned(),
        ModifierKind::Symbol { .. } => format!("`{name}:NAME`"),
        ModifierKind::Format { .. } => format!("`{name}:[NAME]`"),
        ModifierKind::Swizzle => format!("`{name}:swizzle(MODE,...)`"),
    }
}
