//! Numbers to test with: those at the edges of a type, and random ones.

use fastrand::Rng;

use crate::value::Type;

/// Ties, values that round, and the limits of the types that floats are converted to.
const FLOATS: [f64; 11] =
    [0.5, 1.5, -2.5, 0.1, -3.0, 255.0, 65504.0, 65536.0, 2147483648.0, -2147483904.0, 4294967296.0];
/// Shift counts, bit fields and narrower types end around these.
const INTEGERS: [u64; 16] = [
    2,
    15,
    16,
    31,
    32,
    63,
    64,
    0x7f,
    0xff,
    0x8000,
    0xffff,
    0x80_0000,
    0xff_ffff,
    0x8000_0000,
    0xffff_ffff,
    1 << 32,
];

/// The bits of each, the most telling first.
pub fn edges(element: Type) -> Vec<u64> {
    let (all, sign) = (element.mask(), element.mask() / 2 + 1);
    let candidates = if element.is_float() {
        let (one, infinity) = (element.of_float(1.0), element.of_float(f64::INFINITY));
        let least_normal = 1 << infinity.trailing_zeros();
        let (quiet, signalling) = (infinity | least_normal >> 1, infinity | 1);
        let special = [0, sign, one, sign | one, infinity, sign | infinity, quiet, signalling, 1, sign | 1];
        let limits = [least_normal - 1, least_normal, infinity - 1, sign | (infinity - 1), one - 1, one + 1];
        Vec::from_iter(special.into_iter().chain(limits).chain(FLOATS.map(|number| element.of_float(number))))
    } else {
        let limits = [0, 1, all, sign, sign - 1, all - 1, all / 3];
        Vec::from_iter(limits.into_iter().chain(INTEGERS.into_iter().filter(|&number| number < all)))
    };
    let is_first = |&(index, bits): &(usize, &u64)| !candidates[..index].contains(bits);
    candidates.iter().enumerate().filter(is_first).map(|(_, &bits)| bits).collect()
}

/// Any bits at all.
pub fn wild(element: Type, random: &mut Rng) -> u64 {
    random.u64(..) & element.mask()
}

/// A float that sums and products keep finite, or an integer of any length.
pub fn ordinary(element: Type, random: &mut Rng) -> u64 {
    match element.is_float() {
        true => element.of_float((random.f64() - 0.5) * f64::from(1 << random.u32(..6))),
        false => wild(element, random) >> random.u32(..8 * element.bytes as u32),
    }
}
