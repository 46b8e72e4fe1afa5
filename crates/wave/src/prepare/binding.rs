//! Finds what holds each variable.

use gfxasm_codec::registers::{self, RegisterRange};
use gfxasm_codec::target_instruction::{OperandValue, TargetInstruction};
use gfxasm_isa::{
    Access, Action, Group, INDEX_MODES, NamedRegister, Operand, OperandKind, REGISTER_INDEX, RegisterFile,
    State, Value,
};

use crate::behaviour::{Kind, Start, Variable};
use crate::bits::bits;
use crate::facts::Bits;
use crate::fault::Fault;
use crate::memory::{PRIVATE_BASE, SHARED_BASE};
use crate::modifiers::{self, invalid};
use crate::register::Register;

/// What decides which registers an instruction really uses.
#[derive(Clone, Copy, Default)]
pub struct Indexing {
    pub m0: u32,
    /// `s_set_gpr_idx_on` is in force.
    pub is_on: bool,
}

pub struct Bound {
    pub variable: &'static Variable,
    pub operand: Option<&'static Operand>,
    pub holder: Holder,
}

#[derive(Clone, Copy)]
pub enum Holder {
    Registers {
        first: Register,
        dwords: usize,
    },
    Inline(u16),
    Literal(u32),
    Number(u64),
    /// The address of the next instruction.
    Pc(u64),
    /// Whether this mask is empty.
    IsEmpty(Register),
    /// It reads as zero, and takes no result.
    Nothing,
}

impl Bound {
    pub fn value(&self) -> Option<&'static Value> {
        if let OperandKind::Value(value) = &self.operand?.kind { Some(value) } else { None }
    }

    /// Whether the bits that the pseudocode does not assign stay.
    pub fn merges(&self) -> bool {
        self.operand.is_none_or(|operand| operand.access != Access::Write)
    }

    pub fn has_old_value(&self) -> bool {
        match self.variable.start {
            Start::Read | Start::Kept => true,
            Start::Merged => self.merges(),
            Start::Replaced => self.variable.is_half() && self.merges(),
        }
    }

    pub fn is_written(&self, instruction: &TargetInstruction) -> bool {
        self.variable.is_written
            && self.operand.is_none_or(|operand| match operand.access {
                Access::Returning { when, .. } => when.is_set(&instruction.instruction.words),
                access => access.may_write(),
            })
    }

    /// Its bit in `op_sel`, `neg_lo` and the like.
    pub fn position(&self) -> Option<u32> {
        ["src0", "src1", "src2", "vdst"]
            .iter()
            .position(|name| *name == self.variable.name)
            .map(|index| index as u32)
    }
}

pub fn bind(
    instruction: &TargetInstruction,
    variable: &'static Variable,
    address: u64,
    indexing: Indexing,
) -> Result<Bound, Fault> {
    let bound = |operand, holder| Ok(Bound { variable, operand, holder });
    if variable.kind == Kind::Local {
        return bound(None, Holder::Nothing);
    }
    if let Some(holder) = state(instruction, variable.name, address) {
        return bound(None, holder);
    }
    let operands = instruction.instruction.syntax().operands;
    let Some(operand) = operands.iter().copied().find(|operand| stands_for(operand, variable)) else {
        let number = modifiers::value(instruction, variable.name);
        return bound(None, number.map_or(Holder::Nothing, |number| Holder::Number(number.into())));
    };
    let raw = operand.field.get(&instruction.instruction.words);
    let holder = match (&operand.kind, instruction.operand_value(operand)) {
        (_, Some((OperandValue::Numbered(file, number), dwords))) => {
            let moved = offset(instruction, variable, file, indexing);
            numbered(instruction, file, u64::from(number) + moved, dwords)?
        }
        (_, Some((OperandValue::Named(_), _))) if variable.relative.is_some() && indexing.m0 != 0 => {
            return Err(Fault::unsupported(
                instruction.instruction.form.name(),
                "it counts from a named register",
            ));
        }
        (_, Some((OperandValue::Named(register), dwords))) => named(instruction, register, dwords)?,
        (_, Some((OperandValue::Inline(code), _))) => Holder::Inline(code),
        (_, Some((OperandValue::Literal(literal), _))) => Holder::Literal(literal),
        (_, Some((OperandValue::Off, _))) => Holder::Nothing,
        (OperandKind::Value(_), None) => return Err(invalid(instruction, operand.name)),
        (OperandKind::Number(number), _) if number.counts_dwords => {
            let bytes = i32::try_from(4 * u64::from(raw)).map_err(|_| invalid(instruction, "offset"))?;
            Holder::Number(bytes as u64)
        }
        (OperandKind::Number(number), _) if number.signed => {
            Holder::Number(modifiers::signed(raw, operand.field.width()).into())
        }
        _ => Holder::Number(raw.into()),
    };
    bound(Some(operand), holder)
}

