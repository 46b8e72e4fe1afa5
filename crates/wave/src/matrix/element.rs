//! The elements of matrices.

use crate::bits::field;
use crate::float::{Bf6, Bf8, Bf16, F16, Float, Fp4, Fp6, Fp8};
use crate::floats::Floats;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    F64,
    F32,
    Xf32,
    F16,
    Bf16,
    Fp8,
    Bf8,
    Fp6,
    Bf6,
    Fp4,
    /// A modifier picks one of the five before.
    F8f6f4,
    I32,
    I8,
    Iu8,
    Iu4,
}

impl Element {
    pub const CHOICES: [Element; 5] = [Element::Fp8, Element::Bf8, Element::Fp6, Element::Bf6, Element::Fp4];

    pub fn bits(self) -> usize {
        match self {
            Element::F64 => 64,
            Element::F32 | Element::Xf32 | Element::I32 => 32,
            Element::F16 | Element::Bf16 => 16,
            Element::Fp6 | Element::Bf6 => 6,
            Element::Fp4 | Element::Iu4 => 4,
            _ => 8,
        }
    }

    pub fn is_either_sign(self) -> bool {
        matches!(self, Element::Iu8 | Element::Iu4)
    }

    /// Integers are exact in an f64, and so are their sums here.
    pub fn value(self, floats: &Floats, bits: u64, is_signed: bool) -> f64 {
        /// The bits of an f32's fraction that do not count in an xf32.
        const IGNORED: u64 = 0x1fff;
        match self {
            Element::F64 => floats.read(bits),
            Element::F32 => floats.read::<f32>(bits).value(),
            Element::Xf32 => floats.read::<f32>(bits & !IGNORED).value(),
            Element::F16 => floats.read::<F16>(bits).value(),
            Element::Bf16 => floats.read::<Bf16>(bits).value(),
            Element::Fp8 | Element::F8f6f4 => floats.widen(Fp8::of_bits(bits)),
            Element::Bf8 => floats.widen(Bf8::of_bits(bits)),
            Element::Fp6 => Fp6::of_bits(bits).value(),
            Element::Bf6 => Bf6::of_bits(bits).value(),
            Element::Fp4 => Fp4::of_bits(bits).value(),
            Element::Iu8 | Element::Iu4 if !is_signed => bits as f64,
            _ => field(bits as i64, self.bits() as u32) as f64,
        }
    }

    pub fn stored(self, floats: &Floats, value: f64, saturates: bool) -> u64 {
        fn rounded<F: Float>(floats: &Floats, value: f64) -> u64 {
            floats.write(if value.is_nan() { F::default_nan() } else { floats.round(value) })
        }
        match self {
            Element::F64 => rounded::<f64>(floats, value),
            Element::F16 => rounded::<F16>(floats, value),
            Element::Bf16 => rounded::<Bf16>(floats, value),
            Element::I32 if saturates => value as i32 as u64,
            Element::I32 => value as i64 as u64,
            _ => rounded::<f32>(floats, value),
        }
    }
}
