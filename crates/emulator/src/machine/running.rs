//! A launch that is under way, and the ways to run all of it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use gfxasm_import::Resolver;

use super::history::History;
use super::parallel;
use super::state::State;
use super::usage::{Reading, Snapshot, written};
use crate::executable::Executable;
use crate::launch::{Launch, LaunchError};
use crate::report::{Fault, Location};
use crate::setup::Plan;
use crate::wave::{Register, touched};

/// A launch with its memory, which can be run to its end or stepped.
///
/// One wave of the current group is watched: it is the one that steps, and whose registers are shown.
pub struct Machine {
    pub(super) plan: Plan,
    pub(super) state: State,
    pub(super) history: History,
    pub(super) watched: usize,
    /// The watched wave before the last step.
    pub(super) before: Option<Snapshot>,
    pub(super) readings: OnceLock<BTreeMap<Register, Reading>>,
    /// The lines of the last call, and their addresses in order.
    pub(super) breakpoints: (Vec<usize>, Vec<u64>),
}

/// One instruction that has run.
pub struct Traced {
    pub group: [u32; 3],
    pub wave: u32,
    pub location: Location,
    /// The lanes that were active before it.
    pub active: u64,
    /// What it has written, in order.
    pub written: Vec<Register>,
}

impl Machine {
    /// Stands before the first instruction. No value may be `@FILE`.
    pub fn new(executable: Executable, launch: &Launch) -> Result<Machine, LaunchError> {
        Machine::with_files(executable, launch, &|_| Err("no files are given".to_owned()))
    }

    /// The same, where `files` gives the bytes of each `@FILE`.
    pub fn with_files(
        executable: Executable,
        launch: &Launch,
        files: Resolver,
    ) -> Result<Machine, LaunchError> {
        let (plan, memory) = Plan::new(executable, launch, files)?;
        Ok(Machine {
            state: State::new(&plan, memory),
            plan,
            history: History::default(),
            watched: 0,
            before: None,
            readings: OnceLock::new(),
            breakpoints: Default::default(),
        })
    }

    /// Runs all that is left, on every core. Of several faults it gives that of the first group.
    ///
    /// The watched wave stays the same, unless another fails. There is no stepping back over this.
    pub fn run(&mut self) -> Result<(), Fault> {
        self.run_with(std::thread::available_parallelism().map_or(1, usize::from), &|_| ())
    }

    /// The same on so many threads, which tell `progress` how many more groups have ended.
    #[doc(hidden)]
    pub fn run_with(&mut self, threads: usize, progress: &(dyn Fn(u64) + Sync)) -> Result<(), Fault> {
        self.remember_registers();
        self.history = History::default();
        if !self.state.is_over(&self.plan) {
            parallel::finish(&mut self.state, &self.plan, threads, progress);
        }
        self.verdict()
    }

    /// Runs the rest in the order of stepping. `each` sees every instruction, with its wave as the watched one.
    #[doc(hidden)]
    pub fn trace(&mut self, each: &mut dyn FnMut(&Machine, Traced) -> ControlFlow<()>) -> Result<(), Fault> {
        self.history = History::default();
        while !self.state.is_over(&self.plan) {
            self.watched = self.state.group.turn;
            let (group, wave) = (self.state.group.number, self.state.wave(self.watched));
            let (pc, steps, active, before) =
                (wave.pc, wave.steps, self.plan.active(wave), Snapshot::of(wave, group));
            self.state.go_on(&self.plan, 1);
            let wave = self.state.wave(self.watched);
            if self.state.group.number != group || wave.steps == steps {
                continue;
            }
            let named = self.plan.code.instruction(pc).as_ref().map(touched).unwrap_or_default();
            let is_named = |register| {
                named
                    .iter()
                    .any(|one| one.is_written && (one.first..one.first.plus(one.dwords)).contains(&register))
            };
            let written = written(wave)
                .filter(|&one| is_named(one) || before.changes(wave, one, active) != 0)
                .collect();
            let (group, location) = (self.plan.place_of(group), self.plan.locate(pc));
            if each(self, Traced { group, wave: wave.number, location, active, written }).is_break() {
                break;
            }
        }
        self.verdict()
    }

    pub(super) fn remember_registers(&mut self) {
        self.before = Some(Snapshot::of(self.state.wave(self.watched), self.state.group.number));
    }

    /// A wave that has failed becomes the watched one.
    pub(super) fn verdict(&mut self) -> Result<(), Fault> {
        let Some(fault) = &self.state.fault else { return Ok(()) };
        self.watched = fault.wave as usize;
        Err(Fault::clone(fault))
    }
}
