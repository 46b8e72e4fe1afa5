//! Ways in which an operation behaves differently although its text stays the same.

use crate::processor::Processors;

#[derive(Debug)]
pub struct Caveat {
    pub about: CaveatSubject,
    pub names: &'static [&'static str],
    /// A whole sentence.
    pub text: &'static str,
    /// The processors on one side of the difference. With none, the sides are the two wave sizes.
    pub one_side: Option<Processors>,
}

/// What a caveat's names are the names of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaveatSubject {
    Counter,
    Format,
    Modifier,
    Operation,
    Register,
    /// The type of a result that one of the two replaces whole.
    Result,
}
