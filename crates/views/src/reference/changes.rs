//! The page that shows the differences between two processors.

use gfxasm_codec::diagnostic::excerpt;
use gfxasm_codec::target::Target;
use gfxasm_isa::{Field, Form, Processor, Topic};

use super::codes::Code;
use super::differences::{Change, Differences, FieldChange, encoding};
use super::lookup::meaning;
use super::markup::{entry_link, format_link, link, with_links};
use super::page::Page;
use super::processors;
use super::{entry, format_variants};
use crate::inspect::bit_range;

impl Differences {
    pub fn page(&self) -> Page {
        let mut page = opening(self.sides, "");
        let (from, to) = (self.sides[0].name, self.sides[1].name);
        let (added, removed) = (self.changed(Change::Added), self.changed(Change::Removed));
        let (renamed, renumbered) = (self.changed(Change::Renamed), self.changed(Change::Renumbered));
        let opening_blocks = page.blocks.len() + 1;
        page.paragraph(&format!(
            "Operations: {} added, {} removed, {} renamed and {} renumbered. Fields: {} changed.",
            added.len(),
            removed.len(),
            renamed.len(),
            renumbered.len(),
            self.fields.len()
        ));
        page.table("Same name, another operation", &["Mnemonic", &format!("On {from}"), &format!("On {to}")]);
        for (name, [was, operation]) in self.homonyms() {
            page.row(&[
                &format!("`{name}`"),
                &entry_link(was.name, was),
                &entry_link(operation.name, operation),
            ]);
        }
        page.heading("Same text, other behaviour");
        for text in self.caveats() {
            page.item(&with_links(&text));
        }
        self.add_encodings(&mut page);
        page.table("Renamed", &[&format!("On {from}"), &format!("On {to}")]);
        for &(_, [was, form]) in &renamed {
            page.row(&[&mnemonic(was), &mnemonic(form)]);
        }
        page.table("Removed, but with an equivalent", &[&format!("On {from}"), &format!("On {to}")]);
        for [was, form] in self.stand_ins() {
            let flag = form.operation().equivalent.and_then(|equivalent| equivalent.flag);
            let flag = flag.map(|flag| format!(" with `{flag}`")).unwrap_or_default();
            page.row(&[&mnemonic(Some(was)), &(mnemonic(Some(form)) + &flag)]);
        }
        for &(operation, [was, _]) in &removed {
            if let Some(lines) = entry::replacement(operation, self.sides[1]) {
                page.row(&[&mnemonic(was), &lines]);
            }
        }
        for (heading, side, changed) in [("Added", 1, &added), ("Removed", 0, &removed)] {
            page.table(heading, &["Operation", "Opcode", "What it does"]);
            for &(operation, forms) in changed {
                let name = mnemonic(forms[side]);
                page.row(&[&name, &opcode(forms[side]), operation.description().summary]);
            }
        }
        page.table("Renumbered", &["Operation", &format!("On {from}"), &format!("On {to}")]);
        for &(_, [was, form]) in &renumbered {
            page.row(&[&mnemonic(form), &opcode(was), &opcode(form)]);
        }
        page.trim();
        if page.blocks.len() == opening_blocks {
            page.paragraph("These two have the same instructions, with the same encodings.");
        }
        page
    }

    fn add_encodings(&self, page: &mut Page) {
        let (from, to) = (self.sides[0].name, self.sides[1].name);
        page.table("Features", &["Feature", "Change", "Meaning"]);
        for (name, side) in self.features() {
            page.row(&[&format!("`{name}`"), ["removed", "added"][side], meaning(Topic::Feature, name)]);
        }
        page.table("Formats", &["Format", "Change", "Purpose"]);
        for (name, side) in self.formats() {
            let purpose = with_links(meaning(Topic::Format, name));
            page.row(&[&format_link(name), ["removed", "added"][side], &purpose]);
        }
        page.table("Fields", &["Format", "Field", &format!("On {from}"), &format!("On {to}")]);
        for FieldChange { format, name, places } in &self.fields {
            let (was, place) = (bits(places[0]), bits(places[1]));
            page.row(&[&format_link(format), &format!("`{name}`"), &was, &place]);
        }
        page.table(
            "Operand codes and other names",
            &["Name", "Used as", &format!("On {from}"), &format!("On {to}")],
        );
        for (code, pair) in self.codes() {
            let place = |side: usize| pair[side].map_or("none".to_owned(), Code::place);
            let (was, place) = (place(0), place(1));
            page.row(&[
                &format!("`{}`", code.name),
                if code.owner.is_empty() { "operand" } else { code.owner },
                &was,
                &place,
            ]);
        }
    }
}

fn bits(place: Option<(Field, Option<u32>)>) -> String {
    match place {
        Some((field, Some(value))) => format!("{} = {value:01$b}", bit_range(field), field.width() as usize),
        Some((field, None)) => bit_range(field),
        None => "none".to_owned(),
    }
}

fn mnemonic(form: Option<&Form>) -> String {
    form.map_or(String::new(), |form| entry_link(form.name(), form.operation()))
}

fn opcode(form: Option<&Form>) -> String {
    form.map(encoding).map_or(String::new(), |(format, opcode)| format!("{format} `{opcode:#04x}`"))
}

/// The title, and a tab for the changes and for each opcode map.
fn opening([from, to]: [&'static Processor; 2], current: &str) -> Page {
    let lead = format!(
        "What changes from {} ({}) to {} ({}), and the opcode map of each format.",
        processors::link(from),
        from.series,
        processors::link(to),
        to.series
    );
    let mut page = Page::new(&format!("{} to {}", from.name, to.name), &lead);
    let route = format!("differences/{}/{}", from.name, to.name);
    page.tab(current.is_empty(), &link("Changes", &route));
    for name in Topic::Format.terms().iter().map(|term| term.name()) {
        if format_variants::mapped(name, from).or(format_variants::mapped(name, to)).is_some() {
            page.tab(name == current, &link(name, &format!("{route}/{name}")));
        }
    }
    page
}

/// The page at `#/differences/FROM/TO/FORMAT`. The error is a sentence.
pub fn opcode_map(from: Target, to: Target, format: &str) -> Result<Page, String> {
    let sides = [from.processor, to.processor];
    let name = format.to_ascii_uppercase();
    let Some(base) = format_variants::mapped(&name, sides[1]).or(format_variants::mapped(&name, sides[0]))
    else {
        return Err(format!("Neither {from} nor {to} has opcodes of a format \"{}\".", excerpt(format)));
    };
    let mut page = opening(sides, base.shown);
    super::opcode_map::add(&mut page, base.shown, sides);
    Ok(page)
}
