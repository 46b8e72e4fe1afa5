//! From the text of one instruction to its words.

mod attempt;
mod encoded;
mod encoder;
pub mod explain;
mod fit;
mod halves;
mod image;
mod locate;
mod mismatch;
mod mnemonic;
mod modifiers;
mod numbers;
mod operands;
mod pair;
mod values;
pub mod wording;

pub use encoded::{Encoded, Fixup, FixupKind};
pub use encoder::{Encoder, assemble_instruction};
pub use mnemonic::{Mnemonic, is_mnemonic};
