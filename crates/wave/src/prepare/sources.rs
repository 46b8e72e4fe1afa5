//! Gives each input its slots, with the source modifiers applied.

use std::ops::Range;
use std::sync::Arc;

use gfxasm_codec::constants::float_bits;
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::{Constants, INLINE_FLOATS, Value, coded_integer};

use super::binding::{Bound, Holder};
use crate::behaviour::{Behaviour, Extent, Kind, With};
use crate::context::Slot;
use crate::fault::Fault;
use crate::fetch::{Extension, Fetch, Part, Permutation, Source};
use crate::file::{CONSTANT_ROWS, ZERO_ROW, integer_row};
use crate::modifiers;
use crate::register::Register;

const ZEROS: Slot = Slot { row: ZERO_ROW, constant: 0 };

pub struct Sources<'a> {
    instruction: &'a TargetInstruction,
    behaviour: &'a Behaviour,
    permutation: Option<Arc<Permutation>>,
    pub slots: Vec<Slot>,
    pub fetches: Vec<Fetch>,
    pub spare: Range<u16>,
}

/// Whether the pseudocode reads a modifier by itself, so that nothing else must act on it.
fn is_named(behaviour: &Behaviour, names: &[&str]) -> bool {
    behaviour.extent == Extent::Wave
        || behaviour.variables.iter().any(|variable| names.contains(&variable.name))
}

/// Whether the instruction picks the high half of a register for a variable.
pub fn picks_high_half(instruction: &TargetInstruction, behaviour: &Behaviour, bound: &Bound) -> bool {
    let named = bound
        .operand
        .zip(bound.value())
        .and_then(|(operand, value)| instruction.instruction.names_high_half(operand, value));
    let selects = modifiers::value(instruction, "op_sel").unwrap_or(0);
    let is_selected = bound.position().is_some_and(|position| selects >> position & 1 != 0);
    bound.variable.is_half() && !is_named(behaviour, &["op_sel", "byte_sel"]) && named.unwrap_or(is_selected)
}

fn is_pair(value: &Value) -> bool {
    value.type_name.starts_with("pk_")
        && !(value.constants == Constants::Bits32 && matches!(value.width, gfxasm_isa::Width::Dwords(1)))
}

