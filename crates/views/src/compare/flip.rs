//! Flips one bit of an encoding, and works out the edit that makes the source say so.

use std::fmt::Write;

use gfxasm_asm::export::push_number;
use gfxasm_codec::Target;
use gfxasm_codec::decode::{Decoded, decode};
use gfxasm_codec::diagnostic::{Fix, Span};
use gfxasm_codec::translate::{StandaloneText, TargetInstruction, split_mnemonic};
use gfxasm_import::ByteOrder;
use gfxasm_isa::{OperandKind, Words};

use super::dump::Dump;
use super::rows::dwords;
use super::{Body, Comparison};

impl Comparison {
    /// The edit that flips a bit, numbered as in [`BitField::high`](super::BitField::high), or why
    /// there is none. A flip in another column than the source's rewrites the line as the same
    /// operation on the source's processor.
    #[doc(hidden)]
    pub fn flip(&self, row: usize, column: usize, bit: u32) -> Result<Fix, String> {
        let (cell, target) = (self.inspected(row, column), self.columns[column].target);
        let mut words = cell.words();
        *words.get_mut(bit as usize / 32).ok_or(format!("There is no bit {bit} here."))? ^= 1 << (bit % 32);
        let (span, replacement) = match &self.body {
            Body::Dump(dump) => self.flip_hex(dump, cell.offset + bit as usize / 8, 1 << (bit % 8))?,
            Body::Program(_) if self.row(row).is_expansion => {
                return Err(
                    "This instruction comes from a macro or a repeat, and has no text of its own.".to_owned()
                );
            }
            Body::Program(_) if !cell.following.is_empty() => {
                return Err(format!(
                    "On {target} this line becomes several instructions. Flip a bit in another column."
                ));
            }
            Body::Program(program) if self.is_raw(row) => {
                let source = self.detection().target;
                if program.row(row).bytes.len() > 4 * gfxasm_isa::MAX_DWORDS {
                    return Err("This is data, and longer than any instruction.".to_owned());
                }
                // The row may hold more than the one instruction that this column draws.
                words
                    .extend_from_slice(dwords(program.row(row).bytes).get(words.len()..).unwrap_or_default());
                let whole =
                    clean(&words, source).ok().filter(|targeted| targeted.instruction.words() == words);
                let text = whole.map_or_else(|| data(&words), |targeted| shortest(&targeted, None));
                self.rewrite(&program.row(row), text, &words)
            }
            Body::Program(program) => {
                let (text, words) = self.flip_instruction(row, cell.targeted, &words, target)?;
                self.rewrite(&program.row(row), text, &words)
            }
        };
        Ok(Fix::new(span, replacement, format!("flip bit {bit}")))
    }

    /// The new statement, and its words on the source's processor.
    fn flip_instruction(
        &self,
        row: usize,
        before: Option<TargetInstruction>,
        words: &[u32],
        target: Target,
    ) -> Result<(String, Vec<u32>), String> {
        let from = self.detection().target;
        let words = &words[..before.map_or(words.len(), |before| before.instruction.words().len())];
        // The flip may call for a literal or a second dword, which starts as zero.
        let padded: Words = std::array::from_fn(|at| words.get(at).copied().unwrap_or(0));
        let mut flipped = match clean(&padded, target) {
            Ok(flipped) => flipped,
            Err(_) if target == from => return Ok((data(words), words.to_vec())),
            Err(problem) => {
                return Err(format!(
                    "With that bit flipped, this is no valid instruction on {target}: {problem}."
                ));
            }
        };
        let source = self.written(row);
        let symbol = source.and_then(|source| StandaloneText::new(&source, self.row(row).text).symbol);
        let symbol = symbol
            .filter(|_| before.is_some_and(|before| symbolic_value(&before) == symbolic_value(&flipped)));
        flipped.has_fixup = symbol.is_some();
        flipped.prefers_long = flipped.instruction.syntax().format.is_long()
            && (flipped.prefers_long || source.is_some_and(|source| source.prefers_long));
        if let Some(before) =
            before.filter(|before| std::ptr::eq(before.instruction.form, flipped.instruction.form))
        {
            flipped.address_dwords = before.address_dwords;
        }
        let refusal = |why: &str| format!("That gives {} on {target}. {why}", flipped.text(None));
        let carried = flipped
            .carry(from)
            .map_err(|missing| refusal(&missing.wording(&flipped, from).sentence))?
            .targeted;
        // The column is made from the new line, and must then differ by this bit alone.
        let back = carried.carry(target).ok();
        if back.is_none_or(|back| back.targeted.instruction.words() != flipped.instruction.words()) {
            return Err(refusal(&format!("No line for {from} gives those bits there.")));
        }
        Ok((shortest(&carried, symbol.as_deref()), carried.instruction.words().to_vec()))
    }

