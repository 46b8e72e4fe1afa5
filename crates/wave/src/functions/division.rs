//! The steps that make a division exact.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float as _, FloatConvert, Round, Status};

use super::math::{is_infinite, ldexp};
use crate::float::{Float, power_of_two};
use crate::floats::{Floats, software, software_rounding, sum_to_odd};

/// By how many binary places operands move.
fn step<F: Float>() -> i32 {
    if F::FORMAT.width() == 64 { 128 } else { 64 }
}

/// How many steps the denominator and the numerator move up.
fn moves<F: Float>(denominator: F, numerator: F) -> [i32; 2] {
    let least_normal = power_of_two(1 - F::FORMAT.bias());
    let is_tiny = |above: f64| (above / denominator.value()).abs() < least_normal;
    let near_overflow = 3 * (F::FORMAT.bias() + 1) / 4;
    if numerator.exponent_field() - denominator.exponent_field() >= near_overflow {
        return [1, 0];
    }
    match (is_tiny(1.0), is_tiny(numerator.value())) {
        _ if denominator.exponent_field() == 0 => [1, 1],
        (true, true) => [-1, 0],
        (true, false) => [-1, -1],
        (false, true) => [0, 1],
        _ if numerator.exponent_field() <= F::FORMAT.fraction_bits as i32 + 1 => [1, 1],
        _ => [0, 0],
    }
}

pub fn scale_for_division<F: Float>(floats: &Floats, x: F, denominator: F, numerator: F) -> F {
    if denominator.magnitude() == 0 || numerator.magnitude() == 0 {
        return F::default_nan();
    }
    match moves(denominator, numerator) {
        [0, 0] => x,
        [below, above] if below == above || (above == 0 && x == denominator) => {
            ldexp(floats, x, below * step::<F>())
        }
        [0, above] if x == numerator => ldexp(floats, x, above * step::<F>()),
        _ => x,
    }
}

pub fn scales_quotient<F: Float>(_: &Floats, denominator: F, numerator: F) -> bool {
    let [below, above] = moves(denominator, numerator);
    below != above && denominator.magnitude() != 0 && numerator.magnitude() != 0
}

pub fn fma_scaled_back<F: Float>(floats: &Floats, a: F, b: F, c: F) -> F {
    let places = if c.exponent_field() >= F::FORMAT.bias() { step::<F>() } else { -step::<F>() };
    let ([x, y, z], rounding) = ([a, b, c].map(F::value), floats.control::<F>().rounding);
    if !(x.is_finite() && y.is_finite() && z.is_finite()) {
        return floats.fma(a, b, c);
    }
    if F::FORMAT.width() < 64 {
        return floats.round(sum_to_odd(x * y, z, rounding) * power_of_two(places));
    }
    let [x, y, z] = [x, y, z].map(|value| FloatConvert::<Quad>::convert(software(value), &mut false).value);
    // Rounded to odd, so that rounding again is right.
    let sum = x.mul_add_r(y, z, Round::TowardZero);
    let odd = Quad::from_bits(sum.value.to_bits() | u128::from(sum.status.contains(Status::INEXACT)));
    let result: Double = odd.scalbn(places).convert_r(software_rounding(rounding), &mut false).value;
    F::of_bits(result.to_bits() as u64)
}

pub fn finish_division<F: Float>(floats: &Floats, quotient: F, denominator: F, numerator: F) -> F {
    let is_special = |one: F| one.magnitude() == 0 || one.magnitude() >= F::FORMAT.infinity();
    let underflow = -F::FORMAT.bias() - F::FORMAT.fraction_bits as i32;
    let magnitude = if is_special(denominator) || is_special(numerator) {
        return floats.divide(numerator, denominator);
    } else if numerator.exponent_field() - denominator.exponent_field() < underflow {
        0
    } else if quotient.is_not_a_number() || is_infinite(floats, quotient) {
        F::FORMAT.infinity()
    } else {
        quotient.magnitude()
    };
    F::of_bits(magnitude | (numerator.bits() ^ denominator.bits()) & F::FORMAT.sign())
}
