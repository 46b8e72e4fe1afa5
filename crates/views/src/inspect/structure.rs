//! The bits of a descriptor, two dwords at a time.

use gfxasm_codec::diagnostic::Span;
use gfxasm_isa::{Field, KernelField};

use super::fields::{Region, split_word};
use super::inspection::{BitField, FieldRole};

/// As the two dwords of an instruction.
pub(crate) const ROW_BYTES: usize = 8;

/// What a diagram shows of a field, and the text that sets it.
pub(crate) type Label = (String, FieldRole, Option<Span>);

/// Those of a field's bits that lie in the dword at a byte.
fn bits_in(field: &KernelField, byte: usize) -> Option<Field> {
    let (start, low) = (8 * byte, usize::from(field.low));
    let (from, to) = (low.max(start), (low + usize::from(field.width)).min(start + 32));
    (from < to).then(|| Field::bits((from % (8 * ROW_BYTES)) as u8, (to - from) as u8))
}

pub(crate) fn is_in_row(field: &KernelField, start: usize) -> bool {
    bits_in(field, start).or(bits_in(field, start + 4)).is_some()
}

/// The row at the byte `start`. Bits that no field has are called `spare`.
pub(crate) fn row_words(
    fields: &[&'static KernelField],
    (bytes, start): (&[u8], usize),
    spare: &'static str,
    label: &dyn Fn(&KernelField) -> Label,
) -> Vec<Vec<BitField>> {
    let word = |(at, &dword): (usize, &[u8; 4])| {
        let region = |field: &&KernelField| {
            let (bits, (value, role, span)) = (bits_in(field, start + 4 * at)?, label(field));
            Some(Region::new(field.name, bits, value, role).at(span))
        };
        let with_caption = |bits: BitField| {
            let owner = fields.iter().find(|field| field.name == bits.name);
            BitField { short: owner.map_or("", |field| field.short), ..bits }
        };
        let regions = Vec::from_iter(fields.iter().filter_map(region));
        split_word(u32::from_le_bytes(dword), at, &regions, spare).into_iter().map(with_caption).collect()
    };
    bytes[start..][..ROW_BYTES].as_chunks().0.iter().enumerate().map(word).collect()
}
