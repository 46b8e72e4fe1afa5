//! Asks LLVM's decoder about every opcode that the tables lack, so that a missing row cannot go unseen.

use std::collections::BTreeSet;

use anyhow::Result;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_isa::{Form, Group, OperandKind, VECTOR_CODE, Words};

use super::compare::Report;
use super::examples::forms_on;
use super::oracle::{Answer, Oracle, hex};

/// Any literal will do, but for one that has a shorter spelling.
const LITERAL: u32 = 0x1234;

/// LLVM decodes only words whose unused fields are as it writes them. So each free opcode of a format is
/// tried in every shape that the format's known forms have, with and without a literal.
pub fn unknown_opcodes(oracle: &Oracle, report: &mut Report) -> Result<()> {
    let target = oracle.target;
    let mut cases = BTreeSet::new();
    for &format in
        target.processor.formats.iter().filter(|format| oracle.can_decode() && !format.is_extension())
    {
        let forms = forms_on(target).filter(|form| std::ptr::eq(form.syntax().format, format));
        let shapes: BTreeSet<Words> = forms.map(shape).collect();
        // A pair has a second opcode.
        let fields = format.fields.iter().filter(|named| matches!(named.name, "op" | "opy"));
        for (field, mut words) in fields.flat_map(|named| shapes.iter().map(|&words| (named.field, words))) {
            for opcode in 0..=field.max() {
                field.set(&mut words, opcode);
                let is_known = match decode(&words, target) {
                    Decoded::Instruction(known) => {
                        field.get(&known.form.blank()) == opcode
                            || !std::ptr::eq(known.syntax().format, format)
                    }
                    _ => false,
                };
                let own = &words[..format.dwords.into()];
                cases.extend([own.to_vec(), [own, &[LITERAL]].concat()].into_iter().filter(|_| !is_known));
            }
        }
    }
    let cases = Vec::from_iter(cases);
    report.swept += cases.len();
    let decoded = oracle.decode(&cases)?.into_iter().zip(&cases);
    let (texts, cases): (Vec<String>, Vec<&Vec<u32>>) =
        decoded.filter_map(|(text, words)| Some((text?, words))).unzip();
    // LLVM also decodes some opcodes of related processors, which it then refuses to assemble.
    for ((text, words), answer) in texts.iter().zip(cases).zip(oracle.assemble(&texts)?) {
        if answer == Answer::Words(words.clone()) {
            report.differences.push(format!("{}: no instruction; llvm-mc: `{text}`", hex(words)));
        }
    }
    Ok(())
}

/// The words of a form with a register of its own in each operand, a vector one where it can be.
fn shape(form: &Form) -> Words {
    let mut words = form.blank();
    for (operand, place) in form.syntax().operands.iter().zip(1..) {
        if let OperandKind::Value(value) = &operand.kind
            && !operand.field.is_dword()
        {
            let is_vector = value.groups.contains(Group::Vgpr) || value.groups.contains(Group::Agpr);
            let code = if is_vector {
                VECTOR_CODE + 32 * place + place % 4 * u16::from(value.bank.is_some())
            } else {
                16 * place
            };
            operand.field.set(&mut words, u32::from(code >> value.shift));
        }
    }
    for modifier in form.syntax().modifiers {
        if modifier.required || modifier.name == "dmask" {
            modifier.field.set(
                &mut words,
                modifier.only.first().copied().unwrap_or(u32::from(modifier.name == "dmask")),
            );
        }
    }
    words
}
