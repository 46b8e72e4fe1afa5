//! The instruction that an entry offers to run.

use gfxasm_codec::availability::foremost;
use gfxasm_emulator::wave::why_not;
use gfxasm_isa::{Operation, Processors};

use super::example;
use super::page::{Block, Page, Trial};

pub(super) fn add(page: &mut Page, operation: &'static Operation, shown: Processors) {
    let runnable = foremost(shown).filter(|_| why_not(operation).is_none());
    if let Some(example) = runnable.and_then(|processor| example::on(operation, processor)) {
        let (text, words) = (example.text(None), example.instruction.words().to_vec());
        page.blocks.push(Block::Trial(Trial { text, processor: example.target.name(), words }));
    }
}
