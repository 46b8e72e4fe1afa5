//! How compiled pseudocode gets at the bits of its variables.

#[inline]
pub fn ones(width: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - width)
}

/// The bits may lie in two dwords.
#[inline]
pub fn bits(dwords: &[u32], low: u32, width: u32) -> u64 {
    let (index, shift) = (low as usize / 32, low % 32);
    let above = if shift + width > 32 { u64::from(dwords[index + 1]) << 32 } else { 0 };
    (above | u64::from(dwords[index])) >> shift & ones(width)
}

#[inline]
pub fn set_bits(dwords: &mut [u32], low: u32, width: u32, value: u64) {
    let (index, shift) = (low as usize / 32, low % 32);
    let (mask, value) = (ones(width) << shift, value << shift);
    dwords[index] = dwords[index] & !mask as u32 | (value & mask) as u32;
    if shift + width > 32 {
        dwords[index + 1] = dwords[index + 1] & !(mask >> 32) as u32 | ((value & mask) >> 32) as u32;
    }
}

/// The low `width` bits, with their sign extended if the type has one.
#[inline]
pub fn field<T>(value: T, width: u32) -> T
where
    T: Default + std::ops::Shl<u32, Output = T> + std::ops::Shr<u32, Output = T>,
{
    let unused = 64u32.saturating_sub(width);
    if width == 0 { T::default() } else { value << unused >> unused }
}
