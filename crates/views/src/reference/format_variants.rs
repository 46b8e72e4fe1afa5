//! The variants that go by one format's name, such as VOP3's, and the processors that have them.

use gfxasm_codec::availability::those;
use gfxasm_isa::{Format, Processor, Processors};

/// Whether it only adds a dword of controls to another format, as SDWA and DPP do. Their marker
/// takes the place of the first source, in the lowest bits.
pub(super) fn is_extension(format: &Format) -> bool {
    format.mask[0] & 1 != 0
}

/// The variant that has the format's own name, and so its opcodes.
pub(super) fn base(name: &str, processor: &Processor) -> Option<&'static Format> {
    processor.formats.iter().copied().find(|format| format.name == name)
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
    those(&|processor| processor.formats.iter().any(|format| format.shown == name))
}
