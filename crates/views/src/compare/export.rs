//! A column in the forms that people take away.

use std::collections::HashSet;
use std::fmt::Write;

use gfxasm_asm::disassembly::HEADER;
use gfxasm_asm::export::{push_number, write_c, write_hex};
use gfxasm_asm::{Program, RowKind};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::{Target, disassemble_instruction};
use gfxasm_import::disassemble;

use super::programs::Programs;
use super::rows::{decoded, statement};
use super::{Body, Comparison, Status};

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
            (Export::Dwords | Export::Bytes | Export::C, _) => {
                let pieces = self.pieces(column, form == Export::C);
                let pieces = pieces.iter().map(|(bytes, comment)| (*bytes, comment.as_str()));
                if form == Export::C {
                    text = format!("//{}// {}\n", &header(head.target)[1..], head.summary());
                    _ = write_c(&mut text, code.len(), pieces);
                } else if form == Export::Dwords {
                    _ = write_hex(&mut text, pieces);
                } else {
                    pieces.for_each(|(bytes, _)| write_numbers(&mut text, bytes, 1, ["", "", " "]));
                }
            }
            (Export::Assembly, Body::Program(program)) => text = self.assembly(program, column),
            (Export::Assembly, Body::Dump(dump)) => {
                text = disassemble(&dump.hex.code, head.target).to_assembly()
            }
        }
        text.into_bytes()
    }

    /// The same as a file, in which hex also says what it is for.
    #[doc(hidden)]
    pub fn export_file(&self, column: usize, form: Export) -> Vec<u8> {
        let is_bare = matches!(form, Export::Dwords | Export::Bytes);
        let head = if is_bare { header(self.columns[column].target) } else { String::new() };
        [head.into_bytes(), self.export(column, form)].concat()
    }

    /// The column's code, row by row. `with_text` adds the text of each instruction.
    fn pieces<'a>(&'a self, column: usize, with_text: bool) -> Vec<(&'a [u8], String)> {
        let (mut pieces, target) = (Vec::new(), self.columns[column].target);
        let mut add = |mut bytes: &'a [u8], is_instruction: bool| {
            // A row may have become several instructions.
            while let Some(targeted) = (with_text && is_instruction).then(|| decoded(bytes, target)).flatten()
            {
                let Some(own) = bytes.split_off(..4 * targeted.instruction.words().len()) else { break };
                pieces.push((own, targeted.text(None)));
            }
            pieces.extend((!bytes.is_empty()).then(|| (bytes, String::new())));
        };
        match &self.body {
            Body::Program(program) => {
                let code = program.column(column);
                for (section, index) in code.row_order() {
                    let row = code.row(index);
                    if code.is_output(section) && !row.bytes.is_empty() {
                        add(row.bytes, row.kind == RowKind::Instruction);
                    }
                }
            }
            Body::Dump(dump) => dump.for_each_piece(column, &mut |bytes| add(bytes, true)),
        }
        pieces
    }

    /// One line for each row, with macros expanded and symbols replaced by their values. Labels keep
    /// their names, so far as those are unique.
    fn assembly(&self, program: &Programs, column: usize) -> String {
        let (code, head) = (program.column(column), &self.columns[column]);
        let rows = code.row_order();
        let labels = labels(code, &rows, &self.text);
        let mut coming = labels.iter().peekable();
        let mut text = format!("{}; {}\n", header(head.target), head.summary());
        for (section, index) in rows {
            if !code.is_output(section) {
                continue;
            }
            if let Some(label) = coming.next_if(|label| label.row == index) {
                text = text + label.name + ":\n";
            }
            let Ok(shown) = program.rows.binary_search(&(index as u32)) else { continue };
            let (row, is_relocated) = (code.row(index), code.relocation(index).is_some());
            let cell = self.cell(shown, column);
            // A branch to a label that is not defined is an error, and still has its bytes.
            let mut rest = row.bytes;
            if let Some(targeted) = cell.targeted {
                let words = targeted.instruction.words();
                let offset =
                    targeted.instruction.branch_offset().filter(|_| targeted.has_fixup && !is_relocated);
                let label = offset.and_then(|offset| {
                    let place = (section, row.offset as i64 + 4 + 4 * i64::from(offset));
                    let first = labels.get(labels.partition_point(|label| label.place < place))?;
                    (first.place == place).then_some(first.name)
                });
                // A listing's words may have bits that no text gives.
                let as_data =
                    disassemble_instruction(words, head.target).filter(|(text, _)| text.starts_with('.'));
                let line = as_data.map_or_else(|| targeted.text(label), |(text, _)| text);
                let is_notable = cell.status == Status::Adapted || cell.warning || is_relocated;
                let remark = if is_notable { format!(" ; {}", one_line(&cell.note)) } else { String::new() };
                _ = writeln!(text, "    {line}{remark}");
                rest = &rest[4 * words.len()..];
                for later in &cell.following {
                    _ = writeln!(text, "    {}", later.text(None));
                    rest = &rest[4 * later.instruction.words().len()..];
                }
            } else if matches!(cell.status, Status::Missing | Status::Error) {
                let reason = if cell.note.is_empty() { "an error in the source" } else { &cell.note };
                text += &format!(
                    "    ; missing ({}): {}\n",
                    one_line(reason),
                    one_line(statement(&row, &self.text))
                );
            }
            let (size, directive) =
                if rest.len().is_multiple_of(4) { (4, "    .long ") } else { (1, "    .byte ") };
            write_numbers(&mut text, rest, size, [directive, "0x", ", "]);
        }
        text
    }
}

/// The comment that makes a text open on its target.
fn header(target: Target) -> String {
    format!("{HEADER}{target}, wave{}\n", target.wave().lanes())
}

struct Label<'a> {
    row: usize,
    /// The section and the offset.
    place: (u32, i64),
    name: &'a str,
}

/// The first label of each name in `rows`, which are in the order of their addresses.
fn labels<'a>(code: &'a Program, rows: &[(u32, usize)], text: &'a str) -> Vec<Label<'a>> {
    let (mut labels, mut names) = (Vec::new(), HashSet::new());
    for &(section, index) in rows {
        let row = code.row(index);
        if row.kind == RowKind::Label
            && code.is_output(section)
            && let Some(name) = Cursor::new(statement(&row, text), 0).identifier()
            && names.insert(name)
        {
            labels.push(Label { row: index, place: (section, row.offset as i64), name });
        }
    }
    labels
}

/// Keeps the user's text inside the comment or table cell that it is put in.
pub(super) fn one_line(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        let is_break = character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
        line.push(if is_break { ' ' } else { character });
    }
    line
}

/// Lines of numbers in hex, each of `size` bytes.
fn write_numbers(text: &mut String, bytes: &[u8], size: usize, [lead, prefix, separator]: [&str; 3]) {
    for line in bytes.chunks(LONGEST_LINE) {
        for (at, number) in line.chunks(size).enumerate() {
            *text += if at == 0 { lead } else { separator };
            *text += prefix;
            push_number(text, number);
        }
        text.push('\n');
    }
}
