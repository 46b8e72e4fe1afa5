//! Whether a listing's words decode to the instruction in its text.
//!
//! Text leaves things open: unused bits, the short or the long form, a literal or an inline
//! constant. So both sides are printed, stripped of those choices, and assembled again.

use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::encode::{FixupKind, Mnemonic, assemble_instruction};
use gfxasm_codec::instruction::Instruction;
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::target::Target;
use gfxasm_isa::{Modifier, Notation, OperandKind, Packed};

use super::lenient::Accepted;

/// The modifiers that the words have and the text leaves out, if nothing else tells the two apart.
/// A tool may have defaults that are not known here, so leaving one out says nothing about it.
pub(crate) fn omitted(accepted: &Accepted, statement: Cursor, listed: &[u32]) -> Option<Vec<&'static str>> {
    let Decoded::Instruction(mut decoded) = decode(listed, accepted.target) else { return None };
    let (text, written) = (statement.rest().to_ascii_lowercase(), accepted.encoded.instruction);
    let is_mentioned = |modifier: &Modifier| {
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|word| modifier.answers_to(word))
    };
    let mut names = Vec::new();
    for modifier in decoded.syntax().modifiers.iter().filter(|modifier| !is_mentioned(modifier)) {
        let value = if std::ptr::eq(decoded.form, written.form) {
            modifier.field.get(&written.words)
        } else {
            modifier.default
        };
        if modifier.field.get(&decoded.words) != value {
            modifier.field.set(&mut decoded.words, value);
            names.push(modifier.name);
        }
    }
    (!names.is_empty()
        && decoded.words().len() == listed.len()
        && agrees(accepted, statement, decoded.words()))
    .then_some(names)
}

pub(crate) fn agrees(accepted: &Accepted, statement: Cursor, listed: &[u32]) -> bool {
    let (written, target) = (accepted.encoded.instruction, accepted.target);
    if listed.starts_with(written.words()) {
        return true;
    }
    let Decoded::Instruction(mut decoded) = decode(listed, target) else { return false };
    let text = accepted.text(statement);
    if decoded.words().len() != listed.len()
        || !std::ptr::eq(decoded.form.operation(), written.form.operation())
        || !Mnemonic::find(text.peek_word()).is_some_and(|mnemonic| mnemonic.admits(decoded.form))
    {
        return false;
    }
    let last = listed.len() - 1;
    let has_literal = |instruction: &Instruction| instruction.dwords > instruction.syntax().format.dwords;
    match accepted.encoded.fixup.map(|fixup| fixup.kind) {
        Some(FixupKind::Branch) => {
            let branch = decoded.syntax().operands.iter().find(|one| matches!(one.kind, OperandKind::Branch));
            branch.into_iter().for_each(|branch| branch.field.set(&mut decoded.words, 0));
        }
        Some(FixupKind::Literal) if has_literal(&decoded) => decoded.words[last] = 0,
        _ => {}
    }
    let expected = canonical(written, target).unwrap_or(written);
    let found = canonical(decoded, target);
    if found == Some(expected) {
        return true;
    }
    // ACO prints only the half of a literal that a 16-bit operand reads.
    decoded.words[last] &= 0xffff;
    has_literal(&decoded)
        && (found.is_none() || has_literal(&written))
        && canonical(decoded, target) == Some(expected)
}

fn canonical(mut instruction: Instruction, target: Target) -> Option<Instruction> {
    for operand in instruction.syntax().operands {
        if let OperandKind::Packed(packed @ Packed { notation: Notation::Keyed { .. }, .. }) = operand.kind {
            let counts =
                operand.field.get(&instruction.words) & !packed.stray_bits(u32::MAX, target.processor);
            operand.field.set(&mut instruction.words, counts);
        }
    }
    let text = instruction.printed(target).text;
    let operands = text.split_once(' ').map_or("", |(_, operands)| operands);
    let extension = Some(instruction.syntax().format).filter(|format| format.is_extension());
    let text = format!(
        "{}{} {}",
        instruction.form.name(),
        extension.map_or("", |format| format.suffix),
        operands.replace("lit(", "(")
    );
    assemble_instruction(&text, target).ok().map(|(instruction, _)| instruction)
}
