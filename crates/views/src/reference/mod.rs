//! The instruction reference: pages, search and differences, all made from the assembler's tables.
//!
//! This module is internal to gfxasm's own front ends, and may change in any release. What stays is
//! described in docs/reference.md: the routes of the pages, and the JSON.

mod brief;
mod changes;
mod codes;
mod descriptors;
mod differences;
mod distinct;
mod entry;
mod example;
mod format_variants;
mod formats;
mod hazards;
mod index;
mod lookup;
mod markup;
mod modifiers;
mod opcode_map;
mod page;
mod processors;
mod prose;
mod pseudocode;
mod ranking;
mod related;
mod routes;
mod schema;
mod search;
mod section;
mod spellings;
mod syntax;
mod tables;
mod trial;

pub use self::changes::opcode_map;
pub use self::descriptors::read_descriptor;
pub use self::differences::Differences;
pub use self::page::{
    Block, DescriptorFields, Diagram, DiagramField, Fact, MachineCode, Match, OpcodePlace, OpcodeState, Page,
    Tab, Table, Trial, Usage,
};
pub use self::prose::{Inline, Prose};
pub use self::routes::page;
pub use self::search::{Filters, Hit, filter_choices, results, search};
pub use self::tables::{hits_json, tables_json};
