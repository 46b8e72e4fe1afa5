//! What a text or some bytes are, and for which processor.

mod foreign;
mod headers;
mod marks;
mod plausibility;
mod survey;
mod trial;
mod wave;

pub(crate) use self::foreign::later_generation_help;
pub(crate) use self::plausibility::{detect_code, infer_order};
pub use self::survey::Survey;
pub(crate) use self::trial::{Finding, try_targets};
pub(crate) use self::wave::StatedWave;
