//! Why a file cannot be read.

use gfxasm_asm::limits;
use gfxasm_codec::TargetError;
use gfxasm_codec::diagnostic::excerpt;
use gfxasm_object::elf::ElfError;

/// Why a file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// It is past the limit of 128 MiB.
    #[error("{}", limits::input_too_large().message)]
    TooLarge,
    /// An ELF file or a bundle that contradicts itself or is cut off, and in which part.
    #[error("this file is damaged or cut off: {0}")]
    DamagedObject(String),
    /// An ELF file or a bundle without code that gfxasm reads, and why.
    #[error("this file holds no AMD GPU code: {0}")]
    NoCode(&'static str),
    /// A code object for a processor that gfxasm does not cover.
    #[error(transparent)]
    Target(#[from] TargetError),
    /// A compressed bundle that would unpack to more than this many bytes.
    #[error("a compressed bundle is too large: the limit is {} MiB once unpacked", .0 >> 20)]
    UnpacksTooLarge(usize),
    /// A function that was asked for and is not there.
    #[error("there is no function `{0}`")]
    NoSymbol(String),
}

impl InputError {
    pub(crate) fn no_symbol(name: &str) -> InputError {
        InputError::NoSymbol(excerpt(name).replace(char::is_control, "?"))
    }

    /// Says which of a file's code objects is damaged. They count from 1.
    #[doc(hidden)]
    pub fn in_object(self, number: usize) -> InputError {
        match self {
            InputError::DamagedObject(how) => {
                InputError::DamagedObject(format!("in code object {number}, {how}"))
            }
            other => other,
        }
    }
}

#[doc(hidden)]
impl From<ElfError> for InputError {
    fn from(error: ElfError) -> InputError {
        match error {
            ElfError::TooLarge => InputError::TooLarge,
            ElfError::UnpacksTooLarge(most) => InputError::UnpacksTooLarge(most),
            ElfError::Damaged(how) => InputError::DamagedObject(how),
            ElfError::NoCode(why) => InputError::NoCode(why),
            ElfError::Target(error) => error.into(),
        }
    }
}
