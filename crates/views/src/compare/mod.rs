//! One text on several processors, side by side: the same operations, or the same bytes.
//!
//! Building a [`Comparison`] only encodes. Notes and texts are worked out for the cells that are
//! asked for.
//!
//! ```
//! use gfxasm_views::compare::{Comparison, Settings};
//!
//! let comparison = Comparison::new("v_fma_f32 v1, -v1, s2, 1.0", &Settings::default());
//! let hex = [0, 1, 2].map(|column| comparison.cell(0, column).hex());
//! assert_eq!(hex, ["d2960001 23c80501", "d1cb0001 23c80501", "d54b0001 23c80501"]);
//! ```

mod assist;
mod branches;
mod builder;
mod cell;
mod column;
mod counterparts;
mod dump;
mod export;
mod flip;
mod glance;
mod inspection;
mod listed_words;
mod markdown;
mod programs;
mod rows;
mod settings;

use std::ops::Range;

pub use self::cell::Cell;
pub use self::column::Column;
use self::counterparts::Counterparts;
use self::dump::Dump;
pub use self::export::Export;
#[doc(hidden)]
pub use self::glance::{Glance, Origin, Unchanged};
use self::programs::Programs;
pub use self::settings::Settings;
#[doc(hidden)]
pub use crate::editor::{Completion, Completions, Help, Token, TokenKind};
#[doc(hidden)]
pub use crate::inspect::{BitField, Encoding, FieldRole, Inspection, PackedOperand};
use crate::text_index::TextIndex;
use gfxasm_analysis::Shortfall;
use gfxasm_asm::{EncodingCache, RowKind, Setup};
use gfxasm_codec::Diagnostic;

pub use gfxasm_codec::translate::{Status, Translation, translate};
use gfxasm_import::{
    Detection, Fetched, FileSet, InputKind, Paste, Survey, assemble_declared, assemble_paste, read_pasted_hex,
};

/// Each column holds the code again, and each cell shows its bytes.
const MOST_CODE_BYTES: usize = 32 << 20;

/// Assembly or hex on several targets. Lines, rows and columns count from zero, and methods that
/// take a row or a column panic if there is no such one.
pub struct Comparison {
    /// The text as the assembler reads it, with odd characters and block comments blanked.
    text: String,
    /// The same with its block comments, if it has any.
    commented: Option<String>,
    lines: TextIndex,
    columns: Vec<Column>,
    body: Body,
}

enum Body {
    Program(Box<Programs>),
    Dump(Box<Dump>),
}

/// An instruction, some data or a faulty line: whatever has a cell in each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'a> {
    pub line: usize,
    /// The statement. Hex has none.
    pub text: &'a str,
    /// The statement is not on its line, but comes from a macro or a repeat there.
    pub is_expansion: bool,
    /// The last label before this row and after the one above, with its colon; or nothing.
    pub label: &'a str,
}

/// What one comparison leaves for the next, so that an editor pays in full only for new statements.
/// The whole text is still read and laid out, and the result is that of [`Comparison::new`].
#[doc(hidden)]
#[derive(Default)]
pub struct Memory {
    encodings: EncodingCache,
    counterparts: Counterparts,
    /// For `.include` and `.incbin`, which `Comparison::new` has none for.
    pub files: FileSet,
}

impl Memory {
    pub fn compare(&mut self, source: &str, settings: &Settings) -> Comparison {
        let resolver = |name: &str| self.files.read(name);
        let fetched = Fetched::new(&resolver, &settings.source);
        let setup = Setup { files: (!self.files.is_empty()).then_some(&fetched), ..Setup::default() };
        let paste = Paste::new(source, settings.source.strict).with_setup(setup);
        let survey = Survey::of(&paste);
        let (text, whole) = (paste.source().code().to_owned(), paste.source().text());
        let commented = (whole != text).then(|| whole.to_owned());
        let detected = if settings.source.strict { InputKind::Assembly } else { survey.kind };
        let (body, columns) = match settings.kind.unwrap_or(detected) {
            InputKind::Assembly => {
                self.encodings.make_room(source.len());
                let assemble = if self.files.is_empty() { assemble_paste } else { assemble_declared };
                let assembly =
                    assemble(&paste, &survey, &settings.source, &mut self.encodings, MOST_CODE_BYTES);
                let (program, columns) = Programs::new(assembly, &text, settings, &mut self.counterparts);
                (Body::Program(Box::new(program)), columns)
            }
            InputKind::Hex => {
                let hex = read_pasted_hex(&paste, &survey, &settings.source);
                let (dump, columns) = Dump::new(hex, settings);
                (Body::Dump(Box::new(dump)), columns)
            }
        };
        Comparison { lines: TextIndex::new(whole), text, commented, columns, body }
    }
}

