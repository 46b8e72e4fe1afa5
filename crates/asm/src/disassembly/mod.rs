//! Decodes a whole run of bytes, so that its text assembles back to every one of them.

mod item;
mod plan;
mod printed;
mod text;
mod walk;

pub use self::item::{Item, ItemKind};
pub use self::plan::{Disassembly, disassemble};
pub use self::text::HEADER;
