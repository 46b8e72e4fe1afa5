//! What a comparison needs of a program: to go through its rows, and to lay them out for another target.

use gfxasm_codec::Target;

use crate::parsed::{Content, Contents};
use crate::program::Program;
use crate::report::Report;
use crate::row::RowKind;

/// What a row says, without where it is.
pub struct RowSummary<'a> {
    pub kind: RowKind,
    /// The statement or its expansion.
    pub text: &'a str,
    pub bytes: &'a [u8],
    /// A label or symbol decides some of the bytes.
    pub has_fixup: bool,
}

impl Program {
    /// Each row in turn. Unlike [`row`](Self::row), this has to search for nothing.
    pub fn summaries<'a>(&'a self, source: &'a str) -> impl Iterator<Item = RowSummary<'a>> {
        let parsed = &*self.parsed;
        let (mut runs, mut section) = (parsed.runs.iter().peekable(), 0);
        let (mut fixups, mut expanded) = (parsed.fixups.iter().peekable(), parsed.expanded.iter().peekable());
        parsed.statements.iter().enumerate().map(move |(row, statement)| {
            while let Some(run) = runs.next_if(|run| run.first_row as usize <= row) {
                section = run.section as usize;
            }
            let mut has_fixup = false;
            while fixups.next_if(|fixup| fixup.row as usize == row).is_some() {
                has_fixup = true;
            }
            let expansion = expanded
                .next_if(|entry| entry.0 as usize == row)
                .map(|entry| &parsed.expansions[entry.1.range()]);
            RowSummary {
                kind: self.contents.kinds[row].kind(),
                text: expansion
                    .filter(|text| !text.is_empty())
                    .or(source.get(statement.span.range()))
                    .unwrap_or_default(),
                bytes: self.layout.bytes(section, row),
                has_fixup,
            }
        })
    }

    /// Lays out the same rows for another target, without reading the source again.
    ///
    /// `replace` gets the index of each instruction row, and of each instruction that failed.
    pub fn retarget<'a>(
        &self,
        target: Target,
        mut replace: impl FnMut(usize) -> Option<&'a [u32]>,
    ) -> Program {
        let mut contents = Contents::default();
        contents.reserve(self.row_count());
        for (row, &content) in self.contents.kinds.iter().enumerate() {
            if !matches!(content, Content::FailedInstruction | Content::Row(RowKind::Instruction)) {
                contents.bytes.extend_from_slice(self.contents.of(row));
                contents.end_row(content);
            } else if let Some(words) = replace(row) {
                contents.add_words(words);
                contents.end_row(RowKind::Instruction.into());
            } else {
                contents.end_row(Content::FailedInstruction);
            }
        }
        Program::lay_out(self.parsed.clone(), contents, target, Report::default())
    }

    pub fn has_fixup(&self, row: usize) -> bool {
        self.parsed.fixups.binary_search_by_key(&row, |fixup| fixup.row as usize).is_ok()
    }

    /// The section and the index of every row, by section and then by offset.
    pub fn row_order(&self) -> Vec<(u32, usize)> {
        let runs = self.parsed.runs_in_order().into_iter();
        runs.flat_map(|run| run.rows.map(move |row| (run.section, row))).collect()
    }

    pub fn section_of(&self, row: usize) -> u32 {
        self.parsed.section_of(row as u32)
    }
}
