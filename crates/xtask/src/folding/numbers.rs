//! The types of LLVM IR, and values of them that are worth trying.

use anyhow::{Context, Result};
use fastrand::Rng;

/// The name of each float type, its bits, and those of its fraction.
const FLOATS: [(&str, u32, u32); 4] =
    [("half", 16, 10), ("bfloat", 16, 7), ("float", 32, 23), ("double", 64, 52)];

pub struct Type {
    pub name: String,
    pub bits: u32,
    fraction_bits: Option<u32>,
}

impl Type {
    pub fn named(name: &str) -> Result<Type> {
        let float = FLOATS.iter().find(|float| float.0 == name);
        let bits = float.map(|float| float.1).or_else(|| name.strip_prefix('i')?.parse().ok());
        let bits = bits.with_context(|| format!("there is no type `{name}`"))?;
        Ok(Type { name: name.to_owned(), bits, fraction_bits: float.map(|float| float.2) })
    }

    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// The value in IR, without its type.
    pub fn constant(&self, bits: u64) -> String {
        let integer = bits as i64;
        if self.fraction_bits.is_some() {
            format!("bitcast (i{} {integer} to {})", self.bits, self.name)
        } else {
            integer.to_string()
        }
    }

    /// Ends of ranges, small numbers, numbers with few digits, which give ties, and any bits.
    pub fn sample(&self, dice: &mut Rng) -> u64 {
        let (sign, any) = (1u64 << (self.bits - 1), dice.u64(..) & self.mask());
        let Some(fraction_bits) = self.fraction_bits else {
            let edges = [0, 1, sign - 1, sign, self.mask()];
            let kinds = [
                edges[dice.usize(..5)],
                dice.u64(..70),
                dice.i64(-160..0) as u64,
                any & 0x0f0f_0f0f,
                any >> dice.u32(..self.bits),
                any,
            ];
            return kinds[dice.usize(..kinds.len())] & self.mask();
        };
        let unit = 1 << fraction_bits;
        let (infinity, one) = (sign - unit, sign / 2 - unit);
        let edges =
            [0, 1, unit - 1, unit, one - 1, one, infinity - 1, infinity, infinity + 1, infinity + unit / 2];
        let moderate = one - 12 * unit + dice.u64(..26 * unit);
        let short = moderate >> (fraction_bits - 3) << (fraction_bits - 3);
        [edges[dice.usize(..edges.len())], moderate, short, any][dice.usize(..4)] | (any & sign)
    }

    /// The bits without the sign, the least normal number and infinity, for a float.
    fn float(&self, bits: u64) -> Option<[u64; 3]> {
        let (sign, unit) = (1 << (self.bits - 1), 1 << self.fraction_bits?);
        Some([bits & (sign - 1), unit, sign - unit])
    }

    pub fn is_nan(&self, bits: u64) -> bool {
        self.float(bits).is_some_and(|[magnitude, _, infinity]| magnitude > infinity)
    }

    pub fn is_left_out(&self, filter: &str, bits: u64) -> bool {
        self.float(bits).is_some_and(|[magnitude, unit, _]| match filter {
            "normal" => (1..unit).contains(&magnitude),
            "quiet" => self.is_nan(bits) && bits & (unit / 2) == 0,
            "numbers" => self.is_nan(bits),
            "nonzero" => magnitude == 0,
            _ => false,
        })
    }
}
