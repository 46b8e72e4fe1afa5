//! Gives each input its rows, with the source modifiers applied.

use gfxasm_codec::constants::float_bits;
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_isa::{Constants, INLINE_FLOATS, Value, coded_integer};

use super::binding::{Bound, Holder};
use crate::behaviour::{Behaviour, Extent, Kind, With};
use crate::fault::Fault;
use crate::fetch::{Extension, Fetch, Part, Source};
use crate::file::{CONSTANT_ROWS, FIRST_SPARE_ROW, ZERO_ROW};
use crate::modifiers;

pub struct Sources<'a> {
    instruction: &'a TargetInstruction,
    behaviour: &'a Behaviour,
    pub inputs: Vec<u16>,
    pub fetches: Vec<Fetch>,
    next_spare: u16,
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
    pub fn new(instruction: &'a TargetInstruction, behaviour: &'a Behaviour) -> Sources<'a> {
        let (inputs, fetches) = Default::default();
        Sources { instruction, behaviour, inputs, fetches, next_spare: FIRST_SPARE_ROW }
    }

    pub fn add(&mut self, bound: &Bound) -> Result<(), Fault> {
        let mut rows = match (bound.holder, bound.variable.kind) {
            _ if !bound.has_old_value() => Vec::new(),
            (Holder::Registers { first, .. }, Kind::LaneBit) => vec![self.make(Source::LaneBits(first))],
            (Holder::Nothing, _) => Vec::new(),
            (_, Kind::LaneBit) => return Err(self.refusal("its lane mask is not in registers")),
            _ => self.plain_rows(bound),
        };
        if let Some(value) = bound
            .value()
            .filter(|_| self.behaviour.extent != Extent::Wave && bound.variable.kind == Kind::Value)
        {
            rows.resize(rows.len().max(1), ZERO_ROW);
            self.modify(bound, value, &mut rows)?;
        }
        rows.resize(bound.variable.dwords(), ZERO_ROW);
        self.inputs.extend(rows);
        Ok(())
    }

    fn plain_rows(&mut self, bound: &Bound) -> Vec<u16> {
        let [low, high] = match bound.holder {
            Holder::Registers { first, dwords } => {
                let registers = (0..dwords).map(|index| first.plus(index));
                let is_spread = self.behaviour.extent != Extent::Once && !first.has_lanes();
                self.fetches.extend(registers.clone().filter(|_| is_spread).map(Fetch::Spread));
                return registers.map(|register| register.0).collect();
            }
            Holder::IsEmpty(mask) => return vec![self.make(Source::IsEmpty(mask))],
            _ => [0, 32].map(|shift| (self.constant(bound) >> shift) as u32),
        };
        let (is_wide, dwords) = (
            bound.value().is_some_and(|value| value.constants == Constants::Float64),
            bound.variable.dwords(),
        );
        match self.behaviour.extent {
            // Every element of a matrix is the constant.
            Extent::Wave => [low, if is_wide { high } else { low }]
                .map(|dword| self.filled(dword))
                .into_iter()
                .cycle()
                .take(dwords)
                .collect(),
            _ => [low, high].into_iter().take(dwords).map(|dword| self.filled(dword)).collect(),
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

    fn filled(&mut self, dword: u32) -> u16 {
        if dword == 0 {
            return ZERO_ROW;
        }
        // A constant has the same row in every instruction, unless another of this one's has it.
        let is_taken =
            |row: &u16| self.fetches.iter().any(|fetch| matches!(fetch, Fetch::Constant(to, _) if to == row));
        let own = dword as usize % CONSTANT_ROWS.len();
        let row = CONSTANT_ROWS.cycle().skip(own).find(|row| !is_taken(row)).expect("the cycle has no end");
        self.fetches.push(Fetch::Constant(row, dword));
        row
    }

    fn make(&mut self, source: Source) -> u16 {
        self.fetches.push(Fetch::Make(self.next_spare, source));
        self.next_spare += 1;
        self.next_spare - 1
    }

    /// Has a row changed as it is fetched.
    fn change(&mut self, row: &mut u16, source: impl Fn(u16) -> Source) {
        *row = self.make(source(*row));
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

    fn modify(&mut self, bound: &Bound, value: &Value, rows: &mut Vec<u16>) -> Result<(), Fault> {
        let words = &self.instruction.instruction.words;
        if bound.position() == Some(0) && modifiers::lane_control(self.instruction).is_some() {
            rows.iter_mut().for_each(|row| self.change(row, Source::Permuted));
        }
        let extension = if value.sext.is_set(words) { Extension::Sign } else { Extension::Zeros };
        let selected = modifiers::selected(self.instruction, &format!("{}_sel", bound.variable.name))?;
        let part =
            selected.or(picks_high_half(self.instruction, self.behaviour, bound).then_some(Part::half(true)));
        if let Some(part) = part.filter(|part| *part != Part::WHOLE) {
            self.change(&mut rows[0], |from| Source::Part(from, part, extension));
        }
        if self.is_mixed(bound) && self.bit("op_sel_hi", bound) {
            let half = Part::half(self.bit("op_sel", bound));
            self.change(&mut rows[0], |from| Source::Part(from, half, Extension::Zeros));
            self.change(&mut rows[0], Source::Widened);
        }
        let is_selecting = modifiers::find(self.instruction, "op_sel_hi").is_some()
            && !is_named(self.behaviour, &["op_sel"]);
        if is_pair(value) && is_selecting && !bound.variable.is_written {
            match ([self.bit("op_sel", bound), self.bit("op_sel_hi", bound)], value.constants) {
                ([false, true], _) => {}
                (picks, Constants::Bits32) => {
                    *rows = picks
                        .map(|is_high| rows.get(usize::from(is_high)).copied().unwrap_or(ZERO_ROW))
                        .into()
                }
                (picks, _) => self.change(&mut rows[0], |from| {
                    Source::Halves(from, picks.map(|is_high| Part::half(is_high).low))
                }),
            }
        }
        self.change_signs(bound, value, rows)
    }

    fn change_signs(&mut self, bound: &Bound, value: &Value, rows: &mut [u16]) -> Result<(), Fault> {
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
        for (row, shift) in rows.iter_mut().zip([0, 32]) {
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
