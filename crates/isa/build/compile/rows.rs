//! Reads the rows of operations, and spells out the families among them.

use std::collections::HashSet;

use super::Result;
use super::source::{Data, Entry, number};

pub const FIRST_GENERATION: i64 = 6;
const GENERATIONS: usize = 5;

/// An opcode, and its format where that is not the section's.
pub type Cell<'a> = (Option<&'a str>, i64);

/// One operation.
#[derive(Clone)]
pub struct Row<'a> {
    pub entry: &'a Entry,
    pub name: String,
    /// The section's formats. A processor uses the first that it has.
    pub formats: &'a [String],
    pub cells: Vec<Option<Cell<'a>>>,
    pub signature: &'a str,
    /// Arguments and flags.
    pub words: Vec<String>,
    /// The lines of the family members that it is made from.
    pub members: Vec<&'a Entry>,
}

pub fn read(data: &Data) -> Result<Vec<Row<'_>>> {
    let mut rows = Vec::new();
    let mut formats: &[String] = &[];
    for entry in &data.entries {
        if entry.word(0)? == "section" {
            formats = entry.rest(1);
        } else if entry.is_row() {
            let signature = entry.word(1 + GENERATIONS)?;
            let cells = entry.locate(cells(&entry.words[1..=GENERATIONS]))?;
            let (name, words) = (entry.words[0].clone(), entry.rest(2 + GENERATIONS).to_vec());
            spell_out(
                data,
                Row { entry, name, formats, cells, signature, words, members: Vec::new() },
                &mut rows,
            )?;
        }
    }
    let mut names = HashSet::new();
    match rows.iter().find(|row| !names.insert(&row.name)) {
        Some(row) => row.entry.fail(format!("`{}` has two rows", row.name)),
        None => Ok(rows),
    }
}

/// `-` is "none here", and `.` is "as in the generation before".
fn cells(words: &[String]) -> Result<Vec<Option<Cell<'_>>>> {
    let mut cells: Vec<Option<Cell>> = Vec::new();
    for word in words {
        cells.push(match word.as_str() {
            "-" => None,
            "." => Some(cells.last().copied().flatten().ok_or("`.` must follow an opcode")?),
            opcode => Some(cell(opcode)?),
        });
    }
    Ok(cells)
}

pub fn cell(text: &str) -> Result<Cell<'_>> {
    match text.split_once(':') {
        Some((format, opcode)) => Ok((Some(format), number(opcode)?)),
        None => Ok((None, number(text)?)),
    }
}

/// Replaces each `{family}` in the name by each member, which adds to the opcodes and the flags.
fn spell_out<'a>(data: &'a Data, row: Row<'a>, rows: &mut Vec<Row<'a>>) -> Result<()> {
    let Some((stem, (family, ending))) =
        row.name.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
    else {
        rows.push(row);
        return Ok(());
    };
    for member in &row.entry.locate(data.get("family", family))?.children {
        let count = member.rest(1).iter().take_while(|word| !word.starts_with(char::is_alphabetic)).count();
        let steps = member.locate(cells(&member.words[1..=count]))?;
        let mut one = row.clone();
        one.name = format!("{stem}{}{ending}", member.word(0)?.trim_matches('\''));
        for (generation, cell) in one.cells.iter_mut().enumerate() {
            let step = steps.get(generation).or(steps.last()).copied().flatten();
            *cell = cell.zip(step).map(|((format, opcode), (_, step))| (format, opcode + step));
        }
        one.words.extend_from_slice(member.rest(1 + count));
        one.members.push(member);
        spell_out(data, one, rows)?;
    }
    Ok(())
}
