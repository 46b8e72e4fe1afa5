//! Carries packed operands, swizzles and buffer formats.

use gfxasm_isa::{DATA_FORMATS, NUMBER_FORMATS, Packed, SWIZZLE_MODES, UNIFIED_FORMATS};

use super::adaptation::Adaptation;
use super::missing::MissingReason;
use super::transfer::{Transfer, TransferResult};
use crate::packed::{self, buffer_format, carry_symbol, carry_symbol_or_number};

impl Transfer<'_> {
    pub(super) fn packed(&mut self, packed: &Packed, bits: u32) -> TransferResult<u32> {
        Ok(packed::carry(packed, bits, self.processors(), |change| self.note(Adaptation::Count(change)))?)
    }

    /// Later modes took bit patterns that earlier processors read as a quad permutation.
    pub(super) fn swizzle(&self, packed: u32) -> TransferResult<u32> {
        let modes = [self.source.target, self.target].map(|target| {
            let selected =
                SWIZZLE_MODES.on(target.processor).filter(|mode| packed & mode.value == mode.value);
            selected.max_by_key(|mode| mode.value)
        });
        match modes {
            [Some(was), Some(mode)] if was.value > mode.value => {
                Err(MissingReason::Symbol(&SWIZZLE_MODES, was))
            }
            [Some(was), Some(mode)] if was.value < mode.value => Err(MissingReason::Redefined(mode)),
            _ => Ok(packed),
        }
    }

    pub(super) fn buffer_format(
        &mut self,
        format: u32,
        was_unified: bool,
        unified: bool,
    ) -> TransferResult<u32> {
        let carried = match (was_unified, unified) {
            (true, true) => return Ok(carry_symbol_or_number(format, &UNIFIED_FORMATS, self.processors())?),
            (false, false) => {
                let [data, number] = buffer_format::split(format);
                return Ok(buffer_format::join([
                    carry_symbol(data, &DATA_FORMATS, self.processors())?,
                    carry_symbol(number, &NUMBER_FORMATS, self.processors())?,
                ]));
            }
            // Zero is the invalid format in both numberings.
            _ if format == 0 => return Ok(0),
            (false, true) => buffer_format::unify(buffer_format::split(format), self.target),
            (true, false) => self.split_format(format),
        };
        let format = carried.ok_or(MissingReason::BufferFormat)?;
        self.note(Adaptation::BufferFormat { format, unified });
        Ok(format)
    }

    fn split_format(&self, format: u32) -> Option<u32> {
        let (data, number) =
            UNIFIED_FORMATS.by_value(format, self.source.target.processor)?.name.rsplit_once('_')?;
        let processor = self.target.processor;
        Some(buffer_format::join([
            DATA_FORMATS.by_name(data, processor)?.value,
            NUMBER_FORMATS.by_name(number, processor)?.value,
        ]))
    }
}
