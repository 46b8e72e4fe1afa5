//! What a row of a program holds.

use gfxasm_asm::{Row, RowKind, RowSummary};
use gfxasm_codec::Target;
use gfxasm_codec::translate::TargetInstruction;
use gfxasm_isa::Words;

pub(super) fn statement<'a>(row: &Row<'a>, text: &'a str) -> &'a str {
    row.expansion.or(text.get(row.span.range())).unwrap_or_default()
}

/// The instruction that the bytes start with.
pub(super) fn decoded(bytes: &[u8], target: Target) -> Option<TargetInstruction> {
    let (mut words, dwords) = (Words::default(), bytes.as_chunks().0);
    let count = dwords.len().min(words.len());
    for at in 0..count {
        words[at] = u32::from_le_bytes(dwords[at]);
    }
    TargetInstruction::decoded(&words[..count], target)
}

pub(super) fn instruction_in(
    row: &RowSummary,
    target: Target,
    is_listing: bool,
) -> Option<TargetInstruction> {
    let mut targeted = decoded(row.bytes, target).filter(|_| row.kind == RowKind::Instruction)?;
    targeted.has_fixup = row.has_fixup;
    Some(targeted.with_text(row.text, is_listing))
}

pub(super) fn dwords(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&dword| u32::from_le_bytes(dword)).collect()
}