impl Comparison {
    pub fn new(source: &str, settings: &Settings) -> Comparison {
        Memory::default().compare(source, settings)
    }

    /// How the text was read.
    pub fn detection(&self) -> &Detection {
        match &self.body {
            Body::Program(program) => &program.detection,
            Body::Dump(dump) => &dump.hex.detection,
        }
    }

    /// What is wrong with the text on the processor that it was written for.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match &self.body {
            Body::Program(program) => program.source.diagnostics(),
            Body::Dump(dump) => &dump.hex.diagnostics,
        }
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Gives a warning to each cell that needs a wait state which the source lacks. It is apart from the rest,
    /// so that an editor need not wait for it.
    #[doc(hidden)]
    pub fn mark_missing_wait_states(&mut self) {
        if let Body::Program(program) = &mut self.body {
            program.find_shortfalls();
        }
    }

    /// The row and the column of each cell that has been given such a warning.
    #[doc(hidden)]
    pub fn missing_wait_states(&self) -> impl Iterator<Item = (usize, usize, &Shortfall)> {
        self.program().into_iter().flat_map(Programs::shortfalls)
    }

    /// How many rows a column leaves out because they have errors.
    #[doc(hidden)]
    pub fn faulty_rows(&self, column: usize) -> usize {
        let Body::Program(program) = &self.body else { return 0 };
        let (source, code) = (&program.source, program.column(column));
        let mut lines: Vec<usize> = source.faulty_rows().map(|row| row.line).collect();
        lines.dedup();
        let is_left_out = |&index: &usize| {
            source.row(index).kind == RowKind::Error && code.row(index).kind != RowKind::Instruction
        };
        lines.into_iter().flat_map(|line| source.rows_of_line(line)).filter(is_left_out).count()
    }

    pub fn row_count(&self) -> usize {
        match &self.body {
            Body::Program(program) => program.rows.len(),
            Body::Dump(dump) => dump.rows.len(),
        }
    }

    pub fn rows_of_line(&self, line: usize) -> Range<usize> {
        let (rows, wanted) = match &self.body {
            Body::Program(program) => (&program.rows, program.source.rows_of_line(line)),
            Body::Dump(dump) => (&dump.rows, dump.hex.bytes_of_line(line)),
        };
        let before = |limit: usize| rows.partition_point(|&row| (row as usize) < limit);
        before(wanted.start)..before(wanted.end)
    }

    /// Whether the line is understood, and is not code: a header, metadata and the like.
    #[doc(hidden)]
    pub fn is_skipped(&self, line: usize) -> bool {
        match &self.body {
            Body::Program(program) => program.is_skipped(line),
            Body::Dump(dump) => dump.hex.is_skipped(line),
        }
    }

    pub fn row(&self, row: usize) -> Row<'_> {
        match &self.body {
            Body::Program(program) => {
                let (label, row) = (program.label(row), program.row(row));
                let label = label.map_or("", |label| rows::statement(&label, &self.text));
                Row {
                    line: row.line,
                    text: rows::statement(&row, &self.text),
                    is_expansion: row.expansion.is_some(),
                    label,
                }
            }
            Body::Dump(dump) => {
                let line = self.line_at(dump.hex.span_of(dump.rows[row] as usize).start as usize);
                Row { line, text: "", is_expansion: false, label: "" }
            }
        }
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        let target = self.columns[column].target;
        match &self.body {
            Body::Program(program) => program.cell(&self.text, row, column, target),
            Body::Dump(dump) => dump.cell(row, column, target),
        }
    }

    /// The row's cell in each column.
    #[doc(hidden)]
    pub fn cells(&self, row: usize) -> Vec<Cell<'_>> {
        (0..self.columns.len()).map(|column| self.cell(row, column)).collect()
    }

    /// The byte at which a line starts.
    #[doc(hidden)]
    pub fn line_start(&self, line: usize) -> usize {
        self.lines.line(line).start
    }

    fn program(&self) -> Option<&Programs> {
        if let Body::Program(program) = &self.body { Some(program) } else { None }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.lines.line_at(offset)
    }

    /// A line's text, with its comments, and where it starts. Past the last line it is empty.
    fn line(&self, line: usize) -> (&str, usize) {
        let bytes = self.lines.line(line);
        (self.commented.as_ref().unwrap_or(&self.text)[bytes.clone()].trim_end_matches('\r'), bytes.start)
    }
}