    /// Rewrites the digits of the token that holds a byte, in the order in which they were written.
    fn flip_hex(&self, dump: &Dump, offset: usize, mask: u8) -> Result<(Span, String), String> {
        let (code, span) = (dump.hex.code.bytes(), dump.hex.span_of(offset));
        let (mut first, mut end) = (offset, offset);
        while first > 0 && dump.hex.span_of(first - 1) == span {
            first -= 1;
        }
        while end < code.len() && dump.hex.span_of(end) == span {
            end += 1;
        }
        let mut bytes = code[first..end].to_vec();
        let token = &self.text[span.range()];
        let start = token.bytes().position(|byte| matches!(byte, b'x' | b'X')).map_or(0, |at| at + 1);
        let digits = &token[start..][..token[start..].bytes().take_while(u8::is_ascii_hexdigit).count()];

        let spell = |bytes: &[u8], group: usize| -> String {
            let mut digits = String::new();
            bytes.chunks(group).for_each(|number| push_number(&mut digits, number));
            digits
        };
        let is_big = dump.hex.detection.byte_order != Some(ByteOrder::Little);
        let groups =
            if is_big { [bytes.len().min(4), bytes.len(), 1] } else { [1, bytes.len().min(4), bytes.len()] };
        let as_written = |&group: &usize| {
            spell(&bytes, group).trim_start_matches('0').eq_ignore_ascii_case(digits.trim_start_matches('0'))
        };
        let group = groups.into_iter().find(as_written).ok_or("These bits are not written as hex digits.")?;
        bytes[offset - first] ^= mask;
        let mut flipped = spell(&bytes, group);
        if digits.bytes().any(|digit| digit.is_ascii_uppercase()) {
            flipped.make_ascii_uppercase();
        }
        let start = span.start as usize + start;
        Ok((Span::new(start, start + digits.len()), flipped))
    }
}

/// The instruction that the words start with, if its text gives those words back.
fn clean(words: &[u32], target: Target) -> Result<TargetInstruction, String> {
    let decoded = decode(words, target);
    match (decoded, decoded.printed(words, target).1) {
        (Decoded::Instruction(instruction), None) => Ok(TargetInstruction::new(instruction, target)),
        (_, problem) => Err(problem.unwrap_or_default()),
    }
}

fn data(words: &[u32]) -> String {
    let mut text = String::from(".long");
    for (at, word) in words.iter().enumerate() {
        _ = write!(text, "{} {word:#010x}", if at == 0 { "" } else { "," });
    }
    text
}

/// The bits that a label or symbol may have decided.
fn symbolic_value(targeted: &TargetInstruction) -> Option<(bool, u32)> {
    let operand = targeted.instruction.syntax().operands[targeted.symbolic_operand()?];
    let is_branch = matches!(operand.kind, OperandKind::Branch);
    Some((
        is_branch,
        if is_branch {
            operand.field.get(&targeted.instruction.words)
        } else {
            targeted.instruction.literal()
        },
    ))
}

/// The text, without a suffix that it does not need.
fn shortest(targeted: &TargetInstruction, symbol: Option<&str>) -> String {
    let (text, name) = (targeted.text(symbol), targeted.instruction.form.name());
    let bare = StandaloneText { text: format!("{name}{}", split_mnemonic(&text).1), symbol: None };
    let format = targeted.instruction.syntax().format;
    if (format.is_short() || format.is_long()) && bare.gives(targeted) { bare.text } else { text }
}
