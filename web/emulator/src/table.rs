//! Rows of values, of which the page asks only for those on the screen.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};
use tsify::Tsify;

/// The rows that are wanted.
#[derive(Clone, Copy, Deserialize, Tsify)]
pub struct Window {
    first: usize,
    count: usize,
    /// The rows at either end that are not on the screen.
    margin: usize,
}

#[derive(Serialize, Tsify)]
pub struct ValueTable {
    /// The heads of the columns.
    pub heads: Vec<String>,
    /// All rows, of which `rows` begin at `first`.
    pub count: usize,
    pub first: usize,
    pub rows: Vec<Row>,
    /// The last row that the last step has changed.
    pub lit: Option<usize>,
}

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub name: String,
    /// Of each cell, such as `f32` or `f16x2`.
    pub type_name: String,
    /// What else there is to know about the row.
    pub remark: String,
    pub is_approximate: bool,
    /// With tabs between them, since a string for each is slow to make and to send. Empty for what nothing has
    /// written.
    #[serde(serialize_with = "joined")]
    #[tsify(type = "string")]
    pub cells: Vec<String>,
    /// A digit for each cell.
    #[serde(serialize_with = "digits")]
    #[tsify(type = "string")]
    pub changed: Vec<bool>,
    /// The same, if the cells are lanes.
    #[serde(serialize_with = "digits")]
    #[tsify(type = "string")]
    pub active: Vec<bool>,
}

impl Window {
    /// Moves to have a row in its middle, unless that is on the screen.
    pub fn around(self, row: usize) -> Window {
        let is_seen =
            row.checked_sub(self.first + self.margin).is_some_and(|at| at + 2 * self.margin < self.count);
        if is_seen { self } else { Window { first: row.saturating_sub(self.count / 2), ..self } }
    }

    /// Its part of so many rows. It moves up where they have become fewer.
    pub fn within(self, rows: usize) -> Range<usize> {
        let end = self.first.saturating_add(self.count).min(rows);
        end.saturating_sub(self.count)..end
    }
}

pub fn flags(mask: u64, count: usize) -> Vec<bool> {
    (0..count).map(|bit| mask >> bit & 1 == 1).collect()
}

fn joined<S: Serializer>(cells: &[String], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&cells.join("\t"))
}

fn digits<S: Serializer>(flags: &[bool], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&String::from_iter(flags.iter().map(|&flag| if flag { '1' } else { '0' })))
}
