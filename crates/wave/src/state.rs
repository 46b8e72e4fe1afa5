//! A wave, and the loop that runs it.

use gfxasm_codec::Target;
use gfxasm_isa::{KERNEL_DESCRIPTOR, KernelField, MODE_REGISTER};

use super::behaviour::Extent;
use super::code::Code;
use super::context::{Context, Event, Private, Surroundings};
use super::facts::{Bits, Facts, defaults, floats_in};
use super::fault::Fault;
use super::file::File;
use super::floats::Floats;
use super::group::Shared;
use super::memory::Memory;
use super::prepare::Indexing;
use super::register::Register;
use super::scratch::flat_scratch_init;
use super::step::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// At a barrier, with `pc` on that instruction. Running it again looks whether it may go on.
    Blocked,
    Ended,
}

#[derive(Clone)]
pub struct Wave {
    pub target: Target,
    /// Its place in its group.
    pub number: u32,
    pub pc: u64,
    pub status: Status,
    /// The instructions that it has run.
    pub steps: u64,
    /// The most scratch memory that each lane may use. It is allocated as it is touched.
    pub scratch_bytes: u32,
    pub(super) file: Box<File>,
    pub(super) private: Private,
    /// For each step, by its number: how far it has run in the straight stretch that starts there.
    seen: Vec<usize>,
    mode: Mode,
    /// What a new wave has in its registers.
    presets: [(Register, u32); 3],
}

/// What a value of the mode register means. It is worked out only when that changes.
#[derive(Clone)]
struct Mode {
    bits: u32,
    floats: Floats,
    is_indexing: bool,
    is_skipping: bool,
}

impl Mode {
    #[cold]
    fn new(bits: u32, facts: &Facts) -> Mode {
        let (is_indexing, is_skipping) = (facts.indexes.get(bits) == 1, facts.skips.get(bits) == 1);
        Mode { bits, floats: floats_in(bits, facts.target), is_indexing, is_skipping }
    }
}

impl Wave {
    /// With every register zero and unwritten, but for `flat_scratch`, which leads to `SCRATCH_BASE`,
    /// and `mode`, which is as a descriptor's defaults leave it, with all denormals kept.
    pub fn new(target: Target) -> Wave {
        let (facts, mode) = (Facts::new(target), defaults(&MODE_REGISTER, target) as u32);
        let [low, high] = flat_scratch_init(target, 0);
        let mut wave = Wave {
            target,
            number: 0,
            pc: 0,
            status: Status::Running,
            steps: 0,
            scratch_bytes: 0,
            file: File::new(),
            private: Private::default(),
            seen: Vec::new(),
            mode: Mode::new(mode, &facts),
            presets: [(Register::MODE, mode), (facts.flat_scratch, low), (facts.flat_scratch.plus(1), high)],
        };
        wave.reset();
        wave
    }

    /// Makes it as new, which is quicker than making another.
    pub fn reset(&mut self) {
        (self.number, self.pc, self.status, self.steps, self.scratch_bytes) = (0, 0, Status::Running, 0, 0);
        self.private.scratch.clear();
        self.private.awaited = None;
        self.file.clear();
        self.seen.clear();
        self.presets.iter().for_each(|&(register, value)| self.file.set_scalar(register, value));
    }

    /// One value, or one for each lane.
    pub fn get(&self, register: Register) -> &[u32] {
        let lanes = if register.has_lanes() { self.target.wave().lanes() as usize } else { 1 };
        &self.file.row(register.0)[..lanes]
    }

    /// The same, to be changed. The register then counts as written.
    pub fn set(&mut self, register: Register) -> &mut [u32] {
        let lanes = self.get(register).len();
        &mut self.file.row_mut(register.0)[..lanes]
    }

    pub fn is_written(&self, register: Register) -> bool {
        self.file.is_written(register)
    }

    /// Sets `mode` as a kernel descriptor asks.
    pub fn set_mode_from(&mut self, descriptor: &[u8]) {
        let of_mode =
            |field: &'static KernelField| (Bits::of(&MODE_REGISTER, field.name, self.target), field);
        let fields = KERNEL_DESCRIPTOR.on(self.target.processor).map(of_mode);
        let mode: u128 = fields.map(|(bits, field)| bits.with(0u32, field.get(descriptor))).sum();
        self.file.set_scalar(Register::MODE, mode as u32);
    }

