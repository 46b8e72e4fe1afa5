//! Shows diagnostics on standard error, as snippets of the source.

use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use gfxasm_core::{Detection, Diagnostic, Kind, Severity};

use crate::failure::{Failure, Outcome};

/// More snippets of one severity than anyone reads.
const MOST_SHOWN: usize = 50;
/// Of a longer line, only so many bytes are shown on each side of the place.
const CONTEXT: usize = 200;

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    }
}

fn show(groups: &[Group], end: &str) {
    // With nowhere to report to, there is nothing to do about a failure here.
    _ = write!(anstream::stderr(), "{}{end}", Renderer::styled().render(groups));
}

pub fn say(severity: Severity, message: &str) {
    show(&[Group::with_title(level(severity).primary_title(message))], "\n");
}

/// Says which target was guessed, and why.
pub fn guess(detection: &Detection) {
    guess_with(detection, "--target");
}

/// The same, for a command in which `flag` chooses the target.
pub fn guess_with(detection: &Detection, flag: &str) {
    if detection.is_guess {
        let (target, dialect) = (detection.target, detection.dialect.name());
        say(
            Severity::Note,
            &format!("read as {dialect} for {target}. {} Choose with {flag}.", detection.reason),
        );
    }
}

/// Finds the lines of places that come in order.
pub struct Locator<'a> {
    source: &'a str,
    at: usize,
    line: usize,
    line_start: usize,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a str) -> Self {
        Locator { source, at: 0, line: 1, line_start: 0 }
    }

    /// The line of an offset, counted from one, and where that line starts.
    pub fn line(&mut self, offset: usize) -> (usize, usize) {
        let bytes = self.source.as_bytes();
        for at in self.at..offset.min(bytes.len()) {
            if bytes[at] == b'\n' || (bytes[at] == b'\r' && !matches!(bytes.get(at + 1), Some(b'\n' | b'\r')))
            {
                (self.line, self.line_start) = (self.line + 1, at + 1);
            }
        }
        self.at = self.at.max(offset);
        (self.line, self.line_start)
    }

    /// The range, widened to whole characters.
    fn whole(&self, range: Range<usize>) -> Range<usize> {
        let is_boundary = |at: &usize| self.source.is_char_boundary(*at);
        let start = (0..=range.start.min(self.source.len())).rfind(is_boundary).unwrap_or(0);
        start..(range.end..=self.source.len()).find(is_boundary).unwrap_or(self.source.len())
    }
}

/// Shows the diagnostics, and fails if any is an error.
pub fn diagnostics(name: &str, source: &str, diagnostics: &[Diagnostic]) -> Outcome {
    let (mut locator, mut counts) = (Locator::new(source), [0; 3]);
    for diagnostic in diagnostics {
        counts[diagnostic.severity as usize] += 1;
        // A limit that stopped the reading must not be lost among the errors before it.
        let is_last_limit = diagnostic.kind == Kind::Limit && diagnostics.last() == Some(diagnostic);
        if counts[diagnostic.severity as usize] <= MOST_SHOWN || is_last_limit {
            snippet(name, &mut locator, diagnostic);
        }
    }
    for (severity, what) in
        [(Severity::Note, "notes"), (Severity::Warning, "warnings"), (Severity::Error, "errors")]
    {
        if counts[severity as usize] > MOST_SHOWN {
            say(
                severity,
                &format!("{} {what} in all; --format json lists every one", counts[severity as usize]),
            );
        }
    }
    if counts[Severity::Error as usize] == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn snippet(name: &str, locator: &mut Locator, diagnostic: &Diagnostic) {
    let (source, span) = (locator.source, locator.whole(diagnostic.span.range()));
    let (line, line_start) = locator.line(span.start);
    let line_end = source[span.start..].find(['\n', '\r']).map_or(source.len(), |length| span.start + length);
    let shown = locator
        .whole(line_start.max(span.start.saturating_sub(CONTEXT))..line_end.min(span.start + 2 * CONTEXT));
    let within = |range: Range<usize>| range.start - shown.start..range.end.min(shown.end) - shown.start;
    let text = &source[shown.clone()];

    let annotated = Snippet::source(text)
        .line_start(line)
        .path(name)
        .annotation(AnnotationKind::Primary.span(within(span)));
    let mut main = level(diagnostic.severity).primary_title(&diagnostic.message).element(annotated);
    for help in diagnostic.help.iter().flat_map(|help| help.lines()) {
        main = main.element(Level::HELP.message(help));
    }
    let mut groups = vec![main];
    if let Some(fix) = &diagnostic.fix {
        let range = locator.whole(fix.span.range());
        if shown.start <= range.start && range.end <= shown.end {
            let patched =
                Snippet::source(text).line_start(line).patch(Patch::new(within(range), &fix.replacement));
            groups.push(Level::HELP.primary_title(&fix.label).element(patched));
        }
    }
    show(&groups, "\n\n");
}
