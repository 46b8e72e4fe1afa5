//! Functions of floats.

use std::f64::consts::TAU;

use rustc_apfloat::Float as _;

use crate::float::{Float, Real, power_of_two};
use crate::floats::{Floats, software, software_rounding};

#[inline]
pub fn legacy_product<F: Float>(floats: &Floats, a: F, b: F) -> F {
    if a.magnitude() == 0 || b.magnitude() == 0 { F::of_bits(0) } else { floats.multiply(a, b) }
}

#[inline]
pub fn flush<F: Float>(_: &Floats, x: F) -> F {
    x.flushed()
}

#[inline]
pub fn abs<F: Float>(_: &Floats, x: F) -> F {
    F::of_bits(x.magnitude())
}

#[inline]
pub fn copy_sign<F: Float>(_: &Floats, x: F, sign: F) -> F {
    F::of_bits(x.magnitude() | sign.bits() & F::FORMAT.sign())
}

/// Of two numbers, with -0 below +0.
#[inline]
fn extreme<F: Float>(a: F, b: F, wants_larger: bool) -> F {
    let is_below = a < b || (a == b && a.is_negative());
    if is_below == wants_larger { b } else { a }
}

#[inline]
fn passing_over_nan<F: Float>(floats: &Floats, a: F, b: F, wants_larger: bool) -> F {
    match (a.is_not_a_number(), b.is_not_a_number()) {
        (false, false) => extreme(a, b, wants_larger),
        _ if floats.is_ieee && a.is_signalling() => a.quieted(),
        _ if floats.is_ieee && b.is_signalling() => b.quieted(),
        (true, true) => a.quieted(),
        (true, false) => b,
        (false, true) => a,
    }
}

#[inline]
fn keeping_nan<F: Float>(a: F, b: F, wants_larger: bool) -> F {
    match (a.is_not_a_number(), b.is_not_a_number()) {
        (false, false) => extreme(a, b, wants_larger),
        (true, _) if a.is_signalling() || !b.is_signalling() => a.quieted(),
        _ => b.quieted(),
    }
}

#[inline]
pub fn min<F: Float>(floats: &Floats, a: F, b: F) -> F {
    passing_over_nan(floats, a, b, false)
}

#[inline]
pub fn max<F: Float>(floats: &Floats, a: F, b: F) -> F {
    passing_over_nan(floats, a, b, true)
}

#[inline]
pub fn minimum<F: Float>(_: &Floats, a: F, b: F) -> F {
    keeping_nan(a, b, false)
}

#[inline]
pub fn maximum<F: Float>(_: &Floats, a: F, b: F) -> F {
    keeping_nan(a, b, true)
}

pub fn median<F: Float>(floats: &Floats, a: F, b: F, c: F) -> F {
    match [a, b, c].iter().any(|one| one.is_not_a_number()) {
        true => min(floats, min(floats, a, b), c),
        false => extreme(extreme(a, b, false), extreme(extreme(a, b, true), c, false), true),
    }
}

#[inline]
pub fn clamp<F: Float>(_: &Floats, x: F, low: F, high: F) -> F {
    match x {
        _ if x < low => low,
        _ if x > high => high,
        _ => x,
    }
}

#[inline]
pub fn is_nan<F: Float>(_: &Floats, x: F) -> bool {
    x.is_not_a_number()
}

#[inline]
pub fn is_infinite<F: Float>(_: &Floats, x: F) -> bool {
    x.magnitude() == F::FORMAT.infinity()
}

#[inline]
pub fn class<F: Float>(_: &Floats, x: F) -> u32 {
    let rank = match x.magnitude() {
        _ if x.is_not_a_number() => return u32::from(!x.is_signalling()),
        0 => 0,
        _ if x.exponent_field() == 0 => 1,
        magnitude if magnitude < F::FORMAT.infinity() => 2,
        _ => 3,
    };
    if x.is_negative() { 5 - rank } else { 6 + rank }
}

macro_rules! of_the_host {
    ($($name:ident = $function:expr;)*) => {$(
        #[inline]
        pub fn $name<F: Float>(floats: &Floats, x: F) -> F {
            floats.apply(x, $function)
        }
    )*};
}

of_the_host! {
    floor = f64::floor;
    ceil = f64::ceil;
    trunc = f64::trunc;
    round_even = f64::round_ties_even;
    sqrt = f64::sqrt;
    log2 = f64::log2;
    exp2 = f64::exp2;
    sin_of_turns = sine;
    cos_of_turns = |turns| sine(0.25 - (turns - turns.round()).abs());
}

/// The angle is first brought within a quarter turn of zero, which is exact, so that half turns give zero.
fn sine(turns: f64) -> f64 {
    if turns == 0.0 {
        return turns;
    }
    let part = turns - turns.round();
    (TAU * if part.abs() > 0.25 { 0.5f64.copysign(part) - part } else { part }).sin()
}

pub fn fraction<F: Float>(floats: &Floats, x: F) -> F {
    let (rest, one) = (floats.subtract(x, floor(floats, x)), F::nearest(1.0));
    if rest >= one { F::of_bits(one.bits() - 1) } else { rest }
}

/// As the bits of an `i16`.
pub fn exponent<F: Float>(_: &Floats, x: F) -> u16 {
    let value = software(x.value());
    if value.is_finite_non_zero() { (value.ilogb() + 1) as u16 } else { 0 }
}

pub fn ldexp<F: Float>(floats: &Floats, x: F, exponent: i32) -> F {
    if F::FORMAT.width() < 64 {
        // That is far past the range of an f32, and within that of an f64.
        return floats.apply(x, |value| value * power_of_two(exponent.clamp(-400, 400)));
    }
    let round = software_rounding(floats.control::<F>().rounding);
    floats.apply(x, |value| f64::from_bits(software(value).scalbn_r(exponent, round).to_bits() as u64))
}

pub fn scale(bits: u32) -> Real {
    let field = f32::from_bits(bits).exponent_field();
    Real::nearest(if field == 255 { f64::NAN } else { power_of_two(field - 127) })
}

pub fn random_after(seed: u32, steps: u32) -> u32 {
    (0..steps).fold(seed, |seed, _| (seed << 1) ^ ((seed >> 31) * 197))
}

/// The first 1,201 binary digits of 2/pi.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

pub fn two_over_pi(skip: u32) -> u64 {
    let word = |index: u32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    ((word(skip / 64) << 64 | word(skip / 64 + 1)) << (skip % 64) >> (128 - 53)) as u64
}
