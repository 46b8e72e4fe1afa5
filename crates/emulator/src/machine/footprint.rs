//! The banks of LDS, or the cache lines, that the next instruction touches.

use std::collections::{BTreeMap, BTreeSet};

use gfxasm_codec::diagnostic::counted;
use gfxasm_isa::Quantity;

use super::running::Machine;
use crate::wave::Touch;

/// A table in which each cell is a dword.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// Its columns are banks. Otherwise each row is a cache line.
    pub is_lds: bool,
    pub summary: String,
    /// A label, and for each cell the mask of the lanes that touch it.
    pub rows: Vec<(String, Vec<u64>)>,
}

/// The mask of the lanes that touch each dword, by its address over 4.
type Dwords = BTreeMap<u64, u64>;

impl Machine {
    /// Of the watched wave. A flat access can have both sorts, and a scalar one has neither.
    #[doc(hidden)]
    pub fn footprints(&self) -> Vec<Footprint> {
        let touches = self.wave().touches(&self.plan.code, &self.state.memory, &self.state.group.shared);
        let (in_lds, in_memory): (Vec<Touch>, Vec<Touch>) = touches.iter().partition(|touch| touch.is_lds);
        let banks = (!in_lds.is_empty()).then(|| self.banks(&dwords(&in_lds)));
        banks.into_iter().chain((!in_memory.is_empty()).then(|| self.lines(&in_memory))).collect()
    }

    /// As many lanes as there are banks go together. A bank serves one dword in each turn, to all that want it.
    fn banks(&self, dwords: &Dwords) -> Footprint {
        let banks = Quantity::LdsBanks.on(self.target().processor) as usize;
        let (mut rows, mut sets) = (Vec::new(), 0usize);
        let all = dwords.values().fold(0, |all, lanes| all | lanes);
        let is_wide = dwords.values().map(|lanes| lanes.count_ones()).sum::<u32>() > all.count_ones();
        for first in (0..self.plan.lanes()).step_by(banks) {
            let (set, mut turns) = ((u64::MAX >> (64 - banks)) << first, Vec::<Vec<u64>>::new());
            for (dword, lanes) in dwords.iter().filter(|dword| dword.1 & set != 0) {
                let bank = *dword as usize % banks;
                let turn = turns.partition_point(|turn| turn[bank] != 0);
                turns.resize(turns.len().max(turn + 1), vec![0; banks]);
                turns[turn][bank] = lanes & set;
            }
            sets += usize::from(!turns.is_empty());
            let label = format!("lanes {first} to {}", first + banks.min(self.plan.lanes()) - 1);
            rows.extend(turns.into_iter().map(|turn| (label.clone(), turn)));
        }
        let turns = counted(rows.len() as u64, "turn");
        let summary = match rows.len() {
            _ if is_wide => format!(
                "{} in {banks} banks. Turns are counted only for one dword in each lane.",
                counted(dwords.len() as u64, "dword")
            ),
            count if count == sets => format!("{turns} of the {banks} banks, with no conflict."),
            _ => format!("{turns} of the {banks} banks, where {sets} would do with no conflict."),
        };
        Footprint { is_lds: true, summary, rows }
    }

    fn lines(&self, touches: &[Touch]) -> Footprint {
        let size = Quantity::CacheLine.on(self.target().processor);
        let mut lines = BTreeMap::<u64, Vec<u64>>::new();
        for (dword, lanes) in dwords(touches) {
            lines.entry(4 * dword / size).or_insert_with(|| vec![0; size as usize / 4])
                [(dword % (size / 4)) as usize] = lanes;
        }
        let bytes = BTreeSet::from_iter(touches.iter().flat_map(Touch::bytes)).len();
        let (count, all) = (counted(lines.len() as u64, "cache line"), lines.len() as u64 * size);
        let label = |address: u64| match self.state.memory.buffer_at(address) {
            Some(buffer) => format!("byte {}", address - buffer.address),
            None => format!("{address:#x}"),
        };
        Footprint {
            is_lds: false,
            summary: format!("{count} of {size} bytes. The lanes use {bytes} of those {all} bytes."),
            rows: lines.into_iter().map(|(line, cells)| (label(line * size), cells)).collect(),
        }
    }
}

fn dwords(touches: &[Touch]) -> Dwords {
    let mut dwords = Dwords::new();
    for touch in touches {
        touch.bytes().for_each(|byte| *dwords.entry(byte / 4).or_default() |= 1 << touch.lane);
    }
    dwords
}
