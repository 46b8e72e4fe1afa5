//! Global memory: the buffers of a launch, which all groups share.

use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

/// Each buffer has a window of 4 GiB to itself, so an access that leaves one never meets another.
const WINDOW_BITS: u32 = 32;
/// No buffer has a window below this one, so small numbers are never addresses.
const FIRST_WINDOW: u64 = 1;
/// Where flat addresses lead to the group's LDS, and to the lane's scratch memory.
pub const SHARED_BASE: u64 = 1 << 48;
pub const PRIVATE_BASE: u64 = 2 << 48;
/// Where each wave finds its own scratch memory, with the lanes' dwords side by side.
pub const SCRATCH_BASE: u64 = 0x7f00 << WINDOW_BITS;
/// As many as have a window below the scratch memory's.
pub const MOST_BUFFERS: usize = 0x7000;

#[derive(Debug, Default)]
pub struct Memory {
    buffers: Vec<Buffer>,
    /// Held for an atomic on two dwords, which one exchange cannot cover.
    wide_atomics: Mutex<()>,
}

#[derive(Debug)]
pub struct Buffer {
    /// What messages call it, such as `argument 1`.
    pub name: String,
    pub address: u64,
    pub size: usize,
    pub is_writable: bool,
    dwords: Box<[AtomicU32]>,
}

impl Memory {
    /// The address that the next buffer gets.
    pub fn next_address(&self) -> u64 {
        (FIRST_WINDOW + self.buffers.len() as u64) << WINDOW_BITS
    }

    /// Adds a buffer that starts with `bytes` and goes on with zeros. The caller caps sizes and count.
    pub fn add(&mut self, name: String, size: usize, bytes: &[u8], is_writable: bool) -> &Buffer {
        let dwords = std::iter::repeat_with(AtomicU32::default).take(size.div_ceil(4)).collect();
        let buffer = Buffer { name, address: self.next_address(), size, is_writable, dwords };
        buffer.write(0, bytes);
        self.buffers.push(buffer);
        &self.buffers[self.buffers.len() - 1]
    }

    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    /// The buffer in whose window an address lies.
    #[inline]
    pub fn buffer_at(&self, address: u64) -> Option<&Buffer> {
        self.buffers.get((address >> WINDOW_BITS).wrapping_sub(FIRST_WINDOW) as u32 as usize)
    }

    /// The dword that an address lies in, if all of it is inside a buffer.
    #[inline]
    pub(super) fn dword_at(&self, address: u64) -> Option<&AtomicU32> {
        self.buffer_at(address)?.whole_dwords().get(address as u32 as usize / 4)
    }

    #[inline]
    pub(super) fn writable_dword_at(&self, address: u64) -> Option<&AtomicU32> {
        self.buffer_at(address)
            .filter(|buffer| buffer.is_writable)?
            .whole_dwords()
            .get(address as u32 as usize / 4)
    }

    /// Replaces up to eight bytes, unless they have changed since they were read as `old`.
    pub(super) fn exchange(&self, buffer: &Buffer, offset: usize, size: usize, old: u64, new: u64) -> bool {
        if size == 4 {
            let dword = &buffer.dwords[offset / 4];
            return dword.compare_exchange(old as u32, new as u32, AcqRel, Acquire).is_ok();
        }
        let _held = self.wide_atomics.lock();
        let is_same = buffer.read(offset, size) == old.to_le_bytes()[..size];
        if is_same {
            buffer.write(offset, &new.to_le_bytes()[..size]);
        }
        is_same
    }
}

impl Buffer {
    /// As many of those bytes as the buffer has.
    pub fn read(&self, offset: usize, size: usize) -> Vec<u8> {
        let end = offset.saturating_add(size).min(self.size);
        let dwords = self.dwords.get(offset / 4..end.div_ceil(4)).unwrap_or_default();
        let bytes = dwords.iter().flat_map(|dword| dword.load(Acquire).to_le_bytes());
        bytes.skip(offset % 4).take(end.saturating_sub(offset)).collect()
    }

    /// Drops what does not fit.
    pub fn write(&self, offset: usize, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(self.size.saturating_sub(offset))];
        let (head, rest) = bytes.split_at((offset.wrapping_neg() % 4).min(bytes.len()));
        let (dwords, tail) = rest.as_chunks::<4>();
        for (dword, at) in dwords.iter().zip(offset.div_ceil(4)..) {
            self.dwords[at].store(u32::from_le_bytes(*dword), Release);
        }
        for (&byte, at) in
            head.iter().zip(offset..).chain(tail.iter().zip(offset + bytes.len() - tail.len()..))
        {
            // Another thread may be writing the neighbouring bytes.
            let shift = at % 4 * 8;
            let merged = |old: u32| Some(old & !(0xff << shift) | u32::from(byte) << shift);
            _ = self.dwords[at / 4].fetch_update(AcqRel, Acquire, merged);
        }
    }

    /// Those that lie wholly inside the buffer.
    #[inline]
    pub(super) fn whole_dwords(&self) -> &[AtomicU32] {
        &self.dwords[..self.size / 4]
    }
}

impl Clone for Memory {
    fn clone(&self) -> Memory {
        let copy = |buffer: &Buffer| Buffer {
            name: buffer.name.clone(),
            dwords: buffer.dwords.iter().map(|dword| AtomicU32::new(dword.load(Acquire))).collect(),
            ..*buffer
        };
        Memory { buffers: self.buffers.iter().map(copy).collect(), wide_atomics: Mutex::default() }
    }
}
