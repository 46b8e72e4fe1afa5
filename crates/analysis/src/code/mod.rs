//! A program as the analyses see it: instructions, functions, blocks and loops.

mod facts;
mod graph;
mod listing;
mod loops;
mod registers;

pub(crate) use self::facts::{Facts, Use};
pub(crate) use self::graph::Graph;
pub(crate) use self::listing::{Listing, Routine, Step};
pub(crate) use self::loops::Loops;
pub(crate) use self::registers::{RegisterSet, Slots};
