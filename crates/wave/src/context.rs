//! What compiled pseudocode can reach while one instruction runs.

use gfxasm_codec::target_instruction::TargetInstruction;

use super::facts::Facts;
use super::fault::Fault;
use super::file::{File, Row};
use super::floats::Floats;
use super::group::Shared;
use super::memory::Memory;
use super::register::Register;

/// What stays the same each time that an instruction runs.
pub struct Given {
    pub instruction: TargetInstruction,
    pub address: u64,
    /// A row of the file for each dword of each input.
    pub inputs: Vec<u16>,
    pub clamps: bool,
    pub has_lanes: bool,
    pub addressing: Addressing,
}

/// What a buffer access has in its address registers.
#[derive(Clone, Copy, Default)]
pub struct Addressing {
    pub has_index: bool,
    pub has_offset: bool,
    pub has_base: bool,
    /// That of a typed access.
    pub format: Option<u32>,
}

/// The state of a wave that is in no register.
#[derive(Clone, Default)]
pub struct Private {
    /// As far as it has been written.
    pub scratch: Vec<u8>,
    /// How often the barrier will have been completed when it is for this wave's arrival.
    pub awaited: Option<u64>,
}

/// What an instruction does, other than to give its results.
pub enum Event {
    Fault(Fault),
    End,
    Block,
    /// Writes to scalar registers that the pseudocode does not name, and where to go on.
    Write(Vec<(Register, u32)>, Option<u64>),
}

pub struct Context<'a> {
    pub facts: &'a Facts,
    pub given: &'a Given,
    pub file: &'a File,
    pub floats: &'a Floats,
    pub active: u64,
    pub surroundings: Surroundings<'a>,
    /// What the latest load of an atomic found.
    pub linked: u64,
    pub event: Option<Box<Event>>,
}

pub struct Surroundings<'a> {
    pub memory: &'a Memory,
    pub shared: &'a mut Shared,
    pub private: &'a mut Private,
    pub wave_number: u32,
    pub scratch_bytes: u32,
    /// Stores to global memory are left out, since the run only shows what would happen.
    pub is_trial: bool,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn input(&self, index: usize) -> &'a Row {
        self.file.row(self.given.inputs[index])
    }

    /// The compiler sees that a loop over so many lanes has no remainder.
    #[inline]
    pub fn lanes(&self) -> usize {
        32 + (self.facts.lanes & 64) / 2
    }

    /// The first event stands.
    pub fn raise(&mut self, event: Event) {
        self.event.get_or_insert_with(|| event.into());
    }

    pub fn refuse(&mut self, reason: &str) {
        self.raise(Event::Fault(Fault::unsupported(self.given.instruction.instruction.form.name(), reason)));
    }
}
