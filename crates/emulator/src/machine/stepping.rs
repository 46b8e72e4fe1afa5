//! Steps forward and back, and runs to breakpoints. Watching a wave never changes the order in which waves run.

use std::collections::BTreeSet;

use serde::Serialize;

use super::history::LEAST_INTERVAL;
use super::running::Machine;
use super::state::State;
use crate::wave::Status;

const NEAR_STEPS: u64 = 256;

/// Why a call has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Pause {
    /// The watched wave has run an instruction, or the next group has started.
    Stepped,
    /// A wave has come to a breakpoint, and is now the watched one.
    Breakpoint,
    /// The budget is spent. The same call goes on from here.
    Budget,
    /// Every wave has ended.
    Ended,
    /// See [`Machine::fault`]. The wave that has failed is now the watched one.
    Fault,
}

/// The moment just after the watched wave of a group has run so many instructions, or has ended.
#[derive(Clone, Copy)]
struct Moment {
    group: u64,
    steps: u64,
}

impl Machine {
    /// The watched wave runs one instruction, and other waves run first if it is their turn. Once the watched
    /// wave has ended, a step leads to the start of the next group.
    pub fn step(&mut self) -> Pause {
        self.step_within(u64::MAX)
    }

    /// The same, but it gives up after other waves have run about `budget` instructions.
    #[doc(hidden)]
    pub fn step_within(&mut self, budget: u64) -> Pause {
        let progress = |machine: &Machine| {
            let wave = machine.state.wave(machine.watched);
            (machine.state.group.number, wave.steps, wave.status == Status::Ended)
        };
        let (start, end) = (progress(self), self.state.clock().saturating_add(budget));
        if !self.state.is_over(&self.plan) {
            self.remember_registers();
        }
        loop {
            let left = end.saturating_sub(self.state.clock());
            match self.ending() {
                Some(ending) => return ending,
                None if progress(self) != start => return Pause::Stepped,
                None if left == 0 => return Pause::Budget,
                None => self.go_on(if self.is_watched_next() { 1 } else { left }),
            }
        }
    }

    /// Runs about `budget` instructions on this thread, or until any wave comes to one of these lines, which
    /// count from zero. A line without code stands for the next that has some.
    pub fn advance(&mut self, budget: u64, breakpoints: &[usize]) -> Pause {
        self.find_breakpoints(breakpoints);
        let end = self.state.clock().saturating_add(budget);
        if !self.state.is_over(&self.plan) {
            self.remember_registers();
        }
        loop {
            let left = end.saturating_sub(self.state.clock());
            if let Some(pause) = self.ending().or((left == 0).then_some(Pause::Budget)) {
                return pause;
            }
            if self.breakpoints.1.is_empty() {
                self.go_on(left);
            } else if let Some(wave) = self.step_any() {
                // Only now is it known whose registers are wanted from before the last step.
                self.watched = wave;
                self.show_last_step();
                return Pause::Breakpoint;
            }
        }
    }

    /// Undoes the watched wave's last instruction, and all that came after it, edits included. It is false
    /// if there is nothing to undo.
    pub fn step_back(&mut self) -> bool {
        let (group, steps, now) =
            (self.state.group.number, self.state.wave(self.watched).steps, self.state.clock());
        if self.history.is_empty() || now == 0 {
            return false;
        }
        if self.state.group.ticks == 0 {
            // Only running it again shows how many steps the wave took in the group before.
            self.go_back_to(Moment { group: group - 1, steps: u64::MAX });
            self.show_last_step();
        } else {
            self.go_back_to(Moment { group, steps: steps.saturating_sub(1) });
        }
        self.state.clock() < now
    }

    /// Watches another wave of the current group. It is false if there is no such wave.
    pub fn watch(&mut self, wave: usize) -> bool {
        let exists = wave < self.state.group.waves.len();
        self.watched = if exists { wave } else { self.watched };
        exists
    }

    fn go_on(&mut self, most: u64) {
        self.history.record(&self.state, &self.plan);
        self.state.go_on(&self.plan, most);
    }

    fn is_watched_next(&self) -> bool {
        self.state.group.turn == self.state.wave_index(self.watched)
    }

    fn ending(&mut self) -> Option<Pause> {
        self.state.is_over(&self.plan).then(|| self.verdict().map_or(Pause::Fault, |()| Pause::Ended))
    }

    /// Runs one instruction, and gives its wave if that has come to a breakpoint.
    fn step_any(&mut self) -> Option<usize> {
        let (group, turn) = (self.state.group.number, self.state.group.turn);
        let steps = self.state.wave(turn).steps;
        self.go_on(1);
        let is_new_group = self.state.group.number != group;
        let index = if is_new_group { self.watched } else { turn };
        let wave = self.state.wave(index);
        let has_come = (is_new_group || wave.steps > steps) && wave.status != Status::Ended;
        (has_come && self.breakpoints.1.binary_search(&wave.pc).is_ok()).then_some(index)
    }

    fn find_breakpoints(&mut self, lines: &[usize]) {
        if self.breakpoints.0 == lines {
            return;
        }
        let places = &self.plan.executable.places;
        let with_code = BTreeSet::from_iter(places.iter().map(|place| place.line as usize));
        let meant = BTreeSet::from_iter(lines.iter().filter_map(|line| with_code.range(line..).next()));
        // A line with several instructions stops a wave at its first.
        let starts = places.chunk_by(|one, next| one.line == next.line).map(|run| &run[0]);
        let starts = starts.filter(|place| meant.contains(&(place.line as usize)));
        self.breakpoints =
            (lines.to_vec(), starts.map(|place| self.plan.base + u64::from(place.address)).collect());
    }

    /// Runs the watched wave's last instruction again, to see what it changes.
    fn show_last_step(&mut self) {
        let (group, steps) = (self.state.group.number, self.state.wave(self.watched).steps);
        self.go_back_to(Moment { group, steps });
    }

    fn go_back_to(&mut self, moment: Moment) {
        let before = |steps| Moment { steps: moment.steps.saturating_sub(steps), ..moment };
        let (earlier, watched) = (before(1), self.watched);
        self.history.rewind(&mut self.state, |state| !earlier.has_come(state, watched));
        // One step back is mostly followed by more, which need not all come the long way.
        let start = self.state.clock();
        self.run_again(before(NEAR_STEPS));
        if self.state.clock() - start > LEAST_INTERVAL {
            self.history.record_now(&self.state, &self.plan);
        }
        self.run_again(earlier);
        self.remember_registers();
        self.run_again(moment);
        self.history.forget_later_edits();
    }

    fn run_again(&mut self, moment: Moment) {
        loop {
            let until_edit = self.history.repeat_edits(&mut self.state);
            if moment.has_come(&self.state, self.watched) || self.state.is_over(&self.plan) {
                return;
            }
            let is_near = self.state.group.number == moment.group && self.is_watched_next();
            let until_moment =
                if is_near { moment.steps - self.state.wave(self.watched).steps } else { u64::MAX };
            self.go_on(until_edit.min(until_moment));
        }
    }
}

impl Moment {
    fn has_come(self, state: &State, watched: usize) -> bool {
        let wave = state.wave(watched);
        let steps = if wave.status == Status::Ended { u64::MAX } else { wave.steps };
        (state.group.number, steps) >= (self.group, self.steps)
    }
}
