//! The loads or stores of all lanes at once, for the usual case: aligned, and all inside one buffer or the LDS.
//! In any other, nothing is done, and the lanes go one by one.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, fence};

use super::context::Context;
use super::file::{LANE_BITS, Row};

#[derive(Clone, Copy)]
pub enum Space {
    Memory,
    Lds,
}

/// So many bytes for each lane, in `N` dwords.
#[repr(align(32))]
pub struct Batch<const N: usize> {
    /// Once their memory has been found, the offsets in that.
    addresses: [u64; 64],
    pub dwords: [Row; N],
    pub bytes: u32,
}

impl<const N: usize> Batch<N> {
    #[inline]
    pub fn new(bytes: u32) -> Batch<N> {
        Batch { addresses: [0; 64], dwords: [[0; 64]; N], bytes }
    }

    #[inline(always)]
    pub fn aim(&mut self, lane: usize, address: u64) {
        self.addresses[lane] = address;
    }

    /// Whether it could load.
    #[inline(never)]
    pub fn load(&mut self, context: &Context, space: Space, active: u64) -> bool {
        match space {
            Space::Memory => {
                let Some(dwords) = self.in_buffer(context, active, false) else { return false };
                self.gather(dwords, active, |dword| dword.load(Relaxed));
                fence(Acquire);
            }
            Space::Lds if self.in_lds(context, active) => {
                let dwords = context.surroundings.shared.lds.as_chunks().0;
                self.gather(dwords, active, |dword| u32::from_le_bytes(*dword));
            }
            Space::Lds => return false,
        }
        if self.bytes < 4 {
            let mask = (1 << (8 * self.bytes)) - 1;
            self.dwords[0]
                .iter_mut()
                .zip(self.addresses)
                .for_each(|(dword, offset)| *dword = *dword >> (offset % 4 * 8) & mask);
        }
        true
    }

    #[inline(always)]
    fn gather<T>(&mut self, dwords: &[T], active: u64, read: impl Fn(&T) -> u32) {
        for (index, row) in self.dwords.iter_mut().enumerate() {
            let (from, halves) = (&dwords[index..], row.as_chunks_mut::<32>().0.iter_mut());
            for (half, (row, offsets)) in halves.zip(self.addresses.as_chunks::<32>().0).enumerate() {
                if (active >> (32 * half)) as u32 != 0 {
                    (0..32).for_each(|lane| row[lane] = read(&from[offsets[lane] as usize / 4]));
                }
            }
        }
    }

    /// Whether it could store. It takes only whole dwords.
    #[inline(never)]
    pub fn store(&mut self, context: &mut Context, space: Space, active: u64) -> bool {
        match space {
            Space::Memory => {
                let Some(dwords) = self.in_buffer(context, active, true) else { return false };
                self.scatter(active, |at, value| dwords[at].store(value, Release));
            }
            Space::Lds if self.in_lds(context, active) => {
                let dwords = context.surroundings.shared.lds.as_chunks_mut().0;
                self.scatter(active, |at, value| dwords[at] = value.to_le_bytes());
            }
            Space::Lds => return false,
        }
        true
    }

    fn scatter(&self, active: u64, mut write: impl FnMut(usize, u32)) {
        for lane in (0..64).filter(|lane| active >> lane & 1 != 0) {
            (0..N)
                .for_each(|index| write(self.addresses[lane] as usize / 4 + index, self.dwords[index][lane]));
        }
    }

    fn in_buffer<'a>(&mut self, context: &Context<'a>, active: u64, writes: bool) -> Option<&'a [AtomicU32]> {
        let first = *self.addresses.get(active.trailing_zeros() as usize)?;
        let buffer = context
            .surroundings
            .memory
            .buffer_at(first >> 32 << 32)
            .filter(|buffer| buffer.is_writable || !writes)?;
        make_offsets(&mut self.addresses, buffer.address, buffer.size, self.bytes, active)
            .then_some(buffer.whole_dwords())
    }

    fn in_lds(&mut self, context: &Context, active: u64) -> bool {
        let size = context.surroundings.shared.lds.len().min(context.lds_limit() as usize);
        make_offsets(&mut self.addresses, 0, size, self.bytes, active)
    }
}

/// Whether the accesses of all active lanes are aligned, and lie in the memory at `start`.
/// Inactive lanes get the offset 0, so they can load too.
#[cfg_attr(not(debug_assertions), multiversion::multiversion(targets("x86_64+avx2+fma+bmi2")))]
fn make_offsets(addresses: &mut [u64; 64], start: u64, size: usize, bytes: u32, active: u64) -> bool {
    let Some(last) = (size as u64 & !3).checked_sub(bytes.into()) else { return false };
    let (mut all_bits, mut room) = (0, 0);
    for (half, addresses) in addresses.as_chunks_mut::<32>().0.iter_mut().enumerate() {
        let mask @ 1.. = (active >> (32 * half)) as u32 else { continue };
        if mask != u32::MAX {
            let inactive = addresses.iter_mut().zip(LANE_BITS).filter(|(_, bit)| mask & bit == 0);
            inactive.for_each(|(address, _)| *address = start);
        }
        for address in addresses {
            *address = address.wrapping_sub(start);
            (all_bits, room) = (all_bits | *address, room | last.wrapping_sub(*address));
        }
    }
    ((all_bits | room) as i64) >= 0 && all_bits & u64::from(bytes.min(4) - 1) == 0
}
