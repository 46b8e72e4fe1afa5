//! What the next instruction is going to do: the values in its pseudocode, and the memory that it touches.

use super::access::Touch;
use super::behaviour::{Extent, Kind, Mention, Variable};
use super::bits::{bits, field};
use super::code::Code;
use super::context::{Context, Slot, Surroundings};
use super::float::{Bf6, Bf8, Bf16, F16, Float, Fp4, Fp6, Fp8};
use super::floats::Floats;
use super::group::Shared;
use super::memory::Memory;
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
        let explain = |step: &Step, values: &Values, context: &Context| {
            let value = |mention: &Mention| {
                let dwords = values[usize::from(mention.is_after)][usize::from(mention.variable)].as_ref()?;
                Some(shown(dwords, step, mention, *context.floats))
            };
            let pseudocode = step.given.instruction.instruction.form.operation().description().pseudocode;
            let own = pseudocode
                .iter()
                .enumerate()
                .filter(|(_, line)| line.processors.contains(self.target.processor));
            Vec::from_iter(own.map(|(index, line)| {
                let mentions =
                    step.behaviour.mentions.iter().filter(|mention| usize::from(mention.line) == index);
                in_pieces(line.text, mentions.collect(), value)
            }))
        };
        self.try_next((code, memory, shared), lane as usize % code.facts.lanes, explain)
    }

    /// Nothing is changed. A scalar instruction has no lanes, and so touches nothing here.
    pub fn touches(&self, code: &Code, memory: &Memory, shared: &Shared) -> Vec<Touch> {
        let touches = |step: &Step, _: &Values, context: &Context| {
            if step.given.has_lanes { context.touches.clone() } else { Vec::new() }
        };
        self.try_next((code, memory, shared), 0, touches)
    }

    /// Runs the next instruction on a copy, and has each half of it looked at.
    fn try_next<T>(
        &self,
        (code, memory, shared): (&Code, &Memory, &Shared),
        lane: usize,
        look: impl Fn(&Step, &Values, &Context) -> Vec<T>,
    ) -> Vec<T> {
        let (mut wave, mut indexed, mut seen) = (self.clone(), None, Vec::new());
        let Some((step, floats)) =
            wave.next_step(code, &mut indexed).ok().filter(|_| self.status != Status::Ended)
        else {
            return seen;
        };
        let shared = &mut Shared { lds: shared.lds.clone(), barrier: shared.barrier, ..Shared::default() };
        let (private, wave_number, scratch_bytes) = (&mut wave.private, wave.number, wave.scratch_bytes);
        let surroundings =
            Surroundings { memory, shared, private, wave_number, scratch_bytes, is_trial: true };
        let mut context = Context::new(&code.facts, &step.given, &mut wave.file, &floats, surroundings);
        for step in std::iter::successors(Some(step), |step| step.partner.as_deref()) {
            let values = trial(step, &mut context, lane);
            seen.extend(look(step, &values, &context));
        }
        seen
    }
}

/// The dwords of each variable in a lane, before the pseudocode runs and after.
type Values = [Vec<Option<Vec<u32>>>; 2];

fn trial<'a>(step: &'a Step, context: &mut Context<'a>, lane: usize) -> Values {
    let (variables, mut slots) = (step.behaviour.variables, step.given.slots.iter());
    let lane = if step.behaviour.extent == Extent::Once { 0 } else { lane };
    let mut read = |context: &Context, variable: &Variable| {
        let value = |slot: &Slot| {
            if variable.has_lanes { context.file.row(slot.row)[lane] } else { context.uniform(*slot) }
        };
        let dwords = Vec::from_iter(slots.by_ref().take(variable.dwords()).map(value));
        if variable.kind == Kind::LaneBit { vec![dwords[lane / 32] >> (lane % 32) & 1] } else { dwords }
    };
    step.fetch(context);
    let before = Vec::from_iter(variables.iter().map(|one| one.is_input().then(|| read(context, one))));
    let writes = step.behaviour.extent == Extent::Once || context.active() >> lane & 1 != 0;
    (context.watched, context.locals) = (lane, Vec::new());
    (step.body)(context, &step.given);
    let has_results = writes && context.event.is_none();
    let mut after = Vec::from_iter(
        variables.iter().map(|one| one.is_written.then(|| read(context, one)).filter(|_| has_results)),
    );
    for (index, variable) in variables.iter().enumerate().filter(|(_, one)| one.kind == Kind::Local) {
        // The address is worth seeing even where nothing is there.
        let kept = context
            .locals
            .iter()
            .rfind(|kept| kept.0 == index && (has_results || (writes && variable.type_name == "b64")));
        after[index] = kept.map(|kept| vec![kept.1 as u32, (kept.1 >> 32) as u32]);
    }
    [before, after]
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
