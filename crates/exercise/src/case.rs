//! One run of a program: its inputs, and what it must leave.

use gfxasm_codec::diagnostic::{counted, excerpt};
use gfxasm_emulator::value::{Class, Type};
use gfxasm_emulator::{Executable, Launch, Machine, Pause, Setting, WarningKind};
use serde::{Deserialize, Serialize};

use crate::grade::{Objection, Verdict};

pub const MOST_CASES: usize = 32;
/// Of all waves of a case together.
const MOST_STEPS: u64 = 200_000;
/// In one result.
const MOST_DWORDS: usize = 65_536;
/// Bits up to this are shown as a number.
const SMALL: u32 = 0xffff;
/// Marks the name of a buffer.
const BUFFER: &str = "buffer:";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub inputs: String,
    pub results: Vec<Values>,
}

/// The dwords of a buffer, or those of a register in each wave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Values {
    pub name: String,
    #[serde(rename = "type")]
    type_name: String,
    values: Vec<u32>,
}

/// Reads inputs such as `group=128 v1=f32:0, 0.5, ... arg=zeros:64`.
pub fn launch(inputs: &str) -> Result<Launch, String> {
    let (words, mut launch) = (Vec::from_iter(inputs.split_whitespace()), Launch::default());
    for word in words.chunk_by(|word, _| word.ends_with(',')).map(<[&str]>::concat) {
        let sizes = |list: &str| {
            let sizes: Result<Vec<u32>, _> = list.split(',').map(str::parse).collect();
            sizes.map_err(|_| format!("`{}` needs whole numbers", excerpt(&word)))
        };
        match word.split_once('=') {
            Some(("grid", list)) => launch.grid = sizes(list)?,
            Some(("group", list)) => launch.group = sizes(list)?,
            Some(("arg", value)) => launch.arguments.push(value.to_owned()),
            _ => launch.set.push(word),
        }
    }
    Ok(launch)
}

impl Case {
    /// Takes the results that are named from a model's run.
    pub fn record(model: &Executable, inputs: &str, names: &[&str]) -> Result<Case, String> {
        let (machine, mut results) = (run(model, inputs).map_err(|failure| failure.to_string())?, Vec::new());
        for name in names {
            results.extend(Values::read(&machine, name, true)?);
        }
        Ok(Case { inputs: inputs.to_owned(), results })
    }

    pub fn judge(&self, answer: &Executable) -> Verdict {
        let (failure, lanes) = self.first_failure(answer).unzip();
        Verdict { given: self.inputs.clone(), failure, lanes: lanes.unwrap_or_default() }
    }

    fn first_failure(&self, answer: &Executable) -> Option<(Objection, Vec<bool>)> {
        let machine = match run(answer, &self.inputs) {
            Ok(machine) => machine,
            Err(failure) => return Some((failure, Vec::new())),
        };
        let (message, lanes) =
            self.results.iter().find_map(|wanted| match Values::read(&machine, &wanted.name, false) {
                Ok(found) => wanted.difference(&found[0].values, &machine),
                Err(message) => Some((message, Vec::new())),
            })?;
        Some((Objection::new(message), lanes))
    }
}

fn run(executable: &Executable, inputs: &str) -> Result<Machine, Objection> {
    let launch = launch(inputs).map_err(Objection::new)?;
    let mut machine =
        Machine::new(executable.clone(), &launch).map_err(|error| Objection::new(error.to_string()))?;
    if machine.advance(MOST_STEPS, &[]) == Pause::Budget {
        let line = machine.location().and_then(|location| location.line);
        return Err(Objection::at(line, format!("it has not ended after {MOST_STEPS} instructions")));
    }
    if let Some(fault) = machine.fault() {
        let lane = fault
            .lane
            .map(|lane| format!("in {}, ", lane_name(fault.wave as usize, lane as usize, &machine)));
        return Err(Objection::at(fault.location.line, lane.unwrap_or_default() + &fault.message));
    }
    // The emulator gives zero there, and hardware whatever an earlier wave has left.
    match machine.warnings().into_iter().find(|warning| warning.kind == WarningKind::Unwritten) {
        Some(warning) => Err(Objection::at(warning.location.line, warning.message)),
        None => Ok(machine),
    }
}

