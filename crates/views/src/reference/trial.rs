//! The instruction that an entry offers to run.

use gfxasm_codec::availability::foremost;
use gfxasm_isa::{Operation, Processors};

use super::example;
use super::page::{Block, Page, Trial};

pub(super) fn add(page: &mut Page, operation: &'static Operation, shown: Processors) {
    // The latest of the usual columns takes the most modifiers.
    let usual = shown.iter().filter(|processor| processor.is_usual_column).last();
    let runnable = usual.or(foremost(shown)).filter(|_| operation.description().stops.is_empty());
    if let Some(example) = runnable.and_then(|processor| example::on(operation, processor)) {
        let (text, words) = (example.text(None), example.instruction.words().to_vec());
        page.blocks.push(Block::Trial(Trial { text, processor: example.target.name(), words }));
    }
}
