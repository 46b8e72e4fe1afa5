//! Test vectors: inputs of one instruction with their results, edge cases first.

use std::collections::BTreeMap;

use fastrand::Rng;
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::Flow;
use serde::Serialize;

use super::bench::{Bench, Contents, Values};
use super::inputs::{BUFFER_BYTES, Slot, Slots};
use super::numbers::{edges, ordinary, wild};
use crate::limits::MOST_VECTORS;
use crate::setup::LDS;
use crate::value::Type;
use crate::wave::why_not;

/// Cases where none are asked for. One of a whole wave holds as much as dozens of one lane.
const USUAL_LANE_CASES: usize = 1000;
const USUAL_WAVE_CASES: usize = 16;
/// The inputs on which lanes must prove to be independent.
const TRIALS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    pub count: Option<usize>,
    pub seed: u64,
    /// The `mode` register, unless it is to be that of a snippet.
    pub mode: Option<u32>,
}

/// The cases of one instruction, which it makes as they are asked for.
pub struct Vectors {
    pub scope: Scope,
    /// Of the instruction.
    pub address: u64,
    pub mode: u32,
    pub is_approximate: bool,
    /// Of the buffer that the cases call `memory`.
    pub memory_address: Option<u64>,
    pub inputs: Vec<Column>,
    pub results: Vec<Column>,
    bench: Bench,
    random: Rng,
    /// For each input. Empty for one that is fixed.
    edges: Vec<Vec<u64>>,
    made: usize,
    edge_count: usize,
    count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// No lane depends on another or on its own number, so a case has the values of one.
    Lane,
    /// A case has the values of all lanes.
    Wave,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Column {
    /// Its key in each case.
    pub registers: String,
    /// As the pseudocode has it.
    pub name: &'static str,
    #[serde(rename = "type")]
    pub type_name: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Case {
    pub is_edge: bool,
    pub inputs: BTreeMap<String, Shown>,
    pub results: BTreeMap<String, Shown>,
}

/// Registers as one number in hex, or memory as its bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Shown {
    One(String),
    Lanes(Vec<String>),
}

impl Vectors {
    /// The error says why the instruction has none.
    pub fn new(instruction: &TargetInstruction, request: Request) -> Result<Vectors, String> {
        if request.count > Some(MOST_VECTORS) {
            return Err(format!("the limit is {MOST_VECTORS} cases"));
        }
        let slots = Slots::of(instruction);
        check(instruction, &slots)?;
        let column = |slot: &Slot| Column {
            registers: slot.registers.name(instruction.target),
            name: slot.name,
            type_name: slot.type_name,
        };
        let bench = Bench::new(instruction, slots, request.mode)?;
        let mut vectors = Vectors {
            scope: Scope::Wave,
            address: bench.plan.base,
            mode: bench.mode(),
            is_approximate: false,
            memory_address: bench.buffer().map(|buffer| buffer.address),
            inputs: bench.slots.inputs.iter().map(column).collect(),
            results: bench.slots.results.iter().map(column).collect(),
            edges: bench.slots.inputs.iter().map(edges_of).collect(),
            bench,
            // The scope must not depend on the seed.
            random: Rng::with_seed(0),
            made: 0,
            edge_count: 0,
            count: 0,
        };
        let is_lanewise =
            (0..TRIALS).try_fold(true, |so_far, _| vectors.try_lanes().map(|holds| so_far && holds))?;
        let (scope, usual, each) = match is_lanewise {
            true => (Scope::Lane, USUAL_LANE_CASES, 1),
            false => (Scope::Wave, USUAL_WAVE_CASES, vectors.bench.plan.lanes()),
        };
        let count = request.count.unwrap_or(usual);
        let combinations =
            vectors.edges.iter().map(|edges| edges.len().max(1)).fold(1, usize::saturating_mul);
        Ok(Vectors {
            scope,
            is_approximate: vectors.bench.is_approximate(),
            random: Rng::with_seed(request.seed),
            edge_count: combinations.div_ceil(each).min(count - count / 4),
            count,
            ..vectors
        })
    }

    /// Whether some lanes get what all would get if they had that lane's inputs.
    fn try_lanes(&mut self) -> Result<bool, String> {
        let given = self.draw(|_, element, _, random| ordinary(element, random));
        let results = self.bench.run(&given)?.1;
        let lanes = self.bench.plan.lanes();
        let mut holds = !self.bench.slots.uses_buffer && !self.bench.slots.uses_lds;
        for lane in [0, 1, lanes / 2 + 1, lanes - 1] {
            let alike = self.bench.run(&spread(&self.bench.slots.inputs, &given, lane))?.1;
            holds &= alike.slots == spread(&self.bench.slots.results, &results, lane).slots;
        }
        Ok(holds)
    }

