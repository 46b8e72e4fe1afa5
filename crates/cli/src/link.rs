//! `gfxasm link`

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use gfxasm_core::Severity;
use gfxasm_views::link::Link;

use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::view::ViewFlags;
use crate::{output, report};

/// Where `cargo xtask serve` puts the page.
const LOCAL_PAGE: &str = "http://localhost:5173/";

#[derive(Args)]
pub struct Arguments {
    /// The text to put in the link [default: standard input]
    file: Option<PathBuf>,
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = LOCAL_PAGE)]
    base: String,
    #[command(flatten)]
    view: ViewFlags,
    /// Print the text in this link, in place of making one; `-` reads the link from standard input
    #[arg(long, value_name = "URL", conflicts_with_all = ["file", "base", "ViewFlags"])]
    open: Option<String>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    match arguments.open.as_deref() {
        Some("-") => unpack(&Input::read(&None)?.text()?),
        Some(url) => unpack(url),
        None => make(arguments),
    }
}

fn make(arguments: &Arguments) -> Outcome {
    let input = Input::read(&arguments.file)?;
    let (text, declared) = input.open()?;
    let settings = arguments.view.settings(declared);
    if settings.columns.len() > Link::MOST_COLUMNS {
        return Err(Failure::Usage(format!("a link holds at most {} targets", Link::MOST_COLUMNS)));
    }
    let mut link = Link::default();
    (link.source, link.wave) = (settings.source.target, settings.source.wave);
    (link.text, link.columns, link.literal) = (text, settings.columns, settings.literal);
    link.strict = settings.source.strict;
    let fragment = link.to_fragment().map_err(|error| input.failure(error))?;
    let base = arguments.base.split('#').next().unwrap_or_default();
    output::write(&None, |out| writeln!(out, "{base}#{fragment}"))
}

/// The text goes to standard output as it is, and the flags that show the same view to standard error.
fn unpack(url: &str) -> Outcome {
    let link =
        Link::from_url(url).map_err(|error| Failure::Data(format!("cannot open this link: {error}")))?;
    let columns: Vec<&str> = link.columns.iter().map(|target| target.name()).collect();
    let flags = [
        link.source.map(|source| format!("--from {source}")),
        (!columns.is_empty()).then(|| format!("--targets {}", columns.join(","))),
        link.wave.map(|wave| format!("--wave {}", wave.lanes())),
        link.literal.then(|| "--literal".to_owned()),
        link.strict.then(|| "--input asm".to_owned()),
    ];
    let flags: Vec<String> = flags.into_iter().flatten().collect();
    if !flags.is_empty() {
        report::say(Severity::Note, &format!("the link's view is `gfxasm compare {}`", flags.join(" ")));
    }
    output::write(&None, |out| out.write_str(&link.text))
}
