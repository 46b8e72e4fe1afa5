//! From rows as they were read to sections of bytes.

mod fixups;
mod gaps;
mod offsets;

pub(crate) use self::fixups::{check_fits, fill_fixups};
pub(crate) use self::gaps::leb128;
pub use self::offsets::{FAULTY_OFFSET, needs_padding};
pub(crate) use self::offsets::{Layout, Planner, locate};
