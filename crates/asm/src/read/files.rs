//! `.include` and `.incbin`.

use gfxasm_codec::diagnostic::{Diagnostic, Fallible, Kind, Span, excerpt};
use gfxasm_codec::syntax::cursor::Cursor;

use super::builder::Builder;
use super::data::{check_zeros, text_of};
use super::expansion::Body;
use super::reporter::Origin;
use crate::limits::{self, MAX_INCLUDE_DEPTH, MAX_INCLUSIONS, MAX_INPUT_BYTES, MAX_OUTPUT_BYTES};
use crate::row::RowKind;
use crate::setup::Files;
use crate::source::Source;

/// The lines of the file that `.include "name"` names.
pub(super) fn include(mut operands: Cursor, files: Option<&dyn Files>, out: &mut Builder) -> Fallible<Body> {
    let (name, span) = file_name(&mut operands)?;
    operands.expect_end()?;
    let from = out.reporter.source_span(span);
    check_depth(&name, from, span, out)?;
    let text = fetch(&name, span, files, |files| files.text(&name))?;
    let inclusions = &mut out.parsed.inclusions;
    if inclusions.count() >= MAX_INCLUSIONS || inclusions.bytes() + text.len() > MAX_INPUT_BYTES {
        let limit = format!("{MAX_INCLUSIONS} files and {} MiB in all", MAX_INPUT_BYTES >> 20);
        return Err(limits::exceeded(span, "too much has been included", limit));
    }
    let (base, source, mut body) =
        (inclusions.add(&name, text.clone(), from), Source::new(&*text), Body::new([]));
    let moved = |span: Span| Span::new(base + span.start as usize, base + span.end as usize);
    for finding in &source.findings {
        out.reporter.report.add(Box::new(finding.clone()).moved_to(moved(finding.span)));
    }
    for line in source.lines().filter(|line| !line.statement.is_empty()) {
        let span = moved(line.statement_span());
        body.push(line.statement, Origin { span, written: Some(span), indent: line.indent() });
    }
    Ok(body)
}

/// A file may include itself, so long as a condition ends that.
fn check_depth(name: &str, from: Span, span: Span, out: &Builder) -> Fallible<()> {
    let around = Vec::from_iter(out.parsed.inclusions.names_around(from));
    if around.len() < MAX_INCLUDE_DEPTH {
        return Ok(());
    }
    let Some(last) = around.iter().position(|other| *other == name) else {
        return Err(limits::exceeded(
            span,
            "files include each other too deeply",
            format!("{MAX_INCLUDE_DEPTH} levels"),
        ));
    };
    let circle = Vec::from_iter(around[..=last].iter().rev().chain([&name]).map(|name| excerpt(name)));
    let message = format!("`{}` includes itself without end: {}", excerpt(name), circle.join(" -> "));
    Err(Diagnostic::error(Kind::Limit, span, message).with_help("guard the file with `.ifndef`"))
}

/// `.incbin "name", skip, count`
pub(super) fn insert(
    mut operands: Cursor,
    files: Option<&dyn Files>,
    out: &mut Builder,
) -> Fallible<RowKind> {
    let (text, (name, span)) = (operands.rest(), file_name(&mut operands)?);
    let (mut skip, mut count) = (None, None);
    if operands.eat(b',') {
        skip = (operands.peek() != b',').then(|| out.constant(&mut operands)).transpose()?;
        count = operands.eat(b',').then(|| out.constant(&mut operands)).transpose()?;
    }
    operands.expect_end()?;
    let bytes = fetch(&name, span, files, |files| files.bytes(&name))?;
    let (skip, skip_span) = skip.unwrap_or_default();
    let rest = usize::try_from(skip).ok().and_then(|skip| bytes.get(skip..)).ok_or_else(|| {
        Diagnostic::error(
            Kind::Range,
            skip_span,
            format!("cannot skip {skip} bytes of a file that has {}", bytes.len()),
        )
    })?;
    let length = match count {
        Some((count @ ..0, span)) => {
            out.reporter
                .add(Diagnostic::warning(Kind::Lost, span, format!("a count of {count} adds nothing")), text);
            0
        }
        Some((count, _)) => rest.len().min(usize::try_from(count).unwrap_or(usize::MAX)),
        None => rest.len(),
    };
    if (out.contents.bytes.len() + length) as u64 > MAX_OUTPUT_BYTES {
        return Err(limits::output_too_large(span));
    }
    out.contents.bytes.extend_from_slice(&rest[..length]);
    if out.sections.current().is_zeroed {
        check_zeros(span, out)?;
    }
    Ok(out.data_kind())
}

fn file_name(operands: &mut Cursor) -> Fallible<(String, Span)> {
    let start = operands.position();
    let name = String::from_utf8_lossy(&text_of(operands)?).into_owned();
    Ok((name, operands.since(start)))
}

fn fetch<T>(
    name: &str,
    span: Span,
    files: Option<&dyn Files>,
    ask: impl FnOnce(&dyn Files) -> Result<T, String>,
) -> Fallible<T> {
    let error = |reason: &str| {
        Diagnostic::error(Kind::Directive, span, format!("cannot read `{}`: {reason}", excerpt(name)))
    };
    let alone = || {
        error("this text came with no other files")
            .with_help("on the page, open or drop all the files together")
    };
    ask(files.ok_or_else(alone)?).map_err(|reason| error(&reason))
}
