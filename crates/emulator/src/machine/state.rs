//! All that running changes, and the one order in which a single thread runs it.

use super::group::Group;
use super::notes::Notes;
use crate::report::Fault;
use crate::setup::Plan;
use crate::wave::{Memory, Register, Wave};

#[derive(Clone)]
pub struct State {
    pub memory: Memory,
    pub group: Group,
    pub notes: Notes,
    pub fault: Option<Box<Fault>>,
    /// The instructions of all other groups.
    pub other_steps: u64,
    /// The first group that has not been started.
    pub next_group: u64,
    earlier_ticks: u64,
}

/// A change that the user makes between two steps.
#[derive(Clone)]
pub enum Edit {
    /// With a value or none for each lane.
    Register {
        wave: usize,
        register: Register,
        values: Vec<Option<u32>>,
    },
    Lds {
        offset: usize,
        bytes: Vec<u8>,
    },
    Memory {
        address: u64,
        offset: usize,
        bytes: Vec<u8>,
    },
}

impl State {
    pub fn new(plan: &Plan, memory: Memory) -> State {
        let (group, notes) = (Group::new(plan, 0), Notes::default());
        State { memory, group, notes, fault: None, other_steps: 0, next_group: 1, earlier_ticks: 0 }
    }

    /// It names a moment of the run: it grows with every call of `go_on`.
    pub fn clock(&self) -> u64 {
        self.earlier_ticks + self.group.ticks
    }

    pub fn is_over(&self, plan: &Plan) -> bool {
        self.fault.is_some() || (self.group.has_ended() && self.next_group == plan.grid.group_count())
    }

    /// A group that is not whole may lack the wave, and its last one then stands in.
    pub fn wave_index(&self, wanted: usize) -> usize {
        wanted.min(self.group.waves.len() - 1)
    }

    pub fn wave(&self, wanted: usize) -> &Wave {
        &self.group.waves[self.wave_index(wanted)]
    }

    /// Runs at most so many instructions of one wave, or starts the next group. The run must not be over.
    pub fn go_on(&mut self, plan: &Plan, most: u64) {
        if self.group.has_ended() {
            (self.earlier_ticks, self.other_steps) =
                (self.clock() + 1, self.other_steps + self.group.steps());
            self.group.start(plan, self.next_group);
            self.next_group += 1;
            return;
        }
        self.fault = self.group.go_on(plan, &self.memory, most).err();
        self.notes.take_from(&mut self.group.shared.findings, self.group.number);
    }

    /// An instruction that has failed gets another try after it.
    pub fn apply(&mut self, edit: &Edit) {
        self.fault = None;
        match edit {
            Edit::Register { wave, register, values } => {
                let lanes = self.group.waves[*wave].set(*register).iter_mut();
                lanes.zip(values).for_each(|(lane, value)| *lane = value.unwrap_or(*lane));
            }
            Edit::Lds { offset, bytes } => {
                self.group.shared.lds[*offset..][..bytes.len()].copy_from_slice(bytes)
            }
            Edit::Memory { address, offset, bytes } => {
                self.memory.buffer_at(*address).inspect(|buffer| buffer.write(*offset, bytes));
            }
        }
    }

    /// The most that a copy takes.
    pub fn size(&self, plan: &Plan) -> usize {
        let wave = 4 * 64 * Register::COUNT + plan.scratch_bytes as usize * plan.lanes();
        let buffers: usize = self.memory.buffers().iter().map(|buffer| buffer.size).sum();
        buffers + plan.lds_bytes + wave * self.group.waves.len()
    }
}