    /// `number` is given the input, or none for memory; the type; and the lane and the element in it.
    fn draw(&mut self, number: impl Fn(Option<usize>, Type, (usize, usize), &mut Rng) -> u64) -> Contents {
        let (slots, lanes, random) = (&self.bench.slots, self.bench.plan.lanes(), &mut self.random);
        let mut values = |(input, slot): (usize, &Slot)| -> Values {
            let (element, dwords) = (slot.element, slot.registers.dwords);
            let mut at = |lane, index| number(Some(input), element, (lane, index), random);
            if slot.fixed.is_some() {
                Vec::new()
            } else if slot.is_bit() {
                vec![vec![at(0, 0) as u32 & 1]]
            } else if slot.is_mask() {
                let mask = (0..lanes).fold(0, |mask, lane| mask | (at(lane, 0) & 1) << lane);
                vec![[mask as u32, (mask >> 32) as u32].into_iter().take(dwords).collect()]
            } else {
                let count =
                    if element.bytes < 4 && !element.is_packed { 1 } else { 4 * dwords / element.bytes };
                let mut in_lane =
                    |lane| to_dwords(to_bytes(element, (0..count).map(|index| at(lane, index))), dwords);
                (0..if slot.registers.first.has_lanes() { lanes } else { 1 }).map(&mut in_lane).collect()
            }
        };
        let drawn = slots.inputs.iter().enumerate().map(&mut values).collect();
        // An atomic meets numbers of its own type.
        let element =
            slots.inputs.iter().find(|slot| slot.fixed.is_none()).map_or(Type::DWORD, |slot| slot.element);
        let mut bytes = |is_used: bool| {
            let count = if is_used { BUFFER_BYTES / element.bytes } else { 0 };
            to_bytes(element, (0..count).map(|index| number(None, element, (0, index), random)))
        };
        Contents { slots: drawn, buffer: bytes(slots.uses_buffer), lds: bytes(slots.uses_lds) }
    }

    fn edge_case(&mut self) -> Contents {
        let (all, case) = (self.edges.clone(), self.made);
        let first = if self.scope == Scope::Lane { case } else { case * self.bench.plan.lanes() };
        self.draw(|input, element, (lane, index), random| match input {
            // The elements of one operand differ, so that a mix-up of two shows.
            Some(input) => all[input][(pick(&all[..=input], first + lane) + 3 * index) % all[input].len()],
            None => {
                let edges = edges(element);
                edges[random.u32(..edges.len() as u32) as usize]
            }
        })
    }

    fn show(&self, slots: &[Slot], columns: &[Column], contents: Contents) -> BTreeMap<String, Shown> {
        let number = |dwords: &Vec<u32>| {
            "0x".to_owned()
                + &hex::encode(Vec::from_iter(dwords.iter().rev().flat_map(|dword| dword.to_be_bytes())))
        };
        let registers = slots.iter().zip(&contents.slots).map(|(slot, values)| match self.scope {
            Scope::Lane if slot.is_mask() => Shown::One(number(&vec![values[0][0] & 1])),
            Scope::Wave if slot.registers.first.has_lanes() => {
                Shown::Lanes(values.iter().map(number).collect())
            }
            _ => Shown::One(number(&values[0])),
        });
        let memories =
            [("memory", &contents.buffer), (LDS, &contents.lds)].into_iter().filter(|one| !one.1.is_empty());
        let memories = memories.map(|(name, bytes)| (name.to_owned(), Shown::One(hex::encode(bytes))));
        columns.iter().map(|column| column.registers.clone()).zip(registers).chain(memories).collect()
    }
}

impl Iterator for Vectors {
    type Item = Result<Case, String>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_edge = self.made < self.edge_count;
        let drawn = match self.made % 2 {
            _ if self.made == self.count => return None,
            _ if is_edge => self.edge_case(),
            0 => self.draw(|_, element, _, random| ordinary(element, random)),
            _ => self.draw(|_, element, _, random| wild(element, random)),
        };
        self.made += 1;
        let given =
            if self.scope == Scope::Lane { spread(&self.bench.slots.inputs, &drawn, 0) } else { drawn };
        Some(self.bench.run(&given).map(|(inputs, results)| Case {
            is_edge,
            inputs: self.show(&self.bench.slots.inputs, &self.inputs, inputs),
            results: self.show(&self.bench.slots.results, &self.results, results),
        }))
    }
}

fn check(instruction: &TargetInstruction, slots: &Slots) -> Result<(), String> {
    let operation = instruction.instruction.form.operation();
    let has_memory = slots.uses_buffer || slots.uses_lds;
    if let Some(reason) = why_not(operation) {
        Err(format!("it does not run: {reason}"))
    } else if operation.flow != Flow::Next {
        Err("what it does depends on the code around it".to_owned())
    } else if !has_memory && instruction.effects().any(|effect| effect.action.accesses_memory()) {
        Err("it reaches neither a buffer nor LDS, and a case holds no other memory".to_owned())
    } else if !has_memory && slots.results.is_empty() {
        Err("it has no result".to_owned())
    } else {
        Ok(())
    }
}

fn edges_of(slot: &Slot) -> Vec<u64> {
    match slot.fixed {
        Some(_) => Vec::new(),
        None if slot.is_bit() || slot.is_mask() => vec![0, 1],
        None => edges(slot.element),
    }
}

/// The edge that the last of some inputs has in a combination. Each input is shifted by the one before it, so
/// that all meet every one of their edges in the first few combinations.
fn pick(edges: &[Vec<u64>], combination: usize) -> usize {
    let counts = edges.iter().map(Vec::len).filter(|&count| count > 0);
    counts.fold((0, combination), |(before, rest), count| ((before + rest) % count, rest / count)).0
}

/// With one lane's values in all lanes.
fn spread(slots: &[Slot], contents: &Contents, lane: usize) -> Contents {
    let spread = |(slot, values): (&Slot, &Values)| match &values[..] {
        [mask] if slot.is_mask() => {
            vec![vec![(mask[lane / 32] >> (lane % 32) & 1).wrapping_neg(); mask.len()]]
        }
        [] | [_] => values.clone(),
        _ => vec![values[lane].clone(); values.len()],
    };
    Contents { slots: slots.iter().zip(&contents.slots).map(spread).collect(), ..contents.clone() }
}

fn to_bytes(element: Type, numbers: impl Iterator<Item = u64>) -> Vec<u8> {
    numbers.flat_map(|bits| bits.to_le_bytes().into_iter().take(element.bytes)).collect()
}

fn to_dwords(mut bytes: Vec<u8>, dwords: usize) -> Vec<u32> {
    bytes.resize(4 * dwords, 0);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
