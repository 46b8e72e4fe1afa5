//! The registers that a program uses, what it takes them for, and what they held at some moment.

use std::collections::BTreeMap;

use gfxasm_isa::{Action, State};

use crate::setup::Plan;
use crate::value::{Class, Type};
use crate::wave::{Register, Touched, Wave, touched};

/// What a register is taken for, and whether it is the second of a pair that holds one number.
pub type Reading = (Type, bool);

/// The last instruction that writes a register decides, or else the first that reads it.
pub fn readings(plan: &Plan) -> BTreeMap<Register, Reading> {
    let (mut readings, code) = (BTreeMap::new(), plan.own_code());
    let mut address = code.start;
    while address < code.end {
        let instruction = plan.code.instruction(address);
        address += instruction.map_or(4, |one| 4 * one.instruction.words().len() as u64);
        let mut all = instruction.as_ref().map(touched).unwrap_or_default();
        all.sort_by_key(|one| one.is_written);
        for one in all {
            for (register, reading) in parts(&one) {
                let known = readings.entry(register).or_insert(reading);
                // A move says nothing about what it moves, but what reads the result does.
                if one.is_written || known.0.class == Class::Bits {
                    *known = reading;
                }
            }
        }
    }
    let pc = Register::of_state(State::Pc, plan.target);
    readings.retain(|register, _| Some(*register) != pc);
    readings
}

/// What an instruction takes a register for that it writes.
pub fn written_as(touched: &[Touched], register: Register) -> Option<Reading> {
    touched
        .iter()
        .filter(|one| one.is_written)
        .flat_map(parts)
        .find(|part| part.0 == register)
        .map(|part| part.1)
}

fn parts(touched: &Touched) -> impl Iterator<Item = (Register, Reading)> + use<> {
    let named = Type::named(touched.type_name).filter(|named| named.bytes <= 4 * touched.dwords);
    let (first, element) = (touched.first, named.unwrap_or(Type::DWORD));
    (0..touched.dwords).map(move |index| (first.plus(index), (element, element.bytes == 8 && index % 2 == 1)))
}

/// Whether an instruction may be saving a register. A function that a kernel calls does so for its caller,
/// whether or not that has written it.
pub fn is_save(plan: &Plan, address: u64) -> bool {
    let instruction = plan.code.instruction(address).filter(|_| !plan.own_code().contains(&address));
    instruction.is_some_and(|instruction| {
        ["move", "lanes"].contains(&instruction.instruction.form.operation().description().category)
            || instruction.effects().any(|effect| matches!(effect.action, Action::Stores(_)))
    })
}

/// The registers of a wave that had been written.
pub struct Snapshot {
    pub group: u64,
    pub wave: u32,
    /// Each with the place of its values.
    registers: Vec<(Register, usize)>,
    values: Vec<u32>,
}

impl Snapshot {
    pub fn of(wave: &Wave, group: u64) -> Snapshot {
        let mut snapshot = Snapshot { group, wave: wave.number, registers: Vec::new(), values: Vec::new() };
        for register in written(wave) {
            snapshot.registers.push((register, snapshot.values.len()));
            snapshot.values.extend(wave.get(register));
        }
        snapshot
    }

    /// A bit for each lane that differs now. A register that has been written for the first time differs in
    /// the `active` lanes too, even where it got the zero that it started with.
    pub fn changes(&self, wave: &Wave, register: Register, active: u64) -> u64 {
        let found = self.registers.binary_search_by_key(&register, |entry| entry.0);
        let (old, fresh) = match found {
            Ok(index) => (&self.values[self.registers[index].1..], 0),
            Err(_) if wave.is_written(register) => {
                (&[0; 64][..], if register.has_lanes() { active } else { 1 })
            }
            Err(_) => return 0,
        };
        let pairs = wave.get(register).iter().zip(old).enumerate();
        pairs.fold(fresh, |mask, (lane, (new, old))| mask | u64::from(new != old) << lane)
    }
}

pub fn written(wave: &Wave) -> impl Iterator<Item = Register> {
    Register::all().filter(|&register| wave.is_written(register))
}
