//! A run for people to read.

use std::fmt::{self, Write};
use std::ops::ControlFlow;

use gfxasm_codec::diagnostic::counted;
use gfxasm_core::Machine;
use gfxasm_emulator::value::{Class, Type};
use gfxasm_emulator::{RegisterValues, SentValues, Traced};
use gfxasm_isa::State;

const ROW: usize = 8;
/// The numbers that are shown of each buffer.
const MOST_ELEMENTS: usize = 4 * ROW;
const MOST_EXPORTS: usize = 16;

/// A register, or a pair that holds one number.
struct Shown {
    name: String,
    is_approximate: bool,
    element: Type,
    bits: Vec<u64>,
}

pub fn results(out: &mut dyn Write, machine: &Machine) -> fmt::Result {
    if machine.fault().is_some() || !machine.is_over() {
        return Ok(());
    }
    let name =
        machine.kernel_name().map_or("the snippet".to_owned(), |name| format!("`{}`", name.escape_debug()));
    let (target, groups, steps) = (machine.target(), machine.group_count(), machine.steps());
    writeln!(
        out,
        "Ran {name} on {target:?}: {}, {}.",
        counted(groups, "group"),
        counted(steps, "instruction")
    )?;
    if machine.kernel_name().is_none() {
        let changed = shown(&machine.changed_registers());
        if !changed.is_empty() && (groups > 1 || machine.waves().len() > 1) {
            writeln!(
                out,
                "These are the registers of group {}, wave {}.",
                machine.group().0,
                machine.wave().number
            )?;
        }
        changed.iter().try_for_each(|register| register.write(out, "", u64::MAX))?;
    }
    let exports = machine.exports();
    exports.iter().take(MOST_EXPORTS).try_for_each(|sent| export(out, sent))?;
    if let more @ 1.. = exports.len().saturating_sub(MOST_EXPORTS) as u64 + machine.dropped_exports() {
        writeln!(out, "and {} more", counted(more, "export"))?;
    }
    (0..machine.buffers().len()).try_for_each(|index| buffer(out, machine, index))
}

/// Runs the machine.
pub fn trace(out: &mut dyn Write, machine: &mut Machine) -> fmt::Result {
    let (mut last, mut written) = (None, Ok(()));
    _ = machine.trace(&mut |machine, step| {
        written = traced(
            out,
            machine,
            &step,
            last.replace((step.group, step.wave)) != Some((step.group, step.wave)),
        );
        written.map_or(ControlFlow::Break(()), ControlFlow::Continue)
    });
    written
}

fn traced(out: &mut dyn Write, machine: &Machine, step: &Traced, is_other_wave: bool) -> fmt::Result {
    let Traced { group: [x, y, z], wave, location, active, .. } = step;
    if is_other_wave {
        writeln!(out, "group ({x}, {y}, {z}), wave {wave}")?;
    }
    let place =
        location.line.map_or_else(|| format!("{:06x}", location.address), |line| (line + 1).to_string());
    writeln!(out, "{place:>6}: {}", location.text)?;
    shown(&machine.results(step)).iter().try_for_each(|register| register.write(out, "          ", *active))
}

fn export(out: &mut dyn Write, sent: &SentValues) -> fmt::Result {
    let SentValues { location, group: [x, y, z], wave, target, active, values } = sent;
    writeln!(out, "export to {target} at {location}, group ({x}, {y}, {z}), wave {wave}")?;
    values.iter().try_for_each(|(name, values)| {
        let bits = values.iter().copied().map(u64::from).collect();
        Shown { name: name.clone(), is_approximate: false, element: Type::new(Class::Float, 4), bits }
            .write(out, "  ", *active)
    })
}

