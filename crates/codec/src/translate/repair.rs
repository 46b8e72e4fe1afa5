//! Mends an instruction that was written for another generation, by carrying it over.

use super::assessment::{Status, translate};
use super::text::encode_line;
use crate::diagnostic::{Diagnostic, Kind, Span};
use crate::target::Target;

/// Gives an error that has no fix the equivalent of `line`, if the nearest series that takes the line
/// can carry it to `target`.
#[cold]
pub fn with_equivalent(error: Box<Diagnostic>, line: &str, span: Span, target: Target) -> Box<Diagnostic> {
    if error.fix.is_some() || !matches!(error.kind, Kind::Unavailable | Kind::OperandClass) {
        return error;
    }
    let others = Target::all().filter(|other| other.represents_series() && other.series() != target.series());
    let source = others
        .map(|other| other.with_wave(target.wave()).unwrap_or(other))
        .filter(|&other| encode_line(line, other).is_some())
        .min_by_key(|other| (other.version().0.abs_diff(target.version().0), other.processor.index()));
    match source.map(|source| (source, translate(line, source, target))) {
        Some((source, Ok(there))) if there.status != Status::Missing => {
            let shown = there.text.replace('\n', "`, then `");
            error
                .with_help(format!("{} takes this line; here it comes to `{shown}`", source.series()))
                .with_fix(span, there.text, format!("write it for {}", target.name()))
        }
        _ => error,
    }
}
