//! Buffers that are reached through a descriptor: their addresses and range checks.

use std::ops::Range;

use gfxasm_codec::Target;
use gfxasm_isa::{BUFFER_DESCRIPTOR, Quantity};

use super::access::{Location, Place};
use super::context::Context;
use super::facts::{Facts, defaults};

/// One lane's place in a buffer.
pub struct InBuffer {
    lane: usize,
    pub descriptor: u128,
    /// The address of the record, or with a swizzle of its first piece.
    start: u64,
    offset: u32,
    /// The bytes of a piece, and those from one of a record's pieces to the next.
    swizzle: Option<(u32, u64)>,
    /// An access may end at this offset, but not past it.
    limit: u64,
}

pub fn joined(dwords: [u32; 4]) -> u128 {
    dwords.iter().rev().fold(0, |whole, &dword| whole << 32 | u128::from(dword))
}

pub fn split(descriptor: u128) -> [u32; 4] {
    [0, 32, 64, 96].map(|shift| (descriptor >> shift) as u32)
}

/// A descriptor for those bytes as a raw buffer of dwords.
pub fn raw_descriptor(target: Target, bytes: Range<u64>) -> [u32; 4] {
    let fields = Facts::new(target).descriptor;
    split(
        fields.records.with(
            fields.base.with(defaults(&BUFFER_DESCRIPTOR, target), bytes.start),
            bytes.end - bytes.start,
        ),
    )
}

pub fn stride(facts: &Facts, descriptor: u128) -> u64 {
    const SCALES: [u64; 4] = [1, 4, 8, 32];
    facts.descriptor.stride.get(descriptor) * SCALES[facts.descriptor.stride_scale.get(descriptor) as usize]
}

impl InBuffer {
    pub fn new(
        context: &Context,
        lane: usize,
        descriptor: u128,
        vaddr: u64,
        soffset: u32,
        offset: u32,
    ) -> InBuffer {
        let (facts, fields, addressing) =
            (context.facts, &context.facts.descriptor, context.given.addressing);
        let (low, high, adds_lane) =
            (vaddr as u32, (vaddr >> 32) as u32, fields.adds_lane.get(descriptor) == 1);
        let index =
            if addressing.has_index { low } else { 0 }.wrapping_add(if adds_lane { lane as u32 } else { 0 });
        let in_register = if addressing.has_index { high } else { low };
        let mut offset = offset.wrapping_add(if addressing.has_offset { in_register } else { 0 });
        let base = fields.base.get(descriptor).wrapping_add(if addressing.has_base { vaddr } else { 0 });
        let (index, stride, mut soffset) = (u64::from(index), stride(facts, descriptor), soffset);
        let (mut record, mut swizzle) = (index * stride, None);
        if let setting @ 1.. = fields.swizzle.get(descriptor) {
            let size =
                2 << if fields.element_size.exists() { fields.element_size.get(descriptor) } else { setting };
            let records = 8 << fields.index_stride.get(descriptor);
            record = (index & !(records - 1)) * stride + (index & (records - 1)) * size;
            swizzle = Some((size as u32, size * records));
            if facts.has(Quantity::SwizzlesSoffset) {
                offset = offset.wrapping_add(std::mem::take(&mut soffset));
            }
        }
        let limit = limit(context, descriptor, index, soffset);
        InBuffer {
            lane,
            descriptor,
            start: base.wrapping_add(u64::from(soffset) + record),
            offset,
            swizzle,
            limit,
        }
    }
}

/// The offset that a record's accesses may reach.
fn limit(context: &Context, descriptor: u128, index: u64, soffset: u32) -> u64 {
    let (facts, fields, addressing) = (context.facts, &context.facts.descriptor, context.given.addressing);
    let (records, stride) = (fields.records.get(descriptor), stride(facts, descriptor));
    let (is_swizzled, adds_lane) =
        (fields.swizzle.get(descriptor) != 0, fields.adds_lane.get(descriptor) == 1);
    let by_index = |limit: u64| if index < records { limit } else { 0 };
    let by_bytes =
        records.saturating_sub(if facts.has(Quantity::RangeCountsSoffset) { soffset.into() } else { 0 });
    let has_format = fields.format.get(descriptor) | fields.data_format.get(descriptor) != 0;
    let is_bound = has_format || (adds_lane && addressing.format.is_none());
    match fields.range_check.exists().then(|| fields.range_check.get(descriptor)) {
        _ if !is_bound => 0,
        Some(0) => by_index(stride),
        Some(1) => by_index(u64::MAX),
        Some(2) if records == 0 => 0,
        Some(2) => u64::MAX,
        Some(_) if is_swizzled && stride != 0 => by_index(stride),
        Some(_) => by_bytes,
        None if addressing.has_base || (adds_lane && !addressing.has_index) => u64::MAX,
        None if stride == 0 || (!addressing.has_index && facts.has(Quantity::StrideNeedsIdxen)) => by_bytes,
        None if !is_swizzled && facts.has(Quantity::RecordsAreBytes) => {
            by_bytes.saturating_sub(index * stride)
        }
        None => by_index(u64::MAX),
    }
}

impl Place for InBuffer {
    fn lane(&self) -> usize {
        self.lane
    }

    #[inline]
    fn locate(&self, byte: u32, size: u32) -> Location {
        let offset = self.offset.wrapping_add(byte);
        let distance = match self.swizzle {
            _ if u64::from(offset) + u64::from(size) > self.limit => return Location::Nowhere,
            Some((piece, step)) => {
                u64::from(offset >> piece.ilog2()) * step + u64::from(offset & (piece - 1))
            }
            None => offset.into(),
        };
        Location::Global(self.start.wrapping_add(distance))
    }

    #[inline]
    fn is_split(&self, byte: u32, size: u32) -> bool {
        self.swizzle.is_some_and(|(piece, _)| (self.offset.wrapping_add(byte) & (piece - 1)) + size > piece)
    }
}
