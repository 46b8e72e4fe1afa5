//! `gfxasm check`, and what `gfxasm compare --with` shares with it.

mod command;
pub mod difference;
mod figures;
mod reading;

pub use self::command::{Arguments, run};
pub use self::reading::{Checked, Reading};
