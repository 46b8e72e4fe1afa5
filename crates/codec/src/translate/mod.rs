//! The same operation on another target.
//!
//! The operands and modifiers of an instruction are carried, by meaning and not by bits, into each
//! form that the target has for its operation until one takes them all. That needs no text, and seldom
//! an allocation. What changed, or what the target lacks, is put into words only when someone asks.

mod adaptation;
mod assessment;
mod carry;
mod caveats;
mod image;
mod missing;
mod missing_wording;
mod modifiers;
mod packed;
mod pair;
mod policy;
mod repair;
mod text;
mod transfer;
mod values;
mod waits;

pub use self::adaptation::Adaptation;
pub use self::assessment::{Assessment, Status, Translation, add_note, translate};
pub use self::carry::Carried;
pub use self::missing::MissingReason;
pub use self::repair::with_equivalent;
pub use self::text::{StandaloneText, TextSpans, encode_line, split_mnemonic};
pub use self::waits::{largest_count, waiting_for};
pub use crate::target_instruction::{OperandValue, TargetInstruction};
