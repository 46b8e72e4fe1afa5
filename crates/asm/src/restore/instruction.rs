//! One instruction, with a symbol in place of its literal or its branch offset.

use gfxasm_codec::decode::text::Text;
use gfxasm_codec::decode::{Printer, TokenRole};
use gfxasm_codec::encode::{Encoder, FixupKind};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::NoSymbols;
use gfxasm_codec::target_instruction::{OperandValue, TargetInstruction};
use gfxasm_codec::{Instruction, Target};
use gfxasm_object::RelocationType;
use gfxasm_object::module::Reference;

use super::names::Names;
use crate::layout::{FAULTY_OFFSET, needs_padding};

/// Nothing if no text gives the instruction, at that offset, with this reference.
pub(super) fn with_reference(
    instruction: &Instruction,
    offset: usize,
    reference: &Reference,
    target: Target,
    names: &Names,
) -> Option<String> {
    let inside = reference.offset as usize - offset;
    if reference.kind == RelocationType::REL16 {
        return branch(instruction, reference, target, names).filter(|_| inside == 0);
    }
    let expression = names.in_literal(reference).filter(|_| inside == 4 * (instruction.words().len() - 1))?;
    let (mut printed, targeted) = (instruction.printed(target), TargetInstruction::new(*instruction, target));
    let is_literal = |index: usize| {
        matches!(
            targeted.operand_value(instruction.syntax().operands[index]),
            Some((OperandValue::Literal(_), _))
        )
    };
    let token = printed
        .tokens
        .iter()
        .find(|token| matches!(token.role, TokenRole::Operand(index) if is_literal(index)))?;
    printed.text.replace_range(token.range.clone(), &expression);
    gives(&printed.text, instruction, FixupKind::Literal, target).then_some(printed.text)
}

fn branch(instruction: &Instruction, reference: &Reference, target: Target, names: &Names) -> Option<String> {
    // Given a label, an assembler would pad this branch and move the code after it.
    let is_padded =
        instruction.branch_offset()? == FAULTY_OFFSET && needs_padding(instruction.words(), target);
    if reference.addend != 0 || is_padded {
        return None;
    }
    let (mut text, label) = (Text::default(), names.of(reference.symbol?));
    let flaw = Printer::new(instruction, target, &mut text).with_label(label).print();
    let text = text.take_since(0);
    (flaw.is_none() && (label.starts_with(".L") || gives(&text, instruction, FixupKind::Branch, target)))
        .then_some(text)
}

/// Whether a text assembles to the instruction, apart from the field that its symbol decides.
fn gives(text: &str, instruction: &Instruction, field: FixupKind, target: Target) -> bool {
    let mut operands = Cursor::new(text, 0);
    let mnemonic = operands.identifier().unwrap_or_default();
    let Ok(encoded) = Encoder::new(target).encode(mnemonic, operands.since(0), operands, &NoSymbols) else {
        return false;
    };
    let rest = |instruction: &Instruction| {
        let mut words = instruction.words().to_vec();
        match field {
            FixupKind::Branch => words[0] >>= 16,
            FixupKind::Literal => _ = words.pop(),
        }
        words
    };
    encoded.fixup.is_some_and(|fixup| fixup.kind == field) && rest(&encoded.instruction) == rest(instruction)
}
