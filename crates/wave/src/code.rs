//! The instructions of a launch. Each is prepared when a wave first comes near it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use gfxasm_codec::Target;
use gfxasm_codec::target_instruction::TargetInstruction;

use super::facts::Facts;
use super::fault::Fault;
use super::prepare::{Indexing, prepare};
use super::step::Step;

/// Bounds the work that is done ahead of a wave, and what each place at which one has stopped keeps.
const MOST_FOLLOWING: usize = 32;

pub struct Code {
    pub(super) facts: Facts,
    address: u64,
    words: Vec<u32>,
    /// Each leads only to later ones, so dropping them in this order goes no deeper than one.
    steps: Vec<OnceLock<Arc<Step>>>,
    prepared: AtomicUsize,
    is_snippet: bool,
}

impl Code {
    /// A wave that comes to the end of a snippet ends there.
    pub fn new(target: Target, address: u64, bytes: &[u8], is_snippet: bool) -> Code {
        let words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let steps = words.iter().map(|_| OnceLock::new()).collect();
        Code { facts: Facts::new(target), address, words, steps, prepared: AtomicUsize::new(0), is_snippet }
    }

    pub fn instruction(&self, address: u64) -> Option<TargetInstruction> {
        TargetInstruction::decoded(&self.words[self.index(address)?..], self.facts.target)
    }

    #[inline]
    fn index(&self, address: u64) -> Option<usize> {
        let offset = address.wrapping_sub(self.address);
        (offset.is_multiple_of(4) && offset / 4 < self.words.len() as u64).then_some((offset / 4) as usize)
    }

    #[inline]
    pub(super) fn ends_at(&self, address: u64) -> bool {
        self.is_snippet && address == self.address + 4 * self.words.len() as u64
    }

    /// The step at an address, if that has been prepared.
    #[inline]
    pub(super) fn known_step(&self, address: u64) -> Option<&Arc<Step>> {
        // An address between two dwords becomes a huge index.
        let index = usize::try_from(address.wrapping_sub(self.address).rotate_right(2)).ok()?;
        self.steps.get(index)?.get()
    }

    /// The ordinary steps that come after one, as far as the first that may jump.
    #[inline]
    pub(super) fn following<'a>(&self, step: &'a Step) -> &'a [Arc<Step>] {
        let after = |step: &Step| {
            let next = (!step.jumps).then(|| self.step(step.next))?;
            next.ok().filter(|next| !next.is_special).cloned()
        };
        step.following.get_or_init(|| {
            std::iter::successors(after(step), |step| after(step)).take(MOST_FOLLOWING).collect()
        })
    }

    pub(super) fn step(&self, address: u64) -> Result<&Arc<Step>, Fault> {
        if let Some(step) = self.known_step(address) {
            return Ok(step);
        }
        let index = self.index(address).ok_or_else(|| self.outside(address))?;
        let step = self.prepare(address, Indexing::default())?;
        Ok(self.steps[index]
            .get_or_init(|| Step { number: self.prepared.fetch_add(1, Ordering::Relaxed), ..step }.into()))
    }

    #[cold]
    pub(super) fn prepare(&self, address: u64, indexing: Indexing) -> Result<Step, Fault> {
        let instruction = self.instruction(address).ok_or_else(|| {
            let word = self.index(address).map_or(0, |index| self.words[index]);
            Fault::illegal(format!(
                "the wave ran into {word:#010x}, which is no instruction of {}",
                self.facts.target.name()
            ))
        })?;
        prepare(instruction, address, indexing)
    }

    #[cold]
    fn outside(&self, address: u64) -> Fault {
        Fault::illegal(match address == self.address + 4 * self.words.len() as u64 {
            true => "the wave ran off the end of the code".to_owned(),
            false => format!("the wave jumped to {address:#x}, where there is no instruction"),
        })
    }
}
