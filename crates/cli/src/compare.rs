//! `gfxasm compare`

use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gfxasm_core::compare::{Cell, Comparison, Row, Settings, Status};
use gfxasm_core::{InputKind, Target, Wave, open_file};
use serde_json::json;

use crate::failure::Outcome;
use crate::input::{Input, parse_wave};
use crate::output::{self, Sink};
use crate::{json, report};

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
}

/// The choices that the page also offers.
#[derive(Args)]
pub struct ViewFlags {
    /// The processor that the input was written for [default: detected]
    #[arg(long, value_name = "T", alias = "target")]
    from: Option<Target>,
    /// The processors to show [default: one for each family]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    targets: Vec<Target>,
    /// The wave size, for each processor that has it [default: the input's]
    #[arg(long, value_name = "32|64", value_parser = parse_wave)]
    wave: Option<Wave>,
    /// Assemble the text as it stands on each processor, in place of the same operation
    #[arg(long)]
    literal: bool,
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

impl ViewFlags {
    /// `declared` is the target that a code object names.
    pub fn settings(&self, declared: Option<Target>) -> Settings {
        let mut settings = Settings::default();
        (settings.source.target, settings.source.wave) = (self.from.or(declared), self.wave);
        (settings.columns, settings.literal) = (self.targets.clone(), self.literal);
        settings
    }
}

/// The input as text, and the target that it declares.
pub fn open(input: &Input) -> Outcome<(String, Option<Target>)> {
    open_file(&input.bytes).map_err(|error| input.failure(error))
}

/// Shows the guess and the diagnostics, and fails if there are errors.
pub fn judge(comparison: &Comparison, name: &str, text: &str) -> Outcome {
    report::guess_with(comparison.detection(), "--from");
    report::diagnostics(name, text, comparison.diagnostics())
}

pub fn run(arguments: &Arguments) -> Outcome {
    let input = Input::read(&arguments.file)?;
    let (text, declared) = open(&input)?;
    let comparison = Comparison::new(&text, &arguments.view.settings(declared));
    let verdict = judge(&comparison, &input.name, &text);
    // A bad line does not hide the others.
    output::write(&None, |out| match arguments.format {
        Format::Listing => listing(out, &comparison),
        Format::Markdown => out.write_str(&comparison.markdown()),
        Format::Json => document(out, &comparison, &text),
    })?;
    verdict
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
            (0..comparison.row_count()).try_for_each(|index| {
                let cell = |column: usize| {
                    let Cell { status, offset, format, bytes, text, note, detail, warning, .. } = comparison.cell(index, column);
                    json!({
                        "status": status,
                        "offset": offset,
                        "format": format,
                        "hex": json::hex(bytes),
                        "text": text,
                        "note": note,
                        "detail": detail,
                        "warning": warning,
                    })
                };
                let row = comparison.row(index);
                let cells: Vec<_> = (0..comparison.columns().len()).map(cell).collect();
                list.item(&json!({ "line": row.line + 1, "label": row.label, "text": row.text, "is_expansion": row.is_expansion, "cells": cells }))
            })
        })
    })
}
