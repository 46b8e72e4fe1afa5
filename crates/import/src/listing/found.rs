//! What becomes of the lines that are no statements, and the notices about them.

use gfxasm_asm::RowKind;
use gfxasm_codec::Target;
use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, Span};

use super::listed::Listed;
use super::names::ListedNames;
use crate::edits::{Edits, NOTHING};
use crate::listing_line::ListingLine;

#[derive(Default)]
pub(super) struct Found<'a> {
    pub edits: Edits,
    pub listed: Listed,
    /// Each line that is dropped, with the number of statements before it.
    dropped: Vec<(usize, Span)>,
    /// The same for each `name = value`, which may be a tool's or the user's own.
    pub settings: Vec<(usize, Span, &'a str)>,
    pub statements: usize,
    pub depends_on_target: bool,
}

impl<'a> Found<'a> {
    pub fn drop(&mut self, span: Span) {
        self.dropped.push((self.statements, span));
    }

    pub fn elide(&mut self, span: Span) {
        self.edits.replace(span, NOTHING);
        let message = "lines were left out here, so the code after this is not at its real offset";
        self.edits.report.add(Diagnostic::new(Severity::Note, Kind::Listing, span, message));
    }

    /// For a name that no statement could refer to.
    pub fn keep_as_label(&mut self, line: u32, span: Span) {
        self.edits.replace(span, NOTHING);
        self.edits.kinds.push((line, RowKind::Skipped, RowKind::Label));
        self.edits.report.add(Diagnostic::new(
            Severity::Note,
            Kind::Listing,
            span,
            "this is read as the name of a function",
        ));
    }

    pub fn take_words(&mut self, line: u32, span: Span, listed: &ListingLine, target: Target) {
        self.statements += 1;
        self.depends_on_target = true;
        self.edits.replace_by_words(line, span, &listed.words, listed.words.kind(target));
        self.edits.report.add(Listed::no_instruction(span));
    }

    pub fn drop_unused_settings(&mut self, names: &mut ListedNames<'a>) {
        let used = names.used(self.settings.iter().map(|setting| setting.2).collect());
        for &(statements, span, name) in &self.settings {
            if used.contains(name) { names.add_symbol(name) } else { self.dropped.push((statements, span)) }
        }
    }

    /// Lines with no statement between them share one notice.
    pub fn report_dropped(&mut self) {
        self.dropped.sort_by_key(|(_, span)| span.start);
        for run in self.dropped.chunk_by(|one, next| one.0 == next.0) {
            run.iter().for_each(|&(_, span)| self.edits.replace(span, NOTHING));
            let message = match run.len() {
                1 => "this line is not code, and is left out".to_owned(),
                count => format!("these {count} lines are not code, and are left out"),
            };
            let span = run[0].1.to(run[run.len() - 1].1);
            self.edits.report.add(Diagnostic::new(Severity::Note, Kind::Listing, span, message));
        }
    }
}
