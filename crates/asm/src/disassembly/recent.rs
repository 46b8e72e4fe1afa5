//! The text of the latest instructions, in a table that fits the processor's cache.
//!
//! Code repeats itself: in a compiler's output, nearly half of the instructions have just come before.

use gfxasm_codec::decode::pen::Pen;
use gfxasm_codec::decode::text::Text;
use gfxasm_codec::slots::{MIXER, recent_count};

const CODE_BYTES_PER_SLOT: usize = 64;
/// What is left of a cache line. Longer texts are rare.
const TEXT_BYTES: usize = 54;

/// An instruction has one slot, which the next that falls there takes over. Their count is a power of two.
pub(super) struct Recent(Vec<Slot>);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Slot {
    bits: u64,
    /// Zero while the slot is empty.
    size: u8,
    length: u8,
    text: [u8; TEXT_BYTES],
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    /// An instruction's first two dwords, with zeros past its end.
    bits: u64,
    /// In bytes.
    size: u8,
}

impl Key {
    /// For the instruction of `size` bytes that `bits` start with.
    #[inline(always)]
    pub fn new(bits: u64, size: usize) -> Key {
        Key { bits: std::hint::select_unpredictable(size == 4, bits as u32 as u64, bits), size: size as u8 }
    }
}

impl Recent {
    pub fn new(code_bytes: usize) -> Recent {
        let count = recent_count(code_bytes, CODE_BYTES_PER_SLOT);
        Recent(vec![Slot { bits: 0, size: 0, length: 0, text: [0; TEXT_BYTES] }; count])
    }

    #[inline(always)]
    pub fn slot(&mut self, key: Key) -> &mut Slot {
        let slots = self.0.as_mut_slice();
        &mut slots[(key.bits.wrapping_mul(MIXER) >> 48) as usize & (slots.len() - 1)]
    }
}

impl Slot {
    /// Writes the instruction's text, if this slot has it.
    #[inline(always)]
    pub fn recall(&self, key: Key, pen: &mut Pen) -> bool {
        let is_held = self.bits == key.bits && self.size == key.size;
        if is_held {
            pen.push_first(&self.text, self.length);
        }
        is_held
    }

    /// Takes the text from `start` on, unless it is too long or the key lacks some of the instruction.
    #[inline(always)]
    pub fn keep(&mut self, key: Key, text: &Text, start: usize) {
        if let (4 | 8, Some((padded, length))) = (key.size, text.padded_since(start)) {
            self.text = *padded;
            (self.bits, self.size, self.length) = (key.bits, key.size, length);
        }
    }
}
