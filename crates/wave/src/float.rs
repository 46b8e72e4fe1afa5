//! The formats of floats, and rounding into them.

use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    pub exponent_bits: u32,
    pub fraction_bits: u32,
    pub specials: Specials,
}

/// Which bit patterns are not finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Specials {
    /// Those with the highest exponent.
    Ieee,
    /// The highest magnitude, which is a NaN.
    LastIsNan,
    /// What would be negative zero, which is a NaN. The bias is one more.
    Fnuz,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Up,
    Down,
    TowardZero,
    /// Away from zero if these bits, added below the last place, carry into it.
    Random(u32),
}

/// Which part of the mode a type follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Single,
    HalfAndDouble,
    Narrow,
    Real,
}

/// Exact for the exponents of normal numbers.
#[inline]
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl Format {
    const fn ieee(exponent_bits: u32, fraction_bits: u32) -> Format {
        Format { exponent_bits, fraction_bits, specials: Specials::Ieee }
    }

    pub const fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    pub const fn sign(self) -> u64 {
        1 << (self.width() - 1)
    }

    pub const fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits)
    }

    pub const fn quiet(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    pub const fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - if matches!(self.specials, Specials::Fnuz) { 0 } else { 1 }
    }

    const fn largest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.infinity() - 1,
            Specials::LastIsNan => self.sign() - 2,
            Specials::Fnuz | Specials::None => self.sign() - 1,
        }
    }

    /// Exact, and a NaN keeps its payload. For formats narrower than an f64.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        let (magnitude, fraction) = (bits & (self.sign() - 1), bits & ((1 << self.fraction_bits) - 1));
        let value = if magnitude > self.largest() {
            f64::from_bits(f64::INFINITY.to_bits() | fraction << (52 - self.fraction_bits))
        } else if self.specials == Specials::Fnuz && bits == self.sign() {
            f64::NAN
        } else {
            let exponent = (magnitude >> self.fraction_bits) as i32;
            let steps = if exponent == 0 { fraction } else { fraction | 1 << self.fraction_bits };
            steps as i64 as f64 * power_of_two(exponent.max(1) - self.bias() - self.fraction_bits as i32)
        };
        if bits & self.sign() == 0 { value } else { -value }
    }

    /// With `saturates`, overflow gives the largest finite number. For formats narrower than an f64.
    #[inline]
    pub fn encode(self, value: f64, rounding: Rounding, saturates: bool) -> u64 {
        let sign = if value.is_sign_negative() { self.sign() } else { 0 };
        let beyond = match self.specials {
            Specials::Fnuz => self.sign(),
            Specials::None => sign | self.largest(),
            _ => sign | (self.largest() + 1),
        };
        if value.is_nan() {
            let payload = value.to_bits() << 12 >> (64 - self.fraction_bits);
            return if self.specials == Specials::Ieee { beyond | self.quiet() | payload } else { beyond };
        }
        if value.is_infinite() {
            // A 16-bit float keeps a true infinity even where it saturates.
            return if saturates && self.width() < 16 { sign | self.largest() } else { beyond };
        }
        let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(1 - self.bias());
        let steps = value.abs() * power_of_two(self.fraction_bits as i32 - exponent);
        let whole = steps as i64;
        let rest = steps - whole as f64;
        let is_away = rounding == if sign == 0 { Rounding::Up } else { Rounding::Down };
        let is_up = match rounding {
            Rounding::Nearest => rest > 0.5 || (rest == 0.5 && whole % 2 == 1),
            Rounding::Random(bits) => rest >= 1.0 - f64::from(bits) * power_of_two(-32),
            _ => is_away && rest > 0.0,
        };
        // A normal number's leading one carries into the exponent.
        let magnitude =
            (((exponent + self.bias() - 1) as u64) << self.fraction_bits) + whole as u64 + u64::from(is_up);
        let may_overflow =
            !saturates && (is_away || matches!(rounding, Rounding::Nearest | Rounding::Random(_)));
        match magnitude {
            0 if self.specials == Specials::Fnuz => 0,
            _ if magnitude > self.largest() && may_overflow => beyond,
            _ => sign | magnitude.min(self.largest()),
        }
    }
}

pub trait Float: Copy + PartialOrd {
    const FORMAT: Format;
    const FAMILY: Family;
    /// The host computes in it.
    const IS_NATIVE: bool = Self::FORMAT.width() >= 32;

