//! Collects diagnostics, without letting a repeat or a long listing flood the reader.

use foldhash::HashSet;
use gfxasm_codec::diagnostic::{Diagnostic, Severity};

use crate::limits::MAX_ERRORS;

#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    /// The span and message of each.
    seen: HashSet<(u32, u32, String)>,
    /// For each topic that is reported once: its diagnostic, and how often it came up again.
    topics: Vec<(&'static str, usize, usize)>,
    pub errors: usize,
    /// Whether reading stopped early, so that later labels are missing.
    pub was_cut_short: bool,
    others: usize,
}

impl Report {
    #[expect(clippy::boxed_local, reason = "diagnostics are made boxed")]
    pub fn add(&mut self, diagnostic: Box<Diagnostic>) {
        if diagnostic.severity == Severity::Error {
            self.errors += 1;
        } else if self.others >= MAX_ERRORS {
            let message =
                format!("there are more than {MAX_ERRORS} warnings and notes; the rest are left out");
            return self.add_once("warnings", Diagnostic::warning(diagnostic.kind, diagnostic.span, message));
        }
        if self.seen.insert((diagnostic.span.start, diagnostic.span.end, diagnostic.message.clone())) {
            self.others += usize::from(diagnostic.severity != Severity::Error);
            self.diagnostics.push(*diagnostic);
        }
    }

    /// Reports the first case of a topic, and only counts the others.
    #[expect(clippy::boxed_local, reason = "diagnostics are made boxed")]
    pub fn add_once(&mut self, topic: &'static str, diagnostic: Box<Diagnostic>) {
        match self.topics.iter_mut().find(|entry| entry.0 == topic) {
            Some(entry) => entry.2 += 1,
            None => {
                self.topics.push((topic, self.diagnostics.len(), 0));
                self.diagnostics.push(*diagnostic);
            }
        }
    }

    /// The diagnostics in the order of the source.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        for &(_, index, more) in self.topics.iter().filter(|entry| entry.2 > 0) {
            self.diagnostics[index].message += &format!(" (and {more} more like it)");
        }
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        self.diagnostics
    }
}
