//! The instructions of a program in the order of their addresses, and the functions that they make up.

use std::ops::Range;

use gfxasm_asm::{CodeRow, Label, Program, RowKind};
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_codec::{Span, Target};
use gfxasm_import::HexDump;
use gfxasm_isa::{Flow, MAX_DWORDS};

use super::facts::{FactTable, Facts, Use};

pub(crate) struct Listing {
    pub target: Target,
    pub steps: Vec<Step>,
    pub routines: Vec<Routine>,
    /// Each label with the step that it stands before, in that order.
    pub labels: Vec<(u32, String)>,
    table: FactTable,
}

/// One instruction at one place.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The place of its facts in the table.
    pub facts: u32,
    /// Hex has no rows.
    pub row: u32,
    pub line: u32,
    pub span: Span,
    section: u32,
    offset: u32,
    /// The step that a branch or call leads to, if that is one of this listing's.
    pub goal: Option<u32>,
    /// It was written as data, or fills a gap.
    pub is_data: bool,
    /// A label or a symbol decides its branch offset or its literal.
    pub has_fixup: bool,
}

/// The steps of one function.
pub(crate) struct Routine {
    pub name: String,
    pub steps: Range<usize>,
    /// That of its label, or else of its first instruction.
    pub line: u32,
    /// `.type` calls it a function, so it is whole and no snippet.
    pub is_whole: bool,
}

impl Listing {
    /// `kernels` are the names that have a descriptor.
    pub fn of_program(program: &Program, is_kernel: &dyn Fn(&str) -> bool) -> Listing {
        let mut listing = Listing::new(program.target(), program.row_count());
        let (labels, mut placed) = (program.labels(), Vec::new());
        for row in program.rows_in_code() {
            match row.kind {
                RowKind::Instruction | RowKind::Error => listing.add_row(&row, program),
                RowKind::Data if listing.may_run(&row) => listing.add_row(&row, program),
                RowKind::Label => {
                    let found = labels.binary_search_by_key(&row.index, |label| label.row).ok();
                    placed.extend(found.map(|at| (listing.steps.len(), row.line, &labels[at])));
                }
                _ => {}
            }
        }
        listing.find_goals(&|step| program.relocation(step.row as usize).is_none());
        listing.divide(&placed, is_kernel);
        listing.labels =
            placed.iter().map(|(step, _, label)| (*step as u32, label.name.to_owned())).collect();
        listing
    }

    pub fn of_hex(dump: &HexDump, source: &str) -> Listing {
        let code = dump.code.bytes();
        let mut listing = Listing::new(dump.detection.target, code.len() / 4);
        let (kind, span) = (RowKind::Instruction, Span::default());
        listing.add_code(&CodeRow { index: 0, line: 0, span, section: 0, offset: 0, kind, bytes: code });
        let (mut line, lines) = (0, source.split(['\n', '\r']).count());
        for step in &mut listing.steps {
            while line < lines && dump.bytes_of_line(line).end <= step.offset as usize {
                line += 1;
            }
            (step.line, step.span) = (line as u32, dump.span_of(step.offset as usize));
        }
        listing.find_goals(&|_| true);
        listing.divide(&[], &|_| false);
        listing
    }

    #[inline]
    pub fn facts(&self, step: usize) -> &Facts {
        &self.table.facts[self.steps[step].facts as usize]
    }

    /// Those of each different instruction.
    pub fn all_facts(&self) -> &[Facts] {
        &self.table.facts
    }

    #[inline]
    pub fn uses(&self, facts: &Facts) -> &[Use] {
        self.table.uses(facts)
    }

    pub fn targeted(&self, facts: &Facts) -> Option<TargetInstruction> {
        facts.instruction.map(|instruction| TargetInstruction::new(instruction, self.target))
    }

    /// The last label before a step, if it stands right there.
    pub fn label_at(&self, step: usize) -> Option<&str> {
        let end = self.labels.partition_point(|label| label.0 as usize <= step);
        self.labels[..end].last().filter(|label| label.0 as usize == step).map(|label| label.1.as_str())
    }

    fn new(target: Target, instructions: usize) -> Listing {
        let (steps, table) = (Vec::with_capacity(instructions), FactTable::new(target, instructions));
        Listing { target, steps, routines: Vec::new(), labels: Vec::new(), table }
    }

