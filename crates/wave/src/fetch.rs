//! What is done to sources before the pseudocode sees them.

use std::sync::Arc;

use super::facts::Facts;
use super::file::{File, Row};
use super::float::{F16, Float};
use super::floats::Floats;
use super::register::Register;

pub enum Fetch {
    Spread(Register),
    Constant(u16, u32),
    /// Fills a spare row.
    Make(u16, Source),
    /// Fills a spare row from other lanes of a row.
    Permute(u16, u16, Arc<Permutation>),
    /// Puts the mask of the lanes that write into two spare rows.
    Enable(Register, Arc<Permutation>),
}

/// Most start from the row of that index.
pub enum Source {
    /// 1 if a mask is empty.
    IsEmpty(Register),
    Part(u16, Part, Extension),
    /// Bits are cleared, and then flipped.
    Signs {
        from: u16,
        cleared: u32,
        flipped: u32,
    },
    /// The halves that start at these bits.
    Halves(u16, [u32; 2]),
    /// An f16 as an f32.
    Widened(u16),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Part {
    pub low: u32,
    pub width: u32,
}

/// What the bits around a part are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    Zeros,
    Sign,
    /// In a result, those that were there.
    Old,
}

/// A DPP control, worked out for each lane.
pub struct Permutation {
    pub sources: [Option<u8>; 64],
    /// The lanes that the masks let write.
    pub enabled: u64,
    pub reads_inactive: bool,
    /// A lane with no lane to read gets zero, and otherwise writes nothing.
    pub fills_with_zero: bool,
}

impl Part {
    pub const WHOLE: Part = Part { low: 0, width: 32 };

    pub fn half(is_high: bool) -> Part {
        Part { low: if is_high { 16 } else { 0 }, width: 16 }
    }

    /// The part's bits from the bottom of a dword, extended to all of it.
    #[inline]
    pub fn extended(self, bits: u32, extension: Extension) -> u32 {
        let (unused, top) = (32 - self.width, bits << (32 - self.width));
        if extension == Extension::Sign { (top as i32 >> unused) as u32 } else { top >> unused }
    }
}

impl Permutation {
    fn source(&self, lane: usize, exec: u64) -> Option<usize> {
        self.sources[lane].filter(|source| self.reads_inactive || exec >> source & 1 != 0).map(usize::from)
    }

    fn writing(&self, exec: u64) -> u64 {
        let having: u64 = (0..64).map(|lane| u64::from(self.source(lane, exec).is_some()) << lane).sum();
        exec & self.enabled & if self.fills_with_zero { u64::MAX } else { having }
    }
}

impl Fetch {
    #[inline]
    pub fn run(&self, file: &mut File, facts: &Facts, floats: &Floats) {
        match *self {
            Fetch::Spread(register) => file.spread(register),
            Fetch::Constant(to, value) => file.fill(to, value),
            _ => self.change(file, facts, floats),
        }
    }

    #[inline(never)]
    fn change(&self, file: &mut File, facts: &Facts, floats: &Floats) {
        let exec = file.mask(facts.exec, facts.lanes);
        match self {
            Fetch::Make(to, source) => *file.row_mut(*to) = source.row(file, facts.lanes, floats),
            Fetch::Permute(to, from, permutation) => {
                let value =
                    |lane| permutation.source(lane, exec).map_or(0, |source| file.row(*from)[source % 64]);
                *file.row_mut(*to) = std::array::from_fn(value);
            }
            Fetch::Enable(to, permutation) => {
                let mask = permutation.writing(exec);
                (0..2).for_each(|half| file.set_scalar(to.plus(half), (mask >> (32 * half)) as u32));
            }
            Fetch::Spread(_) | Fetch::Constant(..) => {}
        }
    }
}

impl Source {
    fn row(&self, file: &File, lanes: usize, floats: &Floats) -> Row {
        match *self {
            Source::IsEmpty(first) => [u32::from(file.mask(first, lanes) == 0); 64],
            Source::Part(from, part, extension) => {
                file.row(from).map(|bits| part.extended(bits >> part.low, extension))
            }
            Source::Signs { from, cleared, flipped } => file.row(from).map(|bits| bits & !cleared ^ flipped),
            Source::Halves(from, [low, high]) => {
                file.row(from).map(|bits| bits >> low & 0xffff | bits >> high << 16)
            }
            Source::Widened(from) => {
                file.row(from).map(|bits| f32::nearest(floats.read::<F16>(bits.into()).value()).to_bits())
            }
        }
    }
}
