//! The ways to address memory.

use crate::access::{Location, Place};
use crate::buffer::{InBuffer, joined, stride};
use crate::context::Context;
use crate::memory::{PRIVATE_BASE, SHARED_BASE};

pub struct InMemory {
    lane: usize,
    address: u64,
}

pub struct InLds {
    lane: usize,
    address: u32,
    limit: u64,
}

pub struct InScratch {
    lane: usize,
    lanes: u64,
    base: u64,
    offset: u32,
}

pub enum Flat {
    Memory(InMemory),
    Lds(InLds),
    Scratch(InScratch),
}

/// A scalar access, of which only `room` bytes are in range.
pub struct Scalar {
    address: u64,
    room: u64,
}

#[inline]
pub fn memory(_: &Context, lane: usize, address: u64) -> InMemory {
    InMemory { lane, address }
}

#[inline]
pub fn lds(context: &Context, lane: usize, address: u32) -> InLds {
    let limit = if context.facts.is_lds_bounded { context.lds_limit().into() } else { u64::MAX };
    InLds { lane, address, limit }
}

#[inline]
pub fn scratch(context: &Context, lane: usize, offset: u32) -> InScratch {
    let base = crate::scratch::base(context.facts, context.file);
    InScratch { lane, lanes: context.facts.lanes as u64, base, offset }
}

#[inline]
pub fn flat(context: &Context, lane: usize, address: u64) -> Flat {
    match address & !u64::from(u32::MAX) {
        SHARED_BASE => Flat::Lds(InLds { lane, address: address as u32, limit: u64::MAX }),
        PRIVATE_BASE => Flat::Scratch(scratch(context, lane, address as u32)),
        _ => Flat::Memory(InMemory { lane, address }),
    }
}

#[inline(never)]
pub fn buffer(
    context: &Context,
    lane: usize,
    descriptor: [u32; 4],
    vaddr: u64,
    soffset: u32,
    offset: u32,
) -> InBuffer {
    InBuffer::new(context, lane, joined(descriptor), vaddr, soffset, offset)
}

#[inline]
pub fn scalar_memory(_: &Context, _: usize, address: u64) -> Scalar {
    Scalar { address, room: u64::MAX }
}

pub fn scalar_buffer(context: &Context, _: usize, descriptor: [u32; 4], offset: u32) -> Scalar {
    let (fields, descriptor) = (&context.facts.descriptor, joined(descriptor));
    let size = fields.records.get(descriptor) * stride(context.facts, descriptor).max(1);
    Scalar {
        address: fields.base.get(descriptor) + u64::from(offset),
        room: size.saturating_sub(offset.into()),
    }
}

impl Place for InMemory {
    fn lane(&self) -> usize {
        self.lane
    }

    #[inline]
    fn locate(&self, byte: u32, _: u32) -> Location {
        Location::Global(self.address.wrapping_add(byte.into()))
    }
}

impl Place for InLds {
    fn lane(&self) -> usize {
        self.lane
    }

    #[inline]
    fn locate(&self, byte: u32, _: u32) -> Location {
        let address = self.address.saturating_add(byte);
        if u64::from(address) < self.limit { Location::Lds(address) } else { Location::Nowhere }
    }
}

impl Place for InScratch {
    fn lane(&self) -> usize {
        self.lane
    }

    #[inline]
    fn locate(&self, byte: u32, _: u32) -> Location {
        let offset = u64::from(self.offset) + u64::from(byte);
        Location::Global(
            self.base.wrapping_add((offset / 4 * self.lanes + self.lane as u64) * 4 + offset % 4),
        )
    }

    #[inline]
    fn is_split(&self, byte: u32, size: u32) -> bool {
        self.offset.wrapping_add(byte) % 4 + size > 4
    }
}

impl Place for Flat {
    fn lane(&self) -> usize {
        match self {
            Flat::Memory(InMemory { lane, .. })
            | Flat::Lds(InLds { lane, .. })
            | Flat::Scratch(InScratch { lane, .. }) => *lane,
        }
    }

    #[inline]
    fn locate(&self, byte: u32, size: u32) -> Location {
        match self {
            Flat::Memory(place) => place.locate(byte, size),
            Flat::Lds(place) => place.locate(byte, size),
            Flat::Scratch(place) => place.locate(byte, size),
        }
    }

    #[inline]
    fn is_split(&self, byte: u32, size: u32) -> bool {
        matches!(self, Flat::Scratch(place) if place.is_split(byte, size))
    }
}

impl Place for Scalar {
    fn lane(&self) -> usize {
        0
    }

    #[inline]
    fn locate(&self, byte: u32, size: u32) -> Location {
        let address = self.address.wrapping_add(byte.into()) & !u64::from(size - 1);
        if u64::from(byte) < self.room { Location::Global(address) } else { Location::Nowhere }
    }
}
