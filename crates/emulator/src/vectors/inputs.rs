//! What one instruction reads and writes, and plain values for it.

use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::{Action, Memory, Operand, OperandKind, State};

use crate::setup::{LDS, Registers, registers_named};
use crate::value::{Class, Type};
use crate::wave::{Register, touched};

/// Room for the widest access of every lane, beyond a small offset.
const BUFFER: &str = "u32[288]:100,101,...";
pub(super) const BUFFER_BYTES: usize = 4 * 288;
/// The lanes' accesses lie so far apart that none meet.
const LANE_BYTES: usize = 16;

/// An operand, or a register that the instruction implies.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub name: &'static str,
    /// Its place among the operands, and the name of its field. What is implied comes last.
    field: (usize, &'static str),
    pub registers: Registers,
    /// The pseudocode's word for it.
    pub type_name: &'static str,
    pub element: Type,
    /// For an input that leads to memory or to another register: the only value that it is given.
    pub fixed: Option<String>,
}

pub(super) struct Slots {
    pub inputs: Vec<Slot>,
    pub results: Vec<Slot>,
    pub uses_buffer: bool,
    pub uses_lds: bool,
}

/// Settings for [`Launch::set`](crate::Launch::set) with which an instruction shows what it does.
pub fn default_inputs(instruction: &TargetInstruction) -> Vec<String> {
    let (slots, target) = (Slots::of(instruction), instruction.target);
    // A snippet starts with good values in these.
    let preset = [State::Exec, State::Mode, State::Pc, State::FlatScratch]
        .map(|state| Register::of_state(state, target));
    let open = slots.inputs.iter().filter(|slot| !preset.contains(&Some(slot.registers.first)));
    let open = open.filter(|slot| registers_named(&slot.registers.name(target), target).is_ok());
    let settings = open.enumerate().map(|(index, slot)| {
        format!(
            "{}={}",
            slot.registers.name(target),
            slot.fixed.clone().unwrap_or_else(|| slot.plain_value(index))
        )
    });
    settings.chain(slots.uses_lds.then(|| format!("{LDS}={BUFFER}"))).collect()
}

impl Slot {
    /// It has a bit for each lane.
    pub fn is_mask(&self) -> bool {
        self.type_name == "mask"
    }

    pub fn is_bit(&self) -> bool {
        self.name == State::Scc.name()
    }

    /// Small numbers that differ from lane to lane and from one operand to the next.
    fn plain_value(&self, index: usize) -> String {
        const FLOATS: [(f64, f64); 3] = [(0.5, 0.5), (3.0, -0.25), (10.0, 10.0)];
        const INTEGERS: [(i64, i64); 3] = [(1, 1), (3, 2), (100, 1)];
        let element = self.element;
        let (first, second) = match element.is_float() {
            _ if self.is_bit() => return "1".to_owned(),
            _ if self.is_mask() => return format!("0x{}", "55555555".repeat(self.registers.dwords)),
            true => {
                let (start, step) = FLOATS[index % FLOATS.len()];
                (start.to_string(), (start + step).to_string())
            }
            false => {
                let (start, step) = INTEGERS[index % INTEGERS.len()];
                (start.to_string(), (start + step).to_string())
            }
        };
        let is_single = !self.registers.first.has_lanes()
            && !element.is_packed
            && element.bytes.max(4) == 4 * self.registers.dwords;
        if is_single { format!("{element}:{second}") } else { format!("{element}:{first},{second},...") }
    }
}

