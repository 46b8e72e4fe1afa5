//! What an answer is told.

use gfxasm_codec::{Diagnostic, Severity};
use gfxasm_views::TextIndex;
use serde::Serialize;

/// A long list helps nobody, and a macro can make any number.
const MOST_OBJECTIONS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Grade {
    pub passes: bool,
    /// In bytes. An answer with errors has none, and no cases.
    pub size: Option<u32>,
    /// What is wrong whatever the inputs are. Any of them fails the answer.
    pub objections: Vec<Objection>,
    pub cases: Vec<Verdict>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Objection {
    /// Counts from 1.
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Verdict {
    /// The inputs, or the instruction that is to be written the other way.
    pub given: String,
    pub failure: Option<Objection>,
    /// Where a vector register is wrong: whether it is right in each lane of the first such wave.
    pub lanes: Vec<bool>,
}

impl Objection {
    pub(crate) fn new(message: String) -> Objection {
        Objection { line: None, message }
    }

    /// `line` counts from zero.
    pub(crate) fn at(line: Option<usize>, message: String) -> Objection {
        Objection { line: line.map(|line| line + 1), message }
    }

    pub(crate) fn all<'a>(text: &str, found: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Objection> {
        let index = TextIndex::new(text);
        let objection = |one: &Diagnostic| {
            Objection::at(Some(index.line_at(one.span.range().start)), one.message.clone())
        };
        found.into_iter().take(MOST_OBJECTIONS).map(objection).collect()
    }

    pub(crate) fn errors(text: &str, found: &[Diagnostic]) -> Vec<Objection> {
        Objection::all(text, found.iter().filter(|one| one.severity == Severity::Error))
    }
}

impl std::fmt::Display for Objection {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.line.map_or(Ok(()), |line| write!(out, "line {line}: "))?;
        out.write_str(&self.message)
    }
}

impl Grade {
    pub(crate) fn refusal(objections: Vec<Objection>) -> Grade {
        Grade { objections, ..Grade::default() }
    }

    pub(crate) fn settled(mut self, most_size: Option<u32>) -> Grade {
        if let Some((size, most)) = self.size.zip(most_size).filter(|(size, most)| size > most) {
            self.objections.push(Objection::new(format!("the code takes {size} bytes, and may take {most}")));
        }
        Grade { passes: self.first_fault().is_none(), ..self }
    }

    pub fn first_fault(&self) -> Option<String> {
        let failed = (1..).zip(&self.cases).find_map(|(number, case)| {
            case.failure.as_ref().map(|failure| format!("case {number}: {failure}"))
        });
        self.objections.first().map(Objection::to_string).or(failed)
    }
}
