//! One instruction as data, for programs. This is public, through `gfxasm-core`.

use gfxasm_codec::decode::TokenRole;
use gfxasm_codec::registers::{self, RegisterRange};
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_codec::usage::RegisterUse;
use gfxasm_codec::{Instruction, Target};
use gfxasm_isa::{Group, OperandKind};
use serde::Serialize;

/// What an instruction's words say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DecodedInstruction {
    /// As LLVM prints it.
    pub text: String,
    /// Without a suffix such as `_e32`.
    pub mnemonic: &'static str,
    /// The reference's name for what it does, which is the same on all processors.
    pub operation: &'static str,
    /// Such as `VOP3` or `SMEM`.
    pub format: &'static str,
    /// In bytes.
    pub size: usize,
    /// Those in the text. The mnemonic of a pair's second half counts as one.
    pub operands: Vec<DecodedOperand>,
    /// Those in the text, each as it is printed, such as `offset:16`.
    pub modifiers: Vec<String>,
    /// Those of its format.
    pub fields: Vec<FieldValue>,
    /// What it does besides using its operands.
    pub effects: Vec<Effect>,
    /// Where a branch goes, in bytes from its own start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch_target: Option<i32>,
}

/// One operand of a [`DecodedInstruction`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct DecodedOperand {
    /// As it is printed, such as `-v1`.
    pub text: String,
    /// What the instruction does with it.
    pub role: Role,
    /// Empty for a constant. An image address may have several.
    pub registers: Vec<Registers>,
}

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Role {
    /// It is a source.
    Read,
    /// It is replaced in every active lane.
    Written,
    /// It is written, and its old value is used or may partly stay.
    Both,
}

/// Registers in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Registers {
    /// `v`, `s`, `a` or `ttmp`, or the name of a register such as `vcc`.
    pub file: &'static str,
    /// Zero for a register with a name.
    pub first: u16,
    /// In dwords.
    pub count: u8,
}

/// A field of an instruction's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct FieldValue {
    /// As the reference has it.
    pub name: &'static str,
    /// Its bits, as a number.
    pub value: u32,
}

/// Something that an instruction does besides using its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Effect {
    /// `reads` or `writes` a register, `loads` or `stores` memory, `counts` on a wait counter, or `branches`.
    pub action: &'static str,
    /// The register, memory or counter. Empty for `branches`.
    pub object: &'static str,
}

/// The instruction that `code` starts with, as data. `None` where the decoder would give `.long`.
///
/// ```
/// use gfxasm_core::{Role, Target, decode_instruction};
///
/// let found = decode_instruction(&[0x02000501], Target::parse("gfx900")?).unwrap();
/// assert_eq!((found.mnemonic, found.operands[0].role), ("v_add_f32", Role::Written));
/// # Ok::<(), gfxasm_core::TargetError>(())
/// ```
pub fn decode_instruction(code: &[u32], target: Target) -> Option<DecodedInstruction> {
    let targeted = TargetInstruction::decoded(code, target)?;
    let (instruction, uses) = (targeted.instruction, targeted.register_uses());
    let (printed, syntax) = (instruction.printed(target), instruction.syntax());
    if printed.flaw.is_some() {
        return None;
    }
    let (mut operands, mut modifiers) = (Vec::new(), Vec::new());
    for token in &printed.tokens {
        let text = printed.text[token.range.clone()].to_owned();
        match token.role {
            TokenRole::Operand(index) => operands.push(operand(text, index, &uses, &targeted)),
            TokenRole::Modifier(_) => modifiers.push(text),
            TokenRole::Mnemonic => {}
        }
    }
    let fields = syntax.format.fields.iter();
    let size = size_of_val(instruction.words());
    Some(DecodedInstruction {
        text: printed.text,
        mnemonic: instruction.form.name(),
        operation: instruction.form.operation().name,
        format: instruction.format_name(),
        size,
        operands,
        modifiers,
        fields: fields
            .map(|one| FieldValue { name: one.name, value: one.field.get(&instruction.words) })
            .collect(),
        effects: effects(instruction, target),
        branch_target: instruction.branch_offset().map(|dwords| size as i32 + 4 * i32::from(dwords)),
    })
}

fn operand(text: String, index: usize, uses: &[RegisterUse], targeted: &TargetInstruction) -> DecodedOperand {
    let (operand, own) = (targeted.instruction.syntax().operands[index], uses.iter());
    let own = own.filter(|one| one.operand == index);
    let is_written = own.clone().any(|one| one.is_written);
    let role = match own.clone().any(|one| one.is_read || one.is_merged) {
        true if is_written => Role::Both,
        true => Role::Read,
        // A result may go to no register at all.
        false if is_written || !operand.access.reads() => Role::Written,
        false => Role::Read,
    };
    let mut registers = Vec::from_iter(own.filter_map(|one| named(one.registers, targeted.target)));
    if let OperandKind::Vcc { .. } = operand.kind {
        let count = targeted.target.wave().mask_dwords();
        registers.push(Registers { file: registers::implied_mask(count).name, first: 0, count });
    }
    DecodedOperand {
        text: if operand.is_partner() { text.trim_start_matches([':', ' ']).to_owned() } else { text },
        role,
        registers,
    }
}

fn named(RegisterRange { code, dwords: count, group }: RegisterRange, target: Target) -> Option<Registers> {
    Some(match registers::file_at(code, group == Group::Agpr, target) {
        Some(file) => Registers { file: file.prefix, first: code - file.code, count },
        None => Registers { file: registers::named_at(code, count, target)?.name, first: 0, count },
    })
}

/// A pair has those of both its halves.
fn effects(instruction: Instruction, target: Target) -> Vec<Effect> {
    let mut effects = Vec::new();
    for part in instruction.halves(target).map_or(vec![instruction], Vec::from) {
        for (action, object) in TargetInstruction::new(part, target).effects().map(|one| one.action.words()) {
            if !effects.contains(&Effect { action, object }) {
                effects.push(Effect { action, object });
            }
        }
    }
    effects
}
