//! What the analyses ask about an instruction. Code repeats itself, so each different one is looked into once.

use std::ops::Range;

use foldhash::HashMap;
use gfxasm_codec::registers::{self, RegisterRange};
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_codec::{Instruction, Target};
use gfxasm_isa::{Action, Flow, Group, OperandKind, Quantity, Sort, Sorts, State, WAIT_STATE_STEP, Words};

use super::registers::Slots;

/// Registers that an instruction reads or writes.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub slots: Slots,
    /// Both halves of `vcc`, and of `exec`, are in one group here.
    pub group: Group,
    /// The place of the operand, unless the registers are only implied.
    pub operand: Option<u8>,
    pub reads: bool,
    pub writes: bool,
    /// Some of the old value may outlive the write.
    pub merges: bool,
    /// Whether it is the high half, if it names only half of a register.
    pub half: Option<bool>,
}

impl Use {
    #[inline]
    pub fn overlaps(&self, other: &Use) -> bool {
        self.slots.overlaps(other.slots) && self.half.zip(other.half).is_none_or(|(own, other)| own == other)
    }
}

pub(crate) struct Facts {
    /// There is none for a line with an error, or for words that do not decode. They may do anything.
    pub instruction: Option<Instruction>,
    pub sorts: Sorts,
    pub flow: Flow,
    /// A bit for each counter that it raises.
    pub counts: u16,
    /// The wait states that it gives.
    pub states: u8,
    uses: Range<u32>,
}

pub(crate) struct FactTable {
    target: Target,
    pub facts: Vec<Facts>,
    uses: Vec<Use>,
    known: HashMap<Words, u32>,
    /// The registers that effects name.
    implied: Vec<(State, RegisterRange)>,
}

impl Facts {
    /// Whether nothing can be said of the registers and counters after it.
    pub fn is_opaque(&self) -> bool {
        self.instruction.is_none() || matches!(self.flow, Flow::Call | Flow::IndirectCall)
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self.flow, Flow::Jump | Flow::Indirect | Flow::TrapReturn | Flow::End | Flow::Fault)
    }

    pub fn name(&self) -> &'static str {
        self.instruction.map_or("", |instruction| instruction.form.name())
    }

    pub fn size(&self) -> u32 {
        self.instruction.map_or(0, |instruction| 4 * u32::from(instruction.dwords))
    }

    pub fn operand_name(&self, used: &Use) -> Option<&'static str> {
        Some(self.instruction?.syntax().operands[usize::from(used.operand?)].name)
    }
}

impl FactTable {
    /// The place of the facts that stand for anything but an instruction.
    pub const UNKNOWN: u32 = 0;

    pub fn new(target: Target, instructions: usize) -> FactTable {
        let implied = [State::Vcc, State::Exec, State::M0, State::Scc].into_iter().filter_map(|state| {
            let register = registers::named(state.name(), target)?;
            let dwords = register.dwords.clamp(1, target.wave().mask_dwords());
            Some((state, RegisterRange { code: register.code, dwords, group: register.group }))
        });
        let (sorts, flow) = (Sorts::default(), Flow::Next);
        // About a quarter of a compiler's instructions are new.
        let different = instructions / 4;
        let mut facts = Vec::with_capacity(different);
        facts.push(Facts { instruction: None, sorts, flow, counts: 0, states: 1, uses: 0..0 });
        let known = HashMap::with_capacity_and_hasher(different, Default::default());
        FactTable {
            target,
            facts,
            uses: Vec::with_capacity(4 * different),
            known,
            implied: implied.collect(),
        }
    }

    /// The place of the facts about the instruction that some code starts with.
    pub fn add(&mut self, code: &[u8]) -> u32 {
        let (mut words, dwords) = (Words::default(), code.as_chunks().0);
        words.iter_mut().zip(dwords).for_each(|(word, bytes)| *word = u32::from_le_bytes(*bytes));
        let Some(targeted) = TargetInstruction::decoded(&words[..dwords.len().min(words.len())], self.target)
        else {
            return Self::UNKNOWN;
        };
        let next = self.facts.len() as u32;
        let place = *self.known.entry(targeted.instruction.words).or_insert(next);
        if place == next {
            self.look_into(&targeted);
        }
        place
    }

    #[inline]
    pub fn uses(&self, facts: &Facts) -> &[Use] {
        &self.uses[facts.uses.start as usize..facts.uses.end as usize]
    }

    fn look_into(&mut self, targeted: &TargetInstruction) {
        let (first, mut counts) = (self.uses.len() as u32, 0);
        let (uses, vcc) = (&mut self.uses, self.implied[0].1);
        let group = |range: RegisterRange| match range.group {
            Group::ExecHi => Group::Exec,
            Group::Special if range.code == vcc.code + 1 => Group::Vcc,
            group => group,
        };
        targeted.for_each_use(&mut |used| {
            // These are values of the wave, and no registers. Effects say what they come from.
            if !matches!(used.registers.group, Group::Status | Group::Aperture | Group::LdsDirect) {
                let operand = targeted.instruction.syntax().operands[used.operand];
                uses.push(Use {
                    slots: Slots::of(used.registers),
                    group: group(used.registers),
                    operand: Some(used.operand as u8),
                    reads: used.is_read && !used.is_relative,
                    writes: used.is_written && !used.is_relative,
                    merges: used.is_merged,
                    half: match &operand.kind {
                        OperandKind::Value(value) => targeted.instruction.names_high_half(operand, value),
                        _ => None,
                    },
                });
            }
        });
        for effect in targeted.effects() {
            match effect.action {
                Action::Counts(counter) => counts |= 1 << counter as u8,
                Action::Reads(state) | Action::Writes(state) => {
                    let reads = matches!(effect.action, Action::Reads(_));
                    uses.extend(self.implied.iter().filter(|one| one.0 == state).map(|&(_, range)| Use {
                        slots: Slots::of(range),
                        group: range.group,
                        operand: None,
                        reads,
                        writes: !reads,
                        merges: false,
                        half: None,
                    }));
                }
                _ => {}
            }
        }
        let (instruction, sorts) = (targeted.instruction, targeted.sorts());
        self.facts.push(Facts {
            instruction: Some(instruction),
            sorts,
            flow: instruction.form.operation().flow,
            counts,
            states: if sorts.contains(Sort::Wait) { wait_states(targeted) } else { 1 },
            uses: first..self.uses.len() as u32,
        });
    }
}

fn wait_states(targeted: &TargetInstruction) -> u8 {
    let instruction = &targeted.instruction;
    if !std::ptr::eq(instruction.form.operation(), WAIT_STATE_STEP) {
        return 1;
    }
    let count = instruction.syntax().operands[0].field.get(&instruction.words);
    1 + (count % (1 << Quantity::NopBits.on(targeted.target.processor))) as u8
}
