//! What `compare`, `explain` and `link` share: the flags that set up a comparison, and its verdict.

use clap::Args;
use gfxasm_core::{Options, Target, Wave};
use gfxasm_views::compare::{Comparison, Settings};

use crate::failure::Outcome;
use crate::input::{TextForm, parse_wave};
use crate::report;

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
    /// How to read the text
    #[arg(long, value_enum, default_value_t = TextForm::Auto)]
    input: TextForm,
}

impl ViewFlags {
    /// How to read the input.
    pub fn options(&self) -> Options {
        self.settings(None).source
    }

    /// `declared` is the target that a code object names.
    pub fn settings(&self, declared: Option<Target>) -> Settings {
        let mut settings = Settings::default();
        (settings.source.target, settings.source.wave) = (self.from.or(declared), self.wave);
        (settings.columns, settings.literal) = (self.targets.clone(), self.literal);
        settings.source.strict = self.input == TextForm::Asm;
        settings
    }
}

/// Shows the guess and the diagnostics, and fails if there are errors.
pub fn judge(comparison: &Comparison, name: &str, text: &str) -> Outcome {
    report::guess_with(comparison.detection(), "--from");
    report::diagnostics(name, text, comparison.diagnostics())
}
