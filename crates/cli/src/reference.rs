//! `gfxasm ref` and `gfxasm tables`

use std::fmt::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gfxasm_core::Target;
use gfxasm_views::reference::{self, Filters};

use crate::failure::{Failure, Outcome};
use crate::{output, page};

/// Past these, a search's results are rarely what was meant.
const MOST_RESULTS: usize = 20;
/// How many results follow a page.
const MOST_OTHERS: usize = 5;

#[derive(Args)]
pub struct Arguments {
    /// A mnemonic, format, modifier, register or processor; or words, an opcode or hex to search for
    #[arg(required_unless_present_any = ["target", "encoding", "category", "data_type"])]
    query: Vec<String>,
    /// Only what this processor has, as it has it
    #[arg(short, long, value_name = "T")]
    target: Option<Target>,
    /// Only operations with a form in this format, such as VOP2
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Only operations of this category, such as atomic
    #[arg(long, value_name = "NAME")]
    category: Option<String>,
    /// Only operations on this data type, such as f16
    #[arg(long = "type", value_name = "NAME")]
    data_type: Option<String>,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The page of a name, or a list of results
    Text,
    /// The facts of each match
    Json,
}

#[derive(Args)]
pub struct TablesArguments {
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let Arguments { target, encoding, category, data_type, .. } = arguments;
    let [format, category, data_type] =
        [encoding, category, data_type].map(|name| name.as_deref().unwrap_or_default());
    let query = arguments.query.join(" ");
    let mut hits =
        reference::search(&query, Filters { target: *target, format, category, data_type }).map_err(usage)?;
    // A mnemonic is the whole answer. Another name, such as `mul`, may have been meant as a word.
    if hits.first().is_some_and(|hit| hit.is_exact && hit.is_operation()) {
        hits.retain(|hit| hit.is_exact);
    }
    let limit = if query.is_empty() { hits.len() } else { hits.len().min(MOST_RESULTS) };

    let text = match arguments.format {
        Format::Json => reference::hits_json(&hits[..limit]) + "\n",
        Format::Text => {
            let (named, others) = hits.split_at(hits.partition_point(|hit| hit.is_exact));
            let mut pages = Vec::new();
            for hit in named {
                pages.push(page::text(&reference::page(&hit.path(), *target).map_err(usage)?));
            }
            if !others.is_empty() {
                let heading = if named.is_empty() { "" } else { "OTHER MATCHES\n" };
                let limit = if named.is_empty() { limit } else { MOST_OTHERS };
                pages.push(heading.to_owned() + &page::text(&reference::results(others, *target, limit)));
            }
            pages.join("\n")
        }
    };
    output::write(&None, |out| out.write_str(&text))?;
    if hits.is_empty() { Err(Failure::Data("nothing in the reference matches".to_owned())) } else { Ok(()) }
}

pub fn write_tables(arguments: &TablesArguments) -> Outcome {
    output::write(&arguments.output, |out| writeln!(out, "{}", reference::tables_json()))
}

/// The core's sentence, worded as our other errors are.
fn usage(mut sentence: String) -> Failure {
    sentence[..1].make_ascii_lowercase();
    Failure::Usage(sentence.trim_end_matches('.').to_owned())
}
