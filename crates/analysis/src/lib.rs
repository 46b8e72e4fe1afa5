//! What can be told of a program without running it: its functions and loops, missing waits, hazards,
//! occupancy, and how it differs from another.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod analysis;
mod checks;
mod code;
mod difference;
mod figures;
mod kernel;
mod live;
mod occupancy;
mod operands;

pub use self::analysis::{Analysis, Branch, Mention, check, check_with, missing_wait_states};
pub use self::checks::{SILENCER, Shortfall};
pub use self::difference::{Change, ChangeKind, FunctionDifference, compare_programs};
pub use self::figures::{Figures, Function, Loop};
pub use self::kernel::Declared;
pub use self::live::Live;
pub use self::occupancy::{Limit, Occupancy};
pub use self::operands::{OperandContent, WrittenOperand};
