//! Changes to a text that keep each line in its place, and the way back from the changed text.

use gfxasm_asm::{Report, RowKind};
use gfxasm_codec::Span;

/// A directive that does nothing. It takes the place of a dropped line, which so keeps its row.
pub(crate) const NOTHING: &str = ".line";
/// Ends a statement without starting a new line.
pub(crate) const NEXT: char = '\r';

/// What one step of importing does to its text, and has to say about it.
#[derive(Default)]
pub(crate) struct Edits {
    /// The second span is that of the new text in `texts`.
    replacements: Vec<(Span, Span)>,
    texts: String,
    pub report: Report,
    /// Lines whose rows of the first kind stand for the second: data that is an instruction, say.
    pub kinds: Vec<(u32, RowKind, RowKind)>,
}

/// For each replacement in order, where it is in the changed text and what it stands for.
pub(crate) struct SpanMap(Vec<(Span, Span)>);

impl Edits {
    pub fn replace(&mut self, span: Span, text: &str) {
        self.replacements.push((span, Span::new(self.texts.len(), self.texts.len() + text.len())));
        self.texts += text;
    }

    /// Puts words in place of a statement, as a row of the given kind.
    pub fn replace_by_words(&mut self, line: u32, span: Span, words: &[u32], kind: RowKind) {
        let words = Vec::from_iter(words.iter().map(|word| format!("{word:#x}")));
        self.replace(span, &format!(".long {}", words.join(",")));
        self.kinds.push((line, RowKind::Data, kind));
    }

    /// A replacement inside another has no effect. Of several of one span, the first counts.
    pub fn apply(&mut self, text: &str) -> (String, SpanMap) {
        self.replacements.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        self.replacements.dedup_by(|(span, _), (before, _)| span.start < before.end);
        let (mut changed, mut map, mut done) = (String::with_capacity(text.len()), Vec::new(), 0);
        for &(span, new) in &self.replacements {
            changed += &text[done..span.start as usize];
            map.push((Span::new(changed.len(), changed.len() + new.range().len()), span));
            changed += &self.texts[new.range()];
            // A comment inside a statement can hold line breaks.
            changed.extend(text[span.range()].matches('\n'));
            done = span.end as usize;
        }
        (changed + &text[done..], SpanMap(map))
    }
}

impl SpanMap {
    /// Where a span of the changed text came from, and whether it reads the same there.
    pub fn original(&self, span: Span) -> (Span, bool) {
        let first = self.0.partition_point(|(new, _)| new.end <= span.start);
        let after = first + self.0[first..].iter().take_while(|(new, _)| new.start < span.end).count();
        let shifted =
            |at: u32, passed: usize| self.0[..passed].last().map_or(at, |(new, old)| at - new.end + old.end);
        let start = match self.0.get(first) {
            Some((new, old)) if new.start <= span.start => old.start,
            _ => shifted(span.start, first),
        };
        let end = match self.0[..after].last() {
            Some((new, old)) if span.end <= new.end => old.end,
            _ => shifted(span.end, after),
        };
        (Span { start, end: end.max(start) }, first == after)
    }
}

#[test]
fn spans_lead_back_to_what_they_came_from() {
    let (text, mut edits) = ("ab: one two three", Edits::default());
    edits.replace(Span::new(9, 10), "inner");
    edits.replace(Span::new(8, 11), "second");
    edits.replace(Span::new(0, 4), "");
    let (changed, map) = edits.apply(text);
    assert_eq!(changed, "one second three");
    let back = |start, end| {
        let (span, is_same) = map.original(Span::new(start, end));
        (&text[span.range()], is_same)
    };
    assert_eq!(
        [back(0, 3), back(5, 7), back(11, 16), back(0, 16), back(16, 16)],
        [("one", true), ("two", false), ("three", true), ("one two three", false), ("", true)]
    );
}
