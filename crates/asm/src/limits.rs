//! Bounds on the work and memory that one input may ask for. docs/input.md lists them.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span};

/// The largest input, in bytes.
pub const MAX_INPUT_BYTES: usize = 128 << 20;
/// Machine code in all code sections together.
pub(crate) const MAX_OUTPUT_BYTES: u64 = 256 << 20;
/// Lines that macros and repeats produce.
pub const MAX_EXPANDED_LINES: u64 = 1 << 22;
/// Lines nested deeper than this count eightfold, so that runaway recursion ends soon.
pub(crate) const USUAL_NESTING: usize = 8;
/// Text that macros and repeats produce.
pub(crate) const MAX_EXPANDED_BYTES: usize = 64 << 20;
/// Macros and repeats inside each other.
pub(crate) const MAX_NESTING: usize = 256;
/// Files inside each other.
pub(crate) const MAX_INCLUDE_DEPTH: usize = 64;
pub(crate) const MAX_INCLUSIONS: usize = 1 << 16;
/// Symbols, and operators and values that wait for one.
pub(crate) const MAX_DEFERRED: usize = 1 << 23;
/// Steps spent on following symbols to their values, beyond a few for each operator.
pub(crate) const MAX_EVALUATION_STEPS: u64 = 1 << 21;
/// Lines with errors, after which reading stops.
pub const MAX_ERRORS: usize = 20_000;
/// Rows visited while sizes that depend on each other settle.
pub(crate) const MAX_LAYOUT_STEPS: usize = 1 << 27;

#[cold]
pub fn exceeded(span: Span, problem: &str, limit: String) -> Box<Diagnostic> {
    Diagnostic::error(Kind::Limit, span, format!("{problem}: the limit is {limit}"))
}

pub fn input_too_large() -> Box<Diagnostic> {
    exceeded(Span::default(), "the input is too large", format!("{} MiB", MAX_INPUT_BYTES >> 20))
}

pub fn output_too_large(span: Span) -> Box<Diagnostic> {
    exceeded(span, "this makes the code too large", format!("{} MiB", MAX_OUTPUT_BYTES >> 20))
}

pub fn too_many_errors(span: Span) -> Box<Diagnostic> {
    exceeded(span, "too many errors, so the rest was not read", MAX_ERRORS.to_string())
}

pub(crate) fn too_many_steps(span: Span) -> Box<Diagnostic> {
    exceeded(span, "following these symbols takes too long", format!("{MAX_EVALUATION_STEPS} steps"))
}

/// For the count of symbols, or of values that wait for them.
pub(crate) fn check_deferred(count: usize, span: Span) -> Fallible<()> {
    if count < MAX_DEFERRED {
        return Ok(());
    }
    Err(exceeded(span, "there are too many symbols and values that depend on them", MAX_DEFERRED.to_string()))
}
