//! The files that a source has included.
//!
//! Each gets a range of spans past those of any source, so that a statement in it can be pointed at like
//! any other. A diagnostic is moved to the line of the source that led there before anyone sees it.

use std::sync::Arc;

use gfxasm_codec::diagnostic::{Diagnostic, Span, excerpt};

use crate::source::whole_characters;

const FIRST_BASE: u32 = 1 << 30;
/// Of a longer line, a diagnostic quotes only the start.
const LONGEST_QUOTE: usize = 160;

#[derive(Default)]
pub(crate) struct Inclusions(Vec<Inclusion>);

struct Inclusion {
    name: String,
    text: Arc<str>,
    /// The span of its first byte.
    base: u32,
    /// What included it, which may be in another of these.
    from: Span,
}

pub(crate) fn is_included(span: Span) -> bool {
    span.start >= FIRST_BASE
}

impl Inclusions {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|inclusion| &*inclusion.text)
    }

    /// Their sizes together.
    pub fn bytes(&self) -> usize {
        (self.next_base() - FIRST_BASE) as usize
    }

    /// Returns where the spans of the text start.
    pub fn add(&mut self, name: &str, text: Arc<str>, from: Span) -> usize {
        let base = self.next_base();
        self.0.push(Inclusion { name: name.to_owned(), text, base, from });
        base as usize
    }

    fn next_base(&self) -> u32 {
        self.0.last().map_or(FIRST_BASE, |last| last.base + last.text.len() as u32 + 1)
    }

    /// The file that a span is in, the one that included that, and so on.
    fn chain(&self, span: Span) -> impl Iterator<Item = &Inclusion> {
        let around = |span: Span| self.0[..self.0.partition_point(|one| one.base <= span.start)].last();
        std::iter::successors(around(span), move |inner| around(inner.from))
    }

    pub fn names_around(&self, span: Span) -> impl Iterator<Item = &str> {
        self.chain(span).map(|inclusion| inclusion.name.as_str())
    }

    /// The span itself, or that of the `.include` in the source that led to it.
    pub fn in_source(&self, span: Span) -> Span {
        self.chain(span).last().map_or(span, |outermost| outermost.from)
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.0.iter_mut().map(|inclusion| &mut inclusion.from)
    }

    /// Moves each diagnostic that is in a file into the source, and has it name its own place.
    pub fn bring_home(&self, diagnostics: &mut [Diagnostic]) {
        // They come in order, so the lines of a file are counted once.
        let (mut counted, mut line) = (0, 0);
        for diagnostic in diagnostics.iter_mut() {
            let Some(Inclusion { name, text, base, .. }) = self.chain(diagnostic.span).next() else {
                continue;
            };
            if !(*base..=diagnostic.span.start).contains(&counted) {
                (counted, line) = (*base, 1);
            }
            let at = (diagnostic.span.start - base) as usize;
            let at = whole_characters(text, Span::new(at, at)).start as usize;
            line +=
                memchr::memchr_iter(b'\n', &text.as_bytes()[((counted - base) as usize).min(at)..at]).count();
            counted = base + at as u32;
            let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
            let quote = text[start..].lines().next().unwrap_or_default().trim();
            let quote = if quote.len() > LONGEST_QUOTE { excerpt(quote) } else { quote.to_owned() };
            let place = format!("in {name}:{line}:{}, `{quote}`", text[start..at].chars().count() + 1);
            diagnostic.help =
                Some(place + &diagnostic.help.take().map(|help| format!("\n{help}")).unwrap_or_default());
            (diagnostic.span, diagnostic.fix) = (self.in_source(diagnostic.span), None);
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    }
}
