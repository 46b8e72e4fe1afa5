//! Hex on several targets. There is a row wherever an instruction starts in any column.

use gfxasm_codec::Target;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::translate::{Status, TargetInstruction};
use gfxasm_import::HexDump;

use super::cell::Cell;
use super::column::{Column, registers};
use super::rows::dwords;
use super::settings::Settings;

pub(super) struct Dump {
    pub hex: HexDump,
    pub words: Vec<u32>,
    /// For each column and dword, whether an instruction starts there.
    starts: Vec<Vec<bool>>,
    /// The offset of each row, in bytes.
    pub rows: Vec<u32>,
}

impl Dump {
    pub fn new(hex: HexDump, settings: &Settings) -> (Dump, Vec<Column>) {
        let (size, words) = (hex.code.bytes().len(), dwords(hex.code.bytes()));
        let (mut columns, mut starts) = (Column::all(settings, hex.detection.target), Vec::new());
        for column in &mut columns {
            starts.push(walk(&words, size, column));
        }
        let mut rows = Vec::new();
        for at in 0..size.div_ceil(4) {
            if starts.iter().any(|column| column.get(at) != Some(&false)) {
                rows.push(4 * at as u32);
            }
        }
        (Dump { hex, words, starts, rows }, columns)
    }

    /// Cuts the code where a column's instructions start.
    pub fn for_each_piece<'a>(&'a self, column: usize, visit: &mut dyn FnMut(&'a [u8])) {
        let (code, mut start) = (self.hex.code.bytes(), 0);
        for at in 1..=code.len().div_ceil(4) {
            if self.starts[column].get(at) != Some(&false) {
                visit(&code[start..code.len().min(4 * at)]);
                start = 4 * at;
            }
        }
    }

    pub fn cell(&self, row: usize, column: usize, target: Target) -> Cell<'_> {
        let offset = self.rows[row] as usize;
        let rest = &self.hex.code.bytes()[offset..];
        match self.starts[column].get(offset / 4) {
            Some(true) => reading(&self.words[offset / 4..], rest, offset, target),
            Some(false) => Cell { status: Status::Continued, offset, ..Cell::default() },
            None => {
                let note = "less than a dword".to_owned();
                Cell { status: Status::Data, offset, bytes: rest, reference: rest, note, ..Cell::default() }
            }
        }
    }
}

/// Finds where instructions start, and adds up the column's totals.
fn walk(words: &[u32], size: usize, column: &mut Column) -> Vec<bool> {
    let (mut starts, mut at) = (vec![false; words.len()], 0);
    while at < words.len() {
        let decoded = decode(&words[at..], column.target);
        match decoded {
            Decoded::Instruction(instruction) => {
                column.count(&registers([&TargetInstruction::new(instruction, column.target)]))
            }
            _ => column.missing += 1,
        }
        starts[at] = true;
        at += decoded.dwords();
    }
    column.size = size;
    starts
}

/// What the start of some code is on a target. `words` and `bytes` are the same code, and not empty.
pub(super) fn reading<'a>(words: &[u32], bytes: &'a [u8], offset: usize, target: Target) -> Cell<'a> {
    let decoded = decode(words, target);
    let (text, problem) = decoded.printed(words, target);
    let problem = problem.unwrap_or_default();
    let bytes = &bytes[..4 * decoded.dwords()];
    let (status, format, targeted) = match decoded {
        Decoded::Instruction(instruction) => {
            (Status::AsWritten, instruction.format_name(), Some(TargetInstruction::new(instruction, target)))
        }
        Decoded::Unknown { format, .. } => (Status::Missing, format.map_or("", |format| format.shown), None),
        Decoded::CutOff { format, .. } => (Status::Missing, format.shown, None),
    };
    let note = problem.split(';').next().unwrap_or_default().to_owned();
    let warning = targeted.is_some() && !note.is_empty();
    Cell {
        status,
        offset,
        format,
        bytes,
        text,
        note,
        detail: problem,
        warning,
        reference: bytes,
        targeted,
        ..Cell::default()
    }
}
