//! The reference: its pages, its search and the differences.

mod descriptors;
mod differences;
mod pages;
mod search;

use gfxasm_core::Target;
use gfxasm_views::reference::{Block, Page, Prose};

fn target(name: &str) -> Target {
    Target::parse(name).unwrap()
}

#[derive(Clone, Copy)]
enum Kind {
    Title,
    Lead,
    Heading,
    Text,
    Warning,
    Item,
    Fact,
    Row,
    Hit,
    Syntax,
    Opcode,
}

/// The members of the blocks of one kind, as plain text with `|` between their parts.
fn lines(page: &Page, kind: Kind) -> Vec<String> {
    let joined = |parts: &[&Prose]| parts.iter().map(|part| part.plain()).collect::<Vec<_>>().join(" | ");
    let members = |block: &Block| match (kind, block) {
        (Kind::Title, Block::Title(text))
        | (Kind::Lead, Block::Lead(text))
        | (Kind::Heading, Block::Heading(text)) => vec![text.plain()],
        (Kind::Text, Block::Paragraphs(texts))
        | (Kind::Warning, Block::Warnings(texts))
        | (Kind::Item, Block::Items(texts)) => texts.iter().map(Prose::plain).collect(),
        (Kind::Fact, Block::Facts(facts)) => {
            facts.iter().map(|fact| joined(&[&fact.name, &fact.value])).collect()
        }
        (Kind::Row, Block::Table(table)) => {
            table.rows.iter().map(|row| joined(&Vec::from_iter(row))).collect()
        }
        (Kind::Hit, Block::Matches(matches)) => {
            matches.iter().map(|one| joined(&[&one.link, &one.summary, &one.remark])).collect()
        }
        (Kind::Syntax, Block::Usages(usages)) => usages
            .iter()
            .map(|usage| {
                let operands =
                    Vec::from_iter(usage.operands.iter().flat_map(|fact| [&fact.name, &fact.value]));
                [usage.processors.clone(), usage.encoding.plain(), usage.pattern.clone(), joined(&operands)]
                    .join(" | ")
            })
            .collect(),
        (Kind::Opcode, Block::OpcodeMap(places)) => places
            .iter()
            .map(|place| {
                let state = format!("{:?}", place.state).to_lowercase();
                format!("{state} | {:#04x} | {}", place.opcode, joined(&[&place.link, &place.remark]))
            })
            .collect(),
        _ => Vec::new(),
    };
    page.blocks.iter().flat_map(members).collect()
}

#[track_caller]
fn assert_has(page: &Page, kind: Kind, wanted: &[&str]) {
    let found = lines(page, kind);
    for line in wanted {
        assert!(found.iter().any(|one| one == line), "no `{line}` in {found:#?}");
    }
}
