//! The addresses of image instructions.

use crate::field::{Field, Words};
use crate::format::NamedField;

#[derive(Debug)]
pub struct ImageAddress {
    /// In their order in the registers.
    pub parts: &'static [AddressPart],
    /// Its size does not depend on the image, as a ray's does not.
    pub is_fixed: bool,
    /// In a list, each part is one entry, and not each register.
    pub by_part: bool,
    pub sampled: bool,
    /// Where this is absent, the image's descriptor gives the dimension and so the size.
    pub dim: Field,
    /// Says, in place of `dim`, whether the image is an array.
    pub array: Field,
    pub a16: Field,
    /// Counts the extra dwords of a scattered address.
    pub nsa: Field,
    /// The field for each entry of a list. The first also holds a tuple, and the last all that is left.
    pub registers: &'static [NamedField],
}

/// Values that start in a register of their own.
#[derive(Debug)]
pub struct AddressPart {
    pub name: &'static str,
    /// What it has more of in an image of more dimensions.
    pub growth: Option<Growth>,
    /// How many values it has besides those.
    pub values: u8,
    pub packing: Packing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    Coordinates,
    /// The gradients in one of the two directions.
    Slopes,
}

/// When two 16-bit values share a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Never,
    WithA16,
    Always,
    /// With `a16`, its values share the registers of the part before.
    IntoPrevious,
}

impl ImageAddress {
    /// The size for a dimension with so many coordinates and gradients.
    pub fn dwords(&self, counts: [u8; 2], a16: bool) -> u8 {
        self.parts.iter().map(|part| part.dwords(counts, a16)).sum()
    }

    /// The least size where the dimension is open: one register for coordinates, and one for gradients.
    pub fn least_dwords(&self) -> u8 {
        let leading =
            self.parts.iter().filter(|part| part.growth.is_none() && part.packing == Packing::Never);
        leading.map(|part| part.values).sum::<u8>() + 1 + u8::from(self.has_gradients())
    }

    pub fn has_gradients(&self) -> bool {
        self.parts.iter().any(|part| part.growth == Some(Growth::Slopes))
    }

    /// Whether the format has no other way than a list, in fields of its own.
    pub fn is_always_listed(&self) -> bool {
        !self.nsa.exists() && self.registers.len() > 1
    }

    pub fn is_listed(&self, words: &Words) -> bool {
        self.nsa.is_set(words) || self.is_always_listed()
    }

    /// The field and the size of each run of registers, in an address of so many dwords.
    pub fn entries(
        &self,
        words: &Words,
        dwords: u8,
    ) -> impl Iterator<Item = (&'static NamedField, u8)> + Clone + use<> {
        let fields = if self.is_listed(words) { self.registers } else { &self.registers[..1] };
        let (a16, by_part, mut left) = (self.a16.is_set(words), self.by_part, dwords);
        let mut parts = self.parts.iter().map(move |part| part.dwords([0, 0], a16)).filter(|&size| size > 0);
        fields.iter().enumerate().map_while(move |(index, named)| {
            let usual = if by_part { parts.next()? } else { 1 };
            let size = if index + 1 == fields.len() { left } else { usual.min(left) };
            left -= size;
            (size > 0).then_some((named, size))
        })
    }

    /// What `nsa` holds for a list of so many entries.
    pub fn extra_dwords(&self, registers: usize) -> u32 {
        let later = self.registers.iter().take(registers).skip(1);
        later.map(|named| named.field.width()).sum::<u32>().div_ceil(32)
    }

    /// The fields for the entries of a list in an instruction of that many dwords.
    pub fn registers_within(&self, dwords: u8) -> &'static [NamedField] {
        let count = self.registers.iter().take_while(|named| named.field.0[0].low / 32 < dwords).count();
        &self.registers[..count]
    }
}

impl AddressPart {
    pub fn dwords(&self, [coordinates, gradients]: [u8; 2], a16: bool) -> u8 {
        let values = self.values
            + match self.growth {
                None => 0,
                Some(Growth::Coordinates) => coordinates,
                Some(Growth::Slopes) => gradients / 2,
            };
        match (self.packing, a16) {
            (Packing::Always, _) | (Packing::WithA16, true) => values.div_ceil(2),
            (Packing::IntoPrevious, true) => 0,
            _ => values,
        }
    }
}
