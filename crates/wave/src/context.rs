//! What compiled pseudocode can reach while one instruction runs.

use gfxasm_codec::target_instruction::TargetInstruction;

use super::access::Touch;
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
    /// One for each dword of each input, and then of each result.
    pub slots: Box<[Slot]>,
    /// The mask of the lanes that write.
    pub active: Register,
    pub clamps: bool,
    pub has_lanes: bool,
    pub addressing: Addressing,
}

/// A row of the file. An input that is the same in all lanes can also be a constant, beside the row of zeros.
#[derive(Clone, Copy)]
pub struct Slot {
    pub row: u16,
    pub constant: u32,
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
    pub file: &'a mut File,
    pub floats: &'a Floats,
    pub surroundings: Surroundings<'a>,
    /// The lane whose locals are kept to be shown, if any, and those by their places among the variables.
    pub watched: usize,
    pub locals: Vec<(usize, u64)>,
    /// Kept only in a trial.
    pub touches: Vec<Touch>,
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

impl Slot {
    pub fn row(row: u16) -> Slot {
        Slot { row, constant: 0 }
    }
}

impl<'a> Context<'a> {
    pub fn new(
        facts: &'a Facts,
        given: &'a Given,
        file: &'a mut File,
        floats: &'a Floats,
        surroundings: Surroundings<'a>,
    ) -> Context<'a> {
        Context {
            facts,
            given,
            file,
            floats,
            surroundings,
            watched: usize::MAX,
            locals: Vec::new(),
            touches: Vec::new(),
            linked: 0,
            event: None,
        }
    }

    #[inline]
    pub fn uniform(&self, slot: Slot) -> u32 {
        self.file.row(slot.row)[0] | slot.constant
    }

    pub fn input(&self, index: usize) -> &Row {
        self.file.row(self.given.slots[index].row)
    }

    #[inline]
    pub fn active(&self) -> u64 {
        self.file.mask(self.given.active, self.facts.lanes)
    }

    /// The first LDS address that is out of range, whatever the group was given.
    #[inline]
    pub fn lds_limit(&self) -> u32 {
        if self.facts.is_lds_bounded { self.file.scalar(self.facts.m0) } else { u32::MAX }
    }

    #[cold]
    pub fn keep(&mut self, variable: usize, value: u64) {
        self.locals.push((variable, value));
    }

    /// The first event stands.
    pub fn raise(&mut self, event: Event) {
        self.event.get_or_insert_with(|| event.into());
    }

    pub fn refuse(&mut self, reason: &str) {
        self.raise(Event::Fault(Fault::unsupported(self.given.instruction.instruction.form.name(), reason)));
    }
}
