//! A list of numbers that goes on for ever: repeated, continued, or drawn at random.

use fastrand::Rng;

use super::number::{Class, Type, integer};

const CONTINUES: &str = "...";
const RANDOM: &str = "random";

#[derive(Clone, Debug)]
pub struct List {
    pub element: Type,
    given: Vec<u64>,
    rest: Rest,
}

#[derive(Clone, Copy, Debug)]
enum Rest {
    Repeated,
    /// With the difference between each two. It wraps around.
    Integers(u64),
    /// With the last that was given, and the difference.
    Floats(f64, f64),
    Random,
}

impl List {
    pub fn parse(text: &str, element: Type) -> Result<List, String> {
        if text.trim() == RANDOM {
            return Ok(List { element, given: Vec::new(), rest: Rest::Random });
        }
        let mut words = Vec::from_iter(text.split(',').map(str::trim));
        let continues = words.pop_if(|last| *last == CONTINUES).is_some();
        let given = words.iter().map(|word| element.parse(word)).collect::<Result<Vec<_>, _>>()?;
        let rest = match given[..] {
            _ if !continues => Rest::Repeated,
            [.., _, _] if element.is_float() => {
                // The text is more exact than its bits, and an error in the difference would add up.
                let exact = |at: usize| words[at].parse().unwrap_or_else(|_| element.to_float(given[at]));
                let (before, last) = (exact(given.len() - 2), exact(given.len() - 1));
                Rest::Floats(last, last - before)
            }
            [.., before, last] => Rest::Integers(last.wrapping_sub(before)),
            _ => return Err(format!("`{CONTINUES}` needs two numbers in front of it")),
        };
        Ok(List { element, given, rest })
    }

    /// The type of a list that names none: a float if any of its numbers is not whole.
    pub fn implied_type(text: &str, bytes: usize) -> Type {
        let is_whole = |word: &str| integer(word).is_some() || [CONTINUES, RANDOM].contains(&word);
        let is_float = bytes > 1 && !text.split(',').map(str::trim).all(is_whole);
        Type::new(if is_float { Class::Float } else { Class::Bits }, bytes)
    }

    /// How many numbers the text has.
    pub fn given(&self) -> usize {
        self.given.len()
    }

    /// The bits of each number. Random floats lie from 0 to 1.
    pub fn numbers(&self, seed: u64) -> impl Iterator<Item = u64> {
        let (mut random, element) = (Rng::with_seed(seed), self.element);
        (0..).map(move |index: usize| {
            let beyond = (index + 1).saturating_sub(self.given.len());
            let bits = match self.rest {
                Rest::Repeated => self.given[index % self.given.len()],
                _ if beyond == 0 => self.given[index],
                Rest::Integers(step) => {
                    self.given[index - beyond].wrapping_add(step.wrapping_mul(beyond as u64))
                }
                Rest::Floats(last, step) => element.of_float(last + step * beyond as f64),
                Rest::Random if element.is_float() => element.of_float(random.f64()),
                Rest::Random => random.u64(..),
            };
            bits & element.mask()
        })
    }

    /// The first numbers, as they lie in memory.
    pub fn bytes(&self, count: usize, seed: u64) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count * self.element.bytes);
        self.numbers(seed)
            .take(count)
            .for_each(|bits| bytes.extend(&bits.to_le_bytes()[..self.element.bytes]));
        bytes
    }

    /// The first dwords that it gives registers. A narrow number has one to itself, unless it is packed.
    pub fn dwords(&self, count: usize, seed: u64) -> Vec<u32> {
        if self.element.bytes < 4 && !self.element.is_packed {
            return self.numbers(seed).take(count).map(|bits| self.element.extended(bits) as u32).collect();
        }
        let bytes = self.bytes((4 * count).div_ceil(self.element.bytes), seed);
        bytes.as_chunks().0.iter().take(count).copied().map(u32::from_le_bytes).collect()
    }
}
