//! An instruction that is ready to run.

use super::behaviour::{Behaviour, With};
use super::bits::Results;
use super::commit::Commit;
use super::context::{Context, Event, Given, Surroundings};
use super::facts::Facts;
use super::fetch::{Fetch, Permutation};
use super::file::File;
use super::float::Rounding;
use super::floats::Floats;
use super::register::Register;

pub struct Step {
    pub given: Given,
    pub behaviour: &'static Behaviour,
    pub fetches: Vec<Fetch>,
    pub commits: Vec<Commit>,
    /// The registers that something should have written.
    pub reads: Vec<Register>,
    pub permutation: Option<Box<Permutation>>,
    /// What `mul` or `div` multiplies a result by.
    pub factor: Option<f32>,
    pub obeys_exec: bool,
    /// Its floats do not simply follow the mode.
    pub adjusts: bool,
    pub is_approximate: bool,
    /// Which registers it uses depends on `m0`, so it is prepared each time.
    pub is_relative: bool,
    /// The second half of a pair.
    pub partner: Option<Box<Step>>,
}

impl Step {
    /// Works out the results, and gives the lanes that write them. No register changes.
    #[inline(always)]
    pub fn compute(
        &self,
        facts: &Facts,
        file: &mut File,
        floats: &Floats,
        surroundings: Surroundings,
        results: &mut Results,
    ) -> (u64, Option<Box<Event>>) {
        let exec = file.mask(facts.exec, facts.lanes);
        for &register in self.reads.iter().filter(|&&register| !file.is_written(register)) {
            surroundings.shared.findings.unwritten.insert((self.given.address, register));
        }
        if self.is_approximate {
            surroundings.shared.findings.approximate.insert(self.given.address);
        }
        let permutation = self.permutation.as_deref();
        self.fetches.iter().for_each(|fetch| fetch.run(file, facts.lanes, exec, permutation, floats));
        let active = match permutation {
            Some(permutation) => permutation.writing(exec),
            None if self.obeys_exec => exec,
            None => u64::MAX,
        };
        let adjusted = self.adjusts.then(|| self.adjusted(*floats));
        let (given, floats) = (&self.given, adjusted.as_ref().unwrap_or(floats));
        let mut context =
            Context { facts, given, file, floats, active, surroundings, linked: 0, event: None };
        (self.behaviour.body)(&mut context, results);
        (active, context.event)
    }

    #[inline(never)]
    fn adjusted(&self, mut floats: Floats) -> Floats {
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
        floats
    }
}
