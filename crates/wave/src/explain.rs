//! The pseudocode of the next instruction, with the values that one lane will have.

use super::behaviour::{Extent, Kind, Mention, Variable};
use super::bits::{bits, field};
use super::code::Code;
use super::float::{Bf6, Bf8, Bf16, F16, Float, Fp4, Fp6, Fp8};
use super::floats::Floats;
use super::group::Shared;
use super::memory::Memory;
use super::register::Register;
use super::state::{Status, Wave};
use super::step::Step;

/// Numbers below this are shown in decimal.
const SMALL: u64 = 4096;

/// A line of pseudocode, in pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplainedLine {
    /// Text, and for a name that has one, its value in the lane.
    pub pieces: Vec<(String, Option<String>)>,
}

impl Wave {
    /// Nothing is changed. A source is shown after its modifiers, and a lane that does not write has no results.
    pub fn explain(&self, code: &Code, memory: &Memory, shared: &Shared, lane: u32) -> Vec<ExplainedLine> {
        let (mut wave, mut indexed, mut lines) = (self.clone(), None, Vec::new());
        let mut shared = Shared { lds: shared.lds.clone(), barrier: shared.barrier, ..Shared::default() };
        let step = wave.next_step(code, &mut indexed).ok().filter(|_| self.status != Status::Ended);
        let floats = super::facts::floats_in(self.file.scalar(Register::MODE), self.target);
        for (half, step) in std::iter::successors(step, |step| step.partner.as_deref()).enumerate() {
            let (writing, event) = wave.compute((step, half), &code.facts, memory, &mut shared, true);
            let lane =
                if step.behaviour.extent == Extent::Once { 0 } else { lane as usize % code.facts.lanes };
            let has_results =
                event.is_none() && (step.behaviour.extent == Extent::Once || writing >> lane & 1 != 0);
            let value = |mention: &Mention| {
                (has_results || !mention.is_after)
                    .then(|| shown(&dwords(&wave, step, half, mention, lane), step, mention, floats))
            };
            let pseudocode = step.given.instruction.instruction.form.operation().description().pseudocode;
            for (index, line) in pseudocode
                .iter()
                .enumerate()
                .filter(|(_, line)| line.processors.contains(self.target.processor))
            {
                let mentions =
                    step.behaviour.mentions.iter().filter(|mention| usize::from(mention.line) == index);
                lines.push(in_pieces(line.text, mentions.collect(), value));
            }
        }
        lines
    }
}

fn in_pieces(
    text: &str,
    mut mentions: Vec<&Mention>,
    value: impl Fn(&Mention) -> Option<String>,
) -> ExplainedLine {
    let (mut pieces, mut done) = (Vec::new(), 0);
    mentions.sort_by_key(|mention| (mention.start, mention.end));
    for mention in mentions {
        let span = usize::from(mention.start)..usize::from(mention.end);
        if span.start >= done {
            pieces.push((text[done..span.start].to_owned(), None));
            done = span.end;
            pieces.push((text[span].to_owned(), value(mention)));
        }
    }
    pieces.push((text[done..].to_owned(), None));
    pieces.retain(|piece| !piece.0.is_empty());
    ExplainedLine { pieces }
}

fn dwords(wave: &Wave, step: &Step, half: usize, mention: &Mention, lane: usize) -> Vec<u32> {
    let (earlier, own) = step.behaviour.variables.split_at(mention.variable.into());
    let has_rows = |one: &&Variable| if mention.is_after { one.is_written } else { one.is_input() };
    let first: usize = earlier.iter().filter(has_rows).map(Variable::dwords).sum();
    let row = |index: usize| {
        if mention.is_after { &wave.results(half)[index] } else { wave.file.row(step.given.inputs[index]) }
    };
    (first..first + own[0].dwords()).map(|index| row(index)[lane]).collect()
}

fn shown(dwords: &[u32], step: &Step, mention: &Mention, floats: Floats) -> String {
    let variable = &step.behaviour.variables[usize::from(mention.variable)];
    let (low, type_name) = match (mention.part, variable.kind) {
        (Some(part), _) => part,
        (_, Kind::LaneBit) => (0, "b1"),
        (_, Kind::Local) => (0, variable.type_name),
        _ if dwords.len() <= 2 => (0, ["b32", "b64"][dwords.len() - 1]),
        _ => return Vec::from_iter(dwords.iter().map(|dword| format!("{dword:08x}"))).join(" "),
    };
    let width = type_name.trim_start_matches(char::is_alphabetic).parse().unwrap_or(64);
    let value = bits(dwords, low.into(), width);
    let narrow = |value: f64| format!("{:?}", value as f32);
    match type_name {
        "f64" | "real" => format!("{:?}", f64::from_bits(value)),
        "f32" => narrow(f32::of_bits(value).value()),
        "f16" => narrow(F16::of_bits(value).value()),
        "bf16" => narrow(Bf16::of_bits(value).value()),
        "fp8" => narrow(floats.widen(Fp8::of_bits(value))),
        "bf8" => narrow(floats.widen(Bf8::of_bits(value))),
        "fp6" => narrow(Fp6::of_bits(value).value()),
        "bf6" => narrow(Bf6::of_bits(value).value()),
        "fp4" => narrow(Fp4::of_bits(value).value()),
        _ if type_name.starts_with('i') => field(value as i64, width).to_string(),
        _ if value < SMALL => value.to_string(),
        _ => format!("{value:#x}"),
    }
}
