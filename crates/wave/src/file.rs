//! The registers of a wave, each as a row of lanes.

use std::ops::Range;

use gfxasm_isa::INLINE_INTEGERS;

use super::register::Register;

/// One dword for each lane.
pub type Row = [u32; 64];

/// Lanes on the stack. A wide store that crosses a cache line holds up the load that follows it.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Aligned<T>(pub T);

/// After the registers come rows that hold the inline integers, a mask of all lanes, rows in which sources and
/// results are modified, and rows for other constants.
const FIRST_INTEGER_ROW: u16 = Register::COUNT as u16;
pub const ZERO_ROW: u16 = FIRST_INTEGER_ROW + INLINE_INTEGERS.start().unsigned_abs() as u16;
pub const ALL_LANES: Register = Register(ZERO_ROW + *INLINE_INTEGERS.end() as u16 + 1);
pub const SPARE_ROWS: Range<u16> = ALL_LANES.0 + 2..ALL_LANES.0 + 66;
pub const CONSTANT_ROWS: Range<u16> = SPARE_ROWS.end..ROWS as u16;
/// A power of two, so that an index is brought into range without a test.
pub const ROWS: usize = 1024;

/// The bit of each lane within its half of a mask. Testing against a row lets loops over lanes be vectorised.
pub const LANE_BITS: [u32; 32] = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// For each byte of a mask, all ones in the lanes that it has. Where the compiler can see that such a dword is all
/// or nothing, it uses masked stores, which are slow on AMD's processors.
static LANE_MASKS: [Aligned<[u32; 8]>; 256] = {
    let (mut masks, mut index) = ([Aligned([0; 8]); 256], 0);
    while index < 256 * 8 {
        masks[index / 8].0[index % 8] = (((index / 8) >> (index % 8)) as u32 & 1).wrapping_neg();
        index += 1;
    }
    masks
};

/// The row that always holds a number, if it has one.
pub fn integer_row(value: u32) -> Option<u16> {
    INLINE_INTEGERS.contains(&(value as i32).into()).then(|| ZERO_ROW.wrapping_add(value as u16))
}

/// Gives `old` the values of those of its 32 lanes that are in the mask.
#[inline(always)]
pub fn blend(old: &mut [u32; 32], new: &[u32; 32], mask: u32) {
    if mask == u32::MAX {
        *old = *new;
    } else if mask != 0 {
        for byte in 0..4 {
            let (first, taken) = (8 * byte, &LANE_MASKS[usize::from((mask >> (8 * byte)) as u8)].0);
            let blended: [u32; 8] =
                std::array::from_fn(|at| old[first + at] & !taken[at] | new[first + at] & taken[at]);
            old[first..first + 8].copy_from_slice(&blended);
        }
    }
}

// A wide load has to wait for narrower stores to reach the cache, so these write as widely as the lanes are read.
#[cfg_attr(not(debug_assertions), multiversion::multiversion(targets("x86_64+avx2+fma+bmi2")))]
fn blend_row(old: &mut Row, new: &Row, mask: u64) {
    for half in 0..2 {
        blend(&mut old.as_chunks_mut().0[half], &new.as_chunks().0[half], (mask >> (32 * half)) as u32);
    }
}

#[cfg_attr(not(debug_assertions), multiversion::multiversion(targets("x86_64+avx2+fma+bmi2")))]
fn fill_row(row: &mut Row, value: u32) {
    *row = [value; 64];
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Unwritten,
    /// A scalar register has its value only in lane 0.
    Written,
    /// A scalar register has its value in every lane.
    Spread,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct File {
    pub rows: [Row; ROWS],
    contents: [Content; ROWS],
}

impl File {
    pub fn new() -> Box<File> {
        let mut file = Box::new(File { rows: [[0; 64]; ROWS], contents: [Content::Unwritten; ROWS] });
        let integers = INLINE_INTEGERS.chain([-1, -1]).zip(FIRST_INTEGER_ROW..);
        integers.for_each(|(value, index)| file.fill(index, value as u32));
        file
    }

    pub fn clear(&mut self) {
        for (row, content) in self.rows.iter_mut().zip(&mut self.contents).take(Register::COUNT) {
            if *content != Content::Unwritten {
                (*row, *content) = ([0; 64], Content::Unwritten);
            }
        }
    }

    #[inline]
    pub fn row(&self, index: u16) -> &Row {
        &self.rows[usize::from(index) % ROWS]
    }

    /// The row then counts as written.
    #[inline]
    pub fn row_mut(&mut self, index: u16) -> &mut Row {
        self.contents[usize::from(index) % ROWS] = Content::Written;
        &mut self.rows[usize::from(index) % ROWS]
    }

    /// The lower or the upper 32 lanes of a row. It does not count as written by that.
    #[inline]
    pub fn half_mut(&mut self, index: u16, half: usize) -> &mut [u32; 32] {
        &mut self.rows[usize::from(index) % ROWS].as_chunks_mut().0[half % 2]
    }

    #[inline(never)]
    pub fn put_half(&mut self, index: u16, half: usize, new: &[u32; 32], mask: u32) {
        blend(self.half_mut(index, half), new, mask);
    }

    #[inline(never)]
    pub fn put(&mut self, index: u16, new: &Row, mask: u64) {
        blend_row(&mut self.rows[usize::from(index) % ROWS], new, mask);
    }

    pub fn mark_written(&mut self, register: Register) {
        self.row_mut(register.0);
    }

    #[inline]
    pub fn is_written(&self, register: Register) -> bool {
        self.contents[usize::from(register.0) % ROWS] != Content::Unwritten
    }

    #[inline]
    pub fn scalar(&self, register: Register) -> u32 {
        self.row(register.0)[0]
    }

    #[inline]
    pub fn pair(&self, first: Register) -> u64 {
        u64::from(self.scalar(first)) | u64::from(self.scalar(first.plus(1))) << 32
    }

    /// A mask with a bit for each of so many lanes.
    #[inline]
    pub fn mask(&self, first: Register, lanes: usize) -> u64 {
        if lanes == 64 { self.pair(first) } else { self.scalar(first).into() }
    }

    #[inline]
    pub fn set_scalar(&mut self, register: Register, value: u32) {
        self.row_mut(register.0)[0] = value;
    }

    /// Has one of the rows for constants hold that one. In a loop, it mostly still does.
    #[inline]
    pub fn fill(&mut self, index: u16, value: u32) {
        if self.row(index)[0] != value {
            fill_row(self.row_mut(index), value);
        }
    }

    /// Copies a scalar register to all lanes, unless it has not changed since that was last done.
    #[inline]
    pub fn spread(&mut self, register: Register) {
        let index = usize::from(register.0) % ROWS;
        if self.contents[index] == Content::Written {
            let value = self.rows[index][0];
            fill_row(&mut self.rows[index], value);
            self.contents[index] = Content::Spread;
        }
    }
}
