//! Compiles the data files of `gfxasm-isa` to Rust source. docs/tables.md describes their notation.
//!
//! This crate is internal to gfxasm and may change in any release.

mod caveats;
mod checks;
mod condition;
mod descriptions;
mod descriptors;
mod differences;
mod effects;
mod emit;
mod field;
mod formats;
mod forms;
mod generations;
mod glossary;
mod hazards;
mod items;
mod modifiers;
mod names;
mod operands;
mod operations;
mod packed;
mod patterns;
mod processor_table;
mod processors;
mod pseudocode;
mod rows;
mod signatures;
mod sorts;
mod source;
mod spellings;

pub use emit::Generated;
use emit::Output;
pub use source::read_folder;
use source::{Data, Result};

/// Takes the name and text of each file. An error starts with a file's name and a line.
pub fn compile(files: &[(String, String)]) -> Result<Generated> {
    let data = Data::parse(files)?;
    let mut out = Output::default();
    let processors = processors::read(&data)?;
    let layouts = formats::read(&data, &processors, &mut out)?;
    let rows = rows::read(&data, &processors)?;
    let forms = forms::expand(&data, &processors, &layouts, &rows, &mut out)?;
    let row_processors = forms.processors_of_rows(rows.len());
    let mut descriptions = descriptions::expand(&data, &processors, &rows, &row_processors)?;
    let caveats = caveats::read(&data, &processors, &rows)?;
    checks::mark(&data, &rows, &mut descriptions)?;
    caveats::add_notes(&caveats, &row_processors, &mut descriptions);
    names::emit(&data, &processors, &mut out)?;
    packed::emit(&data, &processors, &mut out)?;
    spellings::emit(&data, &mut out)?;
    differences::emit(&data, &processors, &mut out)?;
    descriptors::emit(&data, &processors, &rows, &mut out)?;
    caveats::emit(&caveats, &mut out);
    glossary::emit(&data, &mut out)?;
    checks::emit(&data, &mut out);
    forms.emit(&mut out);
    hazards::emit(&data, &processors, &mut out)?;
    let cases = sorts::emit(&data, &processors, &rows, &mut out)?;
    operations::emit(&data, &rows, &forms, &descriptions, &cases, &mut out)?;
    processor_table::emit(&data, &processors, &layouts, &forms.padding, &mut out);
    let subjects = (0..rows.len()).map(|index| pseudocode::Subject {
        row: &rows[index],
        description: &descriptions[index],
        names: &forms.names[index],
        processors: row_processors[index],
    });
    Ok(Generated { behaviours: pseudocode::compile(&data, subjects)?, ..out.finish() })
}
