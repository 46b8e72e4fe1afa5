//! The one document model from which the page, the terminal and Markdown are all drawn.

use serde::Serialize;

use super::prose::Prose;
use crate::inspect::BitField;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Page {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "kind", content = "content", rename_all = "lowercase")]
pub enum Block {
    Title(Prose),
    Lead(Prose),
    Heading(Prose),
    Paragraphs(Vec<Prose>),
    /// Paragraphs that must not be overlooked.
    Warnings(Vec<Prose>),
    Items(Vec<Prose>),
    /// A run of short links.
    Links(Vec<Prose>),
    Code(Vec<String>),
    Facts(Vec<Fact>),
    Table(Table),
    Tabs(Vec<Tab>),
    Matches(Vec<Match>),
    /// How many results a search has, and how many of them are shown.
    Count {
        all: usize,
        shown: usize,
    },
    Usages(Vec<Usage>),
    Diagrams(Vec<Diagram>),
    OpcodeMap(Vec<OpcodePlace>),
    Trial(Trial),
    Reading(DescriptorFields),
}

/// The fields of a descriptor. The page lets the reader paste dwords, and then asks for other blocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DescriptorFields {
    pub name: &'static str,
    pub processor: &'static str,
    pub dwords: usize,
    pub blocks: Vec<Block>,
}

/// An instruction that the reader can run. Only the page shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Trial {
    pub text: String,
    pub processor: &'static str,
    pub words: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Fact {
    pub name: Prose,
    pub value: Prose,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Table {
    pub head: Vec<Prose>,
    pub rows: Vec<Vec<Prose>>,
}

/// One of several views of a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Tab {
    pub link: Prose,
    pub is_current: bool,
}

/// A result of a search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Match {
    pub link: Prose,
    pub summary: Prose,
    pub remark: Prose,
}

/// A way to write an instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Usage {
    pub processors: String,
    pub encoding: Prose,
    pub pattern: String,
    /// What each operand takes, and then the modifiers.
    pub operands: Vec<Fact>,
}

/// The bits of an instruction or of a layout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Diagram {
    pub processors: String,
    /// The instruction, or the name of the layout.
    pub caption: String,
    pub code: Option<MachineCode>,
    /// The fields of each dword, from its highest bit down.
    pub words: Vec<Vec<DiagramField>>,
}

/// What a diagram's instruction assembles to, and a processor on which it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct MachineCode {
    pub hex: String,
    pub processor: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DiagramField {
    pub name: &'static str,
    /// A caption that fits, where the name does not.
    pub short: &'static str,
    pub value: String,
    pub role: &'static str,
    /// Highest first, with a `.` for each bit that has no value.
    pub bits: String,
    /// The place of the first of `bits` in the whole instruction.
    pub high: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct OpcodePlace {
    pub opcode: usize,
    pub state: OpcodeState,
    /// Empty if no operation has the opcode.
    pub link: Prose,
    pub remark: Prose,
}

/// How an opcode stands to the processor that is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum OpcodeState {
    Same,
    Renamed,
    Moved,
    Added,
    Vacated,
    Unused,
}

/// Adds to the last block if that is of the given kind, and otherwise starts such a block.
macro_rules! continue_block {
    ($page:expr, $kind:ident, $member:expr) => {
        match $page.blocks.last_mut() {
            Some(Block::$kind(members)) => members.push($member),
            _ => $page.blocks.push(Block::$kind(vec![$member])),
        }
    };
}

/// The strings are markup, which [`Prose`] reads.
impl Page {
    pub(super) fn new(title: &str, lead: &str) -> Page {
        Page { blocks: vec![Block::Title(title.into()), Block::Lead(lead.into())] }
    }

    /// A heading or table with nothing under it gives way to the next heading.
    pub(super) fn heading(&mut self, text: &str) {
        self.trim();
        self.blocks.push(Block::Heading(text.into()));
    }

    pub(super) fn trim(&mut self) {
        let is_empty = |block: &mut Block| match block {
            Block::Table(table) => table.rows.is_empty(),
            _ => matches!(block, Block::Heading(_)),
        };
        while self.blocks.pop_if(is_empty).is_some() {}
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        continue_block!(self, Paragraphs, text.into());
    }

    pub(super) fn warning(&mut self, text: &str) {
        continue_block!(self, Warnings, text.into());
    }

    pub(super) fn item(&mut self, text: &str) {
        continue_block!(self, Items, text.into());
    }

    pub(super) fn link(&mut self, link: &str) {
        continue_block!(self, Links, link.into());
    }

    pub(super) fn code(&mut self, line: &str) {
        continue_block!(self, Code, line.to_owned());
    }

    pub(super) fn fact(&mut self, name: &str, value: &str) {
        continue_block!(self, Facts, Fact::new(name, value));
    }

    pub(super) fn tab(&mut self, is_current: bool, link: &str) {
        continue_block!(self, Tabs, Tab { link: link.into(), is_current });
    }

    pub(super) fn search_match(&mut self, link: &str, summary: &str, remark: &str) {
        continue_block!(
            self,
            Matches,
            Match { link: link.into(), summary: summary.into(), remark: remark.into() }
        );
    }

    pub(super) fn usage(&mut self, usage: Usage) {
        continue_block!(self, Usages, usage);
    }

    pub(super) fn diagram(&mut self, diagram: Diagram) {
        continue_block!(self, Diagrams, diagram);
    }

    pub(super) fn opcode(&mut self, place: OpcodePlace) {
        continue_block!(self, OpcodeMap, place);
    }

    /// Starts a table under a heading of its own.
    pub(super) fn table(&mut self, heading: &str, columns: &[&str]) {
        self.heading(heading);
        self.table_head(columns);
    }

    pub(super) fn table_head(&mut self, columns: &[&str]) {
        self.blocks.push(Block::Table(Table { head: cells(columns), rows: Vec::new() }));
    }

    /// Adds to the table that has just been started.
    pub(super) fn row(&mut self, row: &[&str]) {
        let Some(Block::Table(table)) = self.blocks.last_mut() else {
            unreachable!("a row follows its table's head")
        };
        table.rows.push(cells(row));
    }
}

fn cells(texts: &[&str]) -> Vec<Prose> {
    texts.iter().map(|&text| text.into()).collect()
}

impl Fact {
    pub(super) fn new(name: &str, value: &str) -> Fact {
        Fact { name: name.into(), value: value.into() }
    }
}

impl DiagramField {
    pub(super) fn words(words: Vec<Vec<BitField>>) -> Vec<Vec<DiagramField>> {
        let field = |BitField { name, short, value, role, bits, high, .. }| DiagramField {
            name,
            short,
            value,
            role: role.name(),
            bits,
            high,
        };
        words.into_iter().map(|word| word.into_iter().map(field).collect()).collect()
    }
}
