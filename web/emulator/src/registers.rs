//! The registers of the watched wave, and the values that waves have exported.

use gfxasm_emulator::value::{Class, Type};
use gfxasm_emulator::{Machine, RegisterValues};
use serde::Deserialize;
use tsify::Tsify;

use crate::numbers::{Format, cell_bytes, parse, show};
use crate::table::{Row, ValueTable, Window, flags};

/// Stands between the names of two registers that hold one number.
const PAIRED: &str = ":";
const MOST_INDEX: u32 = 0xffff;

#[derive(Deserialize, Tsify)]
pub struct Formats {
    all: Format,
    /// By a register's name. It comes before `all`.
    own: Vec<(String, Format)>,
}

/// One register, or the two that hold a double.
struct Held<'a> {
    parts: &'a [RegisterValues],
    element: Type,
}

/// The scalar registers, and the wanted rows of the vector registers. With `follows` those take in a change.
pub fn tables(
    machine: &Machine,
    all: &[RegisterValues],
    formats: &Formats,
    window: Window,
    follows: bool,
) -> (Vec<Row>, ValueTable) {
    let (vectors, scalars): (Vec<_>, Vec<_>) =
        paired(all, formats).partition(|held| held.parts[0].values.len() > 1);
    let lit = vectors.iter().rposition(|held| held.changed() != 0);
    let shown = lit.filter(|_| follows).map_or(window, |row| window.around(row)).within(vectors.len());
    let table = ValueTable {
        heads: lane_heads(machine),
        count: vectors.len(),
        first: shown.start,
        rows: vectors[shown].iter().map(|held| held.row(machine.exec())).collect(),
        lit,
    };
    (scalars.iter().map(|held| held.row(1)).collect(), table)
}

/// A row for each register that an export has sent. `all` say what the program takes them for.
pub fn exports(machine: &Machine, all: &[RegisterValues], format: Format, window: Window) -> ValueTable {
    let exports = machine.exports();
    let sent =
        Vec::from_iter(exports.iter().flat_map(|export| export.values.iter().map(move |one| (export, one))));
    let is_alone = machine.group_count() == 1 && machine.waves().len() == 1;
    let shown = window.within(sent.len());
    let rows = sent[shown.clone()].iter().map(|(export, (name, values))| {
        let own = all.iter().find(|register| register.name == *name).map(|register| &*register.type_name);
        let (element, [x, y, z]) = (fitted(format.cell_type(own), values), export.group);
        let who = format!("group ({x}, {y}, {z}), wave {}", export.wave);
        Row {
            name: format!(
                "{} {name}{}",
                export.target,
                if is_alone { String::new() } else { format!(", {who}") }
            ),
            type_name: element.to_string(),
            remark: format!("Sent at {} by {who}", export.location),
            cells: values.iter().map(|&value| show(element, value.into())).collect(),
            active: flags(export.active, values.len()),
            ..Row::default()
        }
    });
    ValueTable {
        heads: lane_heads(machine),
        count: sent.len(),
        first: shown.start,
        rows: rows.collect(),
        lit: None,
    }
}

/// Changes one cell of a row.
pub fn edit(machine: &mut Machine, name: &str, element: Type, lane: u32, text: &str) -> Result<(), String> {
    let (bits, lanes) = (parse(element, text)?, 1u64.checked_shl(lane).unwrap_or(0));
    let mut halves = name.split(PAIRED).zip([bits as u32, (bits >> 32) as u32]);
    halves.try_for_each(|(register, half)| machine.set_lanes(register, &half.to_string(), lanes))
}

fn lane_heads(machine: &Machine) -> Vec<String> {
    (0..machine.target().wave().lanes()).map(|lane| lane.to_string()).collect()
}

fn paired<'a>(mut rest: &'a [RegisterValues], formats: &Formats) -> impl Iterator<Item = Held<'a>> {
    std::iter::from_fn(move || {
        let first = rest.first()?;
        let wanted = formats.of(first);
        let is_double = wanted.is_float() && wanted.bytes == 8 && !first.is_high;
        let is_pair = is_double && rest.get(1).is_some_and(|next| next.is_high);
        let parts = rest.split_off(..if is_pair { 2 } else { 1 })?;
        Some(Held { parts, element: if is_pair { wanted } else { fitted(wanted, &first.values) } })
    })
}

/// A type that shows all the bits of one register.
fn fitted(element: Type, values: &[u32]) -> Type {
    match cell_bytes(element) {
        8 => Type::DWORD,
        _ if values.iter().any(|&value| u64::from(value) > element.mask()) => element.packed(),
        _ => element,
    }
}

impl Formats {
    pub fn all(&self) -> Format {
        self.all
    }

    /// A mask or a flag makes no sense as a float, so only numbered registers follow the reader's choice.
    fn of(&self, register: &RegisterValues) -> Type {
        let own = self.own.iter().find(|own| own.0.split(PAIRED).next() == Some(&register.name));
        let format = own.map_or(self.all, |own| own.1);
        match &*register.name {
            "scc" => Type::new(Class::Unsigned, 4),
            name if !name.ends_with(|letter: char| letter.is_ascii_digit()) => Type::DWORD,
            _ if format == Format::Auto && holds_indices(register) => Type::new(Class::Unsigned, 4),
            _ => format.cell_type(Some(&register.type_name)),
        }
    }
}

/// Small numbers are best read in decimal, even in a register that holds bits or floats at another time.
fn holds_indices(RegisterValues { values, type_name, .. }: &RegisterValues) -> bool {
    let differ = values.iter().any(|&value| value != values[0]);
    ["b32", "f32"].contains(&&**type_name) && differ && values.iter().all(|&value| value <= MOST_INDEX)
}

/// Those that every wave is given and few programs use. They are shown once they have been changed.
pub fn quiet(machine: &Machine) -> Vec<RegisterValues> {
    machine.registers().into_iter().filter(|register| register.name.starts_with("flat_scratch")).collect()
}

impl Held<'_> {
    fn changed(&self) -> u64 {
        self.parts.iter().fold(0, |mask, part| mask | part.changed)
    }

    fn row(&self, active: u64) -> Row {
        let (lanes, is_written) = (self.parts[0].values.len(), self.parts.iter().any(|part| part.is_written));
        let bits =
            |lane: usize| self.parts.iter().rfold(0, |bits, part| bits << 32 | u64::from(part.values[lane]));
        let cell = |lane| if is_written { show(self.element, bits(lane)) } else { String::new() };
        let is_approximate = self.parts.iter().any(|part| part.is_approximate);
        Row {
            name: Vec::from_iter(self.parts.iter().map(|part| &*part.name)).join(PAIRED),
            type_name: self.element.to_string(),
            remark: if is_approximate { "Hardware only approximates a result that it has held" } else { "" }
                .into(),
            is_approximate,
            cells: (0..lanes).map(cell).collect(),
            changed: flags(self.changed(), lanes),
            active: flags(active, lanes),
        }
    }
}
