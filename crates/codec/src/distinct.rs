//! Numbers the distinct statements of a text that is read again and again, so that what is worked
//! out for one can be kept.
//!
//! Statements mostly come in the order of the last reading. So each is first compared with the one
//! that came next then, which takes no hash and reads memory in order.

use crate::slots::MIXER;

/// A longer key is never found again. No instruction is written at such length.
const LONGEST_KEY: usize = 1000;
/// A search gives up after so many slots, so that no choice of keys makes the time grow faster than the text.
const MOST_PROBES: usize = 64;
/// So many keys that are no longer in use may always stay.
const SPARE_KEYS: usize = 500;

#[derive(Default)]
pub struct Distinct {
    /// For each key, its hash and its number in one word, and then its own words.
    words: Vec<u64>,
    /// One more than where a key starts in `words`, or 0. Their count is a power of two.
    slots: Vec<u32>,
    /// For each number, where in the trail its key last came.
    steps: Vec<u32>,
    /// Where each key of this reading starts in `words`, in the order in which they came.
    trail: Vec<u32>,
    last_trail: Vec<u32>,
    /// The step of `last_trail` that probably comes next.
    expected: usize,
}

#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub tag: u16,
    pub code: &'a [u8],
    pub text: &'a [u8],
}

impl Distinct {
    /// Starts a reading. Returns false, with nothing kept, if most keys went unused in the last.
    pub fn rewind(&mut self) -> bool {
        let is_kept = self.steps.len() <= 2 * self.trail.len() + SPARE_KEYS;
        if !is_kept {
            *self = Distinct::default();
        }
        std::mem::swap(&mut self.trail, &mut self.last_trail);
        self.trail.clear();
        self.expected = 0;
        is_kept
    }

    /// Only equal keys share a number. A new key takes the next, counting from 0.
    pub fn number(&mut self, key: &Key) -> usize {
        let start = match self.last_trail.as_slice().get(self.expected) {
            Some(&start) if key.is_at(&self.words, start as usize) => start as usize,
            _ => self.find_or_add(key),
        };
        let number = self.words.as_slice()[start] as u32 as usize;
        self.steps.as_mut_slice()[number] = self.trail.len() as u32;
        self.trail.push(start as u32);
        self.expected += 1;
        number
    }

    #[inline(never)]
    fn find_or_add(&mut self, key: &Key) -> usize {
        if 2 * self.steps.len() >= self.slots.len() {
            self.grow();
        }
        let mut hash = 0u64;
        let is_whole = key.all_words(
            #[inline(always)]
            |word| {
                hash = (hash ^ word).wrapping_mul(MIXER);
                // A product's low bits ignore the factor's high ones.
                hash ^= hash >> 32;
                true
            },
        );
        hash = hash.wrapping_mul(MIXER) >> 32;
        let (words, slots) = (self.words.as_slice(), self.slots.as_mut_slice());
        let start = words.len();
        for probe in 0..if is_whole { MOST_PROBES } else { 0 } {
            let at = (hash as usize).wrapping_add(probe) & (slots.len() - 1);
            let Some(other) = (slots[at] as usize).checked_sub(1) else {
                slots[at] = start as u32 + 1;
                break;
            };
            if words[other] >> 32 == hash && key.is_at(words, other) {
                self.expected = self.steps.as_slice()[words[other] as u32 as usize] as usize;
                return other;
            }
        }
        self.words.push(hash << 32 | self.steps.len() as u64);
        self.steps.push(0);
        key.all_words(
            #[inline(always)]
            |word| {
                self.words.push(word);
                true
            },
        );
        if !is_whole {
            // No key starts with this.
            self.words.push(u64::MAX);
        }
        start
    }

    #[cold]
    fn grow(&mut self) {
        let mut grown = vec![0; (4 * self.slots.len()).max(256)];
        let (words, last, slots) = (self.words.as_slice(), grown.len() - 1, grown.as_mut_slice());
        for &slot in &self.slots {
            let Some(start) = (slot as usize).checked_sub(1) else { continue };
            let mut at = (words[start] >> 32) as usize & last;
            while slots[at] != 0 {
                at = (at + 1) & last;
            }
            slots[at] = slot;
        }
        self.slots = grown;
    }
}

// The wasm is compiled for size, which inlines next to nothing unless it is told to.
impl Key<'_> {
    #[inline(always)]
    fn is_at(&self, words: &[u64], mut at: usize) -> bool {
        self.all_words(
            #[inline(always)]
            |word| {
                at += 1;
                words[at] == word
            },
        )
    }

    /// Whether the key has words, and `test` holds for each. The first gives the number of the others.
    #[inline(always)]
    fn all_words(&self, mut test: impl FnMut(u64) -> bool) -> bool {
        let (code, text) = (self.code, self.text);
        code.len() + text.len() <= LONGEST_KEY
            && test(u64::from(self.tag) << 32 | (code.len() as u64) << 16 | text.len() as u64)
            && all_words_of(code, &mut test)
            && all_words_of(text, &mut test)
    }
}

#[inline(always)]
fn all_words_of(bytes: &[u8], test: &mut impl FnMut(u64) -> bool) -> bool {
    let mut rest = bytes;
    while let Some((word, later)) = rest.split_first_chunk() {
        if !test(u64::from_le_bytes(*word)) {
            return false;
        }
        rest = later;
    }
    // The last word may overlap the one before.
    rest.is_empty()
        || test(match *bytes {
            [.., a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Key<'_> {
        Key { tag: 0, code: &[], text: text.as_bytes() }
    }

    #[test]
    fn every_part_of_a_key_counts_in_any_order() {
        let mut texts = Vec::from_iter((0..20).map(|length| "\0".repeat(length)));
        for length in 0..19 {
            texts.extend((0..=length).map(|at| format!("{}b{}", "a".repeat(at), "a".repeat(length - at))));
        }
        texts.extend((0..5000).map(|number| format!("v_mov_b32 v0, {number}")));
        let mut keys = Vec::from_iter(texts.iter().map(|one| text(one)));
        keys.extend([
            Key { tag: 1, ..text("") },
            Key { code: &[0; 4], ..text("") },
            Key { code: &[1; 4], ..text("") },
        ]);
        let mut distinct = Distinct::default();
        for stride in [1, 1, 7919, 1] {
            assert!(distinct.rewind());
            for number in (0..keys.len()).map(|step| step * stride % keys.len()) {
                assert_eq!(distinct.number(&keys[number]), number);
            }
        }
    }

    #[test]
    fn keys_that_are_too_long_or_unused_are_forgotten() {
        let (mut distinct, long) = (Distinct::default(), "a".repeat(LONGEST_KEY + 1));
        for reading in 1..=SPARE_KEYS + 4 {
            assert!(distinct.rewind());
            assert_eq!([text("s_nop 0"), text(&long)].map(|key| distinct.number(&key)), [0, reading]);
        }
        assert!(!distinct.rewind());
        assert_eq!(distinct.number(&text("s_nop 1")), 0);
    }
}
