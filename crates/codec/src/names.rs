//! Gives each distinct name a number. It stands in for maps and sets with text as keys: it allocates
//! nothing for each name, and is compiled once.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The numbers count from zero, in the order in which the names first came.
#[derive(Clone, Default)]
pub struct Names {
    text: String,
    /// Where each name ends in `text`.
    ends: Vec<u32>,
    /// Each name's hash and number. With the hash kept, growing reads no text.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Names {
    #[expect(clippy::len_without_is_empty, reason = "the length is used as a position")]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn name(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[number as usize] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|number| self.name(number))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        if self.ends.is_empty() { None } else { self.find_hashed(name, self.hash(name)) }
    }

    /// The name's number, and whether it is new.
    pub fn add(&mut self, name: &str) -> (u32, bool) {
        let hash = self.hash(name);
        if let Some(number) = self.find_hashed(name, hash) {
            return (number, false);
        }
        let number = self.len() as u32;
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
        self.table.insert_unique(spread(hash), (hash, number), |entry| spread(entry.0));
        (number, true)
    }

    /// Like `add`, for a key that is a number.
    pub fn add_number(&mut self, key: u64) -> (u32, bool) {
        let sevens: [u8; 10] = std::array::from_fn(|at| (key >> (7 * at)) as u8 & 0x7f);
        self.add(str::from_utf8(&sevens).unwrap_or_default())
    }

    fn hash(&self, name: &str) -> u32 {
        self.hasher.hash_one(name) as u32
    }

    fn find_hashed(&self, name: &str, hash: u32) -> Option<u32> {
        self.table
            .find(spread(hash), |entry| entry.0 == hash && self.name(entry.1) == name)
            .map(|entry| entry.1)
    }
}

/// The table uses both the lowest and the highest bits of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
