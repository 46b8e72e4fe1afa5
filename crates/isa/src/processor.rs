//! Processors and sets of them.

use crate::enums::Feature;
use crate::format::Format;

#[derive(Debug)]
pub struct Processor {
    pub name: &'static str,
    pub code_names: &'static [&'static str],
    pub products: &'static str,
    /// A step in the history, such as `GFX10.3` or `CDNA2`.
    pub series: &'static str,
    /// The series that this one grew from, and so on back to GFX6.
    pub ancestors: &'static [&'static str],
    /// `GFX6/7`, `GFX10` and so on: processors that mostly share their encodings.
    pub family: &'static str,
    pub generation: u8,
    pub elf_machine: u8,
    /// Major, minor and stepping: 9, 0 and 10 for gfx90a.
    pub version: [u32; 3],
    /// It stands for what several processors have in common.
    pub is_generic: bool,
    pub represents_series: bool,
    pub represents_family: bool,
    /// A comparison has a column for it unless told otherwise.
    pub is_usual_column: bool,
    /// The instruction that fills gaps in code.
    pub padding: u32,
    /// Longest prefix first.
    pub formats: &'static [&'static Format],
    pub features: u64,
    pub(crate) index: u8,
}

impl Processor {
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u8 & 1 != 0
    }

    /// The lanes that its waves can have, the default first.
    pub fn wave_sizes(&self) -> &'static [u32] {
        if self.has(Feature::Wave32) { &[32, 64] } else { &[64] }
    }

    /// The place in [`PROCESSORS`](crate::PROCESSORS). Generic targets are numbered on from there.
    pub fn index(&self) -> usize {
        usize::from(self.index)
    }
}

/// The processors that have something, with a bit for the index of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Processors(pub u64);

impl Processors {
    #[inline]
    pub fn contains(self, processor: &Processor) -> bool {
        self.0 >> processor.index & 1 != 0
    }

    pub fn only(processor: &Processor) -> Processors {
        Processors(1 << processor.index)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl std::ops::BitOr for Processors {
    type Output = Processors;

    fn bitor(self, other: Processors) -> Processors {
        Processors(self.0 | other.0)
    }
}

impl std::ops::BitAnd for Processors {
    type Output = Processors;

    fn bitand(self, other: Processors) -> Processors {
        Processors(self.0 & other.0)
    }
}

impl std::ops::Sub for Processors {
    type Output = Processors;

    fn sub(self, other: Processors) -> Processors {
        Processors(self.0 & !other.0)
    }
}

impl FromIterator<Processors> for Processors {
    fn from_iter<I: IntoIterator<Item = Processors>>(sets: I) -> Self {
        Processors(sets.into_iter().fold(0, |all, set| all | set.0))
    }
}
