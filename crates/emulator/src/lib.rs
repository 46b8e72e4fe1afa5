//! Runs machine code: waves, memory and launches.
//!
//! An [`Executable`] and a [`Launch`] make a [`Machine`]. Making an executable needs the assembler and no
//! wave, and a machine needs the reverse, so the page can load the two apart.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod executable;
mod launch;
pub mod limits;
mod machine;
mod report;
mod setup;
pub mod value;
pub mod vectors;

pub use self::executable::{Executable, Kernel, Parameter, Prepared, prepare};
pub use self::launch::{Launch, LaunchError, Setting};
pub use self::machine::{Footprint, Machine, Pause, RegisterValues, SentValues, Traced};
pub use self::report::{Fault, FaultKind, Location, Warning, WarningKind};
pub use self::setup::BufferInfo;
pub use gfxasm_wave as wave;
