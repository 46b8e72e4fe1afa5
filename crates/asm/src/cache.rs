//! The instructions of statements that were met before.
//!
//! Nearly half of a compiler's instructions have just come before, and an edit leaves nearly all as they were.

use std::hash::BuildHasher;

use arrayvec::ArrayString;
use foldhash::fast::FixedState;
use gfxasm_codec::{Instruction, Target};

/// A longer statement is too rare to look for.
const LONGEST: usize = 76;

/// Each statement has one slot, which the next that falls there takes over.
#[derive(Default)]
pub struct EncodingCache {
    target: Option<Target>,
    /// None, or a power of two of them.
    slots: Vec<Option<(ArrayString<LONGEST>, Instruction)>>,
    /// Some bits of the hash of each slot's statement. They tell a new one with no wait for the slot.
    marks: Vec<u8>,
}

/// Where a statement that was not found belongs.
pub(crate) struct Vacancy {
    slot: usize,
    mark: u8,
}

impl EncodingCache {
    /// For a text of this many bytes that is read once: it is small enough to stay in the processor's cache.
    pub fn for_one_reading(bytes: usize) -> Self {
        Self::with_slots((bytes / 256).min(1 << 13))
    }

    /// Makes room for nearly all statements of a text of this many bytes, which is read again and again.
    pub fn make_room(&mut self, bytes: usize) {
        let wanted = (bytes / 16).min(1 << 18);
        if self.slots.len() < wanted {
            *self = Self::with_slots(wanted);
        }
    }

    fn with_slots(count: usize) -> Self {
        let count = count.next_power_of_two();
        EncodingCache { target: None, slots: vec![None; count], marks: vec![0; count] }
    }

    pub(crate) fn set_target(&mut self, target: Target) {
        if self.target.replace(target).is_some_and(|last| last != target) {
            self.slots.fill(None);
        }
    }

    #[inline]
    pub(crate) fn find(&self, statement: &str) -> Result<&Instruction, Option<Vacancy>> {
        if statement.len() > LONGEST || self.slots.is_empty() {
            return Err(None);
        }
        let hash = FixedState::default().hash_one(statement.as_bytes());
        let (slot, mark) = (hash as usize & (self.slots.len() - 1), (hash >> 56) as u8);
        if self.marks[slot] == mark
            && let Some((text, instruction)) = &self.slots[slot]
            && text.as_str() == statement
        {
            return Ok(instruction);
        }
        Err(Some(Vacancy { slot, mark }))
    }

    /// Only for a statement that gave this instruction and nothing more, whatever the symbols are.
    #[inline]
    pub(crate) fn keep(
        &mut self,
        Vacancy { slot, mark }: Vacancy,
        statement: &str,
        instruction: &Instruction,
    ) {
        self.marks[slot] = mark;
        self.slots[slot] = ArrayString::from(statement).ok().map(|text| (text, *instruction));
    }
}

#[test]
fn only_the_same_text_and_target_find_an_instruction() {
    let target = Target::parse("gfx900").unwrap();
    let (instruction, _) = gfxasm_codec::assemble_instruction("s_nop 0", target).unwrap();
    // With one slot, every text meets the one before, and some of them have its mark.
    let mut cache = EncodingCache::with_slots(1);
    cache.set_target(target);
    for text in (0..5000).map(|number| format!("s_nop {number}")) {
        let vacancy = cache.find(&text).err().flatten().unwrap();
        cache.keep(vacancy, &text, &instruction);
        assert_eq!(cache.find(&text).ok(), Some(&instruction));
    }
    cache.set_target(Target::parse("gfx803").unwrap());
    assert!(cache.find("s_nop 4999").is_err());
}
