//! From the text of the data files to Rust source. docs/tables.md describes the notation.

mod condition;
mod descriptions;
mod differences;
mod emit;
mod formats;
mod forms;
mod glossary;
mod items;
mod names;
mod pack;
mod processors;
mod rows;
mod signatures;
mod source;
mod spellings;

// The same field arithmetic and templates serve the build and the finished tables.
#[path = "../../src/field.rs"]
#[allow(dead_code)]
mod field;
#[path = "../../src/template.rs"]
mod template;

use std::path::Path;

use emit::Output;
use source::Data;

type Result<T> = std::result::Result<T, String>;

/// The name and text of every file under `folder`, in a stable order.
pub fn read_folder(folder: &Path) -> Result<Vec<(String, String)>> {
    let describe = |error: std::io::Error| format!("{}: {error}", folder.display());
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(describe)? {
        let path = entry.map_err(describe)?.path();
        if path.is_dir() {
            files.extend(read_folder(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "txt") {
            files.push((path.display().to_string(), std::fs::read_to_string(&path).map_err(describe)?));
        }
    }
    files.sort();
    Ok(files)
}

pub fn compile(files: &[(String, String)]) -> Result<String> {
    let data = Data::parse(files)?;
    let mut out = Output::default();
    let processors = processors::read(&data)?;
    let layouts = formats::read(&data, &processors, &mut out)?;
    let rows = rows::read(&data)?;
    let forms = forms::expand(&data, &processors, &layouts, &rows, &mut out)?;
    names::emit(&data, &processors, &mut out)?;
    spellings::emit(&data, &mut out)?;
    differences::emit(&data, &processors, &mut out)?;
    glossary::emit(&data, &rows, &mut out)?;
    descriptions::emit(&data, &processors, &rows, &mut out)?;
    forms.emit(&data, &rows, &mut out)?;
    processors::emit(&data, &processors, &layouts, &forms.padding, &mut out);
    Ok(out.finish())
}
