//! Plays back recorded bodies one line at a time, with their arguments put in.

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use gfxasm_codec::diagnostic::{Fallible, Span};

use super::reporter::Origin;
use crate::limits::{self, MAX_EXPANDED_BYTES, MAX_EXPANDED_LINES, MAX_NESTING, USUAL_NESTING};

/// After each so many lines, the repeats under way are checked for where they are heading.
const FORECAST_INTERVAL: u64 = 1 << 16;

pub(super) struct Body {
    text: String,
    lines: Vec<(Range<usize>, Origin)>,
    /// The place of each among the arguments.
    parameters: HashMap<String, usize>,
}

pub(super) enum Rounds {
    Call {
        arguments: Vec<String>,
        earlier_calls: u64,
    },
    Count(u64),
    /// One round for each value of the only parameter.
    Each(Vec<String>),
    /// An included file, which is played as it stands.
    File,
}

struct Frame {
    body: Rc<Body>,
    rounds: Rounds,
    round: u64,
    next_line: usize,
    /// The line that opened it.
    span: Span,
    /// The value of `\@`.
    serial: u64,
    open_conditions: usize,
    /// How many lines had been played when it began.
    played_before: u64,
}

#[derive(Default)]
pub(super) struct Expander {
    frames: Vec<Frame>,
    calls: u64,
    /// The lines of all that has begun, and those played so far.
    lines: u64,
    played: u64,
    bytes: usize,
    /// Set by `.altmacro`: parameters need no backslash.
    pub is_alternate: bool,
    /// The row of the source line that opened the repeat about to run.
    pub opening_row: Option<usize>,
}

impl Body {
    pub fn new<'a>(parameters: impl IntoIterator<Item = &'a str>) -> Body {
        let parameters = parameters.into_iter().map(str::to_owned).zip(0..).collect();
        Body { text: String::new(), lines: Vec::new(), parameters }
    }

    pub fn push(&mut self, line: &str, origin: Origin) {
        let start = self.text.len();
        self.text.push_str(line);
        self.lines.push((start..self.text.len(), origin));
    }

    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.get(name).copied()
    }
}

impl Rounds {
    fn count(&self) -> u64 {
        match self {
            Rounds::Call { .. } | Rounds::File => 1,
            Rounds::Count(count) => *count,
            Rounds::Each(values) => values.len() as u64,
        }
    }
}

impl Expander {
    pub fn is_active(&self) -> bool {
        !self.frames.is_empty()
    }

    /// All its lines are counted now, so that a huge repeat is refused before it runs.
    pub fn begin(
        &mut self,
        body: Rc<Body>,
        rounds: Rounds,
        span: Span,
        open_conditions: usize,
    ) -> Fallible<()> {
        if self.frames.len() >= MAX_NESTING {
            return Err(limits::exceeded(
                span,
                "macros and repeats nest too deeply",
                format!("{MAX_NESTING} levels"),
            ));
        }
        let serial = self.calls;
        if let Rounds::Call { arguments, .. } = &rounds {
            self.calls += 1;
            self.bytes += arguments.iter().map(|argument| argument.len() + 16).sum::<usize>();
            check_bytes(self.bytes, span)?;
        }
        let lines = rounds.count().saturating_mul(body.lines.len() as u64);
        self.spend_lines(lines.saturating_mul(if self.frames.len() < USUAL_NESTING { 1 } else { 8 }), span)?;
        if lines > 0 {
            self.frames.push(Frame {
                body,
                rounds,
                round: 0,
                next_line: 0,
                span,
                serial,
                open_conditions,
                played_before: self.played,
            });
        }
        Ok(())
    }

    pub fn check_lines(&self, count: u64, span: Span) -> Fallible<()> {
        if self.lines.saturating_add(count) <= MAX_EXPANDED_LINES {
            return Ok(());
        }
        Err(limits::exceeded(span, "this expands to too many lines", format!("{MAX_EXPANDED_LINES} in all")))
    }

    fn spend_lines(&mut self, count: u64, span: Span) -> Fallible<()> {
        self.check_lines(count, span).map(|()| self.lines += count)
    }

