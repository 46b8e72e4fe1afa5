//! An instruction that is ready to run.

use std::sync::{Arc, OnceLock};

use super::behaviour::{Behaviour, Body, With};
use super::commit::Commit;
use super::context::{Context, Given};
use super::fetch::Fetch;
use super::float::Rounding;
use super::floats::Floats;
use super::register::Register;

pub struct Step {
    pub given: Given,
    pub behaviour: &'static Behaviour,
    pub body: Body,
    pub fetches: Box<[Fetch]>,
    pub commits: Box<[Commit]>,
    /// The second half of a pair.
    pub partner: Option<Box<Step>>,
    /// Its place among the steps of its code, in the order in which they were prepared.
    pub number: usize,
    /// The address of the instruction after it.
    pub next: u64,
    /// The steps from there on, so that a wave need not look up each.
    pub following: OnceLock<Box<[Arc<Step>]>>,
    /// The registers that something should have written, and the vector registers that it writes.
    pub reads: Box<[Register]>,
    pub writes: Box<[Register]>,
    /// What `mul` or `div` multiplies a result by.
    pub factor: Option<f32>,
    pub is_approximate: bool,
    /// It leaves the address to go on at in `pc`.
    pub jumps: bool,
    /// Which registers it uses depends on `m0`, so it is prepared each time.
    pub is_relative: bool,
    /// That, or its floats do not simply follow the mode, or it changes the mode.
    pub is_special: bool,
    /// It has commits or a partner.
    pub has_more: bool,
}

impl Step {
    #[inline(always)]
    pub fn run<'a>(&'a self, context: &mut Context<'a>) {
        self.fetch(context);
        (self.body)(context, &self.given);
        if self.has_more {
            self.finish(context);
        }
    }

    /// Runs this and the steps that follow, until one raises an event. The wave has run so many of them before.
    /// Gives the last, and how many came before it.
    #[inline]
    pub fn run_with<'a>(
        &'a self,
        following: &'a [Arc<Step>],
        seen: usize,
        context: &mut Context<'a>,
    ) -> (&'a Step, usize) {
        let (mut step, mut done) = (self, 0);
        loop {
            if done >= seen {
                step.introduce(context);
            }
            step.run(context);
            if context.event.is_some() || done >= following.len() {
                return (step, done);
            }
            (step, done) = (&following[done], done + 1);
        }
    }

    #[inline(always)]
    pub fn fetch<'a>(&'a self, context: &mut Context<'a>) {
        context.given = &self.given;
        for fetch in &self.fetches {
            fetch.run(context.file, context.facts, context.floats);
        }
    }

    /// The commits come last, so that the second half of a pair still finds what the first overwrites.
    #[inline(never)]
    fn finish<'a>(&'a self, context: &mut Context<'a>) {
        if context.event.is_some() {
            return;
        }
        let active = context.active();
        if let Some(partner) = &self.partner {
            partner.run(context);
        }
        self.commits.iter().for_each(|commit| commit.run(context.file, active));
    }

    /// What need be done only the first time that a wave runs it, since a register stays written.
    #[inline(never)]
    pub fn introduce(&self, context: &mut Context) {
        let (findings, address) = (&mut context.surroundings.shared.findings, self.given.address);
        for half in std::iter::successors(Some(self), |step| step.partner.as_deref()) {
            let unwritten = half.reads.iter().filter(|&&register| !context.file.is_written(register));
            findings.unwritten.extend(unwritten.map(|&register| (address, register)));
            findings.approximate.extend(half.is_approximate.then_some(address));
        }
        for half in std::iter::successors(Some(self), |step| step.partner.as_deref()) {
            half.writes.iter().for_each(|&register| context.file.mark_written(register));
        }
    }

    pub fn adjusted(&self, mut floats: Floats) -> Floats {
        (floats.factor, floats.clamps) = (self.factor, self.given.clamps);
        for setting in self.behaviour.settings {
            for control in &mut floats.controls {
                match setting {
                    With::RoundingToNearest => control.rounding = Rounding::Nearest,
                    With::RoundingTowardZero => control.rounding = Rounding::TowardZero,
                    With::DenormalsFlushed => (control.keeps_sources, control.keeps_results) = (false, false),
                    With::DenormalsKept => (control.keeps_sources, control.keeps_results) = (true, true),
                    With::ConstantsInBothHalves => {}
                }
            }
        }
        floats.settled()
    }
}
