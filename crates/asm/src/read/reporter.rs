//! Knows which statement is being read, and points diagnostics at it.

use gfxasm_codec::diagnostic::{Diagnostic, Kind, Span, excerpt};

use crate::limits::{self, MAX_ERRORS};
use crate::report::Report;
use crate::source::Statement;

/// Where an expanded line came from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// What a diagnostic points at: the outermost macro call, or else the line in the body of the repeat.
    pub span: Span,
    /// The line in the body, if that has this very text, so that spans inside it hold.
    pub written: Option<Span>,
    /// The blanks in front of it, which matter in YAML.
    pub indent: u8,
}

#[derive(Default)]
pub(super) struct Reporter {
    pub report: Report,
    /// What rows are filed under.
    pub statement: Statement,
    pub indent: u8,
    /// Present while an expansion is read.
    pub origin: Option<Origin>,
}

impl Reporter {
    /// The origin of the statement being read, which may be the source itself.
    pub fn whole(&self) -> Origin {
        self.origin.unwrap_or(Origin {
            span: self.statement.span,
            written: Some(self.statement.span),
            indent: self.indent,
        })
    }

    /// What stands for all spans in the statement, unless they can be pointed at.
    fn stand_in(&self) -> Option<Span> {
        self.origin.filter(|origin| origin.written != Some(origin.span)).map(|origin| origin.span)
    }

    /// Where to point in the source for a span of the statement being read.
    pub fn source_span(&self, span: Span) -> Span {
        self.stand_in().unwrap_or(span)
    }

    /// Reports a finding about the statement being read, whose text is given.
    pub fn add(&mut self, diagnostic: Box<Diagnostic>, text: &str) {
        let diagnostic = self.in_source(diagnostic, text);
        self.report.add(diagnostic);
    }

    pub fn in_source(&self, diagnostic: Box<Diagnostic>, text: &str) -> Box<Diagnostic> {
        let Some(span) = self.stand_in() else { return diagnostic };
        let shown = if text.len() > 160 { excerpt(text) } else { text.to_owned() };
        let help = diagnostic.help.as_ref().map(|help| format!("{help}\n")).unwrap_or_default();
        diagnostic.moved_to(span).with_help(format!("{help}in the expanded line `{shown}`"))
    }

    /// Reports an error, and ends the reading if it is one too many or is about a limit.
    pub fn add_error(&mut self, error: Box<Diagnostic>, text: &str) {
        // An expression that nests too deeply harms only its own line.
        self.report.was_cut_short |= error.kind == Kind::Limit && error.span.start != error.span.end;
        self.add(error, text);
        if self.report.errors >= MAX_ERRORS && !self.report.was_cut_short {
            self.report.was_cut_short = true;
            self.report.add(limits::too_many_errors(self.statement.span));
        }
    }
}
