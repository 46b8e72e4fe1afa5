//! Assembly on several targets. The text is read once, and each column is laid out anew.

use gfxasm_isa::MAX_DWORDS;

use super::branches::{Branch, Branches};
use super::{Cell, Column, Settings, dwords};
use crate::translate::{Change, Lack, Placed, Status, Verdict, Written, encode_line};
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
        let mut own =
            Column { target: program.source.target(), size: program.source.code().len(), ..columns[0] };
        let mut branches = Vec::new();
        for (index, row) in program.source.rows().enumerate() {
            if let Some(placed) = program.instruction(text, index) {
                own.count_registers(&placed);
                let follows_code = !placed.has_fixup && !settings.literal;
                branches.extend(
                    placed.instruction.branch_offset().map(|offset| (index, follows_code.then_some(offset))),
                );
            }
            if row.kind == RowKind::Error || !row.bytes.is_empty() || row.kind == RowKind::Data {
                program.rows.push(index as u32);
            }
        }
        let branches = Branches::new(&program.source, branches);
        let mut others = Vec::new();
        for column in &mut columns {
            if column.is_source {
                *column = Column { is_source: true, ..own };
            }
            others.push((!column.is_source).then(|| program.settle(text, column, &branches)));
        }
        program.others = others;
        (program, columns)
    }

    /// Lays a column out until its branches hold. Dropping one that cannot reach moves the others.
    fn settle(&self, text: &str, column: &mut Column, branches: &Branches) -> Assembly {
        const MOST_PASSES: usize = 4;
        let empty = *column;
        let (mut code, mut moved) = (self.lay_out(text, column, &[]), Vec::new());
        for _ in 1..MOST_PASSES {
            let now = branches.moved(&code, &moved);
            if now == moved {
                break;
            }
            (*column, moved) = (empty, now);
            code = self.lay_out(text, column, &moved);
        }
        code
    }

    /// Encodes a column and adds up its totals. `moved` is what [`Branches::moved`] gave.
    fn lay_out(&self, text: &str, column: &mut Column, moved: &[Branch]) -> Assembly {
        let target = column.target;
        let mut moved = moved.iter().peekable();
        let code = self.source.relink(target, &mut |index, words, has_fixup| {
            let statement = || statement(&self.source.row(index), text);
            let Some(source) = Placed::decoded(words, self.source.target()) else {
                return standing_alone(statement(), target)
                    .inspect(|there| column.count_registers(there))
                    .map(|there| there.instruction);
            };
            let source = self.with_text(Placed { has_fixup, ..source }, statement);
            let mut there = match self.is_literal {
                true => Written::new(&source, statement()).on(target, &source),
                false => source.carry(target).ok().map(|carried| carried.placed),
            };
            if let Some(&(_, offset)) = moved.next_if(|moved| moved.0 == index) {
                there = there.zip(offset).map(|(there, offset)| there.with_branch_offset(offset));
            }
            match &there {
                Some(there) => column.count_registers(there),
                None => column.missing += 1,
            }
            there.map(|there| there.instruction)
        });
        column.size = code.code().len();
        code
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
    #[inline]
    pub fn instruction(&self, text: &str, index: usize) -> Option<Placed> {
        let row = self.source.row(index);
        let placed = decoded(row.bytes, self.source.target()).filter(|_| row.kind == RowKind::Instruction)?;
        Some(self.with_text(Placed { has_fixup: self.source.has_fixup(index), ..placed }, || {
            statement(&row, text)
        }))
    }

    #[inline]
    fn with_text<'a>(&self, placed: Placed, statement: impl FnOnce() -> &'a str) -> Placed {
        placed.with_text(statement, self.source.detection().dialect.is_listing())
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
                    let placed = self.with_text(placed, || statement(&own, text));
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

/// A line that fails on the source's processor may still be an instruction on another.
fn standing_alone(statement: &str, target: Target) -> Option<Placed> {
    let encoded = encode_line(statement, target).filter(|encoded| encoded.fixup.is_none())?;
    Some(Placed::decoded(encoded.instruction.words(), target)?.with_text(|| statement, false))
}