/// In wave32 a mask is one register.
fn state(instruction: &TargetInstruction, name: &str, address: u64) -> Option<Holder> {
    let target = instruction.target;
    if name == State::Pc.name() {
        return Some(Holder::Pc(address + 4 * u64::from(instruction.instruction.dwords)));
    }
    if name == State::Mode.name() {
        return Some(Holder::Registers { first: Register::MODE, dwords: 1 });
    }
    let register = registers::named(name, target)?;
    let dwords = register.dwords.clamp(1, target.wave().mask_dwords()).into();
    Some(Holder::Registers { first: Register(register.code), dwords })
}

fn stands_for(operand: &Operand, variable: &Variable) -> bool {
    if variable.kind == Kind::LaneBit {
        return operand.is_lane_mask() && operand.access.may_write() == variable.is_written;
    }
    // A scalar access has its offset in one of several fields, by generation.
    let name = match (operand.name, &operand.kind) {
        ("vsrc1", _) => "src1",
        ("offset", OperandKind::Value(_)) => "soffset",
        (_, OperandKind::Number(number)) if number.counts_dwords => "offset",
        (name, _) => name,
    };
    name == variable.name
}

/// How far past its named register a variable lies.
fn offset(
    instruction: &TargetInstruction,
    variable: &Variable,
    file: &RegisterFile,
    indexing: Indexing,
) -> u64 {
    if let Some((low, width)) = variable.relative {
        return bits(&[indexing.m0], low.into(), width.into());
    }
    if !indexing.is_on || !matches!(file.group, Group::Vgpr | Group::Agpr) {
        return 0;
    }
    let field = |name| Bits::of(&REGISTER_INDEX, name, instruction.target).get(indexing.m0);
    let is_memory = instruction.effects().any(|effect| matches!(effect.action, Action::Counts(_)));
    let mode = INDEX_MODES
        .by_name(&variable.name.trim_start_matches('v').to_uppercase(), instruction.target.processor);
    if !is_memory && mode.is_some_and(|mode| field("operands") & u64::from(mode.value) != 0) {
        field("offset")
    } else {
        0
    }
}

fn numbered(
    instruction: &TargetInstruction,
    file: &RegisterFile,
    number: u64,
    dwords: u8,
) -> Result<Holder, Fault> {
    if number + u64::from(dwords) > file.count.into() {
        let (name, prefix, last) =
            (instruction.instruction.form.name(), file.prefix, number + u64::from(dwords) - 1);
        return Err(Fault::illegal(format!(
            "`{name}` uses {prefix}{last}, but the last one is {prefix}{}",
            file.count - 1
        )));
    }
    let first =
        Register::first_of(RegisterRange { code: file.code + number as u16, dwords, group: file.group });
    Ok(Holder::Registers { first, dwords: dwords.into() })
}

fn named(instruction: &TargetInstruction, register: &NamedRegister, dwords: u8) -> Result<Holder, Fault> {
    let read = register
        .effects
        .iter()
        .find_map(|effect| if let Action::Reads(state) = effect.action { Some(state) } else { None });
    let read = read.and_then(|state| Register::of_state(state, instruction.target));
    let first = Register(register.code);
    Ok(match (register.group, read) {
        (Group::Null, _) => Holder::Nothing,
        (Group::Aperture, _) => {
            let base = if register.name.contains("shared") { SHARED_BASE } else { PRIVATE_BASE };
            Holder::Number(base | if register.name.ends_with("limit") { u32::MAX.into() } else { 0 })
        }
        (Group::Status, Some(read)) if read == first => Holder::Registers { first, dwords: 1 },
        (Group::Status, Some(mask)) => Holder::IsEmpty(mask),
        (Group::Status | Group::LdsDirect, _) => {
            let reason = format!("`{}` needs a graphics pipeline", register.name);
            return Err(Fault::unsupported(instruction.instruction.form.name(), &reason));
        }
        _ => Holder::Registers { first, dwords: dwords.into() },
    })
}
