//! Registers on a target: from name to operand code and back, and where each may stand.

use gfxasm_isa::{
    Feature, Group, NAMED_REGISTERS, NamedRegister, REGISTER_FILES, RegisterFile, VECTOR_CODE, Value,
};

use crate::syntax::register::Register;
use crate::target::Target;

/// A register or tuple that the target has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterRange {
    pub code: u16,
    /// Zero for a name that suits any width.
    pub dwords: u8,
    pub group: Group,
}

/// Where the target has a register or tuple, if it has it. A half is no such thing.
#[inline]
pub fn locate(register: Register, target: Target) -> Option<RegisterRange> {
    const LONGEST_TUPLE: u32 = 32;
    match register {
        Register::Numbered { file: mut found, first, count } => {
            if !found.processors.contains(target.processor) {
                found = file(found.prefix, target)?;
            }
            if u64::from(first) + u64::from(count) > u64::from(found.count) {
                return None;
            }
            let dwords = count.min(LONGEST_TUPLE + 1) as u8;
            Some(RegisterRange { code: found.code + first as u16, dwords, group: found.group })
        }
        Register::Half { .. } => None,
        Register::Named(mut found) => {
            if !found.processors.contains(target.processor) {
                found = named(found.name, target)?;
            }
            Some(RegisterRange { code: found.code, dwords: found.dwords, group: found.group })
        }
    }
}

pub fn file(prefix: &str, target: Target) -> Option<&'static RegisterFile> {
    let is_wanted = |file: &RegisterFile| file.prefix == prefix;
    REGISTER_FILES.iter().find(|file| file.processors.contains(target.processor) && is_wanted(file))
}

pub fn named(name: &str, target: Target) -> Option<&'static NamedRegister> {
    NAMED_REGISTERS
        .iter()
        .find(|register| register.name == name && register.processors.contains(target.processor))
}

/// The numbered registers among which an operand code falls.
#[inline]
pub fn file_at(code: u16, accumulator: bool, target: Target) -> Option<&'static RegisterFile> {
    REGISTER_FILES.iter().find(|file| {
        code.wrapping_sub(file.code) < file.count
            && file.processors.contains(target.processor)
            && (code < VECTOR_CODE || accumulator == (file.group == Group::Agpr))
    })
}

#[inline]
pub fn named_at(code: u16, dwords: u8, target: Target) -> Option<&'static NamedRegister> {
    NAMED_REGISTERS.iter().find(|register| {
        register.code == code
            && (register.dwords == dwords || register.dwords == 0)
            && register.processors.contains(target.processor)
    })
}

/// The lane mask that short encodings imply: `vcc`, or `vcc_lo` in wave32.
pub fn implied_mask(dwords: u8) -> &'static NamedRegister {
    let mut masks = NAMED_REGISTERS.iter().filter(|register| register.group == Group::Vcc);
    masks.find(|register| register.dwords == dwords).unwrap_or(&NAMED_REGISTERS[0])
}

/// Whether an operand of that many dwords takes registers of that group.
#[inline]
pub fn is_allowed(group: Group, value: &Value, dwords: u8) -> bool {
    // A condition is a 32-bit value, which reaches a wider operand only where an aperture can.
    value.groups.contains(group)
        && (group != Group::Status || dwords == 1 || value.groups.contains(Group::Aperture))
}

/// What the first register's number must be a multiple of.
#[inline]
pub fn alignment(group: Group, dwords: u8, target: Target) -> u16 {
    match group {
        _ if dwords < 2 => 1,
        Group::Sgpr if dwords > 2 => 4,
        Group::Sgpr => 2,
        _ if target.has(Feature::AlignedVgprs) => 2,
        _ => 1,
    }
}

/// `v3` or `s[4:7]`.
pub fn tuple_text(prefix: &str, first: u32, dwords: u32) -> String {
    if dwords == 1 { format!("{prefix}{first}") } else { format!("{prefix}[{first}:{}]", first + dwords - 1) }
}
