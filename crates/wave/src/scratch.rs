//! How a wave is told where its scratch memory is.

use gfxasm_codec::Target;
use gfxasm_isa::{BUFFER_DESCRIPTOR, Quantity};

use super::buffer::split;
use super::facts::{Facts, defaults};
use super::file::File;
use super::memory::SCRATCH_BASE;

/// The descriptor of a wave's scratch memory. The wave's offset to go with it is zero.
pub fn scratch_descriptor(target: Target) -> [u32; 4] {
    let fields = Facts::new(target).descriptor;
    let values = [
        (fields.base, SCRATCH_BASE),
        (fields.records, u32::MAX.into()),
        (fields.swizzle, 1),
        (fields.adds_lane, 1),
        (fields.data_format, 0),
        (fields.index_stride, (target.wave().lanes() / 8).ilog2().into()),
    ];
    split(
        values
            .iter()
            .fold(defaults(&BUFFER_DESCRIPTOR, target), |whole, (field, value)| field.with(whole, *value)),
    )
}

/// What `flat_scratch_init` holds: an offset and a size, or an address.
pub fn flat_scratch_init(target: Target, scratch_bytes: u32) -> [u32; 2] {
    match Quantity::FlatScratchShift.on(target.processor) {
        0 => [SCRATCH_BASE as u32, (SCRATCH_BASE >> 32) as u32],
        _ => [0, scratch_bytes],
    }
}

/// The address that `flat_scratch` stands for.
#[inline]
pub fn base(facts: &Facts, file: &File) -> u64 {
    match facts.flat_scratch_shift {
        0 => file.pair(facts.flat_scratch),
        shift => SCRATCH_BASE + (u64::from(file.scalar(facts.flat_scratch.plus(1))) << shift),
    }
}
