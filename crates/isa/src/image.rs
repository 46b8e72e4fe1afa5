//! The addresses of image instructions.

use crate::field::Field;
use crate::format::NamedField;

#[derive(Debug)]
pub struct ImageAddress {
    /// In their order in the registers.
    pub parts: &'static [AddressPart],
    /// Its size does not depend on the image, as a ray's does not.
    pub is_fixed: bool,
    pub sampled: bool,
    /// Where this is absent, the image's descriptor gives the dimension and so the size.
    pub dim: Field,
    /// Says, in place of `dim`, whether the image is an array.
    pub array: Field,
    pub a16: Field,
    /// Counts the extra dwords of a scattered address.
    pub nsa: Field,
    /// The field for each register of a scattered address. The first also holds a tuple.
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

    /// What `nsa` holds for a scattered address of so many registers.
    pub fn extra_dwords(&self, registers: usize) -> u32 {
        let later = self.registers.iter().take(registers).skip(1);
        later.map(|named| named.field.width()).sum::<u32>().div_ceil(32)
    }

    /// The fields for single registers in an instruction of that many dwords.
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
        let is_packed = self.packing == Packing::Always || (self.packing == Packing::WithA16 && a16);
        if is_packed { values.div_ceil(2) } else { values }
    }
}
