//! What a run says about its program.

use std::fmt;

use gfxasm_codec::Span;
use serde::Serialize;

/// Where an instruction is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// In the linked file or the raw code, as a disassembler shows it. For a jump out of the program, the
    /// address that it went to.
    pub address: u64,
    /// Counts from zero. Only a program that was made from text has lines.
    pub line: Option<usize>,
    /// The statement on that line.
    pub span: Option<Span>,
    /// The instruction as it decodes. Empty if there is none.
    pub text: String,
}

/// Why a run cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The cause, for programs to act on.
    pub kind: FaultKind,
    /// The cause, for people to read.
    pub message: String,
    /// The instruction that could not run.
    pub location: Location,
    /// The group's place in the grid.
    pub group: [u32; 3],
    /// The wave's number in its group.
    pub wave: u32,
    /// The first lane that is to blame, unless it is the wave as a whole.
    pub lane: Option<u32>,
}

/// The sorts of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FaultKind {
    /// An access outside every buffer, the LDS or the scratch memory.
    Memory,
    /// The instruction, or what it asks for, is not emulated.
    Unsupported,
    /// No instruction is there, or it is one that hardware refuses.
    Illegal,
    /// A wave has run all the instructions that it may.
    StepLimit,
    /// Every wave that is left waits at a barrier that none can complete.
    Barrier,
}

/// What a run has met that does not stop it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// The cause, for programs to act on.
    pub kind: WarningKind,
    /// The cause, for people to read.
    pub message: String,
    /// The instruction.
    pub location: Location,
}

/// The sorts of [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningKind {
    /// A read of a register that nothing had written. It gave zero.
    Unwritten,
    /// A result that hardware only approximates, so that its last bits may differ there.
    Approximate,
}

impl Fault {
    /// `group 1,0,0, wave 2, lane 5`.
    #[doc(hidden)]
    pub fn who(&self) -> String {
        let ([x, y, z], lane) = (self.group, self.lane.map(|lane| format!(", lane {lane}")));
        format!("group ({x}, {y}, {z}), wave {}{}", self.wave, lane.unwrap_or_default())
    }
}

/// The line, counted from one, or else the address.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "line {}", line + 1),
            None => write!(out, "address {:#x}", self.address),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, {}: {}", self.location, self.who(), self.message)
    }
}

impl std::error::Error for Fault {}
