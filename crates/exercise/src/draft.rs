//! What a teacher writes, and the exercise that is made of it.

use gfxasm_codec::diagnostic::excerpt;
use gfxasm_codec::{Diagnostic, Target};
use gfxasm_emulator::Executable;
use gfxasm_import::{Build, Pasted, read_pasted};
use serde::Deserialize;

use crate::case::{Case, MOST_CASES};
use crate::exercise::{Exercise, Goal, Kind};
use crate::grade::Objection;
use crate::program::options;
use crate::transcription::{Piece, wanted};

/// The fields of the form, as they were typed.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Draft {
    pub title: String,
    pub task: String,
    pub kind: Kind,
    pub processor: String,
    /// Empty for the processor's usual one.
    pub wave: String,
    pub starter: String,
    pub model: String,
    /// The inputs of one case on each line.
    pub cases: String,
    /// The names of what is checked.
    pub results: String,
    /// Empty for no limit.
    pub most_size: String,
}

impl Draft {
    /// Runs the model answer, which must pass.
    pub fn to_exercise(&self) -> Result<Exercise, String> {
        if self.title.trim().is_empty() {
            return Err("it needs a title".to_owned());
        }
        let usual = Target::parse(&self.processor).map_err(|error| error.to_string())?;
        let mut exercise = Exercise {
            title: self.title.trim().to_owned(),
            task: self.task.trim().to_owned(),
            processor: usual.name().to_owned(),
            wave: number(&self.wave, "the wave size")?.unwrap_or(usual.wave().lanes()),
            starter: self.starter.clone(),
            model_size: 0,
            most_size: number(&self.most_size, "the size limit")?,
            goal: Goal::Run(Vec::new()),
        };
        let target = exercise.target()?;
        let model;
        (exercise.goal, model) = match self.kind {
            Kind::Run => (Goal::Run(self.recorded_cases(target)?), self.model.clone()),
            Kind::Encode => self.both_ways(target).map(|[assembly, hex]| (Goal::Encode(assembly), hex))?,
            Kind::Decode => self.both_ways(target).map(|[assembly, hex]| (Goal::Decode(hex), assembly))?,
        };
        let grade = exercise.grade(&model)?;
        match grade.first_fault() {
            Some(fault) => Err(in_model(fault)),
            None => Ok(Exercise { model_size: grade.size.unwrap_or_default(), ..exercise }),
        }
    }

    fn recorded_cases(&self, target: Target) -> Result<Vec<Case>, String> {
        let model =
            Executable::from_text(&self.model, &options(target)).map_err(|found| self.first_error(&found))?;
        let names =
            Vec::from_iter(self.results.split([' ', ',', '\t', '\n']).filter(|name| !name.is_empty()));
        let mut lines = Vec::from_iter(self.cases.lines().map(str::trim).filter(|line| !line.is_empty()));
        // With no inputs there is still one run.
        lines.resize(lines.len().max(1), "");
        if names.is_empty() || lines.len() > MOST_CASES {
            return Err(format!("it needs a result to check, such as `v1`, and at most {MOST_CASES} cases"));
        }
        let record = |(number, inputs)| {
            Case::record(&model, inputs, &names)
                .map_err(|problem| in_model(format!("case {number}: {problem}")))
        };
        (1..).zip(lines).map(record).collect()
    }

    /// The model as assembly and as hex, whichever it is written in.
    fn both_ways(&self, target: Target) -> Result<[String; 2], String> {
        let mut lenient = options(target);
        lenient.strict = false;
        let pieces = match read_pasted(&self.model, None, &lenient, &Build::default(), false) {
            Pasted::Assembly(assembly) if assembly.has_errors() => {
                Err(self.first_error(assembly.diagnostics()))
            }
            Pasted::Hex(dump) if dump.has_errors() => Err(self.first_error(&dump.diagnostics)),
            Pasted::Assembly(assembly) => wanted(assembly.code(), target),
            Pasted::Hex(dump) => wanted(dump.code.bytes(), target),
        }?;
        let lines = |part: fn(&Piece) -> &str| Vec::from_iter(pieces.iter().map(part)).join("\n");
        Ok([lines(|piece| &piece.text), lines(|piece| &piece.hex)])
    }

    fn first_error(&self, found: &[Diagnostic]) -> String {
        in_model(Objection::errors(&self.model, found).first().map(Objection::to_string).unwrap_or_default())
    }
}

fn in_model(fault: String) -> String {
    format!("with the model answer, {fault}")
}

fn number(text: &str, what: &str) -> Result<Option<u32>, String> {
    let given = Some(text.trim()).filter(|text| !text.is_empty());
    let parse =
        |text: &str| text.parse().map_err(|_| format!("{what} is `{}`, not a whole number", excerpt(text)));
    given.map(parse).transpose()
}
