//! Puts together the inspector's view of a row.

use gfxasm_codec::diagnostic::listed;
use gfxasm_codec::syntax::statement::PAIRING;
use gfxasm_codec::target::Target;
use gfxasm_codec::translate::{StandaloneText, Status, TargetInstruction, TextSpans};
use gfxasm_isa::{Form, MAX_DWORDS};

use super::{Body, Cell, Comparison, dump};
use crate::brief::Brief;
use crate::inspect::{
    Encoding, Inspection, SourceText, bit_fields, later_fields, packed_operands, sentences,
};

impl Comparison {
    /// `None` for a row that is no instruction on any column. Data as short as an instruction is
    /// read as one, so that a bit flipped into a `.long` can be flipped back.
    #[doc(hidden)]
    pub fn inspect(&self, row: usize) -> Option<Inspection> {
        let (mut cells, mut targets) = (Vec::new(), Vec::new());
        for (index, column) in self.columns.iter().enumerate() {
            cells.push(self.inspected(row, index));
            targets.push(column.target);
        }
        let is_raw = self.is_raw(row);
        if cells.iter().all(|cell| cell.bytes.is_empty() || cell.status == Status::Data)
            && self.written(row).is_none()
        {
            return None;
        }
        let own_column =
            self.columns.iter().position(|column| column.is_source).and_then(|column| cells[column].targeted);
        let source = self.written(row).or(own_column).or_else(|| cells.iter().find_map(|cell| cell.targeted));
        let statement = self.row(row);
        let symbol =
            source.filter(|_| !is_raw).and_then(|source| StandaloneText::new(&source, statement.text).symbol);
        let mut source_text = SourceText { symbol: symbol.as_deref(), ..SourceText::default() };
        if let (Some(source), Body::Program(program), false) =
            (source, &self.body, is_raw || statement.is_expansion)
        {
            (source_text.spans, source_text.base) =
                (TextSpans::of(statement.text, &source.instruction), program.row(row).span.start);
        }

        let (mut encodings, mut told, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        if is_raw && let Some(readings) = readings(&cells, &targets) {
            told.push(readings);
        }
        if let Some(source) = &source {
            told.append(&mut sentences(source, &targets));
            operands = packed_operands(source);
        }
        for (cell, &target) in cells.iter().zip(&targets) {
            let address = cell.targeted.and_then(|targeted| targeted.address_dwords);
            // The operands of one of several instructions are not those of the text.
            let unlinked = SourceText::default();
            let linked = if cell.following.is_empty() { &source_text } else { &unlinked };
            let mut words = bit_fields(&cell.words(), target, address, linked);
            words.extend(later_fields(&cell.following, words.len()));
            encodings.push(Encoding { target, note: note(cell, is_raw), words });
            let Some(targeted) = &cell.targeted else { continue };
            for sentence in &cell.sentences {
                if !told.contains(sentence) {
                    told.push(sentence.clone());
                }
            }
            let known = operands.len();
            for opened in packed_operands(targeted) {
                if operands[..known].iter().all(|old| old.title != opened.title) {
                    operands.push(opened);
                }
            }
        }
        Some(Inspection {
            title: source.map_or("unknown instruction".to_owned(), |source| title(source.instruction.form)),
            entry: source.map(|source| Brief::of_operation(source.instruction.form.operation())),
            encodings,
            sentences: told,
            operands,
        })
    }

    /// Whether the row gives bits, which are then the same in every column, and not an operation.
    pub(super) fn is_raw(&self, row: usize) -> bool {
        match &self.body {
            Body::Program(program) => program.row(row).kind == gfxasm_asm::RowKind::Data,
            Body::Dump(_) => true,
        }
    }

    /// The row's instruction on the processor that it was written for.
    pub(super) fn written(&self, row: usize) -> Option<TargetInstruction> {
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
        dump::reading(&cell.words(), cell.bytes, cell.offset, self.columns[column].target)
    }
}

fn title(form: &Form) -> String {
    match form.partner() {
        Some((second, _)) => format!("{} {PAIRING} {second}", form.name()),
        None => form.name().to_owned(),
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
    let name = |cell: &Cell| match cell.status {
        Status::Continued => None,
        _ => Some(cell.targeted.map_or("no instruction", |targeted| targeted.instruction.form.name())),
    };
    let mut clauses = Vec::new();
    for (at, cell) in cells.iter().enumerate() {
        let Some(own) = name(cell).filter(|_| cells[..at].iter().all(|earlier| name(earlier) != name(cell)))
        else {
            continue;
        };
        let mut agreeing = Vec::new();
        for (_, target) in cells.iter().zip(targets).filter(|(other, _)| name(other) == Some(own)) {
            agreeing.push(target.name());
        }
        clauses.push(format!("{own} on {}", listed(agreeing, "and")));
    }
    (clauses.len() > 1).then(|| format!("The same bits are {}.", clauses.join(", and ")))
}
