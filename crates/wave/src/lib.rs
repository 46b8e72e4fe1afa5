//! One wave, and what each instruction does to it.
//!
//! An instruction is prepared once, into a step: what to fetch, the operation's compiled pseudocode, and what
//! to commit. The pseudocode sees only rows of plain values, so it knows nothing of forms and their modifiers.
//!
//! This crate is internal to gfxasm and may change in any release. Use `gfxasm-core`.

mod access;
mod batch;
mod behaviour;
mod bits;
mod buffer;
mod code;
mod commit;
mod compiled;
mod context;
mod explain;
mod facts;
mod fault;
mod fetch;
mod file;
mod float;
mod floats;
mod functions;
mod group;
mod matrix;
mod memory;
mod modifiers;
mod prepare;
mod quick;
mod register;
mod scratch;
mod state;
mod step;

pub use self::access::Touch;
pub use self::buffer::raw_descriptor;
pub use self::code::Code;
pub use self::explain::ExplainedLine;
pub use self::fault::{Fault, FaultKind};
pub use self::file::Row;
pub use self::group::{Barrier, Export, Findings, Shared};
pub use self::memory::{Buffer, MOST_BUFFERS, Memory, PRIVATE_BASE, SCRATCH_BASE, SHARED_BASE};
pub use self::prepare::{Touched, touched, why_not};
pub use self::register::Register;
pub use self::scratch::{flat_scratch_init, scratch_descriptor};
pub use self::state::{Status, Wave};
