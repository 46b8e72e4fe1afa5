//! Arithmetic on floats, as the mode and an instruction's modifiers ask.

use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float as _, Round};

use super::float::{Family, Float, Format, Rounding, Specials};

#[derive(Clone, Copy)]
pub struct Control {
    pub rounding: Rounding,
    pub keeps_sources: bool,
    pub keeps_results: bool,
}

#[derive(Clone, Copy)]
pub struct Floats {
    /// For the first three families.
    pub controls: [Control; 3],
    pub is_ieee: bool,
    pub clamps_nan: bool,
    /// Floats of 16 and 8 bits overflow to their largest number.
    pub saturates: bool,
    pub is_fnuz: bool,
    pub always_scales: bool,
    /// What `mul` or `div` multiplies a result by.
    pub factor: Option<f32>,
    pub clamps: bool,
    /// Set where the host's arithmetic will do. For f32 and for f64: the bits that a denormal source keeps, and those
    /// that a result does.
    pub quick: Option<[[u64; 2]; 2]>,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Fused,
}

impl Control {
    pub const EXACT: Control =
        Control { rounding: Rounding::Nearest, keeps_sources: true, keeps_results: true };
}

impl Floats {
    /// Works out `quick` from the rest.
    pub fn settled(self) -> Floats {
        let ([single, double, _], signs) = (self.controls, [f32::FORMAT.sign(), f64::FORMAT.sign()]);
        let kept = |control: Control, sign| {
            [control.keeps_sources, control.keeps_results].map(|keeps| if keeps { u64::MAX } else { sign })
        };
        let is_plain = [single.rounding, double.rounding] == [Rounding::Nearest; 2]
            && self.factor.is_none()
            && !self.clamps;
        Floats { quick: is_plain.then(|| [kept(single, signs[0]), kept(double, signs[1])]), ..self }
    }

    #[inline]
    pub fn control<F: Float>(&self) -> Control {
        if F::FAMILY == Family::Real { Control::EXACT } else { self.controls[F::FAMILY as usize] }
    }

    #[inline]
    fn format<F: Float>(&self) -> Format {
        if F::FORMAT.width() == 8 && self.is_fnuz {
            Format { specials: Specials::Fnuz, ..F::FORMAT }
        } else {
            F::FORMAT
        }
    }

    #[inline]
    pub fn read<F: Float>(&self, bits: u64) -> F {
        if self.control::<F>().keeps_sources { F::of_bits(bits) } else { F::of_bits(bits).flushed() }
    }

    #[inline]
    pub fn write<F: Float>(&self, value: F) -> u64 {
        if self.control::<F>().keeps_results { value.bits() } else { value.flushed().bits() }
    }

    /// The bits that an operand gets.
    #[inline(never)]
    pub fn result<F: Float>(&self, value: F) -> u64 {
        self.write(if self.factor.is_none() && !self.clamps { value } else { self.modified(value) })
    }

    fn modified<F: Float>(&self, mut value: F) -> F {
        let (zero, one) = (F::of_bits(0), F::nearest(1.0));
        let may_scale = self.always_scales || !(self.is_ieee || self.control::<F>().keeps_results);
        if let Some(factor) = self.factor.filter(|_| may_scale) {
            value = self.multiply(value, F::nearest(factor.into())).flushed();
            value = if value == zero { zero } else { value };
        }
        match value {
            _ if !self.clamps => value,
            _ if value <= zero || (value.is_not_a_number() && self.clamps_nan) => zero,
            _ if value > one => one,
            _ => value,
        }
    }

    #[inline]
    pub fn widen<F: Float>(&self, value: F) -> f64 {
        if F::FORMAT.width() == 8 { self.format::<F>().decode(value.bits()) } else { value.value() }
    }

    /// `value` is exact, or was rounded to odd.
    #[inline(never)]
    pub fn round<F: Float>(&self, value: f64) -> F {
        let is_nearest = matches!(self.control::<F>().rounding, Rounding::Nearest);
        if F::FORMAT.width() == 64 || (F::IS_NATIVE && is_nearest) {
            F::nearest(value)
        } else {
            self.round_by(value, self.control::<F>().rounding)
        }
    }

    #[inline(never)]
    pub fn round_by<F: Float>(&self, value: f64, rounding: Rounding) -> F {
        F::of_bits(self.format::<F>().encode(value, rounding, self.saturates && !F::IS_NATIVE))
    }

    #[inline(never)]
    pub fn convert<From: Float, To: Float>(&self, value: From) -> To {
        let converted: To = self.round(self.widen(value));
        if To::IS_NATIVE && converted.is_not_a_number() { converted.quieted() } else { converted }
    }

