//! `gfxasm run`

mod command;
mod json;
mod program;
mod saves;
mod text;

pub use self::command::{Arguments, run};
