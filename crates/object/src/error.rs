//! Why a file cannot be read.

use gfxasm_codec::TargetError;

#[derive(Debug)]
pub enum ElfError {
    TooLarge,
    /// A compressed bundle would be past this many bytes.
    UnpacksTooLarge(usize),
    /// The file contradicts itself or is cut off, and in which part.
    Damaged(String),
    /// Why it holds nothing to decode.
    NoCode(&'static str),
    Target(TargetError),
}

impl From<object::Error> for ElfError {
    fn from(error: object::Error) -> Self {
        ElfError::Damaged(error.to_string().replace("ELF ", "").to_ascii_lowercase())
    }
}

pub(crate) fn damaged(problem: impl Into<String>) -> ElfError {
    ElfError::Damaged(problem.into())
}

/// A name from a file, fit for a message.
pub(crate) fn shown(name: &str) -> String {
    gfxasm_codec::diagnostic::excerpt(name).replace(char::is_control, "?")
}
