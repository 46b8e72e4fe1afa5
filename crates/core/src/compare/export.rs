//! A column in the forms that people take away.

use std::fmt::Write;

use super::program::{Program, decoded, statement};
use super::{Body, Comparison, Status};
use crate::disassembly::HEADER;
use crate::export::{write_c, write_hex};
use crate::names::Names;
use crate::syntax::cursor::Cursor;
use crate::{Assembly, RowKind, disassemble, disassemble_instruction};

/// In bytes: the longest instruction.
const LONGEST_LINE: usize = 4 * gfxasm_isa::MAX_DWORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Export {
    /// Hex dwords, one row to a line.
    Dwords,
    /// Hex bytes in memory order, one row to a line.
    Bytes,
    /// A C array.
    C,
    /// Text that assembles on the column's target to the column's code.
    Assembly,
    Binary,
}

impl Comparison {
    /// A column's code. Rows that are missing there are left out, and the forms that have comments
    /// say so. All but `Binary` are UTF-8.
    pub fn export(&self, column: usize, form: Export) -> Vec<u8> {
        let code = match &self.body {
            Body::Program(program) => program.column(column).code(),
            Body::Dump(dump) => dump.hex.code.bytes(),
        };
        let head = &self.columns[column];
        let mut text = String::new();
        match (form, &self.body) {
            (Export::Binary, _) => return code.to_vec(),
            (Export::Dwords, _) => {
                _ = write_hex(&mut text, self.pieces(column).into_iter().map(|piece| (piece.0, "")))
            }
            (Export::Bytes, _) => {
                for bytes in self.pieces(column).into_iter().flat_map(|piece| piece.0.chunks(LONGEST_LINE)) {
                    text.extend([&numbers(bytes, false, "", " "), "\n"]);
                }
            }
            (Export::C, _) => {
                let pieces = self.pieces(column);
                let comment = |&(bytes, is_instruction): &(&[u8], bool)| {
                    decoded(bytes, head.target)
                        .filter(|_| is_instruction)
                        .map(|placed| placed.text(None))
                        .unwrap_or_default()
                };
                let comments: Vec<String> = pieces.iter().map(comment).collect();
                text = format!("// {}: {}\n", head.title(), head.summary());
                _ = write_c(
                    &mut text,
                    code.len(),
                    pieces.iter().zip(&comments).map(|(piece, comment)| (piece.0, comment.as_str())),
                );
            }
            (Export::Assembly, Body::Program(program)) => text = self.assembly(program, column),
            (Export::Assembly, Body::Dump(dump)) => {
                text = disassemble(&dump.hex.code, head.target).to_assembly()
            }
        }
        text.into_bytes()
    }

    /// The column's code, row by row, and whether each row is an instruction.
    fn pieces(&self, column: usize) -> Vec<(&[u8], bool)> {
        match &self.body {
            Body::Program(program) => program
                .column(column)
                .code_rows()
                .map(|row| (row.bytes, row.kind == RowKind::Instruction))
                .collect(),
            Body::Dump(dump) => dump.pieces(column).map(|bytes| (bytes, true)).collect(),
        }
    }

    /// One line for each row, with macros expanded and symbols replaced by their values. Labels keep
    /// their names, so far as those are unique.
    fn assembly(&self, program: &Program, column: usize) -> String {
        let (code, head) = (program.column(column), &self.columns[column]);
        let mut rows = code.row_order();
        rows.retain(|&(section, _)| code.is_output(section));
        let labels = labels(code, &rows, &self.text);
        let mut coming = labels.iter().peekable();
        let mut text =
            format!("{HEADER}{}, wave{}\n; {}\n", head.target, head.target.wave().lanes(), head.summary());
        for (section, index) in rows {
            if let Some(label) = coming.next_if(|label| label.row == index) {
                text = text + label.name + ":\n";
            }
            let Ok(shown) = program.rows.binary_search(&(index as u32)) else { continue };
            let (row, is_relocated) = (code.row(index), code.relocation(index).is_some());
            let cell = self.cell(shown, column);
            // A branch to a label that is not defined is an error, and still has its bytes.
            let mut rest = row.bytes;
            if let Some(placed) = cell.placed {
                let words = placed.instruction.words();
                let offset = placed.instruction.branch_offset().filter(|_| placed.has_fixup && !is_relocated);
                let label = offset.and_then(|offset| {
                    let place = (section, row.offset as i64 + 4 + 4 * i64::from(offset));
                    let first = labels.get(labels.partition_point(|label| label.place < place))?;
                    (first.place == place).then_some(first.name)
                });
                // A listing's words may have bits that no text gives.
                let as_data =
                    disassemble_instruction(words, head.target).filter(|(text, _)| text.starts_with('.'));
                let line = as_data.map_or_else(|| placed.text(label), |(text, _)| text);
                let is_notable = cell.status == Status::Adapted || cell.warning || is_relocated;
                let remark = if is_notable { format!(" ; {}", one_line(&cell.note)) } else { String::new() };
                text.extend(["    ", &line, &remark, "\n"]);
                rest = &rest[4 * words.len()..];
            } else if matches!(cell.status, Status::Missing | Status::Error) {
                let reason = if cell.note.is_empty() { "an error in the source" } else { &cell.note };
                text += &format!(
                    "    ; missing ({}): {}\n",
                    one_line(reason),
                    one_line(statement(&row, &self.text))
                );
            }
            let as_dwords = rest.len().is_multiple_of(4);
            for bytes in rest.chunks(LONGEST_LINE) {
                text.extend([
                    if as_dwords { "    .long " } else { "    .byte " },
                    &numbers(bytes, as_dwords, "0x", ", "),
                    "\n",
                ]);
            }
        }
        text
    }
}

struct Label<'a> {
    row: usize,
    /// The section and the offset.
    place: (u32, i64),
    name: &'a str,
}

/// The first label of each name in `rows`, which are in the order of their addresses.
fn labels<'a>(code: &'a Assembly, rows: &[(u32, usize)], text: &'a str) -> Vec<Label<'a>> {
    let (mut labels, mut names) = (Vec::new(), Names::default());
    for &(section, index) in rows {
        let row = code.row(index);
        if row.kind == RowKind::Label
            && let Some(name) = Cursor::new(statement(&row, text), 0).identifier()
            && names.add(name).1
        {
            labels.push(Label { row: index, place: (section, row.offset as i64), name });
        }
    }
    labels
}

/// Keeps the user's text inside the comment or table cell that it is put in.
pub(super) fn one_line(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

fn numbers(bytes: &[u8], as_dwords: bool, prefix: &str, separator: &str) -> String {
    let mut text = String::new();
    for number in bytes.chunks(if as_dwords { 4 } else { 1 }) {
        text += if text.is_empty() { "" } else { separator };
        text += prefix;
        number.iter().rev().for_each(|byte| _ = write!(text, "{byte:02x}"));
    }
    text
}
