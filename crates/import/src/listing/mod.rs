//! Finds the statements in a paste, and drops what surrounds them.

mod found;
mod listed;
mod names;
mod reader;

pub(crate) use self::listed::{Listed, ListedLine};
pub(crate) use self::reader::{Extent, Extraction, extract, is_left_over};
