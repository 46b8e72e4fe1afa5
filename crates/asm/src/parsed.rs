//! A program as read, before it has addresses. One can be laid out for several targets.

use std::ops::Range;

use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::Span;
use gfxasm_object::module::{SHF_EXECINSTR, SHT_NOBITS};

use crate::declarations::Declarations;
use crate::inclusions::Inclusions;
use crate::row::RowKind;
use crate::source::Statement;
use crate::symbols::{SymbolTable, Term};

pub(crate) const TEXT: &str = ".text";

/// What does not depend on how the instructions are encoded.
#[derive(Default)]
pub(crate) struct Parsed {
    /// One for each row, in the order of their lines.
    pub statements: Vec<Statement>,
    pub expansions: String,
    /// The rows that are expansions, in order, each with its text in `expansions`.
    pub expanded: Vec<(u32, Span)>,
    /// The first is `.text`.
    pub sections: Vec<Section>,
    pub runs: Vec<Run>,
    pub gaps: Vec<Gap>,
    pub fixups: Vec<Fixup>,
    pub symbols: SymbolTable,
    pub inclusions: Inclusions,
    /// The first processor that `.amdgcn_target` named.
    pub declared: Option<Target>,
    pub makes_object: bool,
    pub declarations: Declarations,
}

/// What each row holds, apart from gaps and fixups.
#[derive(Default)]
pub(crate) struct Contents {
    pub kinds: Vec<Content>,
    /// Where each row's bytes end in `bytes`.
    pub ends: Vec<u32>,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Row(RowKind),
    /// An error row that may be an instruction on another target.
    FailedInstruction,
}

impl Content {
    pub fn kind(self) -> RowKind {
        match self {
            Content::Row(kind) => kind,
            Content::FailedInstruction => RowKind::Error,
        }
    }
}

impl From<RowKind> for Content {
    fn from(kind: RowKind) -> Self {
        Content::Row(kind)
    }
}

pub(crate) struct Section {
    pub name: String,

    pub is_code: bool,
    /// Like `.bss`, it can hold nothing but zeros.
    pub is_zeroed: bool,
    /// The ELF flags, which may be stated again but not changed.
    pub flags: u32,
    /// The ELF type.
    pub kind: u32,
    pub entry_size: u64,
    /// The signature of its group, and whether that is a COMDAT.
    pub group: Option<(String, bool)>,
    /// The symbol whose section it goes with.
    pub follows: Option<String>,
}

impl Section {
    /// With no name yet.
    pub fn new(flags: u32, kind: u32) -> Section {
        let is_zeroed = kind == SHT_NOBITS;
        let is_code = flags & SHF_EXECINSTR != 0 && !is_zeroed;
        Section {
            name: String::new(),
            is_code,
            is_zeroed,
            flags,
            kind,
            entry_size: 0,
            group: None,
            follows: None,
        }
    }
}

/// The rows from here to the next run belong to one section.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub first_row: u32,
    pub section: u32,
    pub subsection: u32,
}

pub(crate) struct RunRows {
    pub section: u32,
    subsection: u32,
    pub rows: Range<usize>,
}

/// A row that is filled with a pattern, for a length that layout works out.
pub(crate) struct Gap {
    pub row: u32,
    pub extent: Extent,
    pub pattern: Pattern,
}

#[derive(Clone, Copy)]
pub(crate) enum Extent {
    Repeat(Term),
    /// Up to a multiple of `boundary`, unless that takes more than `most` bytes.
    Align {
        boundary: u64,
        most: u64,
    },
    UpTo(Term),
    /// A number in as many bytes as it takes, seven bits to each.
    Leb {
        term: Term,
        is_signed: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Value {
        value: u64,
        size: u8,
    },
    /// The target's instruction that does nothing.
    Padding,
}

/// A field whose value depends on a label or a later symbol.
#[derive(Clone, Copy)]
pub(crate) struct Fixup {
    pub row: u32,
    pub field: Field,
    pub term: Term,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Branch,
    Literal { is_relative: bool },
    Data { inside: u32, size: u8 },
}

impl Parsed {
    /// The runs of rows and their sections, in the order of their addresses.
    pub fn runs_in_order(&self) -> Vec<RunRows> {
        let mut order = Vec::with_capacity(self.runs.len());
        for (index, run) in self.runs.iter().enumerate() {
            let end = self.runs.get(index + 1).map_or(self.statements.len(), |next| next.first_row as usize);
            order.push(RunRows {
                section: run.section,
                subsection: run.subsection,
                rows: run.first_row as usize..end,
            });
        }
        order.sort_by_key(|run| (run.section, run.subsection));
        order
    }

    pub fn expansion(&self, row: usize) -> Option<&str> {
        let index = self.expanded.binary_search_by_key(&row, |entry| entry.0 as usize).ok()?;
        Some(&self.expansions[self.expanded[index].1.range()]).filter(|text| !text.is_empty())
    }

    /// The statement that first chose a section.
    pub fn span_of_section(&self, section: usize) -> Span {
        let run = self.runs.iter().find(|run| run.section as usize == section);
        run.and_then(|run| self.statements.get(run.first_row as usize))
            .map_or(Span::default(), |row| row.span)
    }

    /// Unless an object is made, only code sections get bytes, and the others just place their labels.
    pub fn has_bytes(&self, section: u32) -> bool {
        let section = &self.sections[section as usize];
        section.is_code || (self.makes_object && !section.is_zeroed)
    }

    pub fn section_of(&self, row: u32) -> u32 {
        self.runs[self.runs.partition_point(|run| run.first_row <= row) - 1].section
    }
}

impl Contents {
    pub fn reserve(&mut self, rows: usize) {
        self.kinds.reserve(rows);
        self.ends.reserve(rows);
        self.bytes.reserve(8 * rows);
    }

    pub fn of(&self, row: usize) -> &[u8] {
        &self.bytes[self.start(row)..self.ends[row] as usize]
    }

    /// Where a row's bytes start in `bytes`.
    pub fn start(&self, row: usize) -> usize {
        if row == 0 { 0 } else { self.ends[row - 1] as usize }
    }

    pub fn add_words(&mut self, words: &[u32]) {
        for word in words {
            self.bytes.extend_from_slice(&word.to_le_bytes());
        }
    }

    /// Ends a row, which holds the bytes added since the last one.
    pub fn end_row(&mut self, content: Content) {
        self.kinds.push(content);
        self.ends.push(self.bytes.len() as u32);
    }

    /// Where the bytes of the row that is being read start.
    pub fn row_start(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }
}
