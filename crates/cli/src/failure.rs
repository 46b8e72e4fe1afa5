//! How a run can fail, and the exit status that goes with it.

use std::process::ExitCode;

use gfxasm_core::Severity;

pub enum Failure {
    /// The input has errors, which have been shown.
    Reported,
    /// The input cannot be used, or the output cannot be written.
    Data(String),
    /// The command was called wrongly.
    Usage(String),
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn report(self) -> ExitCode {
        if let Failure::Data(message) | Failure::Usage(message) = &self {
            crate::report::say(Severity::Error, message);
        }
        ExitCode::from(if matches!(self, Failure::Usage(_)) { 2 } else { 1 })
    }
}
