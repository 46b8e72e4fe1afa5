//! Shows diagnostics on standard error, as snippets of the source.

use std::cell::LazyCell;
use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use gfxasm_core::{Detection, Diagnostic, Kind, Severity};
use gfxasm_views::TextIndex;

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

/// The range, widened to whole characters.
fn whole(source: &str, range: Range<usize>) -> Range<usize> {
    let is_boundary = |at: &usize| source.is_char_boundary(*at);
    let start = (0..=range.start.min(source.len())).rfind(is_boundary).unwrap_or(0);
    start..(range.end..=source.len()).find(is_boundary).unwrap_or(source.len())
}

/// Shows the diagnostics, and fails if any is an error.
pub fn diagnostics(name: &str, source: &str, diagnostics: &[Diagnostic]) -> Outcome {
    let (index, mut counts) = (LazyCell::new(|| TextIndex::new(source)), [0; 3]);
    for diagnostic in diagnostics {
        counts[diagnostic.severity as usize] += 1;
        // A limit that stopped the reading must not be lost among the errors before it.
        let is_last_limit = diagnostic.kind == Kind::Limit && diagnostics.last() == Some(diagnostic);
        if counts[diagnostic.severity as usize] <= MOST_SHOWN || is_last_limit {
            snippet(name, source, &index, diagnostic);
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

fn snippet(name: &str, source: &str, index: &TextIndex, diagnostic: &Diagnostic) {
    let span = whole(source, diagnostic.span.range());
    let line = index.line_at(span.start);
    let line_start = index.line(line).start;
    let line_end = source[span.start..].find(['\n', '\r']).map_or(source.len(), |length| span.start + length);
    let shown = whole(
        source,
        line_start.max(span.start.saturating_sub(CONTEXT))..line_end.min(span.start + 2 * CONTEXT),
    );
    let within = |range: Range<usize>| range.start - shown.start..range.end.min(shown.end) - shown.start;
    let text = &source[shown.clone()];

    let annotated = Snippet::source(text)
        .line_start(line + 1)
        .path(name)
        .annotation(AnnotationKind::Primary.span(within(span)));
    let mut main = level(diagnostic.severity).primary_title(&diagnostic.message).element(annotated);
    for help in diagnostic.help.iter().flat_map(|help| help.lines()) {
        main = main.element(Level::HELP.message(help));
    }
    let mut groups = vec![main];
    if let Some(fix) = &diagnostic.fix {
        let range = whole(source, fix.span.range());
        if shown.start <= range.start && range.end <= shown.end {
            let patched =
                Snippet::source(text).line_start(line + 1).patch(Patch::new(within(range), &fix.replacement));
            groups.push(Level::HELP.primary_title(&fix.label).element(patched));
        }
    }
    show(&groups, "\n\n");
}

impl Failure {
    pub fn report(self) -> ExitCode {
        if let Failure::Data(message) | Failure::Usage(message) = &self {
            say(Severity::Error, message);
        }
        ExitCode::from(if matches!(self, Failure::Usage(_)) { 2 } else { 1 })
    }
}
