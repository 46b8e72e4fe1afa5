//! Assembly on several targets. The text is read once, and each column is laid out anew.

use gfxasm_isa::MAX_DWORDS;

use super::branches::Branches;
use super::builder::Builder;
use super::distinct::Distinct;
use super::{Cell, Column, Settings, dwords};
use crate::translate::{Change, Lack, Placed, Status, Verdict, Written};
use crate::{Assembly, Instruction, Row, RowKind, Target, assemble};

pub(super) struct Program {
    pub source: Assembly,
    /// For each column, its code, unless that is the source's.
    others: Vec<Option<Assembly>>,
    /// The source's rows that have cells.
    pub rows: Vec<u32>,
    is_literal: bool,
}

pub(super) fn statement<'a>(row: &Row<'a>, text: &'a str) -> &'a str {
    row.expansion.or(text.get(row.span.range())).unwrap_or_default()
}

/// The instruction that the bytes start with.
#[inline]
pub(super) fn decoded(bytes: &[u8], target: Target) -> Option<Placed> {
    let words: arrayvec::ArrayVec<u32, MAX_DWORDS> = dwords(bytes).take(MAX_DWORDS).collect();
    Placed::decoded(&words, target)
}

impl Program {
    /// `text` is the cleaned `source`.
    pub fn new(source: &str, text: &str, settings: &Settings) -> (Program, Vec<Column>) {
        let source = assemble(source, &settings.source);
        let mut columns = Column::all(settings, source.target());
        let mut program =
            Program { source, others: Vec::new(), rows: Vec::new(), is_literal: settings.literal };
        let (mut distinct, mut branches) = (Distinct::new(program.source.row_count()), Vec::new());
        for (index, row) in program.source.rows().enumerate() {
            if let Some(placed) = program.instruction_in(&row, index, text) {
                distinct.add(index, placed);
                let follows_code = !placed.has_fixup && !settings.literal;
                branches.extend(
                    placed.instruction.branch_offset().map(|offset| (index, follows_code.then_some(offset))),
                );
            }
            if matches!(row.kind, RowKind::Error | RowKind::Data) || !row.bytes.is_empty() {
                program.rows.push(index as u32);
            }
        }
        let source = &program.source;
        let builder = Builder {
            source,
            text,
            distinct,
            branches: Branches::new(source, branches),
            is_literal: settings.literal,
        };
        program.others = columns.iter_mut().map(|column| builder.build(column)).collect();
        (program, columns)
    }

    pub fn row(&self, row: usize) -> Row<'_> {
        self.source.row(self.rows[row] as usize)
    }

    pub fn label(&self, row: usize) -> Option<Row<'_>> {
        let after = row.checked_sub(1).map_or(0, |above| self.rows[above] as usize + 1);
        (after..self.rows[row] as usize)
            .map(|index| self.source.row(index))
            .rfind(|row| row.kind == RowKind::Label)
    }

    pub fn column(&self, column: usize) -> &Assembly {
        self.others[column].as_ref().unwrap_or(&self.source)
    }

    /// The instruction in one of the source's rows.
    pub fn instruction(&self, text: &str, index: usize) -> Option<Placed> {
        self.instruction_in(&self.source.row(index), index, text)
    }

    #[inline]
    fn instruction_in(&self, row: &Row, index: usize, text: &str) -> Option<Placed> {
        let placed = decoded(row.bytes, self.source.target()).filter(|_| row.kind == RowKind::Instruction)?;
        let placed = Placed { has_fixup: self.source.has_fixup(index), ..placed };
        Some(placed.with_text(|| statement(row, text), self.source.detection().dialect.is_listing()))
    }

    pub fn is_skipped(&self, line: usize) -> bool {
        let mut rows = self.source.rows_of_line(line);
        !rows.is_empty() && rows.all(|index| self.source.row(index).kind == RowKind::Skipped)
    }

    pub fn cell<'a>(&'a self, text: &str, row: usize, column: usize, target: Target) -> Cell<'a> {
        let index = self.rows[row] as usize;
        let (own, code) = (self.source.row(index), self.column(column));
        let there = code.row(index);
        let cell =
            Cell { offset: there.offset, bytes: there.bytes, reference: there.bytes, ..Cell::default() };
        let Some(source) = self.instruction(text, index) else {
            return match (own.kind, decoded(there.bytes, target)) {
                (RowKind::Error, Some(placed)) if there.kind == RowKind::Instruction => {
                    let placed = placed.with_text(|| statement(&own, text), false);
                    let detail =
                        format!("This is an error on {}, and is shown as it stands.", self.source.target());
                    Cell { detail, ..cell.showing(placed, None) }
                }
                (RowKind::Error, _) => Cell { status: Status::Error, bytes: &[], ..cell },
                _ => Cell { status: Status::Data, ..cell },
            };
        };
        let written = Written::new(&source, statement(&own, text));
        let linked = decoded(there.bytes, target)
            .filter(|_| there.kind == RowKind::Instruction)
            .map(|placed| placed.instruction);
        let verdict = self.verdict(&source, &written, linked, target);
        let mut cell =
            Cell { status: verdict.status, reference: own.bytes, warning: verdict.is_warning, ..cell };
        let (mut notes, mut sentences) = (vec![verdict.note], verdict.sentences);
        if let Some((placed, instruction)) = verdict.there.zip(linked) {
            cell = cell.showing(Placed { instruction, ..placed }, written.symbol.as_deref());
            if there.bytes.len() > 4 * instruction.words().len() {
                notes.push("padded".to_owned());
                sentences.push(format!(
                    "Padding follows, because {target} cannot take a branch with offset 0x3f."
                ));
            }
        }
        if let Some(relocation) = code.relocation(index) {
            notes.push(relocation.to_string());
        }
        notes.retain(|note| !note.is_empty());
        Cell { note: notes.join("; "), detail: sentences.join(" "), sentences, ..cell }
    }

    /// `linked` is the instruction in the column's code, with what labels decide filled in.
    fn verdict(
        &self,
        source: &Placed,
        written: &Written,
        linked: Option<Instruction>,
        target: Target,
    ) -> Verdict {
        if self.is_literal {
            let verdict = Verdict::literal(source, written, target);
            let is_out_of_reach = verdict.there.is_some() && linked.is_none();
            return if is_out_of_reach {
                Verdict::of(source, written, Err(Lack::BranchRange), target)
            } else {
                verdict
            };
        }
        let carried = source.carry(target).and_then(|mut carried| {
            let linked = linked.ok_or(Lack::BranchRange)?;
            if let Some(offset) =
                linked.branch_offset().filter(|&offset| Some(offset) != source.instruction.branch_offset())
            {
                carried.changes.extend((!source.has_fixup).then_some(Change::Branch(offset)));
            }
            Ok(carried)
        });
        Verdict::of(source, written, carried, target)
    }
}

impl Cell<'_> {
    fn showing(self, placed: Placed, symbol: Option<&str>) -> Self {
        Cell {
            format: placed.instruction.format_name(),
            text: placed.text(symbol),
            placed: Some(placed),
            ..self
        }
    }
}
