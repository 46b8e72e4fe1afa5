//! One wave, and what each instruction does to it.

mod group;
mod memory;
mod register;
mod state;

pub use self::group::{Barrier, Export, Findings, Shared};
pub use self::memory::{Buffer, MOST_BUFFERS, Memory, PRIVATE_BASE, SCRATCH_BASE, SHARED_BASE};
pub use self::register::Register;
pub use self::state::*;
