//! Grades an answer that is to run.

use gfxasm_analysis::{SILENCER, check};
use gfxasm_codec::{Kind, Target};
use gfxasm_emulator::Executable;
use gfxasm_import::Options;

use crate::case::Case;
use crate::grade::{Grade, Objection};

/// The importer is off, since it would port some lines by itself.
pub fn options(target: Target) -> Options {
    let mut options = Options::for_target(target);
    (options.wave, options.strict) = (Some(target.wave()), true);
    options
}

pub fn grade(answer: &str, target: Target, cases: &[Case]) -> Grade {
    let executable = match Executable::from_text(answer, &options(target)) {
        Ok(executable) => executable,
        Err(diagnostics) => return Grade::refusal(Objection::errors(answer, &diagnostics)),
    };
    // The emulator forgives a missing wait, so the checks count, and no comment silences them.
    let analysis = check(&answer.replace(SILENCER, &" ".repeat(SILENCER.len())), &options(target));
    let found = analysis.diagnostics().iter();
    Grade {
        size: Some(analysis.functions().iter().map(|function| function.figures.size).sum()),
        objections: Objection::all(answer, found.filter(|one| matches!(one.kind, Kind::Wait | Kind::Hazard))),
        cases: cases.iter().map(|case| case.judge(&executable)).collect(),
        passes: false,
    }
}
