//! What a comparison needs of an assembly: to go through its rows, and to lay them out for another target.

use gfxasm_codec::{Instruction, Target};

use super::parsed::{Content, Contents};
use super::{Assembly, Report, RowKind};
use crate::Detection;

/// What a row says, without where it is.
pub struct Brief<'a> {
    pub kind: RowKind,
    /// The statement or its expansion.
    pub text: &'a str,
    pub bytes: &'a [u8],
    /// A label or symbol decides some of the bytes.
    pub has_fixup: bool,
}

impl Assembly {
    /// Gives each row with its index. Unlike [`row`](Self::row), this has to search for nothing.
    /// `source` is the cleaned text.
    #[inline(never)]
    pub fn walk(&self, source: &str, mut visit: impl FnMut(usize, &Brief)) {
        let (parsed, layout) = (&*self.parsed, &self.layout);
        let (mut runs, mut fixups, mut expanded) =
            (&parsed.runs[..], &parsed.fixups[..], &parsed.expanded[..]);
        // Slices, because the wasm is compiled for size, where indexing a `Vec` is a call.
        let (offsets, sizes, kinds) = (&layout.offsets[..], &layout.sizes[..], &self.contents.kinds[..]);
        let mut section: &[u8] = &[];
        for (index, statement) in parsed.statements.iter().enumerate() {
            let (offset, size) = (offsets[index] as usize, sizes[index] as usize);
            while let [run, rest @ ..] = runs
                && run.first_row as usize <= index
            {
                (section, runs) = (&layout.sections[run.section as usize], rest);
            }
            let mut row = Brief {
                kind: match kinds[index] {
                    Content::Row(kind) => kind,
                    Content::FailedInstruction => RowKind::Error,
                },
                text: source.get(statement.span.range()).unwrap_or_default(),
                bytes: section.get(offset..offset.saturating_add(size)).unwrap_or_default(),
                has_fixup: false,
            };
            while let [fixup, rest @ ..] = fixups
                && fixup.row as usize == index
            {
                (row.has_fixup, fixups) = (true, rest);
            }
            if let [(at, span), rest @ ..] = expanded
                && *at as usize == index
            {
                row.text = if span.range().is_empty() { row.text } else { &parsed.expansions[span.range()] };
                expanded = rest;
            }
            visit(index, &row);
        }
    }

    /// Lays out the same rows for another target, without reading the source again.
    ///
    /// `replace` gets the index of each instruction row, and of each instruction that failed.
    #[inline(never)]
    pub fn relink<'a>(
        &self,
        target: Target,
        mut replace: impl FnMut(usize) -> Option<&'a Instruction>,
    ) -> Assembly {
        let (mut kinds, mut ends) = (self.contents.kinds.clone(), self.contents.ends.clone());
        let (own, mut start) = (&self.contents.bytes[..], 0);
        let mut bytes = Vec::with_capacity(own.len() / 8 * 9);
        for (row, (content, end)) in kinds.iter_mut().zip(&mut ends).enumerate() {
            if !matches!(content, Content::FailedInstruction | Content::Row(RowKind::Instruction)) {
                if start < *end {
                    bytes.extend_from_slice(&own[start as usize..*end as usize]);
                }
            } else if let Some(instruction) = replace(row) {
                for word in instruction.words() {
                    bytes.extend_from_slice(&word.to_le_bytes());
                }
                *content = Content::Row(RowKind::Instruction);
            } else {
                *content = Content::FailedInstruction;
            }
            start = std::mem::replace(end, bytes.len() as u32);
        }
        let contents = Contents { kinds, ends, bytes };
        let detection = Detection { target, ..self.detection.clone() };
        Assembly::link(self.parsed.clone(), contents, detection, Report::default(), false)
    }

    pub fn has_fixup(&self, row: usize) -> bool {
        self.parsed.fixups.binary_search_by_key(&row, |fixup| fixup.row as usize).is_ok()
    }

    /// The section and the index of every row, by section and then by offset.
    pub fn row_order(&self) -> Vec<(u32, usize)> {
        let mut order = Vec::with_capacity(self.row_count());
        for run in self.parsed.runs_in_order() {
            run.rows.for_each(|index| order.push((run.section, index)));
        }
        order
    }

    pub fn section_of(&self, row: usize) -> u32 {
        self.parsed.section_of(row as u32)
    }

    /// Whether a section is part of [`code`](Self::code).
    pub fn is_output(&self, section: u32) -> bool {
        section == 0 || !(self.joined.is_empty() || self.layout.sections[section as usize].is_empty())
    }
}
