//! Runs one instruction again and again, each time on other inputs.

use gfxasm_codec::target_instruction::TargetInstruction;

use super::inputs::{BUFFER_BYTES, Slot, Slots};
use crate::executable::Executable;
use crate::launch::Launch;
use crate::machine::Group;
use crate::setup::Plan;
use crate::wave::{Buffer, Memory, Register};

/// The dwords of a slot: one list, or one for each lane.
pub type Values = Vec<Vec<u32>>;

/// What an instruction finds, or what it leaves.
#[derive(Clone, Default)]
pub struct Contents {
    /// For each slot. An input without values keeps its fixed one.
    pub slots: Vec<Values>,
    pub buffer: Vec<u8>,
    pub lds: Vec<u8>,
}

pub struct Bench {
    pub plan: Plan,
    pub slots: Slots,
    memory: Memory,
    group: Group,
}

impl Bench {
    pub fn new(instruction: &TargetInstruction, slots: Slots, mode: Option<u32>) -> Result<Bench, String> {
        let target = instruction.target;
        let code = Vec::from_iter(instruction.instruction.words().iter().flat_map(|word| word.to_le_bytes()));
        let fixed = |slot: &Slot| Some(format!("{}={}", slot.registers.name(target), slot.fixed.as_ref()?));
        // A snippet's `v0` is the lane's number, and here all that is not listed is zero.
        let start = ["v0=0".to_owned()].into_iter().chain(mode.map(|mode| format!("mode={mode}")));
        let launch =
            Launch { set: start.chain(slots.inputs.iter().filter_map(fixed)).collect(), ..Launch::default() };
        let planned = Plan::new(Executable::from_code(&code, target), &launch, &|_| Err(String::new()));
        let (plan, memory) = planned.map_err(|error| error.message)?;
        Ok(Bench { group: Group::new(&plan, 0), plan, slots, memory })
    }

    /// As it is before the first run.
    pub fn mode(&self) -> u32 {
        self.group.waves[0].get(Register::MODE)[0]
    }

    pub fn is_approximate(&self) -> bool {
        !self.group.shared.findings.approximate.is_empty()
    }

    pub fn buffer(&self) -> Option<&Buffer> {
        self.memory.buffer_at(self.plan.buffers.first()?.address)
    }

    /// Gives the inputs, now with the fixed ones, and the results.
    pub fn run(&mut self, given: &Contents) -> Result<(Contents, Contents), String> {
        self.group.start(&self.plan, 0);
        for (slot, values) in self.slots.inputs.iter().zip(&given.slots).filter(|pair| !pair.1.is_empty()) {
            for (index, register) in slot.registers.all().enumerate() {
                let lanes = self.group.waves[0].set(register).iter_mut();
                lanes.zip(values).for_each(|(lane, dwords)| *lane = dwords[index]);
            }
        }
        self.buffer().inspect(|buffer| buffer.write(0, &given.buffer));
        self.group.shared.lds[..given.lds.len()].copy_from_slice(&given.lds);
        let inputs = self.read(&self.slots.inputs);
        self.group.go_on(&self.plan, &self.memory, 1).map_err(|fault| fault.message)?;
        Ok((inputs, self.read(&self.slots.results)))
    }

    fn read(&self, slots: &[Slot]) -> Contents {
        let wave = &self.group.waves[0];
        let values = |slot: &Slot| {
            let in_lane =
                |lane: usize| slot.registers.all().map(|register| wave.get(register)[lane]).collect();
            (0..wave.get(slot.registers.first).len()).map(in_lane).collect()
        };
        // A large offset may have put something far beyond what was given.
        let lds = if self.slots.uses_lds { &self.group.shared.lds[..] } else { &[] };
        let end = lds.iter().rposition(|&byte| byte != 0).map_or(0, |last| (last + 1).next_multiple_of(4));
        Contents {
            slots: slots.iter().map(values).collect(),
            buffer: self.buffer().map(|buffer| buffer.read(0, buffer.size)).unwrap_or_default(),
            lds: lds[..end.max(BUFFER_BYTES).min(lds.len())].to_vec(),
        }
    }
}
