//! A program's rows in the order of their addresses, for those who lay them out anew.

use super::Assembly;

impl Assembly {
    /// The section and the index of every row, by section and then by offset.
    pub(crate) fn row_order(&self) -> Vec<(u32, usize)> {
        let mut order = Vec::with_capacity(self.row_count());
        for run in self.parsed.runs_in_order() {
            run.rows.for_each(|index| order.push((run.section, index)));
        }
        order
    }

    pub(crate) fn section_of(&self, row: usize) -> u32 {
        self.parsed.section_of(row as u32)
    }

    /// Whether a section is part of [`code`](Self::code).
    pub(crate) fn is_output(&self, section: u32) -> bool {
        section == 0 || !(self.joined.is_empty() || self.layout.sections[section as usize].is_empty())
    }
}
