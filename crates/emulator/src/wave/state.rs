//! The registers of a wave.

use std::ops::Range;

use gfxasm_codec::Target;
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::Operation;

use super::{Memory, Register, Shared};

/// A vector register: one dword for each lane.
pub type Row = [u32; 64];

/// The instructions of a launch. Each is decoded when a wave first comes to it.
pub struct Code {
    target: Target,
    address: u64,
    words: Vec<u32>,
}

impl Code {
    /// A wave that comes to the end of a snippet ends there.
    pub fn new(target: Target, address: u64, bytes: &[u8], _is_snippet: bool) -> Code {
        Code { target, address, words: bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect() }
    }

    pub fn instruction(&self, address: u64) -> Option<TargetInstruction> {
        TargetInstruction::decoded(self.words.get(address.checked_sub(self.address)? as usize / 4..)?, self.target)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// At a barrier, with `pc` on that instruction. Running it again looks whether it may go on.
    Blocked,
    Ended,
}

/// Why a wave cannot go on. Its `pc` is that of the instruction, which has changed no register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub lane: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// An access outside every buffer, the LDS or the scratch memory.
    Memory,
    /// The instruction, or what it asks for, is not emulated.
    Unsupported,
    /// No instruction is there, or it is one that hardware refuses.
    Illegal,
}

/// A line of pseudocode, in pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplainedLine {
    /// Text, and for a name that has one, its value in the lane.
    pub pieces: Vec<(String, Option<String>)>,
}

#[derive(Clone)]
pub struct Wave {
    pub target: Target,
    /// Its place in its group.
    pub number: u32,
    pub pc: u64,
    pub status: Status,
    /// The instructions that it has run.
    pub steps: u64,
    /// The most scratch memory that each lane may use. It is allocated as it is touched.
    pub scratch_bytes: u32,
    rows: Vec<Row>,
    written: Vec<bool>,
}

impl Wave {
    /// With every register zero and unwritten, but for `flat_scratch`, which leads to `SCRATCH_BASE`,
    /// and `mode`, which is as a descriptor's defaults leave it, with all denormals kept.
    pub fn new(target: Target) -> Wave {
        let (rows, written) = (vec![[0; 64]; Register::COUNT], vec![false; Register::COUNT]);
        Wave { target, number: 0, pc: 0, status: Status::Running, steps: 0, scratch_bytes: 0, rows, written }
    }

    /// Makes it as new, which is quicker than making another.
    pub fn reset(&mut self) {
        *self = Wave::new(self.target);
    }

    /// One value, or one for each lane.
    pub fn get(&self, register: Register) -> &[u32] {
        let lanes = if register.has_lanes() { self.target.wave().lanes() as usize } else { 1 };
        &self.rows[usize::from(register.0)][..lanes]
    }

    /// The same, to be changed. The register then counts as written.
    pub fn set(&mut self, register: Register) -> &mut [u32] {
        let lanes = self.get(register).len();
        self.written[usize::from(register.0)] = true;
        &mut self.rows[usize::from(register.0)][..lanes]
    }

    pub fn is_written(&self, register: Register) -> bool {
        self.written[usize::from(register.0)]
    }

    /// Sets `mode` as a kernel descriptor asks.
    pub fn set_mode_from(&mut self, _descriptor: &[u8]) {}

    /// Runs at most so many instructions, and fewer if the wave ends or is blocked.
    pub fn run(&mut self, _code: &Code, _memory: &Memory, _shared: &mut Shared, _most: u64) -> Result<(), Fault> {
        Err(Fault { kind: FaultKind::Unsupported, message: "no instruction runs yet".to_owned(), lane: None })
    }

    /// The pseudocode of the next instruction, with the values that it will have in a lane. Nothing is changed.
    pub fn explain(&self, _code: &Code, _memory: &Memory, _shared: &Shared, _lane: u32) -> Vec<ExplainedLine> {
        Vec::new()
    }
}

/// A descriptor for so many bytes as a raw buffer of dwords.
pub fn raw_descriptor(_target: Target, _bytes: Range<u64>) -> [u32; 4] {
    [0; 4]
}

/// The descriptor of a wave's scratch memory. The wave's offset to go with it is zero.
pub fn scratch_descriptor(_target: Target) -> [u32; 4] {
    [0; 4]
}

/// What `flat_scratch_init` holds.
pub fn flat_scratch_init(_target: Target, _scratch_bytes: u32) -> [u32; 2] {
    [0; 2]
}

/// The registers that an instruction's pseudocode reads or writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Touched {
    /// As the pseudocode has it: `src0`, `scc`.
    pub name: &'static str,
    pub first: Register,
    pub dwords: usize,
    /// What its elements are taken as, such as `f16` or `i32`; `mask` for a bit in each lane.
    pub type_name: &'static str,
    pub is_read: bool,
    pub is_written: bool,
}

pub fn touched(_instruction: &TargetInstruction) -> Vec<Touched> {
    Vec::new()
}

/// Why an operation does not run, if it does not.
pub fn why_not(_operation: &Operation) -> Option<&'static str> {
    None
}
