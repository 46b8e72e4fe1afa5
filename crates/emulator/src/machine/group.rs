//! The waves of one work-group, which take turns.

use crate::report::{Fault, FaultKind};
use crate::setup::Plan;
use crate::wave::{self, Barrier, Memory, Shared, Status, Wave};

/// The instructions in one turn. A wave that spins on another's store gives way after so many.
pub const QUANTUM: u64 = 1024;

#[derive(Clone, Default)]
pub struct Group {
    pub number: u64,
    pub waves: Vec<Wave>,
    pub shared: Shared,
    /// The wave that runs next.
    pub turn: usize,
    /// One for each instruction and each end of a turn, however the turns were cut up.
    pub ticks: u64,
    /// The steps that are left of this turn.
    left: u64,
    /// The turns since anything changed.
    idle: usize,
}

impl Group {
    pub fn new(plan: &Plan, number: u64) -> Group {
        let mut group = Group::default();
        group.start(plan, number);
        group
    }

    /// Becomes another group, which is quicker than making one.
    pub fn start(&mut self, plan: &Plan, number: u64) {
        plan.start(number, &mut self.waves);
        self.shared.lds.clone_from(&plan.lds_start);
        self.shared.lds.resize(plan.lds_bytes, 0);
        self.shared.barrier = Barrier::new(self.waves.len() as u32);
        (self.number, self.turn, self.ticks, self.left, self.idle) = (number, 0, 0, QUANTUM, 0);
    }

    pub fn has_ended(&self) -> bool {
        self.waves[self.turn].status == Status::Ended
    }

    pub fn steps(&self) -> u64 {
        self.waves.iter().map(|wave| wave.steps).sum()
    }

    /// Goes on with the turn, for at most so many instructions.
    pub fn go_on(&mut self, plan: &Plan, memory: &Memory, most: u64) -> Result<(), Box<Fault>> {
        let wave = &mut self.waves[self.turn];
        let (steps, barrier) = (wave.steps, self.shared.barrier);
        let most = most.min(self.left).min(plan.max_steps.saturating_sub(steps));
        if most == 0 {
            let message =
                format!("this wave has run {steps} instructions, which is the limit; it may never end");
            return Err(self.stuck(plan, FaultKind::StepLimit, message));
        }
        let result = wave.run(&plan.code, memory, &mut self.shared, most);
        let (ran, status) = (wave.steps - steps, wave.status);
        (self.ticks, self.left) = (self.ticks + ran, self.left - ran);
        result.map_err(|fault| self.fault(plan, kind_of(fault.kind), fault.message, fault.lane))?;

        let Barrier { members, arrived, completed, .. } = self.shared.barrier;
        let is_same = (members, arrived, completed) == (barrier.members, barrier.arrived, barrier.completed);
        self.idle = if ran == 0 && status == Status::Blocked && is_same { self.idle + 1 } else { 0 };
        if self.idle > self.waves.len() {
            let message = format!(
                "this barrier cannot be met: every wave waits, and {arrived} of {members} have signalled"
            );
            return Err(self.stuck(plan, FaultKind::Barrier, message));
        }
        if status != Status::Running || self.left == 0 {
            let mut next = (self.turn + 1..self.waves.len()).chain(0..self.turn);
            self.turn = next.find(|&other| self.waves[other].status != Status::Ended).unwrap_or(self.turn);
            (self.ticks, self.left) = (self.ticks + 1, QUANTUM);
        }
        Ok(())
    }

    /// It names the first lane that is still active, which is the one that keeps a loop going.
    fn stuck(&mut self, plan: &Plan, kind: FaultKind, message: String) -> Box<Fault> {
        let active = plan.active(&self.waves[self.turn]);
        self.fault(plan, kind, message, (active != 0).then(|| active.trailing_zeros()))
    }

    #[cold]
    fn fault(&mut self, plan: &Plan, kind: FaultKind, message: String, lane: Option<u32>) -> Box<Fault> {
        self.ticks += 1;
        let (wave, group) = (&self.waves[self.turn], plan.place_of(self.number));
        Box::new(Fault { kind, message, location: plan.locate(wave.pc), group, wave: wave.number, lane })
    }
}

fn kind_of(kind: wave::FaultKind) -> FaultKind {
    match kind {
        wave::FaultKind::Memory => FaultKind::Memory,
        wave::FaultKind::Unsupported => FaultKind::Unsupported,
        wave::FaultKind::Illegal => FaultKind::Illegal,
    }
}
