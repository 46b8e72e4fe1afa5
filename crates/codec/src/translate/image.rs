//! Carries an image address. GFX10 names the dimension in the instruction, and earlier processors
//! take it from the descriptor, with only `da` to say that the image is an array.

use gfxasm_isa::{DIMENSIONS, ImageAddress, Symbol, VECTOR_CODE};

use super::adaptation::Adaptation;
use super::missing::MissingReason;
use super::transfer::{Transfer, TransferResult};
use crate::instruction::{address_dwords, address_exists};
use crate::registers;

/// A two-dimensional image, which most are, has this many gradients.
const PLANE_GRADIENTS: u8 = 4;

impl Transfer<'_> {
    pub(super) fn image_address(&mut self, was: &ImageAddress, address: &ImageAddress) -> TransferResult {
        let source = self.source;
        if was.dim.exists() != address.dim.exists() && was.has_gradients() && self.get(was.a16) != 0 {
            return Err(MissingReason::HalfGradients);
        }
        let (least, _) = address_dwords(was, &source.instruction.words, source.target);
        let dwords = match (was.dim.exists(), address.dim.exists()) {
            (false, true) => self.assume_dimension(was, address)?,
            (true, false) => self.drop_dimension(was, address).map(|()| least)?,
            _ => source.address_dwords.unwrap_or(least),
        };
        if !address.dim.exists() {
            // Older syntax has no address longer than that of a volume, or than four registers.
            let (least, most) = address_dwords(address, &self.words, self.target);
            self.address_dwords =
                Some(if was.dim.exists() { dwords.clamp(least, most.max(4)) } else { dwords });
        }
        let runs = was.entries(&source.instruction.words, dwords);
        let registers: Vec<u32> =
            runs.flat_map(|(named, size)| (self.get(named.field)..).take(size.into())).collect();
        let is_tuple = |registers: &[u32]| registers.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        if address.nsa.exists() && (self.get(was.nsa) != 0 || !is_tuple(&registers)) {
            address.nsa.set(&mut self.words, 1);
            let entries = address.entries(&self.words, dwords).count();
            address.nsa.set(&mut self.words, address.extra_dwords(entries));
        }
        if address.dim.exists() && !address_exists(address, dwords, address.is_listed(&self.words)) {
            return Err(MissingReason::Form);
        }
        let file = registers::file_at(VECTOR_CODE, false, self.target).ok_or(MissingReason::Invalid)?;
        let mut rest = registers.as_slice();
        for (named, size) in address.entries(&self.words, dwords) {
            let run = rest.split_off(..usize::from(size)).filter(|run| is_tuple(run));
            let first = run.ok_or(MissingReason::ScatteredAddress)?[0];
            let size = self.address_dwords.unwrap_or(size);
            self.tuple(file, first as u16, size, size)?;
            named.field.set(&mut self.words, first);
        }
        Ok(())
    }

    /// Takes the usual dimension whose address is as long as the written one, and failing that a plane.
    fn assume_dimension(&mut self, was: &ImageAddress, address: &ImageAddress) -> TransferResult<u8> {
        let is_array = self.get(was.array) != 0;
        let size = |dimension: &Symbol| {
            let mut words = self.words;
            address.dim.set(&mut words, dimension.value);
            address_dwords(address, &words, self.target).0
        };
        let written = self.source.address_dwords.filter(|_| self.source.knows_address);
        let usual =
            DIMENSIONS.on(self.target.processor).filter(|one| one.is_usual && one.is_array == is_array);
        let likeliest =
            usual.min_by_key(|one| (Some(size(one)) != written, one.counts[1] != PLANE_GRADIENTS));
        let dimension = likeliest.ok_or(MissingReason::Form)?;
        let dwords = size(dimension);
        address.dim.set(&mut self.words, dimension.value);
        self.note(Adaptation::AssumedDimension(dimension.name));
        Ok(dwords)
    }

    fn drop_dimension(&mut self, was: &ImageAddress, address: &ImageAddress) -> TransferResult {
        let dimension = DIMENSIONS
            .by_value(self.get(was.dim), self.source.target.processor)
            .ok_or(MissingReason::Invalid)?;
        address.array.set(&mut self.words, u32::from(dimension.is_array));
        self.note(Adaptation::DroppedDimension { name: dimension.name, is_array: dimension.is_array });
        Ok(())
    }
}
