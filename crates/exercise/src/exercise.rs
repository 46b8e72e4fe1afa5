//! An exercise, and its link. The members of these types are the link's format.

use gfxasm_codec::diagnostic::excerpt;
use gfxasm_codec::{Target, Wave};
use gfxasm_views::link::{LinkError, pack, unpack};
use serde::{Deserialize, Serialize};

use crate::case::{Case, MOST_CASES};
use crate::grade::Grade;
use crate::{program, transcription};

const VERSION: u32 = 1;
/// What stands before the data in a link's fragment.
const ROUTE: &str = "/exercises/";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    pub title: String,
    /// Plain text, with code between backticks.
    pub task: String,
    pub processor: String,
    pub wave: u32,
    pub starter: String,
    /// In bytes, as is the next.
    pub model_size: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_size: Option<u32>,
    pub goal: Goal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// A program that gives these results.
    Run(Vec<Case>),
    /// The hex of this assembly.
    Encode(String),
    /// The assembly of this hex.
    Decode(String),
}

/// The sort of a [`Goal`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Run,
    Encode,
    Decode,
}

impl Exercise {
    /// What follows `#/exercises/` in its link.
    pub fn to_data(&self) -> Result<String, String> {
        let state = serde_json::to_vec(self).expect("it has only strings and numbers");
        pack(VERSION, &state)
            .map_err(|_| "it is too large for a link; check fewer or smaller results".to_owned())
    }

    /// Reads a whole URL, or only its data.
    pub fn from_link(url: &str) -> Result<Exercise, String> {
        let data = url.split_once(ROUTE).map_or(url, |(_, data)| data);
        let state = unpack(VERSION, data.split('?').next().unwrap_or_default()).map_err(|error| match error {
            LinkError::NotALink => {
                format!("it has no `#{ROUTE}v{VERSION}.` and data; an exercise's page has \"Copy link\" for that")
            }
            error => error.to_string(),
        })?;
        let exercise: Exercise = serde_json::from_slice(&state)
            .map_err(|_| "it holds no exercise that this gfxasm knows; it may come from a newer one")?;
        exercise.target()?;
        match &exercise.goal {
            Goal::Run(cases) if !(1..=MOST_CASES).contains(&cases.len()) => {
                Err(format!("an exercise has from 1 to {MOST_CASES} cases"))
            }
            _ => Ok(exercise),
        }
    }

    pub fn target(&self) -> Result<Target, String> {
        let target = Target::parse(&self.processor).map_err(|error| error.to_string())?;
        let wave = [Wave::W32, Wave::W64].into_iter().find(|wave| wave.lanes() == self.wave);
        wave.and_then(|wave| target.with_wave(wave))
            .ok_or_else(|| format!("{} has no wave{}", excerpt(&self.processor), self.wave))
    }

    /// Fails only if it is the exercise that is at fault.
    pub fn grade(&self, answer: &str) -> Result<Grade, String> {
        let target = self.target()?;
        let grade = match &self.goal {
            Goal::Run(cases) => program::grade(answer, target, cases),
            Goal::Encode(assembly) => transcription::grade_hex(answer, target, assembly)?,
            Goal::Decode(hex) => transcription::grade_assembly(answer, target, hex)?,
        };
        Ok(grade.settled(self.most_size))
    }
}
