//! The operands, modifiers and rules that forms share.

use crate::enums::State;
use crate::field::Words;
use crate::format::Format;
use crate::modifier::Modifier;
use crate::operand::Operand;
use crate::precomputed::Precomputed;

#[derive(Debug)]
pub struct Syntax {
    pub format: &'static Format,
    pub operands: &'static [&'static Operand],
    /// In the order in which they are written.
    pub modifiers: &'static [&'static Modifier],
    /// The instruction before its opcode and operands go in: prefix, set fields and defaults.
    pub fixed: Words,
    /// The bits of `fixed` that tell this form from others with its opcode.
    pub selector: Words,
    /// The bits that the text determines. All others must be as in `fixed`.
    pub used: Words,
    /// The length without a source literal or extra addresses.
    pub dwords: u8,
    pub prints_suffix: bool,
    /// How many scalar values it can read; zero where there is no such limit.
    pub bus_limit: u8,
    /// The scalar register that it reads without naming it.
    pub implicit_read: Option<State>,
    /// The only wave size that has it.
    pub lanes: Option<u8>,
    pub precomputed: Precomputed,
}

impl Syntax {
    /// Whether waves of so many lanes have it.
    #[inline]
    pub fn suits(&self, lanes: u32) -> bool {
        self.lanes.is_none_or(|own| u32::from(own) == lanes)
    }

    /// Works out what follows from the other fields.
    pub(crate) const fn with_precomputed(self) -> Syntax {
        let Syntax { format, operands, modifiers, used, bus_limit, implicit_read, .. } = self;
        let precomputed =
            Precomputed::of(format, operands, modifiers, &used, bus_limit, implicit_read.is_some());
        Syntax { precomputed, ..self }
    }
}
