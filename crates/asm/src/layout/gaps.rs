//! The sizes and the bytes of rows that layout fills.

use gfxasm_codec::Target;

use crate::parsed::{Extent, Gap, Pattern};

impl Gap {
    /// `last` is its size in the pass before.
    pub(super) fn size(&self, offset: u64, amount: i64, last: u64) -> Result<u64, String> {
        let unit = match self.pattern {
            Pattern::Value { size, .. } => u64::from(size),
            Pattern::Padding => 1,
        };
        match self.extent {
            Extent::Repeat(_) => {
                let count = u64::try_from(amount).map_err(|_| format!("the count is negative: {amount}"))?;
                Ok(count.saturating_mul(unit))
            }
            Extent::UpTo(_) => u64::try_from(amount.saturating_sub(offset as i64))
                .map_err(|_| format!("cannot go back to offset {amount} from offset {offset}")),
            // It never shrinks, or two of them could take turns for ever.
            Extent::Leb { is_signed, .. } => Ok(leb128(amount, is_signed, last as usize).len() as u64),
            Extent::Align { boundary, most } => match offset.next_multiple_of(boundary) - offset {
                size if size > most => Ok(0),
                size if size % unit == 0 => Ok(size),
                size => Err(format!("{size} bytes of padding cannot be made of {unit}-byte values")),
            },
        }
    }

    pub(super) fn write(&self, amount: i64, length: usize, target: Target, bytes: &mut Vec<u8>) {
        match self.extent {
            Extent::Leb { is_signed, .. } => bytes.extend(leb128(amount, is_signed, length)),
            _ => self.pattern.write(length, target, bytes),
        }
    }
}

impl Pattern {
    pub(super) fn write(self, length: usize, target: Target, bytes: &mut Vec<u8>) {
        let end = bytes.len() + length;
        let (value, size) = match self {
            Pattern::Value { value, size } => (value, usize::from(size)),
            Pattern::Padding => {
                bytes.resize(bytes.len() + length % 4, 0);
                (u64::from(target.padding_word()), 4)
            }
        };
        bytes.reserve(length + size);
        let start = bytes.len();
        bytes.extend_from_slice(&value.to_le_bytes()[..size]);
        while bytes.len() < end {
            bytes.extend_from_within(start..bytes.len().min(start + end - bytes.len()));
        }
        bytes.truncate(end);
    }
}

/// A number with seven bits to each byte, padded to at least `length` bytes.
pub(crate) fn leb128(value: i64, is_signed: bool, length: usize) -> Vec<u8> {
    let mut value = if is_signed { i128::from(value) } else { i128::from(value as u64) };
    let mut bytes = Vec::new();
    loop {
        let low = value as u8 & 0x7f;
        value >>= 7;
        let sign = if is_signed && low & 0x40 != 0 { -1 } else { 0 };
        let is_last = value == sign && bytes.len() + 1 >= length;
        bytes.push(if is_last { low } else { low | 0x80 });
        if is_last {
            return bytes;
        }
    }
}
