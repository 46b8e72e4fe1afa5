//! Gives each row its offset, and each code section its bytes.

use gfxasm_codec::Target;
use gfxasm_codec::decode::{self, Decoded};
use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind};
use gfxasm_isa::Feature;
use gfxasm_object::RelocationType;

use crate::limits::{self, MAX_LAYOUT_STEPS, MAX_OUTPUT_BYTES};
use crate::parsed::{Contents, Extent, Field, Fixup, Gap, Parsed, Pattern, RunRows};
use crate::symbols::{Address, Evaluator, Place, Stage, SymbolId};

/// The branch offset that GFX10.1 gets wrong.
pub const FAULTY_OFFSET: i16 = 0x3f;

#[derive(Default)]
pub(crate) struct Layout {
    /// For each row, where it starts in its section.
    pub offsets: Vec<u32>,
    pub sizes: Vec<u32>,
    /// The bytes of each section; none unless it holds code, or an object is made.
    pub sections: Vec<Vec<u8>>,
    /// The rows that have errors, and those errors.
    pub errors: Vec<(u32, Box<Diagnostic>)>,
    pub lengths: Vec<u64>,
    /// The fields that are left for a linker, if an object is made.
    pub open_fields: Vec<OpenField>,
}

pub(crate) struct OpenField {
    /// Its place among the fixups.
    pub fixup: usize,
    pub section: u32,
    pub offset: u32,
    pub kind: RelocationType,
    pub symbol: Option<SymbolId>,
    pub addend: i64,
}

impl Layout {
    pub fn bytes(&self, section: usize, row: usize) -> &[u8] {
        let rest = self.sections[section].get(self.offsets[row] as usize..);
        rest.and_then(|rest| rest.get(..self.sizes[row] as usize)).unwrap_or_default()
    }
}

pub(crate) struct Planner<'a> {
    pub parsed: &'a Parsed,
    pub contents: &'a Contents,
    pub target: Target,
}

