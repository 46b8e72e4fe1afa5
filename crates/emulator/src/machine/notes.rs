//! The findings of all groups. Each keeps the first group that made it, so that threads change no report.

use std::collections::BTreeMap;
use std::mem::take;

use crate::limits::MOST_EXPORTS;
use crate::wave::{Export, Findings, Register};

#[derive(Clone, Default)]
pub struct Notes {
    pub unwritten: BTreeMap<(u64, Register), u64>,
    pub approximate: BTreeMap<u64, u64>,
    pub exports: Vec<(u64, Export)>,
    pub dropped_exports: u64,
}

impl Notes {
    /// Groups must come in their order.
    pub fn take_from(&mut self, findings: &mut Findings, group: u64) {
        keep_first(&mut self.unwritten, take(&mut findings.unwritten).into_iter().map(|key| (key, group)));
        keep_first(
            &mut self.approximate,
            take(&mut findings.approximate).into_iter().map(|key| (key, group)),
        );
        self.exports.extend(findings.exports.drain(..).map(|export| (group, export)));
        self.dropped_exports += take(&mut findings.dropped_exports);
        self.cap_exports();
    }

    pub fn merge(&mut self, other: Notes) {
        keep_first(&mut self.unwritten, other.unwritten);
        keep_first(&mut self.approximate, other.approximate);
        self.exports.extend(other.exports);
        self.exports.sort_by_key(|export| export.0);
        self.dropped_exports += other.dropped_exports;
        self.cap_exports();
    }

    /// One thread would not have started the groups after one that fails.
    pub fn forget_after(&mut self, last: u64) {
        self.unwritten.retain(|_, group| *group <= last);
        self.approximate.retain(|_, group| *group <= last);
        self.exports.retain(|export| export.0 <= last);
    }

    fn cap_exports(&mut self) {
        self.dropped_exports += self.exports.len().saturating_sub(MOST_EXPORTS) as u64;
        self.exports.truncate(MOST_EXPORTS);
    }
}

fn keep_first<K: Ord>(known: &mut BTreeMap<K, u64>, found: impl IntoIterator<Item = (K, u64)>) {
    for (key, group) in found {
        known.entry(key).and_modify(|first| *first = group.min(*first)).or_insert(group);
    }
}
