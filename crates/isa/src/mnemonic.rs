//! Finds the forms that a mnemonic names.

use std::sync::LazyLock;

use crate::Form;
use crate::unpack::{UNPACKED, Unpacked};

/// Enough for most mnemonics to have the slot that their hash gives.
const SLOT_BITS: u32 = 13;
const SLOTS: usize = 1 << SLOT_BITS;

struct Index {
    /// One more than the number of a mnemonic, or zero.
    slots: Vec<u16>,
    tables: &'static Unpacked,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut slots = vec![0; SLOTS];
    for (number, name) in mnemonics().iter().enumerate() {
        let mut slot = first_slot(name);
        while slots[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = number as u16 + 1;
    }
    Index { slots, tables: &UNPACKED }
});

/// The forms that a lower-case mnemonic without suffix names, in the order to try them.
#[inline]
pub fn forms_named(mnemonic: &str) -> &'static [Form] {
    let Index { slots, tables } = &*INDEX;
    let mut slot = first_slot(mnemonic);
    while let Some(number) = usize::from(slots[slot]).checked_sub(1) {
        if tables.names[number] == mnemonic {
            return &tables.forms[usize::from(tables.starts[number])..usize::from(tables.starts[number + 1])];
        }
        slot = (slot + 1) % SLOTS;
    }
    &[]
}

/// Every mnemonic of every processor, in alphabetical order.
pub fn mnemonics() -> &'static [&'static str] {
    &UNPACKED.names[..UNPACKED.starts.len() - 1]
}

/// Hashes eight bytes each from the start, the middle and the end, so that it needs no loop.
#[inline(always)]
fn first_slot(name: &str) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let bytes = name.as_bytes();
    let mixed = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let middle = bytes[(bytes.len() - 8) / 2..].first_chunk().unwrap_or(&first);
            let ends = u64::from_le_bytes(first).wrapping_mul(ODD) ^ u64::from_le_bytes(last);
            ends.wrapping_mul(ODD).rotate_left(29) ^ u64::from_le_bytes(*middle)
        }
        _ => bytes.iter().fold(0, |mixed, &byte| mixed << 8 | u64::from(byte)),
    };
    (mixed.wrapping_mul(ODD) >> (64 - SLOT_BITS)) as usize
}
