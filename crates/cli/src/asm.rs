//! `gfxasm asm`

use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gfxasm_asm::export;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::{NoSymbols, constant};
use gfxasm_core::{
    Assembly, Build, ObjectKind, Options, Row, RowKind, assemble, assemble_instruction, assemble_with,
};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::input::{Input, TargetFlags, TextForm};
use crate::output::{self, Sink};
use crate::{included, json, report};

#[derive(Args)]
pub struct Arguments {
    /// The source [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    #[arg(short, long, value_enum, default_value_t = Format::Listing)]
    format: Format,
    /// How to read the source
    #[arg(long, value_enum, default_value_t = TextForm::Auto)]
    input: TextForm,
    /// Look for included files here too, after the current folder and before that of FILE
    #[arg(short = 'I', value_name = "DIR", conflicts_with = "each_line")]
    folders: Vec<PathBuf>,
    /// Set a symbol to a number before the first line
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_symbol, conflicts_with = "each_line")]
    defsym: Vec<(String, i64)>,
    /// Assemble each line on its own, in LLVM's syntax, and answer each with one line
    #[arg(long, conflicts_with = "format")]
    each_line: bool,
    /// Write here in place of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Offsets and dwords beside the source
    Listing,
    /// One line of dwords for each instruction
    Hex,
    /// The bytes of .text
    Bin,
    /// A C array
    C,
    /// Every row, relocation and diagnostic
    Json,
    /// A relocatable object, as llvm-mc writes
    Obj,
    /// A code object that a runtime can load, as ld.lld -shared makes of that
    Hsaco,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut options = arguments.target.options()?;
    options.strict = arguments.input == TextForm::Asm;
    let input = Input::read(&arguments.file)?;
    let source = input.text()?;
    if arguments.each_line {
        return each_line(&source, &options, &arguments.output);
    }
    let symbols = Vec::from_iter(arguments.defsym.iter().map(|(name, value)| (name.as_str(), *value)));
    let files = |name: &str| included::read(name, &arguments.folders, arguments.file.as_deref());
    let mut build = Build::default();
    (build.symbols, build.features) = (&symbols, arguments.target.features());
    build.files = Some(&files);
    build.object = match arguments.format {
        Format::Obj => Some(ObjectKind::Relocatable),
        Format::Hsaco => Some(ObjectKind::Shared),
        _ => None,
    };
    let assembly = assemble_with(&source, &options, &build);
    report::guess(assembly.detection());
    let verdict = report::diagnostics(&input.name, &source, assembly.diagnostics());
    // JSON carries the errors too, but a failed run must not touch a file.
    if verdict.is_ok() || (arguments.format == Format::Json && arguments.output.is_none()) {
        let rows = assembly.program.code_rows().map(|row| (row.bytes, row.text(&source)));
        output::write(&arguments.output, |out| match arguments.format {
            Format::Listing => assembly.write_listing(&source, out),
            Format::Hex => export::write_hex(out, rows),
            Format::Bin => out.write_bytes(assembly.code()),
            Format::C => export::write_c(out, assembly.code().len(), rows),
            Format::Json => document(out, &assembly, &source),
            Format::Obj | Format::Hsaco => out.write_bytes(assembly.object().ok_or(fmt::Error)?),
        })?;
    }
    verdict
}

fn parse_symbol(text: &str) -> Result<(String, i64), String> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    let mut cursor = Cursor::new(value, 0);
    let number =
        constant(&mut cursor, &NoSymbols).and_then(|(number, _)| cursor.expect_end().map(|()| number));
    Ok((name.to_owned(), number.map_err(|error| error.message)?))
}

fn each_line(source: &str, options: &Options, path: &Option<PathBuf>) -> Outcome {
    let target = options.target.unwrap_or_else(|| {
        let assembly = assemble(source, options);
        report::guess(assembly.detection());
        assembly.target()
    });
    let (mut answers, mut has_errors) = (String::new(), false);
    for line in source.trim_start_matches('\u{feff}').lines() {
        let start = line.trim_start();
        if !(start.is_empty() || start.starts_with([';', '#']) || start.starts_with("//")) {
            match assemble_instruction(line, target) {
                Ok((instruction, _)) => {
                    let bytes: Vec<u8> =
                        instruction.words().iter().flat_map(|word| word.to_le_bytes()).collect();
                    export::push_hex(&mut answers, &bytes);
                }
                Err(error) => {
                    answers.extend(["error: ", &error.message.replace(char::is_control, " ")]);
                    has_errors = true;
                }
            }
        }
        answers.push('\n');
    }
    finish_each_line(&answers, has_errors, path)
}

/// The answers include the errors, so they go to standard output even then; never to a file.
pub fn finish_each_line(answers: &str, has_errors: bool, path: &Option<PathBuf>) -> Outcome {
    if has_errors && path.as_ref().is_some_and(|path| path.as_os_str() != "-") {
        let (index, first) =
            answers.lines().enumerate().find(|(_, answer)| answer.starts_with("error: ")).unwrap_or_default();
        return Err(Failure::Data(format!("line {}: {}", index + 1, first.trim_start_matches("error: "))));
    }
    output::write(path, |out| out.write_str(answers))?;
    if has_errors { Err(Failure::Reported) } else { Ok(()) }
}

fn document(out: &mut Sink, assembly: &Assembly, source: &str) -> fmt::Result {
    #[derive(Serialize)]
    struct JsonRow<'a> {
        line: usize,
        kind: RowKind,
        text: &'a str,
        is_expansion: bool,
        section: &'a str,
        offset: usize,
        hex: String,
    }

    json::document(out, assembly.detection(), source, assembly.diagnostics(), |out| {
        write!(out, ",\n\"size\":{}", assembly.code().len())?;
        json::list(out, "rows", |list| {
            assembly.rows().try_for_each(|row| {
                let Row { line, kind, section, offset, .. } = row;
                let (text, is_expansion) = (row.text(source), row.expansion.is_some());
                list.item(&JsonRow {
                    line: line + 1,
                    kind,
                    text,
                    is_expansion,
                    section,
                    offset,
                    hex: json::hex(row.bytes),
                })
            })
        })?;
        json::list(out, "relocations", |list| {
            assembly.relocations().iter().try_for_each(|relocation| list.item(relocation))
        })
    })
}
