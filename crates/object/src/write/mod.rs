//! Writes a module as an ELF file, as it is or linked.

mod dynamic;
mod link;
mod output;
mod parts;
mod relocatable;
mod segments;
mod shared;

pub use self::link::LinkError;
pub use self::relocatable::relocatable;
pub use self::shared::{Linked, self_contained, shared};
