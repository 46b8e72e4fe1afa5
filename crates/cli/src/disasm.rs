//! `gfxasm disasm`

use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gfxasm_core::{
    ByteOrder, Code, Detection, Diagnostic, Disassembly, ItemKind, Options, Severity, disassemble,
    disassemble_instruction, read_hex,
};
use gfxasm_import::{read_text, take_binary};
use serde::Serialize;

use crate::failure::Outcome;
use crate::input::{Input, TargetFlags};
use crate::output::{self, Sink};
use crate::{asm, json, report};

#[derive(Args)]
pub struct Arguments {
    /// The machine code [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    #[arg(long, value_enum, default_value_t = InputForm::Auto)]
    input: InputForm,
    /// How hex gives each dword's bytes [default: detected]
    #[arg(long, value_enum)]
    byte_order: Option<Order>,
    #[arg(short, long, value_enum, default_value_t = Format::Listing)]
    format: Format,
    /// Decode each line of dwords on its own, and answer each with one line
    #[arg(long, conflicts_with = "format")]
    each_line: bool,
    /// Write here in place of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum InputForm {
    /// Hex if the input is text, else bin
    Auto,
    /// Dwords, bytes, an array, a dump, or a listing with words
    Hex,
    /// A code object, or raw machine code
    Bin,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    /// Lowest byte first: 00 00 81 bf
    Little,
    /// Highest byte first: bf810000
    Big,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Offsets and dwords beside the instructions
    Listing,
    /// Text that assembles back to the same bytes
    Asm,
    /// Every item and diagnostic
    Json,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut options = arguments.target.options()?;
    options.byte_order = arguments.byte_order.map(|order| match order {
        Order::Little => ByteOrder::Little,
        Order::Big => ByteOrder::Big,
    });
    let mut input = Input::read(&arguments.file)?;
    if arguments.each_line {
        return each_line(&input.text()?, options, &arguments.output);
    }
    let text = match arguments.input {
        InputForm::Auto => read_text(&input.bytes),
        InputForm::Hex => Some(input.text()?),
        InputForm::Bin => None,
    };
    if let Some(text) = text {
        let dump = read_hex(&text, &options);
        return decode(arguments, &input, &text, &dump.code, &dump.detection, &dump.diagnostics);
    }
    let code = take_binary(std::mem::take(&mut input.bytes).into(), options.target)
        .map_err(|error| input.failure(error))?;
    if let Some(chosen) = options.target
        && let Some(stated) = code
            .object
            .stated_name
            .as_ref()
            .filter(|_| code.object.declared.is_none_or(|declared| declared.name() != chosen.name()))
    {
        report::say(Severity::Note, &format!("the code object is for {stated}, but is decoded for {chosen}"));
    }
    decode(arguments, &input, "", &code, &code.detect(&options), &[])
}

fn decode(
    arguments: &Arguments,
    input: &Input,
    source: &str,
    code: &Code,
    detection: &Detection,
    diagnostics: &[Diagnostic],
) -> Outcome {
    let verdict = report::diagnostics(&input.name, source, diagnostics);
    if verdict.is_ok() && !code.bytes().is_empty() {
        report::guess(detection);
    }
    if verdict.is_ok() || (arguments.format == Format::Json && arguments.output.is_none()) {
        let disassembly = disassemble(code, detection.target);
        output::write(&arguments.output, |out| match arguments.format {
            Format::Listing => disassembly.write_listing(out),
            Format::Asm => disassembly.write_assembly(out),
            Format::Json => json::document(out, detection, source, diagnostics, |out| {
                write!(out, ",\n\"size\":{}", code.bytes().len())?;
                items(out, &disassembly)
            }),
        })?;
    }
    verdict
}

fn items(out: &mut Sink, disassembly: &Disassembly) -> fmt::Result {
    #[derive(Serialize)]
    struct JsonItem<'a> {
        kind: ItemKind,
        offset: usize,
        hex: String,
        text: &'a str,
        remark: &'a str,
    }

    json::list(out, "items", |list| {
        disassembly.try_for_each(|item| {
            list.item(&JsonItem {
                kind: item.kind,
                offset: item.offset,
                hex: json::hex(item.bytes),
                text: item.text,
                remark: item.remark,
            })
        })
    })
}

fn each_line(source: &str, options: Options, path: &Option<PathBuf>) -> Outcome {
    let target = options.target.unwrap_or_else(|| {
        let detection = read_hex(source, &options).detection;
        report::guess(&detection);
        detection.target
    });
    let (mut answers, mut has_errors) = (String::new(), false);
    for line in source.trim_start_matches('\u{feff}').lines() {
        match dwords(line, options.byte_order) {
            Ok(words) => {
                let mut rest = &words[..];
                while let Some((text, length)) = disassemble_instruction(rest, target) {
                    answers.extend([if rest.len() < words.len() { " ; then " } else { "" }, &text]);
                    rest = &rest[length..];
                }
            }
            Err(word) => {
                _ = write!(
                    answers,
                    "error: `{}` is not a dword of eight hex digits",
                    word.escape_debug().take(48).collect::<String>()
                );
                has_errors = true;
            }
        }
        answers.push('\n');
    }
    asm::finish_each_line(&answers, has_errors, path)
}

/// The dwords on a line, or the first word that is none.
fn dwords(line: &str, order: Option<ByteOrder>) -> Result<Vec<u32>, &str> {
    let code = line.split([';', '#']).next().and_then(|code| code.split("//").next()).unwrap_or_default();
    let words =
        code.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
    let dword = |word| {
        let digits = str::strip_prefix(word, "0x").or(Some(word).filter(|word| word.len() == 8));
        let value = digits
            .filter(|digits| !digits.starts_with('+'))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .ok_or(word)?;
        Ok(if order == Some(ByteOrder::Little) { value.swap_bytes() } else { value })
    };
    words.map(dword).collect()
}