    pub fn dither<From: Float, To: Float>(&self, value: From, random: u32) -> To {
        self.round_by(self.widen(value), Rounding::Random(random))
    }

    /// A function of one float, which the host computes in 64 bits.
    #[inline]
    pub fn apply<F: Float>(&self, value: F, function: impl Fn(f64) -> f64) -> F {
        if value.is_not_a_number() {
            return value.quieted();
        }
        let result = function(value.value());
        if result.is_nan() { F::default_nan() } else { self.round(result) }
    }

    #[inline]
    pub fn add<F: Float>(&self, a: F, b: F) -> F {
        self.compute(Operation::Add, [a, b, b])
    }

    #[inline]
    pub fn subtract<F: Float>(&self, a: F, b: F) -> F {
        self.compute(Operation::Subtract, [a, b, b])
    }

    #[inline]
    pub fn multiply<F: Float>(&self, a: F, b: F) -> F {
        self.compute(Operation::Multiply, [a, b, b])
    }

    /// Only approximations divide, so this is right only for rounding to nearest.
    #[inline]
    pub fn divide<F: Float>(&self, a: F, b: F) -> F {
        self.compute(Operation::Divide, [a, b, b])
    }

    #[inline]
    pub fn fma<F: Float>(&self, a: F, b: F, c: F) -> F {
        self.compute(Operation::Fused, [a, b, c])
    }

    #[inline(never)]
    fn compute<F: Float>(&self, operation: Operation, operands: [F; 3]) -> F {
        if let Some(nan) = operands.into_iter().find(|operand| operand.is_not_a_number()) {
            return nan.quieted();
        }
        let (rounding, [a, b, c]) = (self.control::<F>().rounding, operands.map(F::value));
        let result: F = match operation {
            _ if F::IS_NATIVE && rounding == Rounding::Nearest => on_host(operation, operands),
            _ if F::FORMAT.width() == 64 => F::nearest(directed(operation, [a, b, c], rounding)),
            // A product of narrower floats is exact in an f64.
            Operation::Add => self.round(sum_to_odd(a, b, rounding)),
            Operation::Subtract => self.round(sum_to_odd(a, -b, rounding)),
            Operation::Multiply => self.round(a * b),
            Operation::Divide => self.round(a / b),
            Operation::Fused => self.round(sum_to_odd(a * b, c, rounding)),
        };
        if result.is_not_a_number() { F::default_nan() } else { result }
    }
}

/// Going through an f64 changes no f32 sum, product or quotient, and the compiler takes the detour out.
#[inline]
pub fn on_host<F: Float>(operation: Operation, [a, b, c]: [F; 3]) -> F {
    match operation {
        Operation::Add => F::nearest(a.value() + b.value()),
        Operation::Subtract => F::nearest(a.value() - b.value()),
        Operation::Multiply => F::nearest(a.value() * b.value()),
        Operation::Divide => F::nearest(a.value() / b.value()),
        Operation::Fused => a.fused(b, c),
    }
}

/// A sum whose last bit is set if it is inexact, so that rounding it again to a narrower type is right.
pub fn sum_to_odd(a: f64, b: f64, rounding: Rounding) -> f64 {
    let sum = a + b;
    let part = sum - a;
    let error = (a - (sum - part)) + (b - part);
    if sum == 0.0 && rounding == Rounding::Down {
        -(-a - b)
    } else if !sum.is_finite() || error == 0.0 || sum.to_bits() % 2 == 1 {
        sum
    } else if error > 0.0 {
        sum.next_up()
    } else {
        sum.next_down()
    }
}

pub fn software_rounding(rounding: Rounding) -> Round {
    match rounding {
        Rounding::Up => Round::TowardPositive,
        Rounding::Down => Round::TowardNegative,
        Rounding::TowardZero => Round::TowardZero,
        _ => Round::NearestTiesToEven,
    }
}

pub fn software(value: f64) -> Double {
    Double::from_bits(value.to_bits().into())
}

fn directed(operation: Operation, operands: [f64; 3], rounding: Rounding) -> f64 {
    let ([a, b, c], round) = (operands.map(software), software_rounding(rounding));
    let result = match operation {
        Operation::Add => a.add_r(b, round),
        Operation::Subtract => a.sub_r(b, round),
        Operation::Multiply => a.mul_r(b, round),
        Operation::Divide => a.div_r(b, round),
        Operation::Fused => a.mul_add_r(b, c, round),
    };
    f64::from_bits(result.value.to_bits() as u64)
}