impl<'a> Sources<'a> {
    /// It may use the rows in `spare`.
    pub fn new(
        instruction: &'a TargetInstruction,
        behaviour: &'a Behaviour,
        spare: Range<u16>,
    ) -> Result<Sources<'a>, Fault> {
        let permutation = modifiers::permutation(instruction)?.map(Arc::new);
        Ok(Sources { instruction, behaviour, permutation, slots: Vec::new(), fetches: Vec::new(), spare })
    }

    pub fn add(&mut self, bound: &Bound) -> Result<(), Fault> {
        let mut slots = if bound.has_old_value() { self.plain(bound) } else { Vec::new() };
        if let Some(value) = bound
            .value()
            .filter(|_| self.behaviour.extent != Extent::Wave && bound.variable.kind == Kind::Value)
        {
            slots.resize(slots.len().max(1), ZEROS);
            self.modify(bound, value, &mut slots)?;
        }
        slots.resize(bound.variable.dwords(), ZEROS);
        for slot in slots {
            let slot = if bound.variable.has_lanes { Slot::row(self.in_all_lanes(slot)) } else { slot };
            self.slots.push(slot);
        }
        Ok(())
    }

    /// The mask of the lanes that write, where a DPP control narrows it.
    pub fn enabled(&mut self) -> Option<Register> {
        let permutation = self.permutation.clone()?;
        let (first, _) = (Register(self.spare_row()), self.spare_row());
        self.fetches.push(Fetch::Enable(first, permutation));
        Some(first)
    }

    fn plain(&mut self, bound: &Bound) -> Vec<Slot> {
        let [low, high] = match bound.holder {
            Holder::Registers { first, dwords } => {
                return (0..dwords).map(|index| Slot::row(first.plus(index).0)).collect();
            }
            Holder::IsEmpty(mask) => return vec![self.make(Source::IsEmpty(mask))],
            _ => [0, 32].map(|shift| Slot { constant: (self.constant(bound) >> shift) as u32, ..ZEROS }),
        };
        let is_wide = bound.value().is_some_and(|value| value.constants == Constants::Float64);
        match self.behaviour.extent {
            // Every element of a matrix is the constant.
            Extent::Wave => [low, if is_wide { high } else { low }].repeat(bound.variable.dwords()),
            _ => vec![low, high],
        }
    }

    fn constant(&self, bound: &Bound) -> u64 {
        let kind = match bound.value().map_or(Constants::Bits32, |value| value.constants) {
            _ if bound.variable.is_half() && bound.variable.type_name == "f16" => Constants::Float16,
            Constants::Float16 if self.is_mixed(bound) && !self.bit("op_sel_hi", bound) => Constants::Bits32,
            kind => kind,
        };
        match (bound.holder, kind) {
            (Holder::Inline(code), _) => {
                let float = INLINE_FLOATS
                    .iter()
                    .find(|float| float.code == code)
                    .map(|float| float_bits(float, kind));
                let bits = float.or(coded_integer(code).map(|integer| integer as u64)).unwrap_or(0);
                let is_doubled = match kind {
                    Constants::SplatFloat16 => true,
                    Constants::Float16 | Constants::BFloat16 => self.behaviour.extent == Extent::Wave,
                    Constants::PackedFloat16 | Constants::PackedBFloat16 => {
                        self.behaviour.settings.contains(&With::ConstantsInBothHalves)
                    }
                    _ => false,
                };
                if is_doubled { (bits & 0xffff) * 0x1_0001 } else { bits }
            }
            (Holder::Literal(literal), Constants::Float64) => u64::from(literal) << 32,
            (Holder::Literal(literal), _) if bound.variable.type_name == "i64" => literal as i32 as u64,
            (Holder::Literal(literal), _) => literal.into(),
            (Holder::Number(number) | Holder::Pc(number), _) => number,
            _ => 0,
        }
    }

    /// A row that has the slot's value in every lane.
    fn in_all_lanes(&mut self, Slot { row, constant }: Slot) -> u16 {
        if constant == 0 {
            self.fetches.extend((!Register(row).has_lanes()).then_some(Fetch::Spread(Register(row))));
            return row;
        }
        integer_row(constant).unwrap_or_else(|| {
            // A constant has the same row in every instruction, unless another of this one's has it.
            let is_taken = |row: &u16| {
                self.fetches.iter().any(
                    |fetch| matches!(fetch, Fetch::Constant(to, other) if to == row && *other != constant),
                )
            };
            let own = constant as usize % CONSTANT_ROWS.len();
            let row =
                CONSTANT_ROWS.cycle().skip(own).find(|row| !is_taken(row)).expect("the cycle has no end");
            self.fetches.push(Fetch::Constant(row, constant));
            row
        })
    }

    pub fn spare_row(&mut self) -> u16 {
        self.spare.next().expect("no instruction needs so many rows")
    }

    fn make(&mut self, source: Source) -> Slot {
        let to = self.spare_row();
        self.fetches.push(Fetch::Make(to, source));
        Slot::row(to)
    }

    /// Has a dword changed as it is fetched.
    fn change(&mut self, slot: &mut Slot, source: impl Fn(u16) -> Source) {
        let from = self.in_all_lanes(*slot);
        *slot = self.make(source(from));
    }

    fn bit(&self, modifier: &str, bound: &Bound) -> bool {
        let bits =
            modifiers::value(self.instruction, modifier).filter(|_| !is_named(self.behaviour, &[modifier]));
        bits.zip(bound.position()).is_some_and(|(bits, position)| bits >> position & 1 != 0)
    }

    /// Whether `op_sel_hi` says if the source is an f16 or an f32.
    fn is_mixed(&self, bound: &Bound) -> bool {
        let is_half = bound.value().is_some_and(|value| value.constants == Constants::Float16);
        is_half && !bound.variable.is_written && modifiers::find(self.instruction, "op_sel_hi").is_some()
    }

    fn modify(&mut self, bound: &Bound, value: &Value, slots: &mut Vec<Slot>) -> Result<(), Fault> {
        let words = &self.instruction.instruction.words;
        if let Some(permutation) = self.permutation.clone().filter(|_| bound.position() == Some(0)) {
            for slot in slots.iter_mut() {
                let to = self.spare_row();
                self.fetches.push(Fetch::Permute(
                    to,
                    std::mem::replace(slot, Slot::row(to)).row,
                    permutation.clone(),
                ));
            }
        }
        let extension = if value.sext.is_set(words) { Extension::Sign } else { Extension::Zeros };
        let selected = modifiers::selected(self.instruction, &format!("{}_sel", bound.variable.name))?;
        let part =
            selected.or(picks_high_half(self.instruction, self.behaviour, bound).then_some(Part::half(true)));
        if let Some(part) = part.filter(|part| *part != Part::WHOLE) {
            self.change(&mut slots[0], |from| Source::Part(from, part, extension));
        }
        if self.is_mixed(bound) && self.bit("op_sel_hi", bound) {
            let half = Part::half(self.bit("op_sel", bound));
            self.change(&mut slots[0], |from| Source::Part(from, half, Extension::Zeros));
            self.change(&mut slots[0], Source::Widened);
        }
        let is_selecting = modifiers::find(self.instruction, "op_sel_hi").is_some()
            && !is_named(self.behaviour, &["op_sel"]);
        if is_pair(value) && is_selecting && !bound.variable.is_written {
            match ([self.bit("op_sel", bound), self.bit("op_sel_hi", bound)], value.constants) {
                ([false, true], _) => {}
                (picks, Constants::Bits32) => {
                    *slots =
                        picks.map(|is_high| slots.get(usize::from(is_high)).copied().unwrap_or(ZEROS)).into()
                }
                (picks, _) => self.change(&mut slots[0], |from| {
                    Source::Halves(from, picks.map(|is_high| Part::half(is_high).low))
                }),
            }
        }
        self.change_signs(bound, value, slots)
    }

    fn change_signs(&mut self, bound: &Bound, value: &Value, slots: &mut [Slot]) -> Result<(), Fault> {
        let words = &self.instruction.instruction.words;
        let (low, high) = (self.bit("neg_lo", bound), self.bit("neg_hi", bound));
        if (low || high) && !bound.variable.type_name.contains('f') {
            return Err(self.refusal("what negating an integer does is not documented"));
        }
        // The sign bit of each element, over the operand's first two dwords.
        let signs: &[u64] = match value.constants {
            _ if self.is_mixed(bound) => &[1 << 31],
            Constants::Float64 => &[1 << 63],
            Constants::Bits32 if is_pair(value) => &[1 << 31, 1 << 63],
            Constants::Bits32 | Constants::Int64 => &[1 << 31],
            Constants::Int16 | Constants::Float16 | Constants::BFloat16 => &[1 << 15],
            _ => &[1 << 15, 1 << 31],
        };
        let only = |is_wanted: bool, bits: u64| if is_wanted { bits } else { 0 };
        let all = signs.iter().sum();
        let cleared = only(value.abs.is_set(words) || (high && signs.len() == 1), all);
        let flipped = only(value.neg.is_set(words), all) | only(low, signs[0]) | only(high, all - signs[0]);
        for (row, shift) in slots.iter_mut().zip([0, 32]) {
            let [cleared, flipped] = [cleared, flipped].map(|bits| (bits >> shift) as u32);
            if cleared | flipped != 0 {
                self.change(row, |from| Source::Signs { from, cleared, flipped });
            }
        }
        Ok(())
    }

    fn refusal(&self, reason: &str) -> Fault {
        Fault::unsupported(self.instruction.instruction.form.name(), reason)
    }
}
