//! From a code object back to a source that makes an equal one.

mod contents;
mod data;
mod heading;
mod instruction;
mod kernels;
mod names;
mod program;

pub use self::program::{Restored, restore};