fn lane_name(wave: usize, lane: usize, machine: &Machine) -> String {
    if machine.waves().len() > 1 { format!("lane {lane} of wave {wave}") } else { format!("lane {lane}") }
}

impl Values {
    /// One for each register of a range. A model's types are kept, to show values in.
    fn read(machine: &Machine, name: &str, is_model: bool) -> Result<Vec<Values>, String> {
        let Some(owner) = name.strip_prefix(BUFFER) else {
            let registers =
                machine.in_all_waves(name)?.into_iter().map(|register| match register.is_written {
                    true => Ok(Values::new(register.name, Some(&register.type_name), register.values)),
                    false => Err(format!("nothing has written {}", register.name)),
                });
            return registers.collect();
        };
        let is_named = |buffer: &gfxasm_emulator::BufferInfo| {
            buffer.name == owner
                || owner.parse().is_ok_and(|number| buffer.setting == Setting::Argument(number))
        };
        let index = machine.buffers().iter().rposition(is_named);
        let index = index.ok_or_else(|| format!("the inputs give no buffer to `{}`", excerpt(owner)))?;
        let buffer = &machine.buffers()[index];
        if is_model && buffer.size > 4 * MOST_DWORDS {
            return Err(format!("a buffer that is checked has at most {} bytes", 4 * MOST_DWORDS));
        }
        let mut bytes = machine.read_buffer(index, 0, 4 * MOST_DWORDS);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        let values = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(vec![Values::new(name.to_owned(), buffer.type_name.as_deref(), values)])
    }

    /// Only a type that fills a dword is kept, since all 32 bits are compared.
    fn new(name: String, type_name: Option<&str>, values: Vec<u32>) -> Values {
        let own = type_name.and_then(Type::named).filter(|own| own.bytes == 4 && own.class != Class::Bits);
        let is_small = values.iter().all(|&value| value <= SMALL);
        let element = own.unwrap_or(if is_small { Type::new(Class::Unsigned, 4) } else { Type::DWORD });
        Values { name, type_name: element.to_string(), values }
    }

    /// The first wrong value in words, and the lanes of its wave that are right.
    fn difference(&self, found: &[u32], machine: &Machine) -> Option<(String, Vec<bool>)> {
        if found.len() != self.values.len() {
            return Some((
                format!("{} has {} values, not {}", self.name, found.len(), self.values.len()),
                Vec::new(),
            ));
        }
        let element = Type::named(&self.type_name).unwrap_or(Type::DWORD);
        let is_nan = |bits: u32| element.is_float() && element.to_float(bits.into()).is_nan();
        let pairs = found.iter().zip(&self.values);
        let right =
            Vec::from_iter(pairs.map(|(&found, &wanted)| found == wanted || is_nan(found) && is_nan(wanted)));
        let at = right.iter().position(|is_right| !is_right)?;
        let (lanes, waves) = (machine.target().wave().lanes() as usize, machine.waves().len());
        let (place, unit, strip) = match self.name.strip_prefix(BUFFER) {
            Some(owner) => (format!("dword {at} of the buffer of {}", owner_name(owner)), "dword", None),
            None if right.len() > waves => {
                let place = format!("{} in {}", self.name, lane_name(at / lanes, at % lanes, machine));
                (place, "lane", right.chunks(lanes).nth(at / lanes))
            }
            None if waves > 1 => (format!("{} in wave {at}", self.name), "wave", None),
            None => (self.name.clone(), "wave", None),
        };
        let [found, wanted] = [found[at], self.values[at]].map(|bits| element.show(bits.into()));
        let wrong = right.iter().filter(|is_right| !**is_right).count();
        let tally = format!(" ({wrong} of {} wrong)", counted(right.len() as u64, unit));
        let tally = if right.len() > 1 { &tally } else { "" };
        Some((
            format!("{place} is {found}, and should be {wanted}{tally}"),
            strip.unwrap_or_default().to_vec(),
        ))
    }
}

fn owner_name(owner: &str) -> String {
    if owner.parse::<usize>().is_ok() { format!("argument {owner}") } else { owner.to_owned() }
}
