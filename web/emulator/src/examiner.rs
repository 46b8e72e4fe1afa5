//! The page's handle on exercises.

use gfxasm_exercise::{Draft, Exercise, Goal, Grade, Kind, launch};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::inputs::Inputs;
use crate::{JsResult, error};

/// What a student is shown.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    title: String,
    task: String,
    kind: Kind,
    processor: String,
    #[tsify(type = "32 | 64")]
    wave: u32,
    starter: String,
    /// The assembly or the hex that is to be written the other way.
    given: String,
    /// The names of what is checked.
    results: Vec<String>,
    /// Of each case that runs.
    inputs: Vec<Inputs>,
    model_size: u32,
    most_size: Option<u32>,
}

/// This is the page's own interface, and may change in any release. `data` is what follows `#/exercises/` in a link.
#[wasm_bindgen]
#[derive(Default)]
pub struct Examiner;

#[wasm_bindgen]
impl Examiner {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Examiner {
        Examiner
    }

    /// Gives the data.
    pub fn make(&self, draft: Ts<Draft>) -> JsResult<String> {
        draft.to_rust()?.to_exercise().and_then(|exercise| exercise.to_data()).map_err(error)
    }

    pub fn open(&self, data: &str) -> JsResult<Ts<Assignment>> {
        let Exercise { title, task, processor, wave, starter, model_size, most_size, goal } =
            Exercise::from_link(data).map_err(error)?;
        let (kind, given, cases) = match goal {
            Goal::Run(cases) => (Kind::Run, String::new(), cases),
            Goal::Encode(assembly) => (Kind::Encode, assembly, Vec::new()),
            Goal::Decode(hex) => (Kind::Decode, hex, Vec::new()),
        };
        let results =
            cases.iter().take(1).flat_map(|case| &case.results).map(|one| one.name.clone()).collect();
        let inputs = cases.iter().map(|case| launch(&case.inputs).map(Inputs::from).map_err(error));
        let inputs = inputs.collect::<JsResult<_>>()?;
        let assignment = Assignment {
            title,
            task,
            kind,
            processor,
            wave,
            starter,
            given,
            results,
            inputs,
            model_size,
            most_size,
        };
        Ok(assignment.into_ts()?)
    }

    pub fn grade(&self, data: &str, answer: &str) -> JsResult<Ts<Grade>> {
        Ok(Exercise::from_link(data).and_then(|exercise| exercise.grade(answer)).map_err(error)?.into_ts()?)
    }
}
