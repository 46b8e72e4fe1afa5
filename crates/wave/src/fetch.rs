//! What is done to sources before the pseudocode sees them.

use super::file::{File, LANE_BITS, Row};
use super::float::{F16, Float};
use super::floats::Floats;
use super::register::Register;

pub enum Fetch {
    Spread(Register),
    Constant(u16, u32),
    /// Fills a spare row.
    Make(u16, Source),
}

/// Most start from the row of that index.
pub enum Source {
    /// Each lane's bit of a mask.
    LaneBits(Register),
    /// 1 if a mask is empty.
    IsEmpty(Register),
    Permuted(u16),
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

    pub fn writing(&self, exec: u64) -> u64 {
        let having: u64 = (0..64).map(|lane| u64::from(self.source(lane, exec).is_some()) << lane).sum();
        exec & self.enabled & if self.fills_with_zero { u64::MAX } else { having }
    }
}

impl Fetch {
    #[inline]
    pub fn run(
        &self,
        file: &mut File,
        lanes: usize,
        exec: u64,
        permutation: Option<&Permutation>,
        floats: &Floats,
    ) {
        match self {
            Fetch::Spread(register) => file.spread(*register),
            Fetch::Constant(to, value) => file.fill(*to, *value),
            Fetch::Make(to, source) => {
                *file.row_mut(*to) = source.row(file, lanes, exec, permutation, floats)
            }
        }
    }
}

impl Source {
    #[inline]
    fn row(
        &self,
        file: &File,
        lanes: usize,
        exec: u64,
        permutation: Option<&Permutation>,
        floats: &Floats,
    ) -> Row {
        match *self {
            Source::LaneBits(first) => {
                let mut row = [0; 64];
                for (half, index) in row.as_chunks_mut::<32>().0.iter_mut().zip(0..lanes / 32) {
                    let mask = file.scalar(first.plus(index));
                    *half = LANE_BITS.map(|bit| u32::from(mask & bit != 0).wrapping_neg());
                }
                row
            }
            Source::IsEmpty(first) => [u32::from(file.mask(first, lanes) == 0); 64],
            Source::Permuted(from) => {
                let source = |lane| permutation?.source(lane, exec);
                std::array::from_fn(|lane| source(lane).map_or(0, |source| file.row(from)[source % 64]))
            }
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
