//! Puts together the inspector's view of a row.

use gfxasm_isa::MAX_DWORDS;

use super::{Body, Cell, Comparison, dump, dwords};
use crate::diagnostic::listed;
use crate::inspect::{Encoding, Inspection, Links, PackedOperand, bit_fields, packed_operands, sentences};
use crate::reference::Brief;
use crate::target::Target;
use crate::translate::{Placed, Spelling, Status, Written};

impl Comparison {
    /// `None` for a row that is no instruction on any column. Data as short as an instruction is
    /// read as one, so that a bit flipped into a `.long` can be flipped back.
    #[doc(hidden)]
    pub fn inspect(&self, row: usize) -> Option<Inspection> {
        let cells: Vec<Cell> = (0..self.columns.len()).map(|column| self.inspected(row, column)).collect();
        let is_raw = self.is_raw(row);
        if cells.iter().all(|cell| cell.bytes.is_empty() || cell.status == Status::Data)
            && self.written(row).is_none()
        {
            return None;
        }
        let own_column =
            self.columns.iter().position(|column| column.is_source).and_then(|column| cells[column].placed);
        let source = self.written(row).or(own_column).or_else(|| cells.iter().find_map(|cell| cell.placed));
        let statement = self.row(row);
        let symbol =
            source.filter(|_| !is_raw).and_then(|source| Written::new(&source, statement.text).symbol);
        let mut links = Links { symbol: symbol.as_deref(), ..Links::default() };
        if let (Some(source), Body::Program(program), false) =
            (source, &self.body, is_raw || statement.is_expansion)
        {
            (links.spelling, links.base) =
                (Spelling::of(statement.text, &source.instruction), program.row(row).span.start);
        }

        let targets: Vec<Target> = self.columns.iter().map(|column| column.target).collect();
        let encoding = |(cell, &target): (&Cell, &Target)| {
            let address = cell.placed.and_then(|placed| placed.address_dwords);
            let words =
                bit_fields(&Vec::from_iter(dwords(cell.bytes).take(MAX_DWORDS)), target, address, &links);
            Encoding { target, note: note(cell, is_raw), words }
        };
        let mut told = Vec::from_iter(is_raw.then(|| readings(&cells, &targets)).flatten());
        told.extend(source.iter().flat_map(|source| sentences(source, &targets)));
        for sentence in cells.iter().filter(|cell| cell.placed.is_some()).flat_map(|cell| &cell.sentences) {
            if !told.contains(sentence) {
                told.push(sentence.clone());
            }
        }
        let mut operands: Vec<PackedOperand> = Vec::new();
        for placed in source.into_iter().chain(cells.iter().filter_map(|cell| cell.placed)) {
            let mut opened = packed_operands(&placed);
            opened.retain(|new| operands.iter().all(|old| old.title != new.title));
            operands.append(&mut opened);
        }
        Some(Inspection {
            title: source.map_or("unknown instruction", |source| source.instruction.form.name()).to_owned(),
            entry: source.map(|source| Brief::of_operation(source.instruction.form.operation())),
            encodings: cells.iter().zip(&targets).map(encoding).collect(),
            sentences: told,
            operands,
        })
    }

    /// Whether the row gives bits, which are then the same in every column, and not an operation.
    pub(super) fn is_raw(&self, row: usize) -> bool {
        match &self.body {
            Body::Program(program) => program.row(row).kind == crate::RowKind::Data,
            Body::Dump(_) => true,
        }
    }

    /// The row's instruction on the processor that it was written for.
    pub(super) fn written(&self, row: usize) -> Option<Placed> {
        let Body::Program(program) = &self.body else { return None };
        program.instruction(&self.text, program.rows[row] as usize)
    }

    /// The cell, with short data read as an instruction.
    pub(super) fn inspected(&self, row: usize, column: usize) -> Cell<'_> {
        let cell = self.cell(row, column);
        let fits = cell.bytes.len().is_multiple_of(4) && (1..=MAX_DWORDS).contains(&(cell.bytes.len() / 4));
        if cell.status != Status::Data || !fits {
            return cell;
        }
        dump::reading(
            &Vec::from_iter(dwords(cell.bytes)),
            cell.bytes,
            cell.offset,
            self.columns[column].target,
        )
    }
}

fn note(cell: &Cell, is_raw: bool) -> String {
    match cell.status {
        Status::Continued => "These bits belong to the instruction before.".to_owned(),
        Status::Missing => cell.detail.clone(),
        Status::Respelled | Status::Adapted => cell.text.clone(),
        _ if is_raw && cell.warning => format!("{} ({})", cell.text, cell.note),
        _ if is_raw => cell.text.clone(),
        _ => String::new(),
    }
}

/// "The same bits are v_add_f32 on gfx700 and gfx1030, and v_subrev_f32 on gfx900."
fn readings(cells: &[Cell], targets: &[Target]) -> Option<String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for (cell, target) in cells.iter().zip(targets).filter(|(cell, _)| cell.status != Status::Continued) {
        let name = cell.placed.map_or("no instruction", |placed| placed.instruction.form.name());
        match groups.iter_mut().find(|group| group.0 == name) {
            Some(group) => group.1.push(target.name()),
            None => groups.push((name, vec![target.name()])),
        }
    }
    let clauses: Vec<String> =
        groups.iter().map(|(name, targets)| format!("{name} on {}", listed(targets, "and"))).collect();
    (clauses.len() > 1).then(|| format!("The same bits are {}.", clauses.join(", and ")))
}
