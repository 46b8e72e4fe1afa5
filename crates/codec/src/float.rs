//! Decimal floats, read and written exactly.
//!
//! The standard library's tables for this would be a twentieth of the wasm. The compact parsers on
//! offer round some near-ties the wrong way, so this one divides in full, and its tests hold it to
//! the standard library's answers.

use arrayvec::ArrayVec;

/// No tie between two floats has more digits, so later ones only break a tie.
const MOST_DIGITS: i32 = 800;
/// Ten to this power is beyond every float, either way.
const OUT_OF_RANGE: i32 = 330;
/// The highest power of five in one limb.
const FIVES: i32 = 13;

/// The nearest value to unsigned text such as `1`, `1.5`, `.5` or `2.e-3`.
pub fn parse_f64(text: &str) -> Option<f64> {
    Some(f64::from_bits(Decimal::read(text)?.round(11, 52)))
}

pub fn parse_f32(text: &str) -> Option<f32> {
    Some(f32::from_bits(Decimal::read(text)?.round(8, 23) as u32))
}

/// The shortest text that reads back as this value, with the point that LLVM needs to see a float.
pub fn shortest(value: impl ryu::Float) -> String {
    match ryu::Buffer::new().format(value) {
        text if text.contains('.') => text.to_owned(),
        text => text.replace('e', ".0e"),
    }
}

/// A whole number times a power of ten.
#[derive(Default)]
struct Decimal {
    /// The lowest first, with no zeros at the top.
    limbs: ArrayVec<u32, 100>,
    digits: i32,
    power: i32,
    /// Whether the true value is a little more than the limbs say.
    is_cut: bool,
}

impl Decimal {
    fn read(text: &str) -> Option<Decimal> {
        let (mut number, mut rest) = (Decimal::default(), text.as_bytes());
        let (mut has_point, mut has_digits) = (false, false);
        while let [byte @ (b'0'..=b'9' | b'.'), after @ ..] = rest {
            rest = after;
            if *byte != b'.' {
                has_digits = true;
                number.add_digit(byte - b'0');
                number.power -= i32::from(has_point);
            } else if std::mem::replace(&mut has_point, true) {
                return None;
            }
        }
        number.power += match rest {
            [] => 0,
            [b'e' | b'E', b'-', digits @ ..] => -exponent(digits)?,
            [b'e' | b'E', b'+', digits @ ..] | [b'e' | b'E', digits @ ..] => exponent(digits)?,
            _ => return None,
        };
        has_digits.then_some(number)
    }

    fn add_digit(&mut self, digit: u8) {
        if self.digits == MOST_DIGITS {
            self.is_cut |= digit != 0;
            self.power += 1;
        } else {
            self.multiply_and_add(10, digit.into());
            self.digits += i32::from(!self.limbs.is_empty());
        }
    }

    fn multiply_and_add(&mut self, factor: u32, mut carry: u32) {
        for limb in &mut self.limbs {
            let product = u64::from(*limb) * u64::from(factor) + u64::from(carry);
            (*limb, carry) = (product as u32, (product >> 32) as u32);
        }
        if carry != 0 {
            self.limbs.push(carry);
        }
    }

    fn divide(&mut self, divisor: u32) {
        let mut remainder = 0;
        for limb in self.limbs.iter_mut().rev() {
            let part = remainder << 32 | u64::from(*limb);
            (*limb, remainder) = ((part / u64::from(divisor)) as u32, part % u64::from(divisor));
        }
        self.is_cut |= remainder != 0;
        if self.limbs.last() == Some(&0) {
            self.limbs.pop();
        }
    }

