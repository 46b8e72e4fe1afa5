//! Runs all groups that are left, on several threads.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::group::{Group, QUANTUM};
use super::notes::Notes;
use super::state::State;
use crate::limits::MOST_THREADS;
use crate::report::Fault;
use crate::setup::Plan;
use crate::wave::Memory;

/// Threads take short groups several at a time, up to about so many instructions, and so rarely meet.
const BATCH_STEPS: u64 = 16_384;

struct Pool<'a> {
    plan: &'a Plan,
    memory: &'a Memory,
    threads: u64,
    next: AtomicU64,
    /// The lowest group that has failed. Lower ones still run, so that the same fault is reported every time.
    failed: AtomicU64,
    progress: &'a (dyn Fn(u64) + Sync),
}

/// What one thread has done.
#[derive(Default)]
struct Work {
    notes: Notes,
    steps: u64,
    failure: Option<(Group, Box<Fault>)>,
}

/// The state's own group stays to be looked at, unless another fails. `progress` is told of groups that end.
pub fn finish(state: &mut State, plan: &Plan, threads: usize, progress: &(dyn Fn(u64) + Sync)) {
    let count = plan.grid.group_count();
    let threads = (threads.clamp(1, MOST_THREADS) as u64).min(count - state.next_group + 1);
    let (next, failed) = (AtomicU64::new(state.next_group), AtomicU64::new(u64::MAX));
    let pool = Pool { plan, memory: &state.memory, threads, next, failed, progress };
    let mut all = thread::scope(|scope| {
        // Where no thread can be had, the others do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || pool.work()).ok();
        let others = Vec::from_iter((1..threads).filter_map(spawn));
        state.fault = pool.run(&mut state.group, &mut state.notes).err();
        progress(state.next_group);
        let mut all = vec![pool.work()];
        all.extend(
            others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        all
    });
    state.next_group = count;
    state.other_steps += all.iter().map(|work| work.steps).sum::<u64>();
    let first = all.iter_mut().filter_map(|work| work.failure.take()).min_by_key(|failure| failure.0.number);
    all.into_iter().for_each(|work| state.notes.merge(work.notes));
    if let Some((group, fault)) = first.filter(|_| state.fault.is_none()) {
        state.other_steps += state.group.steps();
        (state.group, state.fault) = (group, Some(fault));
    }
    if state.fault.is_some() {
        state.notes.forget_after(state.group.number);
    }
}

impl Pool<'_> {
    fn work(&self) -> Work {
        let (mut work, mut group, mut wanted) = (Work::default(), Group::default(), 1);
        while let Some(batch) = self.take(wanted) {
            let (count, before) = (batch.end - batch.start, work.steps);
            for number in batch.take_while(|&number| number < self.failed.load(Relaxed)) {
                group.start(self.plan, number);
                if let Err(fault) = self.run(&mut group, &mut work.notes) {
                    return Work { failure: Some((group, fault)), ..work };
                }
                work.steps += group.steps();
            }
            (self.progress)(count);
            wanted = (BATCH_STEPS * count / (work.steps - before).max(1)).clamp(1, 2 * count);
        }
        work
    }

    /// Batches shrink towards the end, so that the threads finish together.
    fn take(&self, wanted: u64) -> Option<Range<u64>> {
        let end = self.plan.grid.group_count().min(self.failed.load(Relaxed));
        let count = wanted.min(end.saturating_sub(self.next.load(Relaxed)) / (4 * self.threads)).max(1);
        let start = self.next.fetch_add(count, Relaxed);
        (start < end).then(|| start..end.min(start + count))
    }

    /// It gives up once an earlier group has failed.
    fn run(&self, group: &mut Group, notes: &mut Notes) -> Result<(), Box<Fault>> {
        let mut result = Ok(());
        while result.is_ok() && !group.has_ended() && group.number < self.failed.load(Relaxed) {
            result = group.go_on(self.plan, self.memory, QUANTUM);
        }
        notes.take_from(&mut group.shared.findings, group.number);
        result.inspect_err(|_| _ = self.failed.fetch_min(group.number, Relaxed))
    }
}
