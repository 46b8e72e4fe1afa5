//! `gfxasm diff`

use std::fmt::Write;

use clap::{Args, ValueEnum};
use gfxasm_core::Target;
use gfxasm_views::reference::Differences;

use crate::failure::Outcome;
use crate::{output, page};

#[derive(Args)]
pub struct Arguments {
    /// The processor to start from
    #[arg(value_name = "A")]
    from: Target,
    /// The processor to compare with it
    #[arg(value_name = "B")]
    to: Target,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Aligned columns
    Text,
    /// Headings and tables
    Markdown,
    /// Every change
    Json,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let differences = Differences::new(arguments.from, arguments.to);
    let text = match arguments.format {
        Format::Text => page::text(&differences.page()),
        Format::Markdown => page::markdown(&differences.page()),
        Format::Json => differences.json() + "\n",
    };
    output::write(&None, |out| out.write_str(&text))
}
