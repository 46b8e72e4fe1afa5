//! Rules about several operands at once. The assembler and the decoder share them.

use arrayvec::ArrayVec;
use gfxasm_isa::{Group, INTEGER_CODES, LITERAL_CODE, OperandKind, VECTOR_CODE, Value};

use crate::constants::is_wide;
use crate::instruction::{Instruction, operand_dwords};
use crate::registers;
use crate::target::Target;

/// A broken rule, and the place in the form of the operand that breaks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// `unnamed` is a register that counts although no source names it.
    ConstantBus {
        operand: usize,
        reads: u8,
        unnamed: Option<&'static str>,
    },
    PartialOverlap {
        operand: usize,
    },
    /// It lies in the same one of so many banks as the operand `other`.
    Bank {
        operand: usize,
        other: usize,
        banks: u8,
    },
}

/// False for the operands that never take the constant bus, which is most of them.
#[inline]
pub(crate) fn may_take_bus(value: &Value, code: u16) -> bool {
    value.read & is_scalar(code)
}

#[inline]
pub(crate) fn is_scalar(code: u16) -> bool {
    (code < VECTOR_CODE) & ((code < *INTEGER_CODES.start()) | (code > *INTEGER_CODES.end()))
}

/// Like [`check`], for a caller that has counted the operands that [`may_take_bus`].
#[inline]
pub(crate) fn check_counted(instruction: &Instruction, target: Target, scalars: u8) -> Option<Violation> {
    if instruction.syntax().precomputed.is_safe_with(scalars) { None } else { check(instruction, target) }
}

#[inline(never)]
pub fn check(instruction: &Instruction, target: Target) -> Option<Violation> {
    if instruction.syntax().bus_limit == 0 {
        overlap(instruction, target)
    } else {
        constant_bus(instruction, target).or_else(|| same_bank(instruction))
    }
}

/// The two operations of a pair read at once, and a bank serves each port only once.
fn same_bank(instruction: &Instruction) -> Option<Violation> {
    let syntax = instruction.syntax();
    let second = usize::from(syntax.precomputed.partner?);
    let place = |index: usize| {
        let OperandKind::Value(value @ Value { bank: Some(bank), .. }) = &syntax.operands[index].kind else {
            return None;
        };
        let code = instruction.code(syntax.operands[index], value);
        // LLVM lets `lds_direct` through by mistake, and counts it as a register of bank 1.
        let mistaken = || value.mistaken.iter().any(|one| one.1 == code).then_some(1);
        let number = code.checked_sub(VECTOR_CODE).or_else(mistaken)?;
        Some((bank.port, bank.count, number % u16::from(bank.count)))
    };
    (second..syntax.operands.len()).find_map(|operand| {
        let own = place(operand)?;
        let other = (0..second).find(|&other| place(other) == Some(own))?;
        Some(Violation::Bank { operand, other, banks: own.1 })
    })
}

/// Each distinct scalar register, and each size at which the literal is read, takes the bus once.
fn constant_bus(instruction: &Instruction, target: Target) -> Option<Violation> {
    let syntax = instruction.syntax();
    let mut reads: ArrayVec<(u16, u8), 12> = ArrayVec::new();
    let unnamed = match syntax.implicit_read {
        Some(state) => registers::named(state.name(), target),
        None => syntax.precomputed.reads_mask.then(|| registers::implied_mask(2)),
    };
    reads.extend(unnamed.map(|register| (register.code, register.dwords)));
    let mut first_excess = None;
    for (index, operand) in syntax.operands.iter().enumerate() {
        let OperandKind::Value(value) = &operand.kind else { continue };
        let code = instruction.code(operand, value);
        if !may_take_bus(value, code) {
            continue;
        }
        let dwords = operand_dwords(value, &instruction.words, target).unwrap_or(1);
        let read = if code == LITERAL_CODE {
            (code, 1 + u8::from(is_wide(value.constants)))
        } else if registers::file_at(code, false, target).is_some() {
            (code, dwords)
        } else {
            match registers::named_at(code, dwords, target) {
                Some(register) if register.group == Group::M0 && value.m0_is_free => continue,
                Some(register) if !matches!(register.group, Group::Null | Group::LdsDirect) => {
                    (code, register.dwords)
                }
                _ => continue,
            }
        };
        if !reads.contains(&read) {
            reads.push(read);
            if reads.len() > usize::from(syntax.bus_limit) {
                first_excess.get_or_insert(index);
            }
        }
    }
    let unnamed = unnamed.map(|register| register.name);
    first_excess.map(|operand| Violation::ConstantBus { operand, reads: reads.len() as u8, unnamed })
}

/// A large matrix may accumulate in place or elsewhere, but not into a part of its own addend.
fn overlap(instruction: &Instruction, target: Target) -> Option<Violation> {
    const LARGEST_FREE: u8 = 4;
    let operands = instruction.syntax().operands;
    let index = usize::from(instruction.syntax().precomputed.whole_or_apart?);
    let (OperandKind::Value(result), OperandKind::Value(addend)) = (&operands[0].kind, &operands[index].kind)
    else {
        return None;
    };
    let dwords = operand_dwords(result, &instruction.words, target)?;
    let addend = instruction.code(operands[index], addend);
    let distance = instruction.code(operands[0], result).abs_diff(addend);
    (dwords > LARGEST_FREE && addend >= VECTOR_CODE && (1..u16::from(dwords)).contains(&distance))
        .then_some(Violation::PartialOverlap { operand: index })
}