    fn of_bits(bits: u64) -> Self;
    fn bits(self) -> u64;

    #[inline]
    fn value(self) -> f64 {
        if Self::IS_NATIVE { f64::from_bits(self.bits()) } else { Self::FORMAT.decode(self.bits()) }
    }

    #[inline]
    fn nearest(value: f64) -> Self {
        Self::of_bits(if Self::IS_NATIVE {
            value.to_bits()
        } else {
            Self::FORMAT.encode(value, Rounding::Nearest, false)
        })
    }

    /// Rounded once, for a native type.
    #[inline]
    fn fused(self, factor: Self, addend: Self) -> Self {
        Self::nearest(self.value().mul_add(factor.value(), addend.value()))
    }

    fn largest() -> Self {
        Self::of_bits(Self::FORMAT.largest())
    }

    /// What an invalid operation gives.
    fn default_nan() -> Self {
        Self::of_bits(Self::FORMAT.sign() | Self::FORMAT.infinity()).quieted()
    }

    #[inline]
    fn negated(self) -> Self {
        Self::of_bits(self.bits() ^ Self::FORMAT.sign())
    }

    #[inline]
    fn magnitude(self) -> u64 {
        self.bits() & (Self::FORMAT.sign() - 1)
    }

    #[inline]
    fn is_negative(self) -> bool {
        self.bits() & Self::FORMAT.sign() != 0
    }

    #[inline]
    fn is_not_a_number(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    #[inline]
    fn is_signalling(self) -> bool {
        self.is_not_a_number() && self.bits() & Self::FORMAT.quiet() == 0
    }

    #[inline]
    fn quieted(self) -> Self {
        Self::of_bits(self.bits() | Self::FORMAT.quiet())
    }

    #[inline]
    fn exponent_field(self) -> i32 {
        (self.magnitude() >> Self::FORMAT.fraction_bits) as i32
    }

    #[inline]
    fn flushed(self) -> Self {
        if self.bits() & Self::FORMAT.infinity() == 0 {
            Self::of_bits(self.bits() & Self::FORMAT.sign())
        } else {
            self
        }
    }
}

impl Float for f32 {
    const FORMAT: Format = Format::ieee(8, 23);
    const FAMILY: Family = Family::Single;

    #[inline]
    fn of_bits(bits: u64) -> f32 {
        f32::from_bits(bits as u32)
    }

    #[inline]
    fn bits(self) -> u64 {
        self.to_bits().into()
    }

    #[inline]
    fn value(self) -> f64 {
        self.into()
    }

    #[inline]
    fn nearest(value: f64) -> f32 {
        value as f32
    }

    #[inline]
    fn fused(self, factor: f32, addend: f32) -> f32 {
        self.mul_add(factor, addend)
    }
}

impl Float for f64 {
    const FORMAT: Format = Format::ieee(11, 52);
    const FAMILY: Family = Family::HalfAndDouble;

    #[inline]
    fn of_bits(bits: u64) -> f64 {
        f64::from_bits(bits)
    }

    #[inline]
    fn bits(self) -> u64 {
        self.to_bits()
    }
}

macro_rules! floats {
    ($($name:ident: $family:ident, $format:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name(u64);

        impl Float for $name {
            const FORMAT: Format = $format;
            const FAMILY: Family = Family::$family;

            #[inline]
            fn of_bits(bits: u64) -> $name {
                $name(bits & u64::MAX >> (64 - Self::FORMAT.width()))
            }

            #[inline]
            fn bits(self) -> u64 {
                self.0
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &$name) -> bool {
                self.value() == other.value()
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &$name) -> Option<Ordering> {
                self.value().partial_cmp(&other.value())
            }
        }
    )*};
}

floats! {
    Real: Real, Format::ieee(11, 52);
    F16: HalfAndDouble, Format::ieee(5, 10);
    Bf16: Narrow, Format::ieee(8, 7);
    Fp8: Narrow, Format { specials: Specials::LastIsNan, ..Format::ieee(4, 3) };
    Bf8: Narrow, Format::ieee(5, 2);
    Fp6: Narrow, Format { specials: Specials::None, ..Format::ieee(2, 3) };
    Bf6: Narrow, Format { specials: Specials::None, ..Format::ieee(3, 2) };
    Fp4: Narrow, Format { specials: Specials::None, ..Format::ieee(2, 1) };
}
