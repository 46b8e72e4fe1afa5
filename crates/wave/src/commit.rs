//! How results get into registers.

use super::bits::Results;
use super::fetch::{Extension, Part};
use super::file::{File, LANE_BITS, Row};
use super::register::Register;

pub struct Commit {
    /// The row among the results.
    pub from: u8,
    pub to: Target,
}

pub enum Target {
    Scalar(Register),
    Vector(Register),
    Part(Register, Part, Extension),
    /// A bit for each lane, which is zero for those that do not write.
    Mask(Register),
    /// This row and the next hold the address to go on at.
    Jump,
}

impl Commit {
    #[inline]
    pub fn run(&self, file: &mut File, results: &Results, lanes: usize, writing: u64, next: &mut u64) {
        let row = &results[usize::from(self.from)];
        match self.to {
            Target::Scalar(register) => file.set_scalar(register, row[0]),
            Target::Vector(register) => blend(file.row_mut(register.0), row, lanes, writing),
            Target::Part(register, part, extension) => {
                let old = file.row_mut(register.0);
                let kept = if extension == Extension::Old {
                    !(part.extended(u32::MAX, extension) << part.low)
                } else {
                    0
                };
                let new = std::array::from_fn(|lane| {
                    part.extended(row[lane], extension) << part.low | old[lane] & kept
                });
                blend(old, &new, lanes, writing);
            }
            Target::Mask(first) => {
                for (half, index) in row.as_chunks::<32>().0.iter().zip(0..lanes / 32) {
                    let mask = half.iter().zip(LANE_BITS).fold(0, |mask, (all, bit)| mask | all & bit);
                    file.set_scalar(first.plus(index), mask & (writing >> (32 * index)) as u32);
                }
            }
            Target::Jump => {
                *next = u64::from(row[0]) | u64::from(results[usize::from(self.from) + 1][0]) << 32
            }
        }
    }
}

#[inline]
fn blend(old: &mut Row, new: &Row, lanes: usize, writing: u64) {
    let halves = old.as_chunks_mut::<32>().0.iter_mut().zip(new.as_chunks::<32>().0);
    for ((old, new), index) in halves.zip(0..lanes / 32) {
        match (writing >> (32 * index)) as u32 {
            u32::MAX => *old = *new,
            0 => {}
            mask => {
                for lane in 0..32 {
                    let kept = u32::from(mask & LANE_BITS[lane] == 0).wrapping_neg();
                    old[lane] = old[lane] & kept | new[lane] & !kept;
                }
            }
        }
    }
}
