//! `gfxasm info`

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gfxasm_codec::diagnostic::counted;
use gfxasm_core::{CodeObject, InputError, Kernel, code_objects};
use gfxasm_import::is_named;
use serde::Serialize;

use crate::binary::Binary;
use crate::choice::Choice;
use crate::failure::Outcome;
use crate::input::TargetId;
use crate::output::{self, Sink};

/// A library has each kernel for several processors, in objects that follow each other.
const MOST_REMEMBERED_NAMES: usize = 1 << 14;

#[derive(Args)]
pub struct Arguments {
    /// A code object, a bundle, an archive or a host program [default: standard input]
    file: Option<PathBuf>,
    /// List only the code objects for this processor
    #[arg(short, long, value_name = "T")]
    target: Option<TargetId>,
    /// List only this kernel, by its symbol or its demangled name
    #[arg(long = "symbol", value_name = "NAME")]
    symbols: Vec<String>,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write here in place of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Serialize)]
struct Listed<'a> {
    number: usize,
    target: String,
    version: Option<u8>,
    is_linked: bool,
    size: usize,
    kernels: Vec<Named<'a>>,
}

#[derive(Serialize)]
struct Named<'a> {
    #[serde(flatten)]
    kernel: &'a Kernel,
    demangled_name: Option<&'a str>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let binary = Binary::open(&arguments.file)?;
    let file = binary.objects()?.unwrap_or(&binary.input.bytes);
    let mut problem = None;
    let written = output::write(&arguments.output, |out| {
        list(arguments, file, &binary, out).unwrap_or_else(|error| {
            problem = Some(error);
            Err(fmt::Error)
        })
    });
    problem.map_or(written, |problem| Err(binary.input.failure(problem)))
}

/// Each object is written as it is read, so that a large library takes little memory.
fn list(arguments: &Arguments, file: &[u8], binary: &Binary, out: &mut Sink) -> Result<fmt::Result, String> {
    let (target, features) = arguments.target.map(|id| (id.0, id.1)).unzip();
    let choice = Choice { target, features: features.unwrap_or_default(), number: None, symbols: &[] };
    let (mut names, mut count) = (HashMap::new(), 0);
    for (object, number) in code_objects(file).zip(1..) {
        let object = object.map_err(|error| error.to_string())?;
        if !choice.suits(&object) {
            continue;
        }
        let kernels =
            kernels(&object, &arguments.symbols).map_err(|error| error.in_object(number).to_string())?;
        binary.release();
        if kernels.is_empty() && !arguments.symbols.is_empty() {
            continue;
        }
        if names.len() > MOST_REMEMBERED_NAMES {
            names.clear();
        }
        for kernel in &kernels {
            if !names.contains_key(&kernel.name) {
                names.insert(kernel.name.clone(), kernel.demangled_name());
            }
        }
        let kernels = kernels
            .iter()
            .map(|kernel| Named { kernel, demangled_name: names[&kernel.name].as_deref() })
            .collect();
        let (target, version, size) = (object.target_id(), object.version(), object.bytes().len());
        let listed =
            Listed { number, target, version, is_linked: object.description.is_linked, size, kernels };
        let written = match arguments.format {
            Format::Text => {
                out.write_str(if count == 0 { "" } else { "\n" }).and_then(|()| text(&listed, out))
            }
            Format::Json => {
                let start = if count == 0 { "{\"version\":1,\n\"objects\":[\n" } else { ",\n" };
                out.write_str(start).and_then(|()| out.write_json(&listed))
            }
        };
        if written.is_err() {
            return Ok(written);
        }
        count += 1;
    }
    if count == 0 {
        return Err(
            "no code object has that target and those kernels; without them, all are listed".to_owned()
        );
    }
    Ok(out.write_str(if arguments.format == Format::Json { "\n]}\n" } else { "" }))
}

fn kernels(object: &CodeObject, wanted: &[String]) -> Result<Vec<Kernel>, InputError> {
    let mut kernels = object.kernels()?;
    kernels.retain(|kernel| wanted.is_empty() || wanted.iter().any(|wanted| is_named(&kernel.name, wanted)));
    Ok(kernels)
}

fn text(listed: &Listed, out: &mut Sink) -> fmt::Result {
    let Listed { number, target, size, .. } = listed;
    let version = listed.version.map(|version| format!("version {version}, ")).unwrap_or_default();
    let (sort, kernels) = (
        if listed.is_linked { "linked" } else { "relocatable" },
        counted(listed.kernels.len() as u64, "kernel"),
    );
    writeln!(out, "code object {number}: {target}, {version}{sort}, {size} bytes, {kernels}")?;
    for Named { kernel, demangled_name } in &listed.kernels {
        writeln!(out, "  {}", Plain(demangled_name.unwrap_or(&kernel.name)))?;
        if demangled_name.is_some() {
            writeln!(out, "    symbol {}", Plain(&kernel.name))?;
        }
        writeln!(out, "    {}", kernel.summary())?;
        for argument in &kernel.arguments {
            write!(out, "    at {}: {} bytes, {}", argument.offset, argument.size, Plain(&argument.kind))?;
            [&argument.type_name, &argument.name]
                .into_iter()
                .flatten()
                .try_for_each(|word| write!(out, ", {}", Plain(word)))?;
            out.write_char('\n')?;
        }
    }
    Ok(())
}

/// Text from the file, with nothing in it that would steer a terminal.
struct Plain<'a>(&'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_plain = self.0.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
        if is_plain { out.write_str(self.0) } else { out.write_str(&self.0.replace(char::is_control, "?")) }
    }
}
