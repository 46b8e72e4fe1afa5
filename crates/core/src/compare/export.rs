//! A column in the forms that people take away.

use std::collections::{HashMap, HashSet};

use super::program::{Program, decoded, statement};
use super::{Body, Comparison, Status, dwords};
use crate::disassembly::HEADER;
use crate::export::{write_c, write_hex};
use crate::syntax::cursor::Cursor;
use crate::{Assembly, Row, RowKind, disassemble, disassemble_instruction};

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
        let rows = rows_in_order(code);
        // The label that a row defines, and the label at each place.
        let (mut defined, mut labels, mut names) = (HashMap::new(), HashMap::new(), HashSet::new());
        for (index, row) in rows.iter().filter(|(_, row)| row.kind == RowKind::Label) {
            if let Some(name) =
                Cursor::new(statement(row, &self.text), 0).identifier().filter(|name| names.insert(*name))
            {
                defined.insert(index, name);
                labels.entry((row.section, row.offset as i64)).or_insert(name);
            }
        }
        let mut text =
            format!("{HEADER}{}, wave{}\n; {}\n", head.target, head.target.wave().lanes(), head.summary());
        for (index, row) in &rows {
            text.extend(defined.get(index).map(|name| format!("{name}:\n")));
            let Ok(shown) = program.rows.binary_search(&(*index as u32)) else { continue };
            let cell = self.cell(shown, column);
            let mut rest = cell.bytes;
            if let Some(placed) = cell.placed {
                let words = placed.instruction.words();
                let offset = placed
                    .instruction
                    .branch_offset()
                    .filter(|_| placed.has_fixup && code.relocation(*index).is_none());
                let label = offset.and_then(|offset| {
                    labels.get(&(row.section, row.offset as i64 + 4 + 4 * i64::from(offset)))
                });
                // A listing's words may have bits that no text gives.
                let as_data =
                    disassemble_instruction(words, head.target).filter(|(text, _)| text.starts_with('.'));
                let line = as_data.map_or_else(|| placed.text(label.copied()), |(text, _)| text);
                let is_notable =
                    cell.status == Status::Adapted || cell.warning || code.relocation(*index).is_some();
                let remark = if is_notable { format!(" ; {}", one_line(&cell.note)) } else { String::new() };
                text.extend(["    ", &line, &remark, "\n"]);
                rest = &rest[4 * words.len()..];
            } else if matches!(cell.status, Status::Missing | Status::Error) {
                let reason = if cell.note.is_empty() { "an error in the source" } else { &cell.note };
                text += &format!(
                    "    ; missing ({}): {}\n",
                    one_line(reason),
                    one_line(statement(row, &self.text))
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

/// The rows of the sections that make up the code, with their indices, in the order of the code.
fn rows_in_order(code: &Assembly) -> Vec<(usize, Row<'_>)> {
    let mut sections = HashMap::new();
    for section in code.code_rows().map(|row| row.section).chain([".text"]) {
        let next = sections.len();
        sections.entry(section).or_insert(next);
    }
    let mut rows: Vec<(usize, Row)> =
        code.rows().enumerate().filter(|(_, row)| sections.contains_key(row.section)).collect();
    rows.sort_unstable_by_key(|(index, row)| {
        (sections[row.section], row.offset, !row.bytes.is_empty(), *index)
    });
    rows
}

/// Keeps the user's text inside the comment or table cell that it is put in.
pub(super) fn one_line(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

pub(super) fn numbers(bytes: &[u8], as_dwords: bool, prefix: &str, separator: &str) -> String {
    let numbers: Vec<String> = match as_dwords {
        true => dwords(bytes).map(|dword| format!("{prefix}{dword:08x}")).collect(),
        false => bytes.iter().map(|byte| format!("{prefix}{byte:02x}")).collect(),
    };
    numbers.join(separator)
}
