//! `gfxasm check`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::figures;
use super::reading::{Checked, Reading};
use crate::failure::{Failure, Outcome};
use crate::input::TargetFlags;
use crate::{json, output, report};

#[derive(Args)]
pub struct Arguments {
    /// Assembly, a listing, hex or a code object [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Of a code object, check only this function
    #[arg(long = "symbol", value_name = "NAME")]
    symbols: Vec<String>,
    /// Which of the file's code objects, as `gfxasm info` counts them
    #[arg(long, value_name = "N")]
    object: Option<usize>,
    /// Look for included files here too, after the current folder and before that of FILE
    #[arg(short = 'I', value_name = "DIR")]
    folders: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Each function's figures, for people to read
    Text,
    /// Every diagnostic, function and loop
    Json,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let Checked { name, source, analysis } = Checked::read(&Reading {
        file: arguments.file.clone(),
        options: arguments.target.options()?,
        features: arguments.target.features(),
        symbols: &arguments.symbols,
        object: arguments.object,
        folders: &arguments.folders,
    })?;
    report::guess(analysis.detection());
    _ = report::diagnostics(&name, &source, analysis.diagnostics());
    output::write(&None, |out| match arguments.format {
        Format::Text => analysis.functions().iter().try_for_each(|function| figures::text(out, function)),
        Format::Json => json::document(out, analysis.detection(), &source, analysis.diagnostics(), |out| {
            json::list(out, "functions", |list| {
                analysis.functions().iter().try_for_each(|function| list.item(&figures::Json::from(function)))
            })
        }),
    })?;
    if analysis.is_clean() { Ok(()) } else { Err(Failure::Reported) }
}
