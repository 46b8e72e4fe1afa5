//! Registers that the user sets: `v1=f32:0.5`.

use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::NoSymbols;
use gfxasm_codec::syntax::register::register;
use gfxasm_codec::{Target, registers};
use gfxasm_isa::{Group, State};

use super::buffers::{Buffers, seed};
use super::initial::{Initial, Source};
use crate::launch::{Setting, quoted};
use crate::value::{List, Value};
use crate::wave::{Register, raw_descriptor, scratch_descriptor};

/// It is set like a register.
pub const LDS: &str = "lds";

/// Registers that lie side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub first: Register,
    pub dwords: usize,
}

/// Reads `v1`, `s[4:7]`, `scc` and so on. `exec` and `vcc` have a bit for each lane of the wave.
pub fn registers_named(name: &str, target: Target) -> Result<Registers, String> {
    let (name, mask) = (name.trim(), usize::from(target.wave().mask_dwords()));
    let states = [(State::Exec, mask), (State::Vcc, mask), (State::Scc, 1), (State::Mode, 1)];
    let state = states.into_iter().find(|(state, _)| state.name() == name);
    let of_state = state
        .and_then(|(state, dwords)| Some(Registers { first: Register::of_state(state, target)?, dwords }));
    let written = || {
        let mut cursor = Cursor::new(name, 0);
        let found = register(&mut cursor, &NoSymbols).ok()?.filter(|_| cursor.expect_end().is_ok())?;
        // A source such as `execz` has no width, and holds nothing of its own.
        let range = registers::locate(found, target).filter(|range| (1..=32).contains(&range.dwords))?;
        (range.group != Group::Null)
            .then(|| Registers { first: Register::first_of(range), dwords: range.dwords.into() })
    };
    of_state.or_else(written).ok_or_else(|| format!("{target} has no register {} to set", quoted(name)))
}

impl Registers {
    pub fn all(self) -> impl Iterator<Item = Register> {
        (0..self.dwords).map(move |index| self.first.plus(index))
    }

    /// As [`registers_named`] reads it.
    pub fn name(self, target: Target) -> String {
        let first = self.first.name(target);
        let prefix = first.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match first[prefix.len()..].parse() {
            _ if self.dwords == 1 => first,
            Ok(number) => registers::tuple_text(prefix, number, self.dwords as u32),
            Err(_) => first.trim_end_matches("_lo").to_owned(),
        }
    }

    /// The dwords that numbers give these registers, for one work-item after the other.
    pub fn numbers(self, value: Value, items: usize, seed: u64, target: Target) -> Result<Vec<u32>, String> {
        let list = match value {
            Value::Numbers(list) => list,
            Value::Bare(text) => {
                List::parse(text, List::implied_type(text, if self.dwords == 2 { 8 } else { 4 }))?
            }
            _ => return Err("this is not a number, or a list of numbers".to_owned()),
        };
        let (element, count) = (list.element, self.dwords * if self.first.has_lanes() { items } else { 1 });
        if element.bytes == 8 && !self.dwords.is_multiple_of(2) {
            return Err(format!("a number of the type {element} takes a pair of registers"));
        }
        let room = 4 * count / if element.is_packed { element.bytes } else { element.bytes.max(4) };
        if list.given() > room {
            return Err(format!("there are {} numbers, and room for {room}", list.given()));
        }
        let dwords = list.dwords(count, seed);
        if Register::of_state(State::Scc, target) == Some(self.first) && dwords[0] > 1 {
            return Err("scc is 0 or 1".to_owned());
        }
        Ok(dwords)
    }
}

pub(super) struct Presets<'a, 'f> {
    pub buffers: &'a mut Buffers<'f>,
    pub target: Target,
    /// The lanes of a whole group's waves.
    pub items: usize,
    /// Their address and size.
    pub arguments: (u64, usize),
    /// What each group's LDS starts with.
    pub lds: &'a mut Vec<u8>,
    pub lds_bytes: usize,
}

impl Presets<'_, '_> {
    pub fn read(&mut self, index: usize, text: &str) -> Result<Initial, String> {
        let (name, value) = text.split_once('=').ok_or("expected REGISTER=VALUE")?;
        if name.trim() == LDS {
            return self.fill_lds(value, Setting::Set(index)).map(|()| Initial::new());
        }
        let (registers, setting) = (registers_named(name, self.target)?, Setting::Set(index));
        let mut add = |contents| {
            let buffer = self.buffers.add_given(name.trim().to_owned(), setting, &contents);
            buffer.map(|buffer| (buffer.address, buffer.size))
        };
        let dwords = match Value::parse(value)? {
            Value::Group(axis) if registers.dwords == 1 => {
                return Ok(vec![(registers.first, Source::Group(axis))]);
            }
            Value::Group(_) => return Err("a group's number takes one register".to_owned()),
            Value::Local(_) => return Err("`local:` is for arguments".to_owned()),
            Value::Scratch if registers.dwords == 4 => scratch_descriptor(self.target).into(),
            Value::Scratch => return Err("the descriptor of scratch memory takes four registers".to_owned()),
            Value::Arguments => self.reference(self.arguments, registers)?,
            Value::Buffer(contents) => add(contents).and_then(|buffer| self.reference(buffer, registers))?,
            Value::Strided(stride, contents) if registers.dwords == 2 && registers.first.has_lanes() => {
                let address = add(contents)?.0;
                (0..self.items as u64)
                    .flat_map(|item| halves(address.wrapping_add(item.wrapping_mul(stride))))
                    .collect()
            }
            Value::Strided(..) => return Err("`stride:` takes a pair of vector registers".to_owned()),
            numbers => registers.numbers(numbers, self.items, seed(setting), self.target)?,
        };
        let source = |index: usize| match dwords.len() > registers.dwords {
            true => Source::Items(dwords[index..].iter().step_by(registers.dwords).copied().collect()),
            false => Source::Fixed(dwords[index]),
        };
        Ok(registers.all().zip((0..registers.dwords).map(source)).collect())
    }

    fn fill_lds(&mut self, value: &str, setting: Setting) -> Result<(), String> {
        let Value::Buffer(contents) = Value::parse(value)? else {
            return Err("LDS takes the contents of a buffer, such as `u32[64]:0,1,...`".to_owned());
        };
        let (size, bytes) = self.buffers.read(&contents, setting)?;
        if size > self.lds_bytes as u64 {
            return Err(format!("these are {size} bytes, and a group has {} of LDS", self.lds_bytes));
        }
        *self.lds = bytes;
        Ok(())
    }

    fn reference(&self, (address, size): (u64, usize), registers: Registers) -> Result<Vec<u32>, String> {
        match registers.dwords {
            2 => Ok(halves(address).into()),
            4 => Ok(raw_descriptor(self.target, address..address + size as u64).into()),
            _ => Err("a buffer takes two registers for its address, or four for a descriptor".to_owned()),
        }
    }
}

fn halves(address: u64) -> [u32; 2] {
    [address as u32, (address >> 32) as u32]
}
