//! From an executable and a launch to memory, and to the registers that each wave starts with.

mod arguments;
mod buffers;
mod grid;
mod initial;
mod kernel;
mod plan;
mod presets;

pub use self::buffers::BufferInfo;
pub(crate) use self::plan::Plan;
pub(crate) use self::presets::{LDS, Registers, registers_named};
