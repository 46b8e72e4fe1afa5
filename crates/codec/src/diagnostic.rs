//! What is wrong with the input, where, and how to fix it.

use std::ops::Range;

use serde::Serialize;

/// A range of bytes in the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    #[doc(hidden)]
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    #[doc(hidden)]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The empty span just after this one.
    #[doc(hidden)]
    pub fn after(self) -> Span {
        Span { start: self.end, end: self.end }
    }

    /// For slicing the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// How the input was read, where that might surprise.
    Note,
    /// The input was accepted, but probably does not do what was meant.
    Warning,
    /// The input was not accepted.
    Error,
}

/// The cause of a diagnostic. Later releases add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// Text that cannot be read as a number, register, expression or statement.
    Syntax,
    /// A mnemonic that no processor has.
    UnknownMnemonic,
    /// An operation that the target has under another name.
    Renamed,
    /// An operation, form, register, modifier or name that only other processors have.
    Unavailable,
    /// Too few or too many operands.
    OperandCount,
    /// The wrong sort of operand for its place.
    OperandClass,
    /// A register tuple of the wrong size.
    Width,
    /// A register tuple that starts at the wrong number.
    Alignment,
    /// A lane mask that suits the other wave size.
    WaveSize,
    /// A number or register outside what the target allows.
    Range,
    /// A modifier that is unknown, repeated, out of order or missing.
    Modifier,
    /// More scalar values than a vector instruction can read.
    ConstantBus,
    /// A literal where none fits, or one too many.
    Literal,
    /// Operands that are each valid but cannot go together.
    Conflict,
    /// Part of an accepted value does not reach the encoding.
    Lost,
    /// A symbol or label that is undefined, defined twice or of no use in its place.
    Symbol,
    /// A directive or macro that is unknown or malformed, or a `.error`.
    Directive,
    /// Input past a documented limit.
    Limit,
    /// A listing whose text and words disagree, or whose syntax had to be adapted.
    Listing,
    /// Code in another language or for another GPU.
    Foreign,
    /// A hex dump, binary or code object that cannot be read.
    Input,
    /// A register that is used while a memory instruction may still be at work on it.
    Wait,
    /// Two instructions that need wait states between them.
    Hazard,
    /// Registers or LDS beyond what a kernel's descriptor declares.
    Resource,
    /// A register that is read before anything has written it.
    Unwritten,
    /// Code that runs off its end.
    Flow,
}

/// One finding about the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the input was accepted all the same.
    pub severity: Severity,
    /// The cause, for programs to act on.
    pub kind: Kind,
    /// The place. It starts and ends between characters.
    pub span: Span,
    /// The cause, for people to read.
    pub message: String,
    /// Background, or the form that was expected.
    pub help: Option<String>,
    /// An edit that probably gives what was meant.
    pub fix: Option<Fix>,
}

/// An edit that addresses a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace, which is empty for an insertion.
    pub span: Span,
    /// The text to put there.
    pub replacement: String,
    /// What the edit does, fit for a button: "use v_fmac_f32".
    pub label: String,
}

impl Fix {
    #[doc(hidden)]
    pub fn new(span: Span, replacement: impl Into<String>, label: impl Into<String>) -> Fix {
        Fix { span, replacement: replacement.into(), label: label.into() }
    }
}

/// Boxed, so that the common success stays small.
pub type Fallible<T> = Result<T, Box<Diagnostic>>;

impl Diagnostic {
    /// Points into the text that this one's was made from. `original` also says whether a place reads the
    /// same there, without which a fix does not apply.
    #[doc(hidden)]
    pub fn trace_back(&mut self, original: &impl Fn(Span) -> (Span, bool)) {
        self.span = original(self.span).0;
        self.fix = self.fix.take().and_then(|fix| {
            let (span, is_same) = original(fix.span);
            is_same.then_some(Fix { span, ..fix })
        });
    }

    #[cold]
    #[doc(hidden)]
    pub fn new(severity: Severity, kind: Kind, span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Diagnostic { severity, kind, span, message: message.into(), help: None, fix: None })
    }

    #[doc(hidden)]
    pub fn error(kind: Kind, span: Span, message: impl Into<String>) -> Box<Self> {
        Self::new(Severity::Error, kind, span, message)
    }

    #[doc(hidden)]
    pub fn warning(kind: Kind, span: Span, message: impl Into<String>) -> Box<Self> {
        Self::new(Severity::Warning, kind, span, message)
    }

    #[doc(hidden)]
    pub fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    #[doc(hidden)]
    pub fn with_fix(
        mut self: Box<Self>,
        span: Span,
        replacement: impl Into<String>,
        label: impl Into<String>,
    ) -> Box<Self> {
        self.fix = Some(Fix::new(span, replacement, label));
        self
    }

    /// Points at another place, where its fix no longer holds.
    #[doc(hidden)]
    pub fn moved_to(mut self: Box<Self>, span: Span) -> Box<Self> {
        (self.span, self.fix) = (span, None);
        self
    }

    /// Offers to write `replacement` in place of the text that the diagnostic points at.
    #[doc(hidden)]
    pub fn with_replacement(self: Box<Self>, replacement: impl Into<String>) -> Box<Self> {
        let (span, replacement): (Span, String) = (self.span, replacement.into());
        let label = format!("use {replacement}");
        self.with_fix(span, replacement, label)
    }
}

/// Shortens the user's text for a message, so that a huge line cannot make a huge message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_where(word, &mut candidates.into_iter(), &|_| true)
}

/// The same, among those that pass a test which is too slow to give to all.
pub(crate) fn closest_where<'a>(
    word: &str,
    candidates: &mut dyn Iterator<Item = &'a str>,
    is_allowed: &dyn Fn(&str) -> bool,
) -> Option<&'a str> {
    let (mut most, mut nearest) = ((word.len() / 3).clamp(1, 3), None);
    let (word, own) = (word.to_ascii_lowercase(), letters(word));
    for candidate in candidates {
        // A slip takes away one letter at most, and that is far quicker to see than the distance.
        if candidate.len().abs_diff(word.len()) > most
            || (own & !letters(candidate)).count_ones() as usize > most
        {
            continue;
        }
        let distance = strsim::osa_distance(&word, &candidate.to_ascii_lowercase());
        if distance <= most && is_allowed(candidate) {
            nearest = Some(candidate);
            let Some(less) = distance.checked_sub(1) else { break };
            most = less;
        }
    }
    nearest
}

/// A bit for each character that a word has, in either case. Some share one.
fn letters(word: &str) -> u64 {
    word.chars().fold(0, |letters, letter| letters | 1 << (letter.to_ascii_lowercase() as u32 % 61))
}

/// "a, b and c", with `last` before the last.
pub fn listed(items: impl IntoIterator<Item = impl ToString>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [earlier @ .., end] if !earlier.is_empty() => format!("{} {last} {end}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// "1 register", "2 registers".
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count: u64 = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a counter", "an operation".
pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}
