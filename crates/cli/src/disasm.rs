//! `gfxasm disasm`

use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gfxasm_core::{
    ByteOrder, Code, Detection, Diagnostic, Disassembly, ItemKind, Options, Severity, disassemble,
    disassemble_instruction, read_hex,
};
use gfxasm_import::read_text;
use serde::Serialize;

use crate::binary::Binary;
use crate::choice::Choice;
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
    /// Decode only this function, by its symbol or its demangled name
    #[arg(long = "symbol", value_name = "NAME", conflicts_with = "each_line")]
    symbols: Vec<String>,
    /// Which of the file's code objects to decode, as `gfxasm info` counts them
    #[arg(long, value_name = "N", conflicts_with = "each_line")]
    object: Option<usize>,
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
    /// Text that assembles back to an equal code object
    Source,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut options = arguments.target.options()?;
    options.byte_order = arguments.byte_order.map(|order| match order {
        Order::Little => ByteOrder::Little,
        Order::Big => ByteOrder::Big,
    });
    if arguments.each_line {
        return each_line(&Input::read(&arguments.file)?.text()?, options, &arguments.output);
    }
    let binary = Binary::open(&arguments.file)?;
    if let Some(file) = binary.objects()? {
        return code_object(arguments, &options, file, &binary);
    }
    let mut input = binary.input;
    if arguments.format == Format::Source || !arguments.symbols.is_empty() || arguments.object.is_some() {
        return Err(
            input.failure("this is no code object, which --format source, --symbol and --object need")
        );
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
    let code = Code::new(std::mem::take(&mut input.bytes));
    decode(arguments, &input, "", &code, &code.detect(&options), &[])
}

fn code_object(arguments: &Arguments, options: &Options, file: &[u8], binary: &Binary) -> Outcome {
    if arguments.input == InputForm::Hex {
        return Err(binary.input.failure("this is a binary file, not hex; leave out --input"));
    }
    let symbols = Vec::from_iter(arguments.symbols.iter().map(String::as_str));
    let choice = Choice {
        target: options.target,
        features: arguments.target.features(),
        number: arguments.object,
        symbols: &symbols,
    };
    let object = choice.make(file, binary)?;
    if let Some(chosen) = options.target.filter(|&chosen| !object.description.is_for(chosen)) {
        let processor = &object.description.processor;
        report::say(
            Severity::Note,
            &format!("the code object is for {processor}, but is decoded for {chosen}"),
        );
    }
    if arguments.format == Format::Source {
        let restored = object.restore(options, &symbols).map_err(|error| binary.input.failure(error))?;
        restored.warnings.iter().for_each(|warning| report::say(Severity::Warning, warning));
        return output::write(&arguments.output, |out| out.write_str(&restored.text));
    }
    let code = object.code(options.target, &symbols).map_err(|error| binary.input.failure(error))?;
    decode(arguments, &binary.input, "", &code, &code.detect(options), &[])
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
            Format::Asm | Format::Source => disassembly.write_assembly(out),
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
