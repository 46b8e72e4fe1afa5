//! Runs the checks on each function, and turns what they find into warnings.

mod hazards;
mod resources;
mod waits;
mod wording;

use gfxasm_asm::Report;
use gfxasm_asm::limits::MAX_ERRORS;
use gfxasm_codec::diagnostic::{Diagnostic, Span};

use self::hazards::Hazards;
use self::waits::Waits;
use self::wording::Worded;
use crate::code::{Graph, Listing, Routine, Step};
use crate::kernel::Kernel;

/// A comment with these words keeps the checks quiet about its line.
pub const SILENCER: &str = "gfxasm: ignore";

pub(crate) struct Checks<'a> {
    listing: &'a Listing,
    source: &'a str,
    /// Whether the text of a step is the statement that its span has, so that a line can go before it.
    is_written_out: &'a dyn Fn(&Step) -> bool,
    waits: Waits<'a>,
    hazards: Hazards<'a>,
    report: Report,
    count: usize,
}

/// A row that needs something before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortfall {
    pub row: usize,
    /// In a few words: "needs s_nop 1".
    pub note: String,
    /// The same in whole sentences.
    pub detail: String,
}

impl<'a> Checks<'a> {
    pub fn new(
        listing: &'a Listing,
        source: &'a str,
        is_written_out: &'a dyn Fn(&Step) -> bool,
    ) -> Checks<'a> {
        let (waits, hazards) = (Waits::new(listing), Hazards::new(listing));
        Checks { listing, source, is_written_out, waits, hazards, report: Report::default(), count: 0 }
    }

    pub fn run(&mut self, routine: &Routine, graph: &Graph, kernel: Option<&Kernel>) {
        let listing = self.listing;
        let (waits, clashes) = (self.waits.check(graph), self.hazards.check(graph));
        // A new line would move the goal of a branch that is written as a number.
        let is_numbered = |step: &Step| step.goal.is_some() && !step.has_fixup;
        let can_grow =
            waits.len() + clashes.len() > 0 && !listing.steps[routine.steps.clone()].iter().any(is_numbered);
        let room = (MAX_ERRORS + 1).saturating_sub(self.count);
        for missing in waits.iter().take(room) {
            self.add_with_fix(missing.step, wording::missing_wait(listing, missing), can_grow);
        }
        for clash in clashes.iter().take(room) {
            self.add_with_fix(clash.second, wording::clash(listing, clash), can_grow);
        }
        let mut others =
            Vec::from_iter(resources::open_end(listing, routine, graph).filter(|_| routine.is_whole));
        if let Some(kernel) = kernel {
            others.extend(resources::registers(listing, routine, kernel));
            others.extend(resources::lds(listing, routine, kernel));
            others.extend(resources::unwritten(listing, graph, kernel));
        }
        others.into_iter().for_each(|diagnostic| self.add(diagnostic));
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.report.finish()
    }

    fn add_with_fix(&mut self, step: usize, (diagnostic, lines): Worded, can_grow: bool) {
        let (facts, step) = (self.listing.facts(step), &self.listing.steps[step]);
        // The distance in a literal may count from the instruction before.
        let is_tied = step.has_fixup && facts.instruction.is_some_and(|one| one.branch_offset().is_none());
        if !can_grow || is_tied || !(self.is_written_out)(step) {
            return self.add(*diagnostic);
        }
        let start = step.span.start as usize;
        let before = self.source.get(..start).unwrap_or_default();
        let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
        let end = if self.rest_of_line(step.span).1 { "\r\n" } else { "\n" };
        let inserted = String::from_iter(lines.iter().map(|line| format!("{line}{end}{indent}")));
        self.add(*diagnostic.with_fix(
            Span::new(start, start),
            inserted,
            format!("add {}", lines.join(" and ")),
        ));
    }

    fn add(&mut self, diagnostic: Diagnostic) {
        if !self.rest_of_line(diagnostic.span).0.contains(SILENCER) {
            self.count += 1;
            self.report.add(Box::new(diagnostic));
        }
    }

    /// What follows a statement, as far as a comment needs to be read, and whether the line ends as on Windows.
    fn rest_of_line(&self, span: Span) -> (&str, bool) {
        const LONGEST_COMMENT: usize = 1000;
        let rest = self.source.get(span.end as usize..).unwrap_or_default();
        let mut ends =
            rest.char_indices().filter(|&(at, one)| one == '\n' || one == '\r' || at > LONGEST_COMMENT);
        let (line, after) = rest.split_at(ends.next().map_or(rest.len(), |end| end.0));
        (line, after.starts_with("\r\n"))
    }
}

/// The hazards alone, for code that has no text of its own.
pub(crate) fn shortfalls(listing: &Listing) -> Vec<Shortfall> {
    let hazards = Hazards::new(listing);
    let clashes = listing.routines.iter().flat_map(|routine| hazards.check(&Graph::new(listing, routine)));
    let shortfall = |clash| {
        let (diagnostic, lines) = wording::clash(listing, &clash);
        Shortfall {
            row: listing.steps[clash.second].row as usize,
            note: format!("needs {} first", lines.join(" and ")),
            detail: format!(
                "On {}, {}. {}",
                listing.target,
                diagnostic.message.replace('`', ""),
                clash.hazard.reason
            ),
        }
    };
    let mut all = Vec::from_iter(clashes.take(MAX_ERRORS).map(shortfall));
    all.sort_by_key(|shortfall| shortfall.row);
    all
}
