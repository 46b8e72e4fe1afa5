//! Reads any input as text, and checks it.

use std::path::PathBuf;

use gfxasm_analysis::check_with;
use gfxasm_core::{Analysis, Build, Features, Options, Severity};
use gfxasm_import::{open_file, read_text};

use crate::binary::Binary;
use crate::choice::Choice;
use crate::failure::Outcome;
use crate::{included, report};

#[derive(Default)]
pub struct Reading<'a> {
    pub file: Option<PathBuf>,
    pub options: Options,
    pub features: Features,
    pub symbols: &'a [String],
    pub object: Option<usize>,
    pub folders: &'a [PathBuf],
}

pub struct Checked {
    pub name: String,
    /// For a code object, what `gfxasm disasm --format source` gives.
    pub source: String,
    pub analysis: Analysis,
}

impl Checked {
    pub fn read(reading: &Reading) -> Outcome<Checked> {
        let (binary, mut options) = (Binary::open(&reading.file)?, reading.options);
        let input = &binary.input;
        let (name, source) = match binary.objects()? {
            Some(file) => (
                format!("{} (as source)", input.name),
                source_of_object(reading, &mut options, file, &binary)?,
            ),
            None if !reading.symbols.is_empty() || reading.object.is_some() => {
                return Err(input.failure("this is no code object, which --symbol and --object need"));
            }
            None => match read_text(&input.bytes) {
                Some(text) => (input.name.clone(), text.into_owned()),
                None => (format!("{} (as hex)", input.name), input.open()?.0),
            },
        };
        let files = |name: &str| included::read(name, reading.folders, reading.file.as_deref());
        let mut build = Build::default();
        build.files = Some(&files);
        build.features = reading.features;
        Ok(Checked { analysis: check_with(&source, None, &options, &build), name, source })
    }

    /// Shows the guess and the errors, and fails if there are any.
    pub fn report_errors(&self) -> Outcome {
        report::guess_with(self.analysis.detection(), "--from or --with-target");
        let errors = self.analysis.diagnostics().iter().filter(|one| one.severity == Severity::Error);
        report::diagnostics(&self.name, &self.source, &Vec::from_iter(errors.cloned()))
    }
}

/// An object whose source cannot be restored still has its instructions checked.
fn source_of_object(
    reading: &Reading,
    options: &mut Options,
    file: &[u8],
    binary: &Binary,
) -> Outcome<String> {
    let symbols = Vec::from_iter(reading.symbols.iter().map(String::as_str));
    let choice = Choice {
        target: options.target,
        features: reading.features,
        number: reading.object,
        symbols: &symbols,
    };
    let object = choice.make(file, binary)?;
    object.restore(options, &symbols).map(|restored| restored.text).or_else(|error| {
        report::say(Severity::Note, &format!("only the code is checked, and no descriptor: {error}"));
        let (text, declared) = open_file(object.bytes()).map_err(|error| binary.input.failure(error))?;
        options.target = options.target.or(declared);
        Ok(text)
    })
}