    /// The top 64 bits, and the power of two that the highest of them stands for.
    fn in_binary(&mut self) -> (u64, i32) {
        // Ten is five times two. A five takes under 7/3 bits, and three limbs must be left.
        let (mut fives, mut twos) = (self.power, self.power);
        while (self.limbs.len() as i32) < 4 + (-self.power).max(0) * 7 / (3 * 32) {
            self.limbs.insert(0, 0);
            twos -= 32;
        }
        while fives != 0 {
            let step = fives.clamp(-FIVES, FIVES);
            let factor = 5u32.pow(step.unsigned_abs());
            if step > 0 {
                self.multiply_and_add(factor, 0)
            } else {
                self.divide(factor)
            }
            fives -= step;
        }
        let [ref lower @ .., third, second, first] = self.limbs[..] else { return (0, 0) };
        let (zeros, third) = (first.leading_zeros(), u64::from(third) << first.leading_zeros());
        self.is_cut |= third as u32 != 0 || lower.iter().any(|&limb| limb != 0);
        let top = (u64::from(first) << 32 | u64::from(second)) << zeros | third >> 32;
        (top, twos + 32 * self.limbs.len() as i32 - 1 - zeros as i32)
    }

    /// The bits of the nearest float of that format, or of the even one in a tie.
    fn round(mut self, exponent_bits: u32, fraction_bits: u32) -> u64 {
        let infinity = ((1 << exponent_bits) - 1) << fraction_bits;
        if self.limbs.is_empty() || self.digits + self.power < -OUT_OF_RANGE {
            return 0;
        } else if self.digits + self.power > OUT_OF_RANGE {
            return infinity;
        }
        let (top, exponent) = self.in_binary();
        let above_least = exponent + (1 << (exponent_bits - 1)) - 2;
        // A denormal keeps fewer bits. One more bit than the float's is kept, for rounding.
        let shift = 62 - fraction_bits + (-above_least).max(0) as u32;
        let Some(kept) = top.checked_shr(shift) else { return 0 };
        let rounds_up = kept & 1 != 0 && (kept & 2 != 0 || self.is_cut || kept << shift != top);
        // A normal number's leading one carries into the exponent.
        infinity.min(((above_least.max(0) as u64) << fraction_bits) + (kept >> 1) + u64::from(rounds_up))
    }
}

/// Stops growing far beyond where any input's digits could make up for it.
fn exponent(digits: &[u8]) -> Option<i32> {
    let add = |size: i32, digit: &u8| {
        digit.is_ascii_digit().then(|| (10 * size + i32::from(digit - b'0')).min(200_000_000))
    };
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str) {
        let standard = Some(text).filter(|text| !text.starts_with('+'));
        assert_eq!(parse_f64(text), standard.and_then(|text| text.parse().ok()), "{text}");
        assert_eq!(parse_f32(text), standard.and_then(|text| text.parse().ok()), "{text}");
    }

    #[test]
    fn edges() {
        let edges = "0 0.0e999999999999 1e999999999999 1e-999999999999 1.7976931348623158e308 1.7976931348623159e308 \
            2.4703282292062327e-324 2.4703282292062328e-324 2.2250738585072011e-308 3.4028235e38 3.4028236e38 7.0064923e-46 \
            7.0064924e-46 . e5 1e 1e+ 1..2 1e5.0";
        edges.split(' ').for_each(check);
        for power in -1200..400 {
            check(&format!("{}e{power}", "9".repeat(900)));
            check(&format!("1e{power}"));
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(2000))]

        #[test]
        fn any_text(text in "[0-9]{0,25}\\.?0{0,9}[0-9]{0,40}([eE][-+]?[0-3]?[0-9]{0,2})?|[0-9.e+x]{0,6}") {
            check(&text);
        }

        #[test]
        fn ties_and_their_neighbours(narrow in 0..0x7f7f_ffffu32, wide in 1u128 << 52..1 << 53, scale in 0..70u32, zeros in 0..900usize) {
            let middle = (f64::from(f32::from_bits(narrow)) + f64::from(f32::from_bits(narrow + 1))) / 2.0;
            let (tie, zeros): (u128, _) = ((2 * wide + 1) << scale, "0".repeat(zeros));
            for text in [format!("{middle:.160}"), format!("{middle:.160}{zeros}1"), format!("{tie}.{zeros}"), format!("{tie}.{zeros}1"), format!("{}.999", tie - 1)] {
                check(&text);
            }
        }

        #[test]
        fn reads_back_what_it_writes(bits in 0..0x7ff0_0000_0000_0000u64, cut in 0..64) {
            let value = f64::from_bits(bits >> cut);
            assert!(shortest(value).contains('.'));
            assert_eq!(parse_f64(&shortest(value)), Some(value));
        }
    }
}
