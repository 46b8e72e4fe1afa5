//! Why an instruction's text would not assemble back to its words.

use gfxasm_isa::{Words, joined, split};

use crate::diagnostic::{counted, listed};
use crate::instruction::Instruction;
use crate::rules::Violation;
use crate::target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// These bits are not as the assembler leaves them, and the text has no place for them.
    OddBits(Words),
    /// A field holds a value that it may not, for the reason given.
    Field {
        name: &'static str,
        value: u32,
        reason: &'static str,
    },
    Rule(Violation),
}

/// The bits outside every operand and modifier that differ from what the assembler puts there.
#[inline]
pub fn odd_bits(instruction: &Instruction) -> Option<Words> {
    let syntax = instruction.syntax();
    let odd = (joined(&instruction.words) ^ joined(&syntax.fixed)) & syntax.precomputed.unused_bits;
    (odd != 0).then_some(split(odd))
}

impl Flaw {
    pub fn describe(&self, instruction: &Instruction, target: Target) -> String {
        let syntax = instruction.syntax();
        match *self {
            Flaw::OddBits(odd) => describe_odd_bits(odd, instruction),
            Flaw::Field { name, value, reason } => format!("{name} is {value:#x}, which {reason}"),
            Flaw::Rule(Violation::ConstantBus { reads, .. }) => {
                format!("{}, but {target} allows {}", counted(reads, "constant bus read"), syntax.bus_limit)
            }
            Flaw::Rule(Violation::Bank { operand, other, .. }) => {
                format!(
                    "{} and {} lie in one bank",
                    syntax.operands[other].name, syntax.operands[operand].name
                )
            }
            Flaw::Rule(Violation::PartialOverlap { operand }) => {
                format!("{} overlaps a part of the result", syntax.operands[operand].name)
            }
        }
    }
}

fn describe_odd_bits(mut odd: Words, instruction: &Instruction) -> String {
    let syntax = instruction.syntax();
    let mut findings = Vec::new();
    for named in syntax.format.fields {
        if named.field.get(&odd) == 0 {
            continue;
        }
        let (name, value) = (named.name, named.field.get(&instruction.words));
        findings.push(match value ^ named.field.get(&odd) {
            0 if named.field.get(&syntax.used) == 0 => format!("unused field {name} is {value:#x}"),
            usual => format!("field {name} is {value:#x} in place of {usual:#x}"),
        });
        named.field.set(&mut odd, 0);
    }
    let reserved: Vec<usize> =
        (0..32 * odd.len()).filter(|bit| odd[bit / 32] >> (bit % 32) & 1 != 0).collect();
    match reserved.as_slice() {
        [] => {}
        [bit] => findings.push(format!("reserved bit {bit} is set")),
        bits => findings.push(format!("reserved bits {} are set", listed(bits, "and"))),
    }
    findings.join(", ")
}
