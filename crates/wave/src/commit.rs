//! Results that cannot go straight to their registers.

use super::fetch::{Extension, Part};
use super::file::File;
use super::register::Register;

/// Moves a result from a spare row to a part of a vector register.
pub struct Commit {
    pub from: u16,
    pub to: Register,
    pub part: Part,
    pub extension: Extension,
}

impl Commit {
    pub fn run(&self, file: &mut File, active: u64) {
        let Commit { part, extension, .. } = *self;
        let kept =
            if extension == Extension::Old { !(part.extended(u32::MAX, extension) << part.low) } else { 0 };
        let (new, old) = (file.row(self.from), file.row(self.to.0));
        let merged =
            std::array::from_fn(|lane| part.extended(new[lane], extension) << part.low | old[lane] & kept);
        file.put(self.to.0, &merged, active);
    }
}
