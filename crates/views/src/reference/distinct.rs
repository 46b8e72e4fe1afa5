//! Collects what a page says, without repeats.

use gfxasm_isa::Processors;

/// Distinct values, each with the processors for which it holds. This is how a page comes to have
/// one line for each real difference, without knowing where the generations part.
pub(super) struct Variants<T = String>(pub Vec<(T, Processors)>);

impl<T> Default for Variants<T> {
    fn default() -> Self {
        Variants(Vec::new())
    }
}

impl<T: PartialEq> Variants<T> {
    pub fn add(&mut self, value: T, processors: Processors) {
        match self.0.iter_mut().find(|known| known.0 == value) {
            Some(known) => known.1 = known.1 | processors,
            None => self.0.push((value, processors)),
        }
    }
}

/// Distinct phrases, in the order in which they came.
#[derive(Default)]
pub(super) struct Phrases(pub Vec<String>);

impl Phrases {
    pub fn add(&mut self, phrase: &str) {
        if !self.0.iter().any(|known| known == phrase) {
            self.0.push(phrase.to_owned());
        }
    }

    pub fn join(&self, separator: &str) -> String {
        self.0.join(separator)
    }
}
