//! Copies of the state and the user's edits, from which any earlier moment can be run again.

use super::state::{Edit, State};
use crate::limits::MOST_HISTORY_BYTES;
use crate::setup::Plan;

const MOST_CHECKPOINTS: usize = 48;
/// Running so many again takes far less than a frame.
pub const LEAST_INTERVAL: u64 = 16_384;
/// A large state is copied more rarely, so that copying takes less time than running.
const BYTES_PER_TICK: usize = 64;

#[derive(Default)]
pub struct History {
    /// Oldest first, each with the number of edits that it holds.
    checkpoints: Vec<(State, usize)>,
    /// Each with its moment.
    edits: Vec<(u64, Edit)>,
    /// How many of them the present state holds. Fewer than all only while the past is run again.
    applied: usize,
    /// The moment of the next checkpoint.
    due: u64,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.checkpoints.is_empty()
    }

    /// To be called before the state changes.
    pub fn record(&mut self, state: &State, plan: &Plan) {
        if state.clock() >= self.due {
            self.record_now(state, plan);
        }
    }

    pub fn record_now(&mut self, state: &State, plan: &Plan) {
        let (now, size) = (state.clock(), state.size(plan));
        self.due = now + LEAST_INTERVAL.max((size / BYTES_PER_TICK) as u64);
        if self.checkpoints.last().is_some_and(|last| last.0.clock() == now) {
            return;
        }
        if self.checkpoints.len() >= (MOST_HISTORY_BYTES / size).clamp(2, MOST_CHECKPOINTS) {
            self.thin(now);
        }
        self.checkpoints.push((state.clone(), self.applied));
    }

    /// Drops the checkpoint that leaves the smallest gap for its age, so the recent past stays dense.
    fn thin(&mut self, now: u64) {
        let clock = |index: usize| self.checkpoints.get(index).map_or(now, |checkpoint| checkpoint.0.clock());
        let loss =
            |&index: &usize| (clock(index + 1) - clock(index - 1)) as f64 / (now - clock(index)) as f64;
        if let Some(index) =
            (1..self.checkpoints.len()).min_by(|one, other| loss(one).total_cmp(&loss(other)))
        {
            self.checkpoints.remove(index);
        }
    }

    pub fn edit(&mut self, state: &mut State, plan: &Plan, edit: Edit) {
        self.record(state, plan);
        state.apply(&edit);
        self.edits.push((state.clock(), edit));
        self.applied += 1;
    }

    /// Goes back to the latest checkpoint that is early enough, or else to the first. There must be one.
    pub fn rewind(&mut self, state: &mut State, is_early: impl Fn(&State) -> bool) {
        let index = self.checkpoints.iter().rposition(|checkpoint| is_early(&checkpoint.0)).unwrap_or(0);
        self.checkpoints.truncate(index + 1);
        (*state, self.applied) = self.checkpoints[index].clone();
        self.due = state.clock();
    }

    /// Makes the edits of this moment again, and gives the ticks until the next.
    pub fn repeat_edits(&mut self, state: &mut State) -> u64 {
        while let Some((moment, edit)) = self.edits.get(self.applied) {
            if *moment > state.clock() {
                return moment - state.clock();
            }
            state.apply(edit);
            self.applied += 1;
        }
        u64::MAX
    }

    /// Edits that lie after the present were undone by going back.
    pub fn forget_later_edits(&mut self) {
        self.edits.truncate(self.applied);
    }
}
