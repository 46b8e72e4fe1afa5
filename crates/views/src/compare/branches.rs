//! Keeps branches on their targets when the code between changes size.

use gfxasm_asm::{Program, Row, RowKind};

/// A branch's row, and an offset.
pub(super) type Branch = (usize, Option<i16>);

pub(super) struct Branches<'a> {
    source: &'a Program,
    /// In order. Those that are written as a number have it; linking sees to the others.
    branches: Vec<Branch>,
    /// The rows that have bytes, by section and offset.
    rows: Vec<(u32, u32, u32)>,
}

impl<'a> Branches<'a> {
    pub fn new(source: &'a Program, branches: Vec<Branch>) -> Branches<'a> {
        let mut rows = Vec::new();
        if branches.iter().any(|branch| branch.1.is_some()) {
            for (section, index) in source.row_order() {
                let row = source.row(index);
                if !row.bytes.is_empty() {
                    rows.push((section, row.offset as u32, index as u32));
                }
            }
        }
        Branches { source, branches, rows }
    }

    /// The branches that need another offset in this layout of a column, and with `None` those that
    /// cannot reach. `earlier` is the answer that the layout was made with.
    pub fn moved(&self, column: &Program, earlier: &[Branch]) -> Vec<Branch> {
        let check = |&(index, written): &Branch| {
            let there = column.row(index);
            let was_dropped = earlier.binary_search(&(index, None)).is_ok();
            if was_dropped || (there.kind == RowKind::Error && !there.bytes.is_empty()) {
                return Some((index, None));
            }
            let offset = self.offset(index, written?, column);
            (offset != written).then_some((index, offset))
        };
        self.branches.iter().filter_map(check).collect()
    }

    /// The offset in `column` for the branch in row `index`, if it can reach. A target outside the
    /// code keeps its distance from the nearer end.
    fn offset(&self, index: usize, offset: i16, column: &Program) -> Option<i16> {
        let after = |row: Row| row.offset as i64 + 4;
        let branch = self.source.row(index);
        let target = after(branch) + 4 * i64::from(offset);
        let section = self.source.section_of(index);
        let before = self.rows.partition_point(|row| (row.0, i64::from(row.1)) <= (section, target));
        let moved = match self.rows[..before].last().filter(|place| place.0 == section) {
            Some(&(_, start, holder)) => {
                let (start, holder) = (i64::from(start), holder as usize);
                let (size, there) = (self.source.row(holder).bytes.len() as i64, column.row(holder));
                let growth = if target - start >= size { there.bytes.len() as i64 - size } else { 0 };
                there.offset as i64 + (target - start) + growth
            }
            None => target,
        };
        i16::try_from((moved - after(column.row(index))) / 4).ok()
    }
}
