//! Numbers distinct statements, so that what is worked out for one can be kept and found again.

/// The number of a key that there is no room for.
pub(crate) const UNNUMBERED: usize = u32::MAX as usize;

/// Bounds the memory of this table, and of whatever is kept by its numbers.
const MOST_WORDS: usize = 1 << 22;
/// A search gives up after so many slots, so that no choice of keys makes the time grow faster than the text.
const MOST_PROBES: usize = 64;
/// Keys that are no longer in use may always take this many words.
const SPARE_WORDS: usize = 1 << 12;
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub(crate) struct Distinct {
    /// For each key: its hash and number, its tag and lengths, and then its bytes.
    words: Vec<u64>,
    /// One more than where a key starts in `words`, or 0. Their count is a power of two.
    slots: Vec<u32>,
    count: usize,
    /// The words of all keys that were looked up since the last call of `is_stale`.
    used: usize,
}

impl Distinct {
    /// Equal keys have one number, and a new key takes the next, counting from 0.
    pub fn number(&mut self, tag: u16, bytes: &[u8], text: &str) -> usize {
        if bytes.len() + text.len() > MOST_WORDS {
            return UNNUMBERED;
        }
        if 2 * self.count >= self.slots.len() {
            self.grow();
        }
        let start = self.words.len();
        let head = u64::from(tag) << 48 | (bytes.len() as u64) << 24 | text.len() as u64;
        self.words.push(0);
        let hash = self.push(head, 0);
        let hash = self.push_bytes(bytes, hash);
        let hash = self.push_bytes(text.as_bytes(), hash);
        // A product's low bits ignore the factor's high ones, so those are folded in.
        let hash = (hash ^ hash >> 32).wrapping_mul(MIXER) >> 32;
        self.used += self.words.len() - start;

        let (known, key) = self.words.split_at(start);
        let mut number = UNNUMBERED;
        for probe in 0..MOST_PROBES {
            let at = (hash as usize).wrapping_add(probe) & (self.slots.len() - 1);
            let Some(other) = (self.slots[at] as usize).checked_sub(1).map(|start| &known[start..]) else {
                if start >= MOST_WORDS {
                    break;
                }
                (self.slots[at], self.words[start]) = (start as u32 + 1, hash << 32 | self.count as u64);
                self.count += 1;
                return self.count - 1;
            };
            if other[0] >> 32 == hash && (1..key.len()).all(|at| other.get(at) == Some(&key[at])) {
                number = other[0] as u32 as usize;
                break;
            }
        }
        self.words.truncate(start);
        number
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether most keys have gone unused since this was last asked, so that it is time to start afresh.
    pub fn is_stale(&mut self) -> bool {
        let used = std::mem::take(&mut self.used);
        self.words.len() > used.saturating_mul(2).saturating_add(SPARE_WORDS)
    }

    #[inline(always)]
    fn push(&mut self, word: u64, hash: u64) -> u64 {
        self.words.push(word);
        (hash.rotate_left(29) ^ word).wrapping_mul(MIXER)
    }

    #[inline(always)]
    fn push_bytes(&mut self, bytes: &[u8], mut hash: u64) -> u64 {
        let (whole, rest) = bytes.as_chunks::<8>();
        for &word in whole {
            hash = self.push(u64::from_le_bytes(word), hash);
        }
        match bytes.last_chunk::<8>() {
            _ if rest.is_empty() => hash,
            Some(&last) => self.push(u64::from_le_bytes(last), hash),
            None => self.push(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), hash),
        }
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![0; (4 * self.slots.len()).max(256)];
        let last = slots.len() - 1;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut at = (self.words[slot as usize - 1] >> 32) as usize & last;
            while slots[at] != 0 {
                at = (at + 1) & last;
            }
            slots[at] = slot;
        }
        self.slots = slots;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_a_key_counts() {
        let mut distinct = Distinct::default();
        let mut keys =
            vec![(1, vec![], String::new()), (0, vec![0], String::new()), (0, b"a".to_vec(), "b".into())];
        keys.extend((0..20).map(|length| (0, vec![], "\0".repeat(length))));
        keys.extend((0..20).map(|at| (0, vec![], format!("{}b{}", "a".repeat(at), "a".repeat(19 - at)))));
        keys.extend((0..5000).map(|number| (0, vec![], format!("v_mov_b32 v0, {number}"))));
        for _ in 0..2 {
            for (number, (tag, bytes, text)) in keys.iter().enumerate() {
                assert_eq!(distinct.number(*tag, bytes, text), number);
            }
        }
    }

    #[test]
    fn a_full_table_still_finds_what_it_has() {
        let (mut distinct, long) = (Distinct::default(), "a".repeat(MOST_WORDS));
        let numbers = [0, 1, 2, 3, 4, 5, 6, 7, 8, 3].map(|tag| distinct.number(tag, &[], &long));
        assert_eq!(numbers, [0, 1, 2, 3, 4, 5, 6, 7, UNNUMBERED, 3]);
        assert!(!distinct.is_stale());
        assert!(distinct.is_stale());
    }
}
