//! How a run can fail, and the exit status that goes with it.

pub enum Failure {
    /// The input has errors, which have been shown.
    Reported,
    /// The input cannot be used, or the output cannot be written.
    Data(String),
    /// The command was called wrongly.
    Usage(String),
}

pub type Outcome<T = ()> = Result<T, Failure>;