    /// Data is code if the instruction before runs into it, or if it is no longer than an instruction.
    fn may_run(&self, row: &CodeRow) -> bool {
        let last = self.steps.len().checked_sub(1).filter(|&last| self.steps[last].section == row.section);
        !row.bytes.is_empty()
            && (row.bytes.len() <= 4 * MAX_DWORDS
                || last.is_some_and(|last| self.facts(last).falls_through()))
    }

    fn add_row(&mut self, row: &CodeRow, program: &Program) {
        let first = self.steps.len();
        self.add_code(row);
        let may_have_fixup = self.facts(first).instruction.is_some_and(|instruction| {
            instruction.branch_offset().is_some() || instruction.dwords > instruction.syntax().format.dwords
        });
        self.steps[first].has_fixup = may_have_fixup && program.has_fixup(row.index);
    }

    /// Adds at least one step, and stops after words that do not decode unless they are hex.
    fn add_code(&mut self, row: &CodeRow) {
        let mut at = 0;
        loop {
            let facts = self.table.add(&row.bytes[at..]);
            self.steps.push(Step {
                facts,
                row: row.index as u32,
                line: row.line,
                span: row.span,
                section: row.section,
                offset: row.offset + at as u32,
                goal: None,
                is_data: row.kind == RowKind::Data,
                has_fixup: false,
            });
            at += self.table.facts[facts as usize].size().max(4) as usize;
            if at >= row.bytes.len() || (facts == FactTable::UNKNOWN && row.kind == RowKind::Data) {
                return;
            }
        }
    }

    fn find_goals(&mut self, is_resolved: &dyn Fn(&Step) -> bool) {
        for index in 0..self.steps.len() {
            let (step, facts) = (self.steps[index], self.facts(index));
            let Some(distance) = facts.instruction.and_then(|branch| branch.branch_offset()) else {
                continue;
            };
            let offset = (step.offset + facts.size()).checked_add_signed(4 * i32::from(distance));
            let place = offset.filter(|_| is_resolved(&step)).map(|offset| (step.section, offset));
            let goal = self.steps.partition_point(|other| Some((other.section, other.offset)) < place);
            let is_there =
                self.steps.get(goal).is_some_and(|other| Some((other.section, other.offset)) == place);
            self.steps[index].goal = is_there.then_some(goal as u32);
        }
    }

    /// A function starts where a directive or a call says so, at the first label, and at one that nothing leads to.
    fn divide(&mut self, labels: &[(usize, u32, &Label)], is_kernel: &dyn Fn(&str) -> bool) {
        let mut arrivals = vec![None; self.steps.len() + 1];
        for (index, step) in self.steps.iter().enumerate() {
            step.goal.into_iter().for_each(|goal| arrivals[goal as usize] = Some(self.facts(index).flow));
        }
        let runs_into = |step: usize| {
            let before = (0..step).rev().find(|&before| !self.steps[before].is_data || before + 64 < step);
            before.is_some_and(|before| self.facts(before).falls_through())
        };
        let mut routines = Vec::new();
        let routine = |name: &str, start, line, is_whole| Routine {
            name: name.into(),
            steps: start..start,
            line,
            is_whole,
        };
        routines.extend(self.steps.first().map(|first| routine("", 0, first.line, false)));
        for &(step, line, label) in labels.iter().filter(|label| label.0 < self.steps.len()) {
            let is_whole = label.is_function || is_kernel(label.name);
            let is_alone = arrivals[step].is_none() && (label.is_global || !runs_into(step));
            let is_apart = !label.is_temporary && (is_alone || step == 0);
            if is_whole || is_apart || arrivals[step] == Some(Flow::Call) {
                // Of several names for one place, the first that is declared counts.
                let same = routines.pop_if(|last| last.steps.start == step);
                let kept = same.filter(|last| last.is_whole || !(is_whole || last.name.is_empty()));
                routines.push(kept.unwrap_or_else(|| routine(label.name, step, line, is_whole)));
            }
        }
        let mut end = self.steps.len();
        for routine in routines.iter_mut().rev() {
            routine.steps.end = self.end_of_code(routine.steps.start..end);
            end = routine.steps.start;
        }
        routines.retain(|routine| !routine.steps.is_empty());
        self.routines = routines;
    }

    /// Leaves out the padding and the tables after the last instruction. Data that ends the program stays.
    fn end_of_code(&self, steps: Range<usize>) -> usize {
        let is_code = |&step: &usize| {
            let facts = self.facts(step);
            !self.steps[step].is_data || matches!(facts.flow, Flow::End | Flow::Jump | Flow::Indirect)
        };
        steps.clone().rfind(is_code).map_or(steps.end, |last| last + 1)
    }
}
