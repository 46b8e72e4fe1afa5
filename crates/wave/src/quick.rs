//! Arithmetic that is left to the host, which is right in the usual mode except for which NaN it gives.

use std::ops::Deref;

use super::float::{Family, Float};
use super::floats::{Floats, Operation, on_host};

/// It stands in for [`Floats`] in a first pass over the lanes, in which nothing branches.
pub struct Quick<'a> {
    floats: &'a Floats,
    kept: [[u64; 2]; 2],
    /// The pass has to be done again, with care.
    pub met_nan: bool,
}

impl<'a> Quick<'a> {
    #[inline]
    pub fn new(floats: &'a Floats) -> Option<Quick<'a>> {
        Some(Quick { floats, kept: floats.quick?, met_nan: false })
    }

    #[inline]
    fn flushed<F: Float>(&self, bits: u64, side: usize) -> u64 {
        let kept = self.kept[usize::from(F::FAMILY != Family::Single)][side];
        if bits & F::FORMAT.infinity() == 0 { bits & kept } else { bits }
    }

    #[inline]
    pub fn read<F: Float>(&self, bits: u64) -> F {
        if F::IS_NATIVE { F::of_bits(self.flushed::<F>(bits, 0)) } else { self.floats.read(bits) }
    }

    #[inline]
    pub fn result<F: Float>(&mut self, value: F) -> u64 {
        self.met_nan |= value.is_not_a_number();
        self.flushed::<F>(value.bits(), 1)
    }

    #[inline]
    pub fn round<F: Float>(&self, value: f64) -> F {
        F::nearest(value)
    }

    #[inline]
    pub fn convert<From: Float, To: Float>(&self, value: From) -> To {
        To::nearest(self.floats.widen(value))
    }

    #[inline]
    pub fn add<F: Float>(&self, a: F, b: F) -> F {
        on_host(Operation::Add, [a, b, b])
    }

    #[inline]
    pub fn subtract<F: Float>(&self, a: F, b: F) -> F {
        on_host(Operation::Subtract, [a, b, b])
    }

    #[inline]
    pub fn multiply<F: Float>(&self, a: F, b: F) -> F {
        on_host(Operation::Multiply, [a, b, b])
    }

    #[inline]
    pub fn divide<F: Float>(&self, a: F, b: F) -> F {
        on_host(Operation::Divide, [a, b, b])
    }

    #[inline]
    pub fn fma<F: Float>(&self, a: F, b: F, c: F) -> F {
        a.fused(b, c)
    }
}

impl Deref for Quick<'_> {
    type Target = Floats;

    #[inline]
    fn deref(&self) -> &Floats {
        self.floats
    }
}
