//! From a program that was read for it to an object file.

mod descriptors;
mod file;
mod identity;
mod notes;
mod symbols;

pub use self::descriptors::DescriptorBlock;
pub use self::file::ObjectKind;
