//! Assembly on several targets. The text is read once, and each column is laid out anew.

use gfxasm_analysis::{Shortfall, missing_wait_states};
use gfxasm_asm::RowSummary;
use gfxasm_asm::{Program, Row, RowKind};
use gfxasm_codec::translate::{
    Adaptation, Assessment, MissingReason, StandaloneText, Status, TargetInstruction, add_note,
};
use gfxasm_codec::{Instruction, Target};
use gfxasm_import::{Assembly, Detection};

use super::branches::Branches;
use super::builder::Builder;
use super::cell::Cell;
use super::column::Column;
use super::counterparts::{Counterparts, Premises};
use super::rows::{decoded, instruction_in, statement};
use super::settings::Settings;

pub(super) struct Programs {
    pub source: Program,
    pub detection: Detection,
    /// For each column, its code, unless that is the source's.
    others: Vec<Option<Program>>,
    /// The source's rows that have cells.
    pub rows: Vec<u32>,
    is_literal: bool,
    /// For each column, the rows that need wait states there, in order. Empty until they are asked for.
    shortfalls: Vec<Vec<Shortfall>>,
}

impl Programs {
    /// `text` is the cleaned text of `source`.
    pub fn new(
        source: Assembly,
        text: &str,
        settings: &Settings,
        counterparts: &mut Counterparts,
    ) -> (Programs, Vec<Column>) {
        let (detection, source) = (source.detection().clone(), source.program);
        let (target, is_literal) = (source.target(), settings.literal);
        let mut columns = Column::all(settings, target);
        let mut targets = vec![target];
        targets.extend(columns.iter().filter(|column| !column.is_source).map(|column| column.target));
        let is_listing = detection.dialect.is_listing();
        counterparts.prepare(Premises { targets, is_listing, is_literal }, source.row_count());

        let (mut rows, mut places) = (Vec::with_capacity(source.row_count()), vec![0; source.row_count()]);
        let mut totals = Column { size: source.code().len(), ..Column::new(target, true) };
        let mut branches = Vec::new();
        for (index, row) in source.summaries(text).enumerate() {
            if matches!(row.kind, RowKind::Error | RowKind::Data) || !row.bytes.is_empty() {
                rows.push(index as u32);
            }
            if matches!(row.kind, RowKind::Error | RowKind::Instruction) {
                let place = counterparts.place(&row);
                let own = &counterparts.on(0)[place];
                places[index] = place as u32;
                totals.count(&own.registers);
                if own.is_branch {
                    let numeric = own.instruction.filter(|_| !is_literal && !row.has_fixup);
                    branches.push((index, numeric.and_then(|branch| branch.branch_offset())));
                }
            }
        }

        let builder =
            Builder { source: &source, places: &places, branches: Branches::new(&source, branches) };
        let (mut others, mut built) = (Vec::new(), 0);
        for column in &mut columns {
            if column.is_source {
                *column = totals;
                others.push(None);
            } else {
                built += 1;
                others.push(Some(builder.build(column, counterparts.on(built))));
            }
        }
        (Programs { source, detection, others, rows, is_literal, shortfalls: Vec::new() }, columns)
    }

    pub fn find_shortfalls(&mut self) {
        self.shortfalls =
            self.others.iter().map(|code| code.as_ref().map_or(Vec::new(), missing_wait_states)).collect();
    }

    /// Each with its row and its column.
    pub fn shortfalls(&self) -> impl Iterator<Item = (usize, usize, &Shortfall)> {
        self.shortfalls.iter().enumerate().flat_map(move |(column, all)| {
            all.iter()
                .filter_map(move |one| Some((self.rows.binary_search(&(one.row as u32)).ok()?, column, one)))
        })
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

    pub fn column(&self, column: usize) -> &Program {
        self.others[column].as_ref().unwrap_or(&self.source)
    }

    /// The instruction in one of the source's rows.
    pub fn instruction(&self, text: &str, index: usize) -> Option<TargetInstruction> {
        let (source, row) = (&self.source, self.source.row(index));
        let (text, has_fixup) = (statement(&row, text), source.has_fixup(index));
        let row = RowSummary { kind: row.kind, text, bytes: row.bytes, has_fixup };
        instruction_in(&row, source.target(), self.detection.dialect.is_listing())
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
                (RowKind::Error, Some(targeted)) if there.kind == RowKind::Instruction => {
                    let targeted = targeted.with_text(statement(&own, text), false);
                    let detail =
                        format!("This is an error on {}, and is shown as it stands.", self.source.target());
                    Cell { detail, ..cell.showing(targeted, None) }
                }
                (RowKind::Error, _) => Cell { status: Status::Error, bytes: &[], ..cell },
                _ => Cell { status: Status::Data, ..cell },
            };
        };
        let written = StandaloneText::new(&source, statement(&own, text));
        let linked = decoded(there.bytes, target)
            .filter(|_| there.kind == RowKind::Instruction)
            .map(|targeted| targeted.instruction);
        let assessment = self.assessment(&source, &written, linked, target);
        let mut cell =
            Cell { status: assessment.status, reference: own.bytes, warning: assessment.is_warning, ..cell };
        let (mut note, mut sentences) = (assessment.note, assessment.sentences);
        if let Some((targeted, instruction)) = assessment.there.zip(linked) {
            cell = cell.showing(TargetInstruction { instruction, ..targeted }, written.symbol.as_deref());
            cell.following = assessment.following;
            for later in &cell.following {
                cell.text = cell.text + "\n" + &later.text(None);
            }
            if cell.following.is_empty() && there.bytes.len() > 4 * instruction.words().len() {
                add_note(&mut note, "padded");
                sentences.push(format!(
                    "Padding follows, because {target} cannot take a branch with offset 0x3f."
                ));
            }
        }
        if let Some(relocation) = code.relocation(index) {
            add_note(&mut note, &relocation.to_string());
        }
        let shortfalls = self.shortfalls.get(column).map_or(&[][..], Vec::as_slice);
        let later = &shortfalls[shortfalls.partition_point(|one| one.row < index)..];
        for shortfall in later.iter().take_while(|one| one.row == index) {
            add_note(&mut note, &shortfall.note);
            sentences.push(shortfall.detail.clone());
            cell.warning = true;
        }
        Cell { note, detail: sentences.join(" "), sentences, ..cell }
    }

    /// `linked` is the instruction in the column's code, with what labels decide filled in.
    fn assessment(
        &self,
        source: &TargetInstruction,
        written: &StandaloneText,
        linked: Option<Instruction>,
        target: Target,
    ) -> Assessment {
        if self.is_literal {
            let assessment = Assessment::literal(source, written, target);
            let is_out_of_reach = assessment.there.is_some() && linked.is_none();
            return if is_out_of_reach {
                Assessment::of(source, written, Err(MissingReason::BranchRange), target)
            } else {
                assessment
            };
        }
        let carried = source.carry(target).and_then(|mut carried| {
            let linked = linked.ok_or(MissingReason::BranchRange)?;
            if let Some(offset) =
                linked.branch_offset().filter(|&offset| Some(offset) != source.instruction.branch_offset())
            {
                carried.changes.extend((!source.has_fixup).then_some(Adaptation::Branch(offset)));
            }
            Ok(carried)
        });
        Assessment::of(source, written, carried, target)
    }
}

impl Cell<'_> {
    fn showing(self, targeted: TargetInstruction, symbol: Option<&str>) -> Self {
        Cell {
            format: targeted.instruction.format_name(),
            text: targeted.text(symbol),
            targeted: Some(targeted),
            ..self
        }
    }
}
