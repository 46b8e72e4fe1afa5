//! Instructions as other tools write them, and the words that listings give for them.

mod agreement;
mod lenient;
mod names;
mod pieces;
mod repair;
mod respell;

pub(crate) use self::agreement::agrees;
pub(crate) use self::lenient::{LenientEncoder, other_wave};
pub(crate) use self::repair::Repair;
