//! The pages on formats. A format goes by its shown name, under which it may have several variants.

use gfxasm_codec::availability::{self, names, predecessor};
use gfxasm_codec::target::Target;
use gfxasm_isa::{Processors, Topic};

use super::distinct::{Phrases, Variants};
use super::format_variants::{base, halves, having, mapped, variants};
use super::lookup::{meaning, scope};
use super::markup::{self, FORMATS_PATH, format_link, modifier_link, with_links};
use super::opcode_map;
use super::page::{Diagram, DiagramField, Page};
use super::section::Section;
use crate::inspect::{layout, layout_fields};

pub(super) static SECTION: Section = Section {
    path: FORMATS_PATH,
    kind: "format",
    title: "Formats",
    summary: "The layouts of instruction words, each with its fields, history and opcode map.",
    topics: &[Topic::Format],
    overview,
    member,
};

fn overview(page: &mut Page, target: Option<Target>) {
    page.table_head(&["Format", "Purpose", "Processors"]);
    for term in Topic::Format.terms() {
        let having = having(term.name());
        if target.is_none_or(|target| having.contains(target.processor)) {
            page.row(&[&format_link(term.name()), &with_links(term.meaning), &names(having)]);
        }
    }
}

fn member(name: &str, target: Option<Target>) -> Option<Page> {
    let name = &Topic::Format.term(&name.to_ascii_uppercase())?.name();
    let (mut page, having) = (Page::new(name, &with_links(meaning(Topic::Format, name))), having(name));
    if let Some(target) = target.filter(|target| !having.contains(target.processor)) {
        page.warning(&format!("Not on {target}: {}.", availability::history(having, target.processor)));
    }
    page.heading("Layout");
    layouts(&mut page, name);
    page.heading("History");
    history(&mut page, name);
    fields(&mut page, name, scope(target.filter(|target| having.contains(target.processor))));

    let latest = having.iter().filter(|one| one.represents_family).last();
    let chosen = target.map(|target| target.processor).filter(|&one| having.contains(one));
    let chosen = chosen.or(latest).or(availability::foremost(having))?;
    page.heading("Opcode maps");
    for half in base(name, chosen).map(|pair| halves(pair, chosen)).unwrap_or_default() {
        page.link(&format_link(half.shown));
    }
    if mapped(name, chosen).is_some() {
        page.heading("Opcode map");
        for first in availability::series().filter(|first| having.contains(first)) {
            let route = format!("reference/formats/{name}?processor={}", first.name);
            page.tab(first.series == chosen.series, &markup::link(first.series, &route));
        }
        opcode_map::add(&mut page, name, [predecessor(chosen).unwrap_or(chosen), chosen]);
    }
    page.trim();
    Some(page)
}

fn layouts(page: &mut Page, name: &str) {
    let mut order = Phrases::default();
    for processor in scope(None).iter() {
        variants(name, processor).iter().for_each(|format| order.add(format.name));
    }
    for variant in &order.0 {
        let mut diagrams = Variants::default();
        for processor in scope(None).iter() {
            let Some(format) = base(variant, processor) else { continue };
            let words = layout_fields(format);
            // A variant that differs only in how it is written has nothing to show.
            if variant == name || base(name, processor).is_none_or(|own| layout_fields(own) != words) {
                diagrams.add(words, Processors::only(processor));
            }
        }
        for (words, processors) in diagrams.0 {
            let caption = if order.0.len() > 1 { variant.clone() } else { String::new() };
            page.diagram(Diagram {
                processors: names(processors),
                caption,
                code: None,
                words: DiagramField::words(words),
            });
        }
    }
}

fn history(page: &mut Page, name: &str) {
    for first in availability::series() {
        let layout = |processor| variants(name, processor).first().copied();
        let series = first.series;
        match (predecessor(first).and_then(layout), layout(first)) {
            (None, Some(_)) if first.ancestors.is_empty() => {
                page.item(&format!("{series} already had this format."))
            }
            (None, Some(_)) => page.item(&format!("{series} added this format.")),
            (Some(_), None) => page.item(&format!("{series} removed this format.")),
            (Some(was), Some(format)) => {
                for story in [layout::prefix, layout::moved_fields, layout::new_fields] {
                    story([was, format], series).iter().for_each(|sentence| page.item(sentence));
                }
            }
            (None, None) => {}
        }
    }
}

/// The fields that the glossary explains, as operands or as modifiers.
fn fields(page: &mut Page, name: &str, shown: Processors) {
    let mut all = Phrases::default();
    for processor in shown.iter() {
        for format in variants(name, processor) {
            format.fields.iter().for_each(|named| all.add(named.name));
        }
    }
    page.heading("Fields");
    for field in &all.0 {
        if let Some(term) = Topic::Operand.term(field) {
            page.fact(&format!("`{field}`"), &with_links(term.meaning));
        } else if let Some(term) = Topic::Modifier.term(field) {
            page.fact(&modifier_link(field), &with_links(term.meaning));
        }
    }
}