impl Planner<'_> {
    pub fn lay_out(&self) -> Layout {
        let rows = self.contents.ends.len();
        let mut layout =
            Layout { offsets: vec![0; rows], sizes: self.contents.ends.clone(), ..Layout::default() };
        let mut start = 0;
        for size in &mut layout.sizes {
            (*size, start) = (*size - start, *size);
        }
        let order = self.parsed.runs_in_order();
        match self.settle(&order, &mut layout) {
            Ok(amounts) => layout.sections = self.fill(&order, &amounts, &layout),
            Err((row, error)) => {
                layout.errors = vec![(row, error)];
                layout.offsets.fill(0);
                layout.sizes.fill(0);
                layout.sections = vec![Vec::new(); self.parsed.sections.len()];
            }
        }
        layout
    }

    /// Sizes can depend on offsets, so this goes round until nothing moves. Returns each gap's amount.
    fn settle(&self, order: &[RunRows], layout: &mut Layout) -> Result<Vec<i64>, (u32, Box<Diagnostic>)> {
        let mut amounts = self.amounts(None);
        // Evaluating an expression costs as much as placing many rows.
        let pass = layout.sizes.len() + 8 * self.parsed.fixups.len() + 128 * self.parsed.gaps.len() + 64;
        let most_passes = (MAX_LAYOUT_STEPS / pass).clamp(8, 1 << 14);
        let mut moving = 0;
        for _ in 0..most_passes {
            self.place_rows(order, &amounts, layout)?;
            let next = self.amounts(Some(&layout.offsets));
            let changed =
                next.iter().zip(&amounts).position(|(new, old)| new.as_ref().ok() != old.as_ref().ok());
            let padded = self.pad_branches(layout);
            match changed.map(|gap| self.parsed.gaps[gap].row).or(padded) {
                Some(row) => (moving, amounts) = (row, next),
                None => {
                    let amounts = next.iter().map(|amount| *amount.as_ref().unwrap_or(&0)).collect();
                    let failed = self.parsed.gaps.iter().zip(next);
                    layout.errors.extend(failed.filter_map(|(gap, amount)| Some((gap.row, amount.err()?))));
                    return Ok(amounts);
                }
            }
        }
        let span = self.parsed.statements[moving as usize].span;
        let problem = "this size depends on addresses that keep moving";
        Err((
            moving,
            limits::exceeded(span, problem, format!("{most_passes} passes for a program of this size")),
        ))
    }

    /// The count or destination of each gap, given the offsets of the last pass.
    fn amounts(&self, offsets: Option<&[u32]>) -> Vec<Fallible<i64>> {
        let locate = |place: Place| offsets.map_or((0, 0), |offsets| locate(self.parsed, offsets, place));
        let stage = if offsets.is_some() { Stage::LaidOut(&locate) } else { Stage::Reading };
        let mut evaluator = Evaluator::new(&self.parsed.symbols.store, stage);
        let amount = |gap: &Gap| {
            let (Extent::Repeat(term) | Extent::UpTo(term) | Extent::Leb { term, .. }) = gap.extent else {
                return Ok(0);
            };
            let error =
                |failure| self.parsed.symbols.explain(failure, self.parsed.statements[gap.row as usize].span);
            let value = evaluator.value(term).map_err(error)?;
            match (gap.extent, value.plus.and_then(|address| address.location), value.minus) {
                (Extent::UpTo(_), Some((section, offset)), None)
                    if offsets.is_some() && section == self.parsed.section_of(gap.row) =>
                {
                    Ok(value.addend.wrapping_add(offset.into()))
                }
                _ => value.constant().ok_or_else(|| error(value.failure())),
            }
        };
        self.parsed.gaps.iter().map(amount).collect()
    }

    fn place_rows(
        &self,
        order: &[RunRows],
        amounts: &[Fallible<i64>],
        layout: &mut Layout,
    ) -> Result<(), (u32, Box<Diagnostic>)> {
        let gaps = &self.parsed.gaps;
        let (mut lengths, mut code) = (vec![0u64; self.parsed.sections.len()], 0u64);
        layout.errors.clear();

        for RunRows { section, rows, .. } in order {
            let has_bytes = self.parsed.has_bytes(*section);
            let offset = &mut lengths[*section as usize];
            let mut next_gap = gaps.partition_point(|gap| (gap.row as usize) < rows.start);
            for row in rows.clone() {
                let mut size = u64::from(layout.sizes[row]);
                if let Some(gap) = gaps.get(next_gap).filter(|gap| gap.row as usize == row) {
                    let is_leb = matches!(gap.extent, Extent::Leb { .. });
                    let amount = amounts[next_gap].as_ref().ok().or(is_leb.then_some(&0));
                    size = amount.map_or(Ok(0), |&amount| gap.size(*offset, amount, size)).unwrap_or_else(
                        |message| {
                            let span = self.parsed.statements[row].span;
                            layout.errors.push((gap.row, Diagnostic::error(Kind::Range, span, message)));
                            0
                        },
                    );
                    next_gap += 1;
                }
                (layout.offsets[row], layout.sizes[row]) = (*offset as u32, size as u32);
                *offset = offset.saturating_add(size);
                code = code.saturating_add(if has_bytes { size } else { 0 });
                if code > MAX_OUTPUT_BYTES || *offset > u32::MAX.into() {
                    let span = self.parsed.statements[row].span;
                    let section =
                        || limits::exceeded(span, "this makes its section too large", "4 GiB".into());
                    return Err((
                        row as u32,
                        if has_bytes { limits::output_too_large(span) } else { section() },
                    ));
                }
            }
        }
        layout.lengths = lengths;
        Ok(())
    }

    /// Adds a dword after each branch that would have the faulty offset, or that a linker might give it.
    /// Returns the last such row.
    fn pad_branches(&self, layout: &mut Layout) -> Option<u32> {
        if !self.target.has(Feature::Branch3fBug) {
            return None;
        }
        let locate = |place| locate(self.parsed, &layout.offsets, place);
        let mut evaluator = Evaluator::new(&self.parsed.symbols.store, Stage::LaidOut(&locate));
        let mut last = None;
        for &Fixup { row, field, term, .. } in &self.parsed.fixups {
            if field != Field::Branch {
                continue;
            }
            let Ok(value) = evaluator.value(term) else { continue };
            let Some(address @ Address { location: Some((section, offset)), .. }) = value.plus else {
                continue;
            };
            let distance =
                value.addend.wrapping_add(i64::from(offset) - i64::from(layout.offsets[row as usize]) - 4);
            let is_open =
                section != self.parsed.section_of(row) || self.parsed.symbols.is_global(address.symbol);
            if layout.sizes[row as usize] == 4
                && (is_open || distance == i64::from(FAULTY_OFFSET) * 4)
                && let Some(&word) = self.contents.of(row as usize).first_chunk()
                && needs_padding(&[u32::from_le_bytes(word)], self.target)
            {
                layout.sizes[row as usize] += 4;
                last = Some(row);
            }
        }
        last
    }

    fn fill(&self, order: &[RunRows], amounts: &[i64], layout: &Layout) -> Vec<Vec<u8>> {
        let mut sections = vec![Vec::new(); self.parsed.sections.len()];
        sections[0].reserve(self.contents.bytes.len());
        let gaps = &self.parsed.gaps;
        for RunRows { section, rows, .. } in order.iter().filter(|run| self.parsed.has_bytes(run.section)) {
            let bytes = &mut sections[*section as usize];
            // The rows between two paddings are copied in one go.
            let mut uncopied = self.contents.start(rows.start);
            let (ends, sizes, mut start) = (&self.contents.ends[..], &layout.sizes[..], uncopied);
            for row in rows.clone() {
                let end = ends[row] as usize;
                let missing = sizes[row] as usize - (end - start);
                start = end;
                if missing > 0 {
                    bytes.extend_from_slice(&self.contents.bytes[std::mem::replace(&mut uncopied, end)..end]);
                    match gaps.binary_search_by_key(&(row as u32), |gap| gap.row) {
                        Ok(gap) => gaps[gap].write(amounts[gap], missing, self.target, bytes),
                        Err(_) => Pattern::Padding.write(missing, self.target, bytes),
                    }
                }
            }
            bytes.extend_from_slice(&self.contents.bytes[uncopied..self.contents.start(rows.end)]);
        }
        sections
    }
}

/// Whether this is a branch that gets a dword after it when its label is at the faulty offset. One that
/// also names a register does not, as in LLVM.
pub fn needs_padding(words: &[u32], target: Target) -> bool {
    target.has(Feature::Branch3fBug)
        && matches!(decode::decode(words, target), Decoded::Instruction(branch) if branch.syntax().operands.len() == 1)
}

pub(crate) fn locate(parsed: &Parsed, offsets: &[u32], place: Place) -> (u32, u32) {
    let offset = offsets.get(place.row as usize).map_or(0, |offset| offset.wrapping_add(place.inside));
    (parsed.section_of(place.row), offset)
}
