//! What the waves of one work-group share.

use std::collections::BTreeSet;

use super::register::Register;

/// Later exports are dropped, so that a loop cannot fill the host's memory.
const MOST_EXPORTS: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct Shared {
    pub lds: Vec<u8>,
    pub barrier: Barrier,
    pub findings: Findings,
}

/// What a run has met that does not stop it. An instruction goes by its address.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Reads of a register that nothing had written.
    pub unwritten: BTreeSet<(u64, Register)>,
    /// Instructions whose results hardware only approximates.
    pub approximate: BTreeSet<u64>,
    pub exports: Vec<Export>,
    pub dropped_exports: u64,
}

/// The values that an `exp` has sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    pub address: u64,
    /// The wave's number in its group.
    pub wave: u32,
    /// Such as `mrt0`.
    pub target: String,
    pub active: u64,
    /// Each register that was sent, with its value in every lane.
    pub values: Vec<(Register, Vec<u32>)>,
}

impl Findings {
    pub fn add_export(&mut self, export: Export) {
        match self.exports.len() < MOST_EXPORTS {
            true => self.exports.push(export),
            false => self.dropped_exports += 1,
        }
    }
}

/// The work-group's barrier. A wave that has ended no longer counts, as in hardware.
#[derive(Clone, Copy, Debug, Default)]
pub struct Barrier {
    pub members: u32,
    pub arrived: u32,
    /// How often all members have arrived.
    pub completed: u64,
    /// Hardware then lets the wave pass whatever it has done.
    pub is_for_one_wave: bool,
}

impl Barrier {
    pub fn new(waves: u32) -> Barrier {
        Barrier { members: waves, is_for_one_wave: waves == 1, ..Barrier::default() }
    }

    /// Gives what `completed` will be when all have arrived.
    pub(super) fn arrive(&mut self) -> u64 {
        let awaited = self.completed + 1;
        self.arrived += 1;
        self.settle();
        awaited
    }

    /// `awaited` is what the wave got when it last arrived, if it has not waited since.
    pub(super) fn leave(&mut self, awaited: Option<u64>) {
        self.arrived -= u32::from(awaited.is_some_and(|count| count > self.completed));
        self.members = self.members.saturating_sub(1);
        self.settle();
    }

    fn settle(&mut self) {
        if self.arrived >= self.members {
            (self.arrived, self.completed) = (0, self.completed + 1);
        }
    }
}