impl Slots {
    pub fn of(instruction: &TargetInstruction) -> Slots {
        let all = slots(instruction);
        let with = |is_wanted: fn(&(Slot, bool, bool)) -> bool| {
            let mut chosen = Vec::<Slot>::new();
            for (slot, ..) in all.iter().filter(|entry| is_wanted(entry)) {
                if !chosen.iter().any(|known| known.registers.all().any(|one| one == slot.registers.first)) {
                    chosen.push(slot.clone());
                }
            }
            chosen.sort_by_key(|slot| slot.field.0);
            chosen
        };
        let (mut inputs, results) = (with(|entry| entry.1), with(|entry| entry.2));
        let does = |action| instruction.effects().any(|effect| effect.action == action);
        let reaches = |memory| does(Action::Loads(memory)) || does(Action::Stores(memory));
        let names = Vec::from_iter(inputs.iter().map(|slot| slot.field.1));
        for slot in &mut inputs {
            slot.fixed = fixed_value(slot, &names, reaches(Memory::Memory) || reaches(Memory::Lds));
        }
        let uses_buffer =
            inputs.iter().any(|slot| slot.fixed.as_ref().is_some_and(|value| value.ends_with(BUFFER)));
        // A flat instruction could reach either, and is given a buffer.
        let copies_to_lds = does(Action::Stores(Memory::Lds)) && !does(Action::Stores(Memory::Memory));
        Slots {
            inputs,
            results,
            uses_buffer,
            uses_lds: reaches(Memory::Lds) && (!uses_buffer || copies_to_lds),
        }
    }
}

/// Each with whether it is read, and whether it is written.
fn slots(instruction: &TargetInstruction) -> Vec<(Slot, bool, bool)> {
    let (operands, target) = (instruction.instruction.syntax().operands, instruction.target);
    let uses = instruction.register_uses();
    let slot = |name, first, dwords, type_name| {
        let used = uses.iter().find(|used| Register::first_of(used.registers) == first);
        let operand = used.map(|used| operands[used.operand]);
        let element = element_of(type_name, dwords, operand);
        let field = used.map_or((usize::MAX, name), |used| (used.operand, operands[used.operand].name));
        Slot { name, field, registers: Registers { first, dwords }, type_name, element, fixed: None }
    };
    let named = touched(instruction).into_iter();
    let named =
        named.map(|one| (slot(one.name, one.first, one.dwords, one.type_name), one.is_read, one.is_written));
    // Addresses are worked out beside the pseudocode, which therefore need not name their registers.
    let others = uses.iter().map(|used| {
        let (first, dwords) = (Register::first_of(used.registers), used.registers.dwords.into());
        (slot(operands[used.operand].name, first, dwords, "b32"), used.is_read, used.is_written)
    });
    let reads_m0 = instruction.effects().any(|effect| effect.action == Action::Reads(State::M0));
    let m0 = Register::of_state(State::M0, target).filter(|_| reads_m0);
    named.chain(others).chain(m0.map(|m0| (slot(State::M0.name(), m0, 1, "b32"), true, false))).collect()
}

/// A type that values can be written in. Narrow numbers fill their registers, unless the operand holds just one.
fn element_of(type_name: &str, dwords: usize, operand: Option<&Operand>) -> Type {
    let bits = type_name.trim_start_matches(char::is_alphabetic).parse::<usize>().unwrap_or(32);
    let class = match type_name.as_bytes().first() {
        Some(b'i') => Class::Signed,
        Some(b'u') => Class::Unsigned,
        _ => Class::Bits,
    };
    let element = Type::named(type_name).unwrap_or(Type::new(class, if bits <= 8 { 1 } else { 4 }));
    let holds_one = |operand: &Operand| matches!(&operand.kind, OperandKind::Value(value) if value.type_name.ends_with("16") && !value.type_name.starts_with("pk_"));
    match element.bytes {
        8 if !dwords.is_multiple_of(2) => Type::DWORD,
        2 if dwords == 1 && operand.is_some_and(holds_one) => element,
        _ => element.packed(),
    }
}

/// By the name of the operand's field. `all` are the names of the instruction's inputs.
fn fixed_value(slot: &Slot, all: &[&str], accesses_memory: bool) -> Option<String> {
    Some(match (slot.field.1, slot.registers.dwords) {
        // Beside an address it limits LDS. Elsewhere it is an offset.
        ("m0", _) if all.contains(&"addr") => "-1".to_owned(),
        ("m0", _) => "0".to_owned(),
        _ if !accesses_memory => return None,
        ("sbase" | "srsrc", _) | ("saddr", 2) => BUFFER.to_owned(),
        ("vaddr", 2) if !all.contains(&"srsrc") => format!("stride:{LANE_BYTES}:{BUFFER}"),
        ("vaddr" | "addr", 1) => format!("u32:0,{LANE_BYTES},..."),
        ("vaddr" | "saddr" | "soffset" | "offset", _) => "0".to_owned(),
        _ => return None,
    })
}
