//! Sets of bits in an instruction, as the tables are worked out with them.

use std::fmt;

use crate::source::{Result, number};

const MAX_DWORDS: usize = 5;
/// How many runs of adjacent bits a field of `gfxasm-isa` can have.
const MAX_RUNS: usize = 3;

pub type Words = [u32; MAX_DWORDS];

/// The position of each bit of a value, lowest first. It displays as the source of a `Field`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Field {
    positions: [u8; 32],
    width: u8,
}

impl Field {
    pub fn of(positions: &[u8]) -> Result<Field> {
        let mut field = Field { width: positions.len() as u8, ..Field::default() };
        field
            .positions
            .get_mut(..positions.len())
            .ok_or("a field has at most 32 bits")?
            .copy_from_slice(positions);
        if field.runs().count() > MAX_RUNS {
            return Err(format!("a field has at most {MAX_RUNS} pieces"));
        }
        Ok(field)
    }

    /// `7`, `15:8`, or several of those joined by commas, lowest part of the value first.
    /// `-` has no bits.
    pub fn parse(text: &str) -> Result<Field> {
        let mut positions = Vec::new();
        for part in text.split(',').filter(|part| *part != "-") {
            let (low, high) = bit_range(part)?;
            positions.extend((low..=high).map(|bit| bit as u8));
        }
        Field::of(&positions)
    }

    pub fn shifted(self, bits: u8) -> Result<Field> {
        Field::of(&self.positions().iter().map(|at| at + bits).collect::<Vec<u8>>())
    }

    pub fn dword(index: u8) -> Field {
        Field { positions: std::array::from_fn(|bit| 32 * index + bit as u8), width: 32 }
    }

    pub fn positions(&self) -> &[u8] {
        &self.positions[..usize::from(self.width)]
    }

    pub fn exists(&self) -> bool {
        self.width != 0
    }

    pub fn width(&self) -> u32 {
        self.width.into()
    }

    pub fn max(&self) -> u32 {
        ((1u64 << self.width) - 1) as u32
    }

    pub fn get(&self, words: &Words) -> u32 {
        self.positions()
            .iter()
            .rev()
            .fold(0, |value, &at| value << 1 | words[usize::from(at / 32)] >> (at % 32) & 1)
    }

    /// Stores the low bits of `value`.
    pub fn set(&self, words: &mut Words, value: u32) {
        for (bit, &at) in self.positions().iter().enumerate() {
            let word = &mut words[usize::from(at / 32)];
            *word = *word & !(1 << (at % 32)) | (value >> bit & 1) << (at % 32);
        }
    }

    pub fn overlaps(&self, other: &Field) -> bool {
        self.positions().iter().any(|at| other.positions().contains(at))
    }

    /// Adjacent bits within one dword.
    fn runs(&self) -> impl Iterator<Item = &[u8]> {
        self.positions().chunk_by(|&below, &bit| below + 1 == bit && bit % 32 != 0)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let runs: Vec<(u8, usize)> = self.runs().map(|run| (run[0], run.len())).collect();
        match runs[..] {
            [] => write!(formatter, "Field::ABSENT"),
            [(low, width)] => write!(formatter, "Field::bits({low}, {width})"),
            _ => write!(formatter, "Field::pieces(&{runs:?})"),
        }
    }
}

/// The low and the high end of `15:8` or `7`.
pub fn bit_range(text: &str) -> Result<(usize, usize)> {
    let (high, low) = text.split_once(':').unwrap_or((text, text));
    let (low, high) = (number(low)? as usize, number(high)? as usize);
    if low <= high && high < 32 * MAX_DWORDS {
        Ok((low, high))
    } else {
        Err(format!("`{text}` is not high:low"))
    }
}

#[test]
fn a_field_in_pieces_holds_one_value() {
    let (field, mut words) = (Field::parse("3:0,47:46").unwrap(), Words::default());
    field.set(&mut words, 0b10_0101);
    assert_eq!((words, field.get(&words), field.max()), ([5, 0x8000, 0, 0, 0], 0b10_0101, 63));
    assert_eq!(field.to_string(), "Field::pieces(&[(0, 4), (46, 2)])");
    assert!(
        Field::parse("0,2,4,6").is_err() && Field::parse("32:0").is_err() && Field::parse("0:1").is_err()
    );
}
