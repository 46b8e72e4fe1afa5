//! `gfxasm compare`

use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gfxasm_core::{InputKind, Target};
use gfxasm_views::compare::{Cell, Comparison, Row, Status};
use serde_json::json;

use crate::check::{Checked, Reading, difference};
use crate::failure::Outcome;
use crate::input::Input;
use crate::json;
use crate::output::{self, Sink};
use crate::view::{ViewFlags, judge};

/// A longer entry pushes the rest of its own line along, and leaves the others aligned.
const WIDEST_COLUMN: usize = 64;

#[derive(Args)]
pub struct Arguments {
    /// Assembly, a listing, hex or a code object [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    view: ViewFlags,
    #[arg(short, long, value_enum, default_value_t = Format::Listing)]
    format: Format,
    /// Show how this program differs from the first, function by function
    #[arg(long, value_name = "OTHER", conflicts_with_all = ["targets", "literal"])]
    with: Option<PathBuf>,
    /// The processor that OTHER was written for [default: that of --from, or else detected]
    #[arg(long, value_name = "T", requires = "with")]
    with_target: Option<Target>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Aligned columns
    Listing,
    /// A table
    Markdown,
    /// Every cell, total and diagnostic
    Json,
}

pub fn run(arguments: &Arguments) -> Outcome {
    if arguments.with.is_some() {
        return two_programs(arguments);
    }
    let input = Input::read(&arguments.file)?;
    let (text, declared) = input.open()?;
    let mut comparison = Comparison::new(&text, &arguments.view.settings(declared));
    comparison.mark_missing_wait_states();
    let verdict = judge(&comparison, &input.name, &text);
    // A bad line does not hide the others.
    output::write(&None, |out| match arguments.format {
        Format::Listing => listing(out, &comparison),
        Format::Markdown => out.write_str(&comparison.markdown()),
        Format::Json => document(out, &comparison, &text),
    })?;
    verdict
}

fn two_programs(arguments: &Arguments) -> Outcome {
    let (options, mut other) = (arguments.view.options(), arguments.view.options());
    other.target = arguments.with_target.or(other.target);
    let read = |file, options| Checked::read(&Reading { file, options, ..Reading::default() });
    let programs = [read(arguments.file.clone(), options)?, read(arguments.with.clone(), other)?];
    let verdicts = programs.each_ref().map(Checked::report_errors);
    output::write(&None, |out| match arguments.format {
        Format::Listing => difference::text(out, &programs),
        Format::Markdown => difference::markdown(out, &programs),
        Format::Json => difference::json(out, &programs),
    })?;
    verdicts.into_iter().collect()
}

fn listing(out: &mut Sink, comparison: &Comparison) -> fmt::Result {
    let (columns, detection) = (comparison.columns(), comparison.detection());
    let is_hex = detection.kind == InputKind::Hex;
    let line = |first: String, entry: &dyn Fn(usize) -> String| -> Vec<String> {
        [first].into_iter().chain((0..columns.len()).map(entry)).collect()
    };
    let first = if is_hex { "offset".to_owned() } else { format!("written for {}", detection.target) };
    let mut lines = vec![line(first, &|column| columns[column].title())];
    for row in 0..comparison.row_count() {
        let Row { text, label, .. } = comparison.row(row);
        if !label.is_empty() {
            lines.push(line(label.replace(char::is_control, " "), &|_| String::new()));
        }
        let first = match is_hex {
            true => format!("{:06x}", comparison.cell(row, 0).offset),
            false => text.replace(char::is_control, " "),
        };
        lines.push(line(first, &|column| entry(&comparison.cell(row, column), is_hex)));
    }
    lines.push(line("total".to_owned(), &|column| columns[column].summary()));

    let width = |at: usize| {
        lines.iter().map(|line| line[at].chars().count()).filter(|&width| width <= WIDEST_COLUMN).max()
    };
    let widths: Vec<usize> = (0..=columns.len()).map(|at| width(at).unwrap_or(0)).collect();
    for line in &lines {
        let entries: Vec<String> =
            line.iter().zip(&widths).map(|(entry, &width)| format!("{entry:width$}")).collect();
        writeln!(out, "{}", entries.join(" | ").trim_end())?;
    }
    Ok(())
}

fn entry(cell: &Cell, is_hex: bool) -> String {
    let note = match (cell.status, cell.warning) {
        (Status::Error, _) => "error".to_owned(),
        _ if cell.note.is_empty() => String::new(),
        (_, true) => format!("(warning: {})", cell.note),
        _ => format!("({})", cell.note),
    };
    let format = if cell.bytes.is_empty() { String::new() } else { format!("{:7}", cell.format) };
    let parts = [format.as_str(), &cell.hex(), if is_hex { &cell.text } else { "" }, &note];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<&str>>().join(" ")
}

fn document(out: &mut Sink, comparison: &Comparison, text: &str) -> fmt::Result {
    json::document(out, comparison.detection(), text, comparison.diagnostics(), |out| {
        json::list(out, "columns", |list| {
            comparison.columns().iter().try_for_each(|column| {
                list.item(&json!({
                    "target": column.target.name(),
                    "wave": column.target.wave().lanes(),
                    "is_source": column.is_source,
                    "size": column.size,
                    "missing": column.missing,
                    "sgprs": column.sgprs,
                    "vgprs": column.vgprs,
                    "agprs": column.agprs,
                }))
            })
        })?;
        json::list(out, "rows", |list| {
            (0..comparison.row_count()).try_for_each(|row| list.item(&json_row(comparison, row)))
        })
    })
}

fn json_row(comparison: &Comparison, row: usize) -> serde_json::Value {
    let cell = |column: usize| {
        let cell = comparison.cell(row, column);
        json!({
            "status": cell.status,
            "offset": cell.offset,
            "format": cell.format,
            "hex": json::hex(cell.bytes),
            "text": cell.text,
            "note": cell.note,
            "detail": cell.detail,
            "warning": cell.warning,
        })
    };
    let Row { line, label, text, is_expansion, .. } = comparison.row(row);
    let cells: Vec<_> = (0..comparison.columns().len()).map(cell).collect();
    json!({ "line": line + 1, "label": label, "text": text, "is_expansion": is_expansion, "cells": cells })
}
