//! The text of instructions that have just been printed, in a table that fits the processor's cache.
//!
//! Code repeats itself: in a compiler's output, nearly half of the instructions have just come before.

use gfxasm_codec::decode::text::Text;

/// An odd number near 2^64 over the golden ratio, which spreads keys over the high bits of a product.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

const CODE_BYTES_PER_SLOT: usize = 64;
/// More would find little more, and miss the processor's cache.
const MOST_SLOTS: usize = 8192;
/// What is left of a cache line. Longer texts are rare.
const TEXT_BYTES: usize = 54;

/// An instruction has one slot, which the next that falls there takes over. Their count is a power of two.
pub(super) struct PrintedTexts(Vec<Slot>);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Slot {
    bits: u64,
    /// Zero while the slot is empty.
    dwords: u8,
    length: u8,
    text: [u8; TEXT_BYTES],
}

impl PrintedTexts {
    pub fn new(code_bytes: usize) -> PrintedTexts {
        let count = (code_bytes / CODE_BYTES_PER_SLOT).min(MOST_SLOTS).next_power_of_two();
        PrintedTexts(vec![Slot { bits: 0, dwords: 0, length: 0, text: [0; TEXT_BYTES] }; count])
    }

    /// The slot for an instruction's words.
    pub fn slot(&mut self, words: &[u32]) -> &mut Slot {
        let place = (ends(words).wrapping_mul(MIXER) >> 48) as usize & (self.0.len() - 1);
        &mut self.0[place]
    }
}

impl Slot {
    pub fn holds(&self, words: &[u32]) -> bool {
        (self.bits == ends(words)) & (usize::from(self.dwords) == words.len())
    }

    pub fn repeat(&self, out: &mut Text) {
        out.push_first(&self.text, self.length.into());
    }

    /// Takes the text from `start` on, unless it or the instruction is too long.
    pub fn keep(&mut self, words: &[u32], out: &mut Text, start: usize) {
        let length = out.len() - start;
        if words.len() <= 2 && length <= TEXT_BYTES {
            (self.bits, self.dwords, self.length) = (ends(words), words.len() as u8, length as u8);
            out.copy_since(start, &mut self.text);
        }
    }
}

/// The first and the last dword, which are all that a kept instruction has.
fn ends(words: &[u32]) -> u64 {
    u64::from(words[0]) | u64::from(words[words.len() - 1]) << 32
}
