//! The variants that go by one format's name, such as VOP3's, and the processors that have them.

use gfxasm_isa::{Format, Processor, Processors};

use super::lookup::targets;

/// The variant that has the format's own name.
pub(super) fn base(name: &str, processor: &Processor) -> Option<&'static Format> {
    processor.formats.iter().copied().find(|format| format.name == name)
}

/// The formats that lay out the two operations of a pair, if that is what this one holds.
pub(super) fn halves(pair: &Format, processor: &Processor) -> Vec<&'static Format> {
    let is_within = |half: &&Format| half.is_half && !pair.is_half && half.prefixes == pair.prefixes;
    processor.formats.iter().copied().filter(is_within).collect()
}

/// The base variant, if the format has opcodes of its own. Those of a pair are its halves'.
pub(super) fn mapped(name: &str, processor: &Processor) -> Option<&'static Format> {
    base(name, processor).filter(|format| halves(format, processor).is_empty())
}

/// All variants of a format on a processor, the base first.
pub(super) fn variants(name: &str, processor: &Processor) -> Vec<&'static Format> {
    let mut found = Vec::new();
    for &format in processor.formats.iter().filter(|format| format.shown == name) {
        found.insert(if format.name == name { 0 } else { found.len() }, format);
    }
    found
}

pub(super) fn having(name: &str) -> Processors {
    let has = |processor: &&Processor| processor.formats.iter().any(|format| format.shown == name);
    targets().filter(has).map(Processors::only).collect()
}
