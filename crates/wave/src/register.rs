//! One number for each register of a wave.

use gfxasm_codec::Target;
use gfxasm_codec::registers::{self, RegisterRange};
use gfxasm_isa::{Group, State, VECTOR_CODE};

/// One dword of a wave's state. Scalar and vector registers go by their operand codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u16);

impl Register {
    pub const COUNT: usize = 768;
    const FIRST_ACCUMULATOR: u16 = 512;
    // State that has no operand code takes the codes of constants.
    pub const MODE: Register = Register(128);
    const HIDDEN_FLAT_SCRATCH: Register = Register(130);
    pub(crate) const PC: Register = Register(132);

    /// All but the two that hold `pc` while an instruction runs.
    pub fn all() -> impl Iterator<Item = Register> {
        (0..Register::COUNT as u16)
            .map(Register)
            .filter(|one| ![Register::PC, Register::PC.plus(1)].contains(one))
    }

    pub fn scalar(number: u16) -> Register {
        Register(number)
    }

    pub fn vector(number: u16) -> Register {
        Register(VECTOR_CODE + number)
    }

    /// The first of a range.
    pub fn first_of(range: RegisterRange) -> Register {
        let moved = if range.group == Group::Agpr { Register::FIRST_ACCUMULATOR - VECTOR_CODE } else { 0 };
        Register(range.code + moved)
    }

    /// The first dword of `vcc`, `exec`, `m0`, `scc`, `mode`, `flat_scratch` or the like.
    pub fn of_state(state: State, target: Target) -> Option<Register> {
        let named = registers::named(state.name(), target).map(|named| Register(named.code));
        match state {
            State::Mode => Some(Register::MODE),
            State::Pc => Some(Register::PC),
            State::FlatScratch => named.or(Some(Register::HIDDEN_FLAT_SCRATCH)),
            _ => named,
        }
    }

    #[inline]
    pub fn plus(self, dwords: usize) -> Register {
        Register(self.0 + dwords as u16)
    }

    /// Whether each lane has a value of its own.
    pub fn has_lanes(self) -> bool {
        self.0 >= VECTOR_CODE
    }

    /// `s4`, `v1`, `vcc_lo`, `scc` and so on.
    pub fn name(self, target: Target) -> String {
        let is_accumulator = self.0 >= Register::FIRST_ACCUMULATOR;
        let code = if is_accumulator { self.0 - Register::FIRST_ACCUMULATOR + VECTOR_CODE } else { self.0 };
        let is = |state: State| Register::of_state(state, target) == Some(self);
        if let Some(file) = registers::file_at(code, is_accumulator, target) {
            format!("{}{}", file.prefix, code - file.code)
        } else if let Some(state) = [State::Scc, State::Mode].into_iter().find(|&state| is(state)) {
            state.name().to_owned()
        } else if let Some(named) = registers::named_at(code, 1, target) {
            named.name.to_owned()
        } else {
            format!("{}_{}", State::FlatScratch.name(), if is(State::FlatScratch) { "lo" } else { "hi" })
        }
    }
}