    /// Runs at most so many instructions, and fewer if the wave ends or is blocked.
    pub fn run(&mut self, code: &Code, memory: &Memory, shared: &mut Shared, most: u64) -> Result<(), Fault> {
        if self.status == Status::Ended {
            return Ok(());
        }
        self.status = Status::Running;
        let last = self.steps.saturating_add(most);
        while self.status == Status::Running {
            if code.ends_at(self.pc) {
                self.end(shared);
            } else if self.steps == last {
                break;
            } else {
                self.advance(code, memory, shared, last)?;
            }
        }
        Ok(())
    }

    /// The next step, and its floats. `indexed` holds it if it has to be prepared for the present `m0`.
    pub(super) fn next_step<'a>(
        &mut self,
        code: &'a Code,
        indexed: &'a mut Option<Step>,
    ) -> Result<(&'a Step, Floats), Fault> {
        if self.file.scalar(Register::MODE) != self.mode.bits {
            self.mode = Mode::new(self.file.scalar(Register::MODE), &code.facts);
        }
        let mut step: &Step = code.step(self.pc)?;
        if step.is_relative || self.mode.is_indexing {
            let indexing = Indexing { m0: self.file.scalar(code.facts.m0), is_on: self.mode.is_indexing };
            step = indexed.insert(code.prepare(self.pc, indexing)?);
        }
        Ok((step, if step.is_special { step.adjusted(self.mode.floats) } else { self.mode.floats }))
    }

    /// Runs a special instruction alone, or ordinary ones a straight stretch at a time.
    #[inline(never)]
    fn advance(&mut self, code: &Code, memory: &Memory, shared: &mut Shared, last: u64) -> Result<(), Fault> {
        let mut indexed = None;
        let (mut step, floats) = self.next_step(code, &mut indexed)?;
        if self.mode.is_skipping && step.behaviour.extent != Extent::Once {
            (self.pc, self.steps) = (step.next, self.steps + 1);
            return Ok(());
        }
        let (private, wave_number, scratch_bytes) = (&mut self.private, self.number, self.scratch_bytes);
        let surroundings =
            Surroundings { memory, shared, private, wave_number, scratch_bytes, is_trial: false };
        let mut context = Context::new(&code.facts, &step.given, &mut self.file, &floats, surroundings);
        let is_unusual = step.is_relative || self.mode.is_indexing;
        let is_alone = is_unusual || step.is_special || self.mode.is_skipping;
        let (mut steps, last) = (self.steps, if is_alone { self.steps + 1 } else { last });
        let pc = loop {
            let (first, following) = (step.number, if is_alone { &[] } else { code.following(step) });
            let following = &following[..(following.len() as u64).min(last - steps - 1) as usize];
            let seen = if is_unusual { 0 } else { self.seen.get(first).copied().unwrap_or(0) };
            let (latest, done) = step.run_with(following, seen, &mut context);
            (step, steps) = (latest, steps + done as u64);
            if done >= seen && !is_unusual {
                mark(&mut self.seen, first, done + 1);
            }
            if context.event.is_some() {
                break step.given.address;
            }
            steps += 1;
            let pc = if step.jumps { context.file.pair(Register::PC) } else { step.next };
            match code.known_step(pc) {
                Some(next) if !next.is_special && steps != last => step = next,
                _ => break pc,
            }
        };
        let (event, next) = (context.event, step.next);
        (self.pc, self.steps) = (pc, steps);
        event.map_or(Ok(()), |event| self.handle(*event, shared, next))
    }

    fn handle(&mut self, event: Event, shared: &mut Shared, next: u64) -> Result<(), Fault> {
        match event {
            Event::Fault(fault) => return Err(fault),
            Event::Block => self.status = Status::Blocked,
            Event::End => {
                self.steps += 1;
                self.end(shared);
            }
            Event::Write(writes, address) => {
                writes.into_iter().for_each(|(register, value)| self.file.set_scalar(register, value));
                (self.pc, self.steps) = (address.unwrap_or(next), self.steps + 1);
            }
        }
        Ok(())
    }

    fn end(&mut self, shared: &mut Shared) {
        self.status = Status::Ended;
        shared.barrier.leave(self.private.awaited);
    }
}

/// The list grows by more than is needed, since numbers are given out one by one.
fn mark(seen: &mut Vec<usize>, number: usize, count: usize) {
    if seen.len() <= number {
        seen.resize(2 * number + 64, 0);
    }
    seen[number] = count;
}
