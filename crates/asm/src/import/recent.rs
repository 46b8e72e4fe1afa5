//! The instructions of the latest statements, in a table that fits the processor's cache.
//!
//! Code repeats itself: in a compiler's output, nearly half of the instructions have just come before.

use gfxasm_codec::instruction::Instruction;
use gfxasm_codec::slots::{MIXER, recent_count};

const TEXT_BYTES_PER_SLOT: usize = 256;
/// A statement that is longer than so many times eight bytes is too rare to look for.
const TEXT_WORDS: usize = 6;

/// A statement's text, and then its tag and its length.
type Key = [u64; TEXT_WORDS + 1];

/// A statement has one slot, which the next that falls there takes over.
pub(super) struct Recent {
    /// Their count is a power of two.
    slots: Vec<(Key, Option<Instruction>)>,
    /// Some bits of the hash of each slot's key. They tell a new key with no wait for the slot.
    marks: Vec<u8>,
}

// The loops are plain, because the wasm is compiled for size and would call an iterator's methods.
impl Recent {
    pub fn new(text_bytes: usize) -> Recent {
        let count = recent_count(text_bytes, TEXT_BYTES_PER_SLOT);
        Recent { slots: vec![(Key::default(), None); count], marks: vec![0; count] }
    }

    /// A statement's instruction, or else any place to [`keep`](Self::keep) it before the next search.
    #[inline(always)]
    pub fn find(&mut self, tag: u16, text: &[u8]) -> Result<&Instruction, Option<usize>> {
        let Some(key) = key(tag, text) else { return Err(None) };
        let (marks, mut hash, mut at) = (self.marks.as_mut_slice(), 0u64, 0);
        while at <= TEXT_WORDS {
            hash = hash.rotate_left(11) ^ key[at];
            at += 1;
        }
        hash = (hash ^ hash >> 29).wrapping_mul(MIXER);
        let (place, mark) = ((hash >> 40) as usize & (marks.len() - 1), (hash >> 56) as u8);
        let (held, instruction) = &mut self.slots.as_mut_slice()[place];
        if marks[place] == mark {
            while at > 0 && held[at - 1] == key[at - 1] {
                at -= 1;
            }
            if at == 0 {
                return instruction.as_ref().ok_or(Some(place));
            }
        }
        (marks[place], *held, *instruction) = (mark, key, None);
        Err(Some(place))
    }

    #[inline(always)]
    pub fn keep(&mut self, place: usize, instruction: &Instruction) {
        self.slots.as_mut_slice()[place].1 = Some(*instruction);
    }
}

/// The words overlap where the text is short, so that no length takes a branch of its own.
#[inline(always)]
fn key(tag: u16, text: &[u8]) -> Option<Key> {
    if text.len() < 8 || text.len() > 8 * TEXT_WORDS {
        return None;
    }
    let (mut key, mut at) = ([u64::from(tag) << 8 | text.len() as u64; TEXT_WORDS + 1], 0);
    while at < TEXT_WORDS {
        let start = if 8 * at < text.len() - 8 { 8 * at } else { text.len() - 8 };
        key[at] = u64::from_le_bytes(*text.split_at(start).1.first_chunk()?);
        at += 1;
    }
    Some(key)
}

#[test]
fn only_the_same_text_and_tag_find_an_instruction() {
    let target = gfxasm_codec::Target::parse("gfx900").unwrap();
    let (instruction, _) = gfxasm_codec::assemble_instruction("s_nop 0", target).unwrap();
    // With one slot, every text meets the one before, and some of them have its mark.
    let mut recent = Recent::new(0);
    for length in 8..=8 * TEXT_WORDS {
        for (at, byte) in (0..length).flat_map(|at| (b'b'..=u8::MAX).map(move |byte| (at, byte))) {
            let mut text = vec![b'a'; length];
            text[at] = byte;
            for tag in [0, 1, 0].into_iter().take(if at == 0 { 3 } else { 1 }) {
                let place = recent.find(tag, &text).unwrap_err().unwrap();
                recent.keep(place, &instruction);
                assert_eq!(recent.find(tag, &text), Ok(&instruction));
            }
        }
    }
}
