//! Reads a source into rows. [`reader`] sends each statement to the part that knows it, and the parts
//! write to a [`builder`].

mod arguments;
mod attributes;
mod blocks;
mod builder;
mod conditions;
mod data;
mod declare;
mod directive;
mod expansion;
mod files;
mod functions;
mod instructions;
mod macros;
mod predefined;
mod reader;
mod reporter;
mod sections;
mod switching;

pub use self::arguments::symbol_name;
pub use self::directive::{Block, Conditional, Directive};
pub use self::instructions::Visit;
pub(crate) use self::reader::read;
pub use self::reader::visit_instructions;
