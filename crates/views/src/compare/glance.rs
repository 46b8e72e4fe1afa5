//! The rows of a few edited lines, without the rest of a long text.
//!
//! The lines and their neighbours are compared as a text of their own, whatever their kind. That is believed only
//! where the same excerpt, before the edit, gives the neighbours the code that the whole text gave them.

use std::ops::Range;

use super::{Body, Comparison, Settings};
use crate::text_index::TextIndex;

/// The lines on either side that are read too. Hex finds the starts of its instructions within them.
const MARGIN: usize = 10;
/// Those of them that must be read as in the whole text.
const WITNESSES: usize = 4;
/// Of the lines that were edited, and of the excerpt in bytes.
const MOST_LINES: usize = 100;
const MOST_BYTES: usize = 32 << 10;

/// How many lines at each end of a text are as they were.
#[derive(Clone, Copy, Debug)]
pub struct Unchanged {
    pub first: usize,
    pub last: usize,
}

pub struct Glance<'a> {
    earlier: &'a Comparison,
    /// The excerpt before the edits and after them. Both start on the line `start`.
    before: Comparison,
    after: Comparison,
    start: usize,
    /// The edited lines, then and now.
    old: Range<usize>,
    new: Range<usize>,
}

/// Where the rows of a line are to be had.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub comparison: &'a Comparison,
    pub line: usize,
    /// What its cells' offsets count from.
    pub offset: usize,
}

impl<'a> Glance<'a> {
    /// Nothing where only the whole text can tell, as for a branch or a symbol.
    pub fn new(
        earlier: &'a Comparison,
        (text, index): (&str, &TextIndex),
        unchanged: Unchanged,
        settings: &Settings,
    ) -> Option<Glance<'a>> {
        let edited = |lines: &TextIndex| {
            let end = lines.line_count().checked_sub(unchanged.last)?;
            (unchanged.first..=unchanged.first + MOST_LINES).contains(&end).then_some(unchanged.first..end)
        };
        let (old, new, start) =
            (edited(&earlier.lines)?, edited(index)?, unchanged.first.saturating_sub(MARGIN));
        let settings = earlier.as_detected(settings);
        let excerpt = |text: &str, lines: &TextIndex, end: usize| {
            let bytes = lines.line(start).start..lines.line(end + MARGIN).start;
            let read = (bytes.len() <= MOST_BYTES).then(|| Comparison::new(&text[bytes], &settings));
            read.filter(|read| read.columns.iter().map(|one| one.target).eq(settings.columns.iter().copied()))
        };
        let before = excerpt(earlier.commented.as_ref().unwrap_or(&earlier.text), &earlier.lines, old.end)?;
        let glance = Glance { earlier, before, after: excerpt(text, index, new.end)?, start, old, new };
        let near = unchanged.first.saturating_sub(WITNESSES)..glance.old.end + WITNESSES;
        let has_code = |line: &usize| !glance.before.rows_of_line(line - start).is_empty();
        let mut witnesses =
            near.filter(has_code).filter(|line| glance.before.stands_alone(line - start)).peekable();
        let is_believed = witnesses.peek().is_some() && witnesses.all(|line| glance.agrees(line));
        (is_believed && glance.new.clone().all(|line| glance.after.stands_alone(line - start)))
            .then_some(glance)
    }

    /// A line that was not edited keeps its rows, unless the edit has moved where its instructions start.
    pub fn origin(&self, line: usize) -> Origin<'_> {
        let then = if line < self.new.end { line } else { line - self.new.end + self.old.end };
        let has_changed = || {
            (self.old.end..self.old.end + MARGIN).contains(&then)
                && self.after.stands_alone(line - self.start)
                && self.after.code_of_line(line - self.start) != self.before.code_of_line(then - self.start)
                && self.agrees(then)
        };
        if self.new.contains(&line) || (line >= self.new.end && has_changed()) {
            Origin { comparison: &self.after, line: line - self.start, offset: self.offset() }
        } else {
            Origin { comparison: self.earlier, line: then, offset: 0 }
        }
    }

    /// Whether the excerpt gave one of the earlier text's lines the code that the whole gave it.
    fn agrees(&self, line: usize) -> bool {
        self.before.code_of_line(line - self.start) == self.earlier.code_of_line(line)
    }

    /// Only hex has one offset for all its columns.
    fn offset(&self) -> usize {
        let Body::Dump(dump) = &self.earlier.body else { return 0 };
        dump.hex.bytes_of_line(self.start).start
    }
}

impl Comparison {
    /// Settings that leave nothing open, so that a part of the text is read as the whole was.
    fn as_detected(&self, settings: &Settings) -> Settings {
        let (detection, mut settings) = (self.detection(), settings.clone());
        (settings.kind, settings.source.byte_order) = (Some(detection.kind), detection.byte_order);
        (settings.source.target, settings.source.wave) =
            (Some(detection.target), Some(detection.target.wave()));
        settings.columns = self.columns.iter().map(|column| column.target).collect();
        settings
    }

    /// The bytes of each cell of a line.
    fn code_of_line(&self, line: usize) -> Vec<&[u8]> {
        let cells =
            self.rows_of_line(line).flat_map(|row| (0..self.columns.len()).map(move |column| (row, column)));
        let code = |(row, column): (usize, usize)| match &self.body {
            Body::Program(program) => program.column(column).row(program.rows[row] as usize).bytes,
            Body::Dump(_) => self.cell(row, column).bytes,
        };
        cells.map(code).collect()
    }

    /// Whether no label, macro or distance has a part in a line's code.
    fn stands_alone(&self, line: usize) -> bool {
        let Body::Program(program) = &self.body else { return true };
        program.source.rows_of_line(line).all(|index| {
            let instruction = program.instruction(&self.text, index);
            let is_branch = instruction.is_some_and(|one| one.instruction.branch_offset().is_some());
            !is_branch && !program.source.has_fixup(index) && program.source.row(index).expansion.is_none()
        })
    }
}
