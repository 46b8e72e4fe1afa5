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
pub struct Batch<const N: usize> {
    /// Their low and their high halves.
    addresses: [Row; 2],
    pub dwords: [Row; N],
    pub bytes: u32,
}

impl<const N: usize> Batch<N> {
    #[inline]
    pub fn new(bytes: u32) -> Batch<N> {
        Batch { addresses: [[0; 64]; 2], dwords: [[0; 64]; N], bytes }
    }

    #[inline(always)]
    pub fn aim(&mut self, lane: usize, address: u64) {
        (self.addresses[0][lane], self.addresses[1][lane]) = (address as u32, (address >> 32) as u32);
    }

    /// Whether it could load.
    #[inline(never)]
    pub fn load(&mut self, context: &Context, space: Space, active: u64) -> bool {
        let mut offsets = [0; 64];
        match space {
            Space::Memory => {
                let Some(dwords) = self.in_buffer(context, active, false, &mut offsets) else { return false };
                self.gather(dwords, &offsets, active, |dword| dword.load(Relaxed));
                fence(Acquire);
            }
            Space::Lds if self.in_lds(context, active, &mut offsets) => {
                let dwords = context.surroundings.shared.lds.as_chunks().0;
                self.gather(dwords, &offsets, active, |dword| u32::from_le_bytes(*dword));
            }
            Space::Lds => return false,
        }
        if self.bytes < 4 {
            let mask = (1 << (8 * self.bytes)) - 1;
            self.dwords[0]
                .iter_mut()
                .zip(offsets)
                .for_each(|(dword, offset)| *dword = *dword >> (offset % 4 * 8) & mask);
        }
        true
    }

    #[inline(always)]
    fn gather<T>(&mut self, dwords: &[T], offsets: &Row, active: u64, read: impl Fn(&T) -> u32) {
        for (index, row) in self.dwords.iter_mut().enumerate() {
            let (from, halves) = (&dwords[index..], row.as_chunks_mut::<32>().0.iter_mut());
            for (half, (row, offsets)) in halves.zip(offsets.as_chunks::<32>().0).enumerate() {
                if (active >> (32 * half)) as u32 != 0 {
                    (0..32).for_each(|lane| row[lane] = read(&from[offsets[lane] as usize / 4]));
                }
            }
        }
    }

    /// Whether it could store. It takes only whole dwords.
    #[inline(never)]
    pub fn store(&self, context: &mut Context, space: Space, active: u64) -> bool {
        let mut offsets = [0; 64];
        let each = |offsets: &Row, store: &mut dyn FnMut(usize, u32)| {
            for lane in (0..64).filter(|lane| active >> lane & 1 != 0) {
                (0..N).for_each(|index| store(offsets[lane] as usize / 4 + index, self.dwords[index][lane]));
            }
            true
        };
        match space {
            Space::Memory => self
                .in_buffer(context, active, true, &mut offsets)
                .is_some_and(|dwords| each(&offsets, &mut |at, value| dwords[at].store(value, Release))),
            Space::Lds => {
                self.in_lds(context, active, &mut offsets) && {
                    let dwords = context.surroundings.shared.lds.as_chunks_mut().0;
                    each(&offsets, &mut |at, value| dwords[at] = value.to_le_bytes())
                }
            }
        }
    }

    fn in_buffer<'a>(
        &self,
        context: &Context<'a>,
        active: u64,
        writes: bool,
        offsets: &mut Row,
    ) -> Option<&'a [AtomicU32]> {
        let first = u64::from(*self.addresses[1].get(active.trailing_zeros() as usize)?) << 32;
        let buffer =
            context.surroundings.memory.buffer_at(first).filter(|buffer| buffer.is_writable || !writes)?;
        let (dwords, span) =
            (buffer.whole_dwords(), Span { start: buffer.address, size: buffer.size, bytes: self.bytes });
        find_offsets(&self.addresses, span, active, offsets).then_some(dwords)
    }

    fn in_lds(&self, context: &Context, active: u64, offsets: &mut Row) -> bool {
        let size = context.surroundings.shared.lds.len().min(context.lds_limit() as usize);
        find_offsets(&self.addresses, Span { start: 0, size, bytes: self.bytes }, active, offsets)
    }
}

/// The memory that accesses of so many bytes must lie in.
#[derive(Clone, Copy)]
struct Span {
    start: u64,
    size: usize,
    bytes: u32,
}

/// Whether all active lanes lie in the span, and are aligned. Inactive ones get the offset 0, so they can load too.
#[cfg_attr(not(debug_assertions), multiversion::multiversion(targets("x86_64+avx2+fma+bmi2")))]
fn find_offsets(addresses: &[Row; 2], span: Span, active: u64, offsets: &mut Row) -> bool {
    let Some(last) = (span.size as u32 & !3).checked_sub(span.bytes) else { return false };
    let (high, misaligned, mut wrong) = ((span.start >> 32) as u32, span.bytes.min(4) - 1, 0);
    for half in 0..2 {
        let mask @ 1.. = (active >> (32 * half)) as u32 else { continue };
        for (lane, bit) in (32 * half..).zip(LANE_BITS) {
            let is_active = u32::from(mask & bit != 0).wrapping_neg();
            offsets[lane] = addresses[0][lane] & is_active;
            wrong |= (addresses[1][lane] ^ high) & is_active
                | offsets[lane] & misaligned
                | u32::from(offsets[lane] > last);
        }
    }
    wrong == 0
}
