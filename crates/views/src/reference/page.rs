//! The one document model from which the page, the terminal and Markdown are all drawn.

use std::fmt;

use gfxasm_codec::availability::names;
use gfxasm_codec::encode::is_mnemonic;
use gfxasm_isa::{Operation, Processors};

/// Lines of one kind that follow each other make one list, table or grid.
pub struct Page {
    pub lines: Vec<Line>,
}

pub struct Line {
    pub kind: Kind,
    /// Its cells, parted by tabs.
    text: String,
}

/// What a line is, and what its cells are. Except in code and fields, a cell may hold `` `code` ``
/// and `[links](#/route)`, so a user's text must never go into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Title,
    Lead,
    Heading,
    Text,
    /// A paragraph that must not be overlooked.
    Warning,
    Item,
    Code,
    /// A name and its value.
    Fact,
    /// The headings of a table's columns.
    Head,
    Row,
    /// One of a run of short links.
    Link,
    /// One of several views: `current` or nothing, and its link.
    Tab,
    /// A search result: its link, its summary and a remark.
    Hit,
    /// How many results there are, and how many of them are shown.
    Count,
    /// A way to write an instruction: the processors, the encoding, the pattern, and then pairs of
    /// an operand's name and what it takes.
    Syntax,
    /// A bit diagram: the processors; an instruction or the name of a layout; for an instruction, its
    /// hex and a processor to assemble it on; and then for each field, from the highest bit of the
    /// first dword on, its role, name, value and bits.
    Bits,
    /// A place in an opcode map: `same`, `renamed`, `moved`, `added`, `vacated` or `unused`, then the
    /// opcode, a link and a remark.
    Opcode,
}

impl Kind {
    /// The variant's name in lower case.
    pub fn name(self) -> &'static str {
        let names =
            "title lead heading text warning item code fact head row link tab hit count syntax bits opcode";
        names.split(' ').nth(self as usize).unwrap_or_default()
    }
}

impl Line {
    pub fn cells(&self) -> Vec<&str> {
        self.text.split('\t').collect()
    }
}

/// `line!(page, Fact, "Size\t{bytes} bytes")`.
macro_rules! add_line {
    ($page:expr, $kind:ident, $($text:tt)+) => {
        $page.add($crate::reference::Kind::$kind, format_args!($($text)+))
    };
}
pub(super) use add_line as line;

/// `append!(text, "{name}")` is `text += &format!("{name}")`, in less code.
macro_rules! append {
    ($text:expr, $($more:tt)+) => {
        _ = std::fmt::Write::write_fmt(&mut $text, format_args!($($more)+))
    };
}
pub(super) use append;

impl Page {
    pub(super) fn new(title: &str, lead: &str) -> Page {
        let mut page = Page { lines: Vec::new() };
        add_line!(page, Title, "{title}");
        add_line!(page, Lead, "{lead}");
        page
    }

    /// A heading or table head with nothing under it gives way to the next heading.
    pub(super) fn heading(&mut self, text: &str) {
        self.trim();
        add_line!(self, Heading, "{text}");
    }

    pub(super) fn table(&mut self, heading: &str, columns: &str) {
        self.heading(heading);
        add_line!(self, Head, "{columns}");
    }

    pub(super) fn trim(&mut self) {
        while self.lines.last().is_some_and(|line| matches!(line.kind, Kind::Heading | Kind::Head)) {
            self.lines.pop();
        }
    }

    #[inline(never)]
    pub(super) fn add(&mut self, kind: Kind, text: fmt::Arguments) {
        self.lines.push(Line { kind, text: fmt::format(text) });
    }

    /// One line for each variant, with its processors as the first cell.
    pub(super) fn add_variants(&mut self, kind: Kind, variants: Variants) {
        for (text, processors) in variants.0 {
            self.add(kind, format_args!("{}\t{text}", names(processors)));
        }
    }
}

/// Distinct texts, each with the processors for which it holds. This is how a page comes to have
/// one line for each real difference, without knowing where the generations part.
#[derive(Default)]
pub(super) struct Variants(pub Vec<(String, Processors)>);

impl Variants {
    #[inline(never)]
    pub fn add(&mut self, text: String, processors: Processors) {
        match self.0.iter_mut().find(|known| known.0 == text) {
            Some(known) => known.1 = known.1 | processors,
            None => self.0.push((text, processors)),
        }
    }
}

/// Distinct phrases, in the order in which they came.
#[derive(Default)]
pub(super) struct Phrases(pub Vec<String>);

impl Phrases {
    #[inline(never)]
    pub fn add(&mut self, phrase: &str) {
        if !self.0.iter().any(|known| known == phrase) {
            self.0.push(phrase.to_owned());
        }
    }

    pub fn join(&self, separator: &str) -> String {
        self.0.join(separator)
    }
}

/// `route` is what follows `#/`.
pub(super) fn link(label: &str, route: &str) -> String {
    format!("[{label}](#/{route})")
}

/// A link to an operation's entry, under one of its names.
pub(super) fn entry_link(name: &str, operation: &Operation) -> String {
    format!("[`{name}`](#/reference/{})", operation.name)
}

/// The text, with each mnemonic that stands in backticks made a link.
pub(super) fn with_links(text: &str) -> String {
    let mut linked = String::new();
    for (index, part) in text.split('`').enumerate() {
        match index % 2 {
            0 => linked += part,
            _ if is_mnemonic(part) => append!(linked, "[`{part}`](#/reference/{part})"),
            _ => append!(linked, "`{part}`"),
        }
    }
    linked
}
