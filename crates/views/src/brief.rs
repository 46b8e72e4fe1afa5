//! What the editor's help and the inspector say of a page of the reference.

/// A page of the reference in one sentence.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Brief {
    pub summary: String,
    /// What follows `#/reference/` in the page's route.
    pub path: String,
}
