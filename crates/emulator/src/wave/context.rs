//! What compiled pseudocode can reach while one instruction runs.

use gfxasm_codec::target_instruction::TargetInstruction;

use super::facts::Facts;
use super::fault::Fault;
use super::file::{File, ROWS, Row};
use super::floats::Floats;
use super::group::Shared;
use super::memory::Memory;
use super::register::Register;

/// What stays the same each time that an instruction runs.
pub struct Given {
    pub instruction: TargetInstruction,
    pub address: u64,
    /// A row for each dword of each input: one of the file's, or from `ROWS` on a constant.
    pub inputs: Vec<u16>,
    pub constants: Vec<Row>,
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
    pub floats: Floats,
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

impl Given {
    #[inline(always)]
    pub fn input<'a>(&'a self, file: &'a File, index: usize) -> &'a Row {
        let row = usize::from(self.inputs[index]);
        if row < ROWS { &file.rows[row] } else { &self.constants[row - ROWS] }
    }
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub fn inputs<const N: usize>(&self, first: usize) -> [&'a Row; N] {
        let mut rows = [&self.file.rows[0]; N];
        for (row, index) in rows.iter_mut().zip(first..) {
            *row = self.given.input(self.file, index);
        }
        rows
    }

    /// The compiler sees that a loop over so many lanes has no remainder.
    #[inline(always)]
    pub fn lanes(&self) -> usize {
        32 + (self.facts.lanes & 64) / 2
    }

    #[inline(always)]
    pub fn active_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut rest = self.active;
        std::iter::from_fn(move || {
            let lane = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(lane)
        })
    }

    #[inline(always)]
    pub fn floats(&self) -> Floats {
        Floats { is_quick: false, ..self.floats }
    }

    #[inline(always)]
    pub fn saturates(&self) -> bool {
        self.given.clamps
    }

    /// The first event stands.
    pub fn raise(&mut self, event: Event) {
        self.event.get_or_insert_with(|| event.into());
    }

    pub fn refuse(&mut self, reason: &str) {
        self.raise(Event::Fault(Fault::unsupported(self.given.instruction.instruction.form.name(), reason)));
    }
}