    /// Refuses nested macros and repeats early if, at their pace so far, they would go far past the limit.
    fn forecast(&self) -> Fallible<()> {
        let mut total = 0u64;
        for frame in self.frames.iter().rev() {
            let round = if frame.round == 0 {
                total
            } else {
                (self.played - frame.played_before) / (frame.round + 1)
            };
            total = round.saturating_mul(frame.rounds.count());
            // The lines of one body may differ widely, so their pace counts only late.
            if frame.round == 0 && self.played >= MAX_EXPANDED_LINES / 4 {
                let pace = (self.played - frame.played_before) / frame.next_line.max(1) as u64;
                total = total.max(pace.saturating_mul(frame.body.lines.len() as u64));
            }
            if total / 4 > MAX_EXPANDED_LINES {
                return self.check_lines(total, frame.span);
            }
        }
        Ok(())
    }

    /// Leaves the innermost macro or repeat. Returns how many conditions were open at its start.
    pub fn exit(&mut self) -> Option<usize> {
        let innermost = self.frames.iter().rposition(|frame| !matches!(frame.rounds, Rounds::File))?;
        self.frames.drain(innermost..).next().map(|frame| frame.open_conditions)
    }

    /// Writes the next line. A frame stays until the line after its last, so that recursion nests.
    pub fn next_line(&mut self, line: &mut String) -> Option<Fallible<Origin>> {
        self.played += 1;
        if self.played.is_multiple_of(FORECAST_INTERVAL)
            && let Err(error) = self.forecast()
        {
            return Some(Err(error));
        }
        let frame = loop {
            let frame = self.frames.last_mut()?;
            if frame.next_line == frame.body.lines.len() {
                (frame.round, frame.next_line) = (frame.round + 1, 0);
            }
            if frame.round < frame.rounds.count() {
                break frame;
            }
            self.frames.pop();
        };
        let (range, mut origin) = frame.body.lines[frame.next_line].clone();
        frame.next_line += 1;
        let text = &frame.body.text[range];
        line.clear();
        if let Rounds::File = frame.rounds {
            line.push_str(text);
            return Some(Ok(origin));
        }
        frame.substitute(text, self.is_alternate, MAX_EXPANDED_BYTES.saturating_sub(self.bytes), line);
        self.bytes += line.len().max(text.len());
        origin.written = origin.written.filter(|_| line == text);
        if let Rounds::Call { .. } = frame.rounds {
            origin.span = frame.span;
        }
        Some(check_bytes(self.bytes, frame.span).map(|()| origin))
    }
}

fn check_bytes(bytes: usize, span: Span) -> Fallible<()> {
    if bytes <= MAX_EXPANDED_BYTES {
        return Ok(());
    }
    Err(limits::exceeded(
        span,
        "this expands to too much text",
        format!("{} MiB in all", MAX_EXPANDED_BYTES >> 20),
    ))
}

impl Frame {
    /// Stops early once `line` is longer than `room`.
    fn substitute(&self, mut text: &str, is_alternate: bool, room: usize, line: &mut String) {
        let in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte);
        while let Some(at) = text.bytes().position(|byte| byte == b'\\' || (is_alternate && in_name(byte))) {
            if line.len() > room {
                return;
            }
            line.push_str(&text[..at]);
            let marked = &text[at..];
            let rest = marked.strip_prefix('\\').unwrap_or(marked);
            let (name, after) = rest.split_at(rest.bytes().take_while(|&byte| in_name(byte)).count());
            text = if let Some(value) = self.argument(name) {
                line.push_str(value);
                after.strip_prefix('&').filter(|_| is_alternate).unwrap_or(after)
            } else if let Some(count) = self.counter(rest) {
                _ = write!(line, "{count}");
                &rest[1..]
            } else if let Some(after) = rest.strip_prefix("()") {
                after
            } else {
                line.push_str(&marked[..marked.len() - after.len()]);
                after
            };
        }
        line.push_str(text);
    }

    fn argument(&self, name: &str) -> Option<&str> {
        match &self.rounds {
            Rounds::Call { arguments, .. } => Some(&arguments[self.body.parameter(name)?]),
            Rounds::Each(values) => self.body.parameter(name).map(|_| &*values[self.round as usize]),
            Rounds::Count(_) | Rounds::File => None,
        }
    }

    /// The value of `\@` or `\+`, given the text after the backslash.
    fn counter(&self, text: &str) -> Option<u64> {
        match (text.as_bytes().first()?, &self.rounds) {
            (b'@', Rounds::Call { .. } | Rounds::Each(_)) => Some(self.serial),
            (b'+', Rounds::Call { earlier_calls, .. }) => Some(*earlier_calls),
            (b'+', _) => Some(self.round),
            _ => None,
        }
    }
}