fn buffer(out: &mut dyn Write, machine: &Machine, index: usize) -> fmt::Result {
    let buffer = &machine.buffers()[index];
    let untyped = if buffer.size.is_multiple_of(4) { Type::DWORD } else { Type::new(Class::Bits, 1) };
    let element = buffer.type_name.as_deref().and_then(Type::named).unwrap_or(untyped);
    let bytes = machine.read_buffer(index, 0, MOST_ELEMENTS * element.bytes);
    let part = if bytes.len() < buffer.size { format!(", the first {MOST_ELEMENTS}") } else { String::new() };
    writeln!(out, "{}: {}{part} as {element}", buffer.name, counted(buffer.size as u64, "byte"))?;
    let number =
        |bytes: &[u8]| element.show(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    rows(out, "", &Vec::from_iter(bytes.chunks(element.bytes).map(number)))
}

fn shown(registers: &[RegisterValues]) -> Vec<Shown> {
    let is_pair = |low: &RegisterValues, high: &RegisterValues| {
        let number = |name: &str| name.trim_start_matches(char::is_alphabetic).parse::<u32>().ok();
        let is_next = number(&low.name).map(|number| number + 1) == number(&high.name);
        high.is_high
            && !low.is_high
            && low.type_name == high.type_name
            && is_next
            && low.values.len() == high.values.len()
    };
    Vec::from_iter(registers.chunk_by(is_pair).map(|parts| {
        let named = Type::named(&parts[0].type_name).filter(|named| (named.bytes == 8) == (parts.len() == 2));
        let bits =
            |lane: usize| parts.iter().rfold(0, |bits, part| bits << 32 | u64::from(part.values[lane]));
        let bits = Vec::from_iter((0..parts[0].values.len()).map(bits));
        // No bit may go unseen, so a narrow type is shown packed if the rest of the register is in use.
        let element = named
            .map(|named| if bits.iter().all(|&bits| bits <= named.mask()) { named } else { named.packed() });
        let name = Vec::from_iter(parts.iter().map(|part| &*part.name)).join(", ");
        Shown { name, is_approximate: parts[0].is_approximate, element: element.unwrap_or(Type::DWORD), bits }
    }))
}

impl Shown {
    /// Lanes that are not `active` show as dots.
    fn write(&self, out: &mut dyn Write, indent: &str, active: u64) -> fmt::Result {
        let Shown { name, is_approximate, element, bits } = self;
        let mark = if *is_approximate { ", approximate" } else { "" };
        let is_active = |lane: usize| active >> lane & 1 == 1;
        let is_uniform =
            bits.len() == 1 || (0..bits.len()).all(|lane| is_active(lane) && bits[lane] == bits[0]);
        if !is_uniform {
            writeln!(out, "{indent}{name} as {element}, by lane{mark}")?;
            let text = |lane: usize| if is_active(lane) { self.number(bits[lane]) } else { ".".to_owned() };
            return rows(out, indent, &Vec::from_iter((0..bits.len()).map(text)));
        }
        if name == State::Scc.name() {
            return writeln!(out, "{indent}{name} = {}", bits[0]);
        }
        let hex = Type::new(Class::Bits, element.bytes.max(4)).show(bits[0]);
        let meaning = match element.class {
            Class::Bits if bits[0] > u16::MAX.into() => String::new(),
            Class::Bits => format!(" ({})", bits[0]),
            _ => format!(" ({element} {})", self.number(bits[0])),
        };
        writeln!(
            out,
            "{indent}{name} = {hex}{meaning}{}{mark}",
            if bits.len() > 1 { " in every lane" } else { "" }
        )
    }

    fn number(&self, bits: u64) -> String {
        let count = if self.element.is_packed { 4 / self.element.bytes } else { 1 };
        Vec::from_iter((0..count).map(|index| self.element.show(bits >> (8 * self.element.bytes * index))))
            .join(",")
    }
}

/// Each starts with the index of its first. Rows at the end that have one value throughout are said once.
fn rows(out: &mut dyn Write, indent: &str, texts: &[String]) -> fmt::Result {
    let width = texts.iter().map(String::len).max().unwrap_or(0);
    let varied = texts.iter().rposition(|text| Some(text) != texts.last()).map_or(0, |last| last + 1);
    let same = Some(varied.next_multiple_of(ROW)).filter(|start| start + ROW < texts.len());
    for (row, texts) in texts[..same.unwrap_or(texts.len())].chunks(ROW).enumerate() {
        write!(out, "{indent}{:4}:", row * ROW)?;
        texts.iter().try_for_each(|text| write!(out, " {text:>width$}"))?;
        writeln!(out)?;
    }
    same.map_or(Ok(()), |start| {
        writeln!(out, "{indent}{start:4}: {:>width$} up to {}", texts[start], texts.len() - 1)
    })
}
