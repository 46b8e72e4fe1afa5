//! Loads and stores, in whichever memory a place lies.

use std::sync::atomic::Ordering::{Acquire, Release};

use super::context::{Context, Event};
use super::fault::{Fault, FaultKind};
use super::memory::SCRATCH_BASE;

/// Where one lane's access starts.
pub trait Place {
    fn lane(&self) -> usize;

    /// Where up to four bytes lie, so far from the start.
    fn locate(&self, byte: u32, size: u32) -> Location;

    /// Whether those bytes are not side by side, because they cross into another interleaved dword.
    #[inline]
    fn is_split(&self, _byte: u32, _size: u32) -> bool {
        false
    }

    /// To be shown.
    #[inline]
    fn address(&self) -> u64 {
        match self.locate(0, 4) {
            Location::Global(address) => address,
            Location::Lds(address) => address.into(),
            Location::Nowhere => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Location {
    Global(u64),
    Lds(u32),
    /// Out of range in a way that hardware defines: a load gives zero, and a store is dropped.
    Nowhere,
}

/// Up to four bytes that a lane loads or stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub lane: usize,
    pub is_lds: bool,
    address: u64,
    size: u32,
}

impl Touch {
    pub fn bytes(&self) -> std::ops::Range<u64> {
        self.address..self.address.saturating_add(self.size.into())
    }
}

impl Context<'_> {
    /// Of 1, 2, 4 or 8 bytes.
    #[inline]
    pub fn load(&mut self, place: &impl Place, byte: u32, size: u32) -> u64 {
        let low = u64::from(self.load_piece(place, byte, size.min(4)));
        if size == 8 { low | u64::from(self.load_piece(place, byte + 4, 4)) << 32 } else { low }
    }

    #[inline]
    pub fn store(&mut self, place: &impl Place, byte: u32, size: u32, value: u64) {
        self.store_piece(place, byte, size.min(4), value as u32);
        if size == 8 {
            self.store_piece(place, byte + 4, 4, (value >> 32) as u32);
        }
    }

    #[inline(never)]
    pub fn load_dwords<const N: usize>(&mut self, place: &impl Place) -> [u32; N] {
        std::array::from_fn(|index| self.load_piece(place, 4 * index as u32, 4))
    }

    #[inline(never)]
    pub fn store_dwords<const N: usize>(&mut self, place: &impl Place, dwords: [u32; N]) {
        (0..).step_by(4).zip(dwords).for_each(|(byte, dword)| self.store_piece(place, byte, 4, dword));
    }

    /// An atomic is in range only as a whole.
    #[inline(never)]
    pub fn load_linked(&mut self, place: &dyn Place, byte: u32, size: u32) -> u64 {
        let location = place.locate(byte + size - 4, 4);
        if matches!(location, Location::Global(last) if last.wrapping_add(4) % u64::from(size) != 0) {
            self.fail(
                place.lane(),
                format!("an atomic on {size} bytes at {:#x} is not aligned", place.address()),
            );
        }
        self.linked = if matches!(location, Location::Nowhere) { 0 } else { self.load(&place, byte, size) };
        self.linked
    }

    /// Stores, unless another thread has done so since the latest load. Then the atomic has to start again.
    #[inline(never)]
    pub fn store_conditional(&mut self, place: &dyn Place, byte: u32, size: u32, value: u64) -> bool {
        let memory = self.surroundings.memory;
        if self.event.is_some() || matches!(place.locate(byte + size - 4, 4), Location::Nowhere) {
            return true;
        }
        if let Location::Global(address) = place.locate(byte, 4)
            && let Some(buffer) =
                memory.buffer_at(address).filter(|one| one.is_writable && !self.surroundings.is_trial)
        {
            return memory.exchange(buffer, address as u32 as usize, size as usize, self.linked, value);
        }
        self.store(&place, byte, size, value);
        true
    }

    #[inline]
    fn load_piece(&mut self, place: &impl Place, byte: u32, size: u32) -> u32 {
        let found = match place.locate(byte, size) {
            _ if place.is_split(byte, size) || self.surroundings.is_trial => None,
            Location::Global(address) if address as u32 % 4 + size <= 4 => {
                let dword = self.surroundings.memory.dword_at(address);
                dword.map(|dword| dword.load(Acquire) >> (address % 4 * 8) & u32::MAX >> (32 - 8 * size))
            }
            Location::Lds(address) => {
                part(&self.surroundings.shared.lds, address.into(), size).map(little_endian)
            }
            _ => None,
        };
        found.unwrap_or_else(|| self.load_otherwise(place, byte, size))
    }

    #[inline]
    fn store_piece(&mut self, place: &impl Place, byte: u32, size: u32, value: u32) {
        let stored = match place.locate(byte, size) {
            _ if place.is_split(byte, size) || self.surroundings.is_trial => None,
            Location::Global(address) if size == 4 && address % 4 == 0 => {
                self.surroundings.memory.writable_dword_at(address).map(|dword| dword.store(value, Release))
            }
            Location::Lds(address) => put(&mut self.surroundings.shared.lds, address.into(), size, value),
            _ => None,
        };
        stored.unwrap_or_else(|| self.store_otherwise(place, byte, size, value));
    }

    #[inline(never)]
    fn load_otherwise(&mut self, place: &dyn Place, byte: u32, size: u32) -> u32 {
        if place.is_split(byte, size) {
            return (0..size).map(|index| self.load_otherwise(place, byte + index, 1) << (8 * index)).sum();
        }
        let location = self.visit(place, byte, size);
        let found = match (location, self.in_scratch(location, size)) {
            (_, Some(offset)) => {
                let written = self.surroundings.private.scratch.get(offset..).unwrap_or_default();
                Some(little_endian(&written[..written.len().min(size as usize)]))
            }
            (Location::Global(address), _) => {
                let read = self
                    .surroundings
                    .memory
                    .buffer_at(address)
                    .map(|one| one.read(address as u32 as usize, size as usize));
                read.filter(|bytes| bytes.len() == size as usize).map(|bytes| little_endian(&bytes))
            }
            (Location::Lds(address), _) => {
                part(&self.surroundings.shared.lds, address.into(), size).map(little_endian)
            }
            (Location::Nowhere, _) => Some(0),
        };
        found.unwrap_or_else(|| {
            self.fail(place.lane(), self.complaint("load", location, size));
            0
        })
    }

    #[inline(never)]
    fn store_otherwise(&mut self, place: &dyn Place, byte: u32, size: u32, value: u32) {
        if place.is_split(byte, size) {
            return (0..size)
                .for_each(|index| self.store_otherwise(place, byte + index, 1, value >> (8 * index)));
        }
        let location = self.visit(place, byte, size);
        let stored = match (location, self.in_scratch(location, size)) {
            (_, Some(offset)) => {
                let scratch = &mut self.surroundings.private.scratch;
                scratch.resize(scratch.len().max(offset + size as usize), 0);
                put(scratch, offset as u64, size, value)
            }
            (Location::Global(address), _) => {
                let (offset, buffer) = (address as u32 as usize, self.surroundings.memory.buffer_at(address));
                let buffer =
                    buffer.filter(|one| one.is_writable && one.size.saturating_sub(offset) >= size as usize);
                let count = if self.surroundings.is_trial { 0 } else { size as usize };
                buffer.map(|buffer| buffer.write(offset, &value.to_le_bytes()[..count]))
            }
            (Location::Lds(address), _) => {
                put(&mut self.surroundings.shared.lds, address.into(), size, value)
            }
            (Location::Nowhere, _) => Some(()),
        };
        stored.unwrap_or_else(|| self.fail(place.lane(), self.complaint("store", location, size)));
    }

    fn visit(&mut self, place: &dyn Place, byte: u32, size: u32) -> Location {
        let location = place.locate(byte, size);
        let (is_lds, address) = match location {
            Location::Global(address) if self.surroundings.is_trial => (false, address),
            Location::Lds(address) if self.surroundings.is_trial => (true, address.into()),
            _ => return location,
        };
        self.touches.push(Touch { lane: place.lane(), is_lds, address, size });
        location
    }

    /// The offset in the wave's scratch memory, if the bytes lie there.
    fn in_scratch(&self, location: Location, size: u32) -> Option<usize> {
        let Location::Global(address) = location else { return None };
        let all = u64::from(self.surroundings.scratch_bytes).next_multiple_of(4) * self.facts.lanes as u64;
        address
            .checked_sub(SCRATCH_BASE)
            .filter(|offset| *offset < all && size as u64 <= all - offset)
            .map(|offset| offset as usize)
    }

    fn complaint(&self, verb: &str, location: Location, size: u32) -> String {
        let access = format!("a {verb} of {size} byte{}", if size == 1 { "" } else { "s" });
        let Location::Global(address) = location else {
            let (address, all) = (location.address(), self.surroundings.shared.lds.len());
            return format!("{access} at LDS address {address:#x} is past the group's {all} bytes of LDS");
        };
        let memory = self.surroundings.memory;
        let before = memory.buffer_at(address.wrapping_add(1 << 31)).filter(|next| next.address > address);
        match (before, memory.buffer_at(address)) {
            _ if address.wrapping_sub(SCRATCH_BASE) >> 40 == 0 => {
                format!(
                    "{access} is past the {} bytes of scratch memory that each lane has",
                    self.surroundings.scratch_bytes
                )
            }
            (Some(next), _) => {
                format!("{access} at {address:#x} is {} bytes before {}", next.address - address, next.name)
            }
            (_, Some(buffer)) if address - buffer.address + u64::from(size) <= buffer.size as u64 => {
                format!("{access} at {address:#x} is in {}, which can only be read", buffer.name)
            }
            (_, Some(buffer)) => {
                format!(
                    "{access} at offset {} is outside {}, which has {} bytes",
                    address as u32, buffer.name, buffer.size
                )
            }
            (None, None) => format!("{access} at {address:#x} is outside every buffer"),
        }
    }

    #[cold]
    pub fn fail(&mut self, lane: usize, message: String) {
        let lane = self.given.has_lanes.then_some(lane as u32);
        self.raise(Event::Fault(Fault { kind: FaultKind::Memory, message, lane }));
    }
}

impl Location {
    fn address(self) -> u32 {
        if let Location::Lds(address) = self { address } else { 0 }
    }
}

impl Place for &dyn Place {
    fn lane(&self) -> usize {
        (**self).lane()
    }

    fn locate(&self, byte: u32, size: u32) -> Location {
        (**self).locate(byte, size)
    }

    fn is_split(&self, byte: u32, size: u32) -> bool {
        (**self).is_split(byte, size)
    }
}

#[inline]
fn part(bytes: &[u8], offset: u64, size: u32) -> Option<&[u8]> {
    bytes.get(offset as usize..)?.get(..size as usize)
}

#[inline]
fn put(bytes: &mut [u8], offset: u64, size: u32, value: u32) -> Option<()> {
    let place = bytes.get_mut(offset as usize..)?.get_mut(..size as usize)?;
    place.copy_from_slice(&value.to_le_bytes()[..size as usize]);
    Some(())
}

#[inline]
fn little_endian(bytes: &[u8]) -> u32 {
    let mut dword = [0; 4];
    dword[..bytes.len()].copy_from_slice(bytes);
    u32::from_le_bytes(dword)
}
