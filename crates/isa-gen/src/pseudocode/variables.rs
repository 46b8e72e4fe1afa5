//! The operands, modifiers and registers that pseudocode names, and what it does with each.

use std::collections::{BTreeMap, BTreeSet};

use super::types::Type;
use crate::emit::optional;
use crate::source::Result;

/// The registers that pseudocode can name without an operand, and their dwords.
const STATE: [(&str, u32); 8] =
    [("scc", 1), ("m0", 1), ("mode", 1), ("pc", 2), ("vcc", 2), ("exec", 2), ("exec_lo", 1), ("exec_hi", 1)];

/// What the forms of one row have, taken together.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Names {
    pub operands: BTreeMap<String, Shape>,
    pub modifiers: BTreeSet<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub dwords: u32,
    pub is_mask: bool,
    pub is_vector: bool,
    pub is_written: bool,
}

impl Names {
    pub fn add_operand(&mut self, name: &str, shape: Shape) {
        let known = self.operands.entry(name.to_owned()).or_default();
        known.dwords = known.dwords.max(shape.dwords);
        known.is_mask |= shape.is_mask;
        known.is_vector |= shape.is_vector;
        known.is_written |= shape.is_written;
    }

    pub fn extend(&mut self, other: &Names) {
        other.operands.iter().for_each(|(name, shape)| self.add_operand(name, *shape));
        self.modifiers.extend(other.modifiers.iter().cloned());
    }

    pub fn shape(&self, name: &str) -> Option<Shape> {
        let state = STATE.iter().find(|state| state.0 == name);
        let state = state.map(|&(_, dwords)| Shape { dwords, is_written: true, ..Shape::default() });
        let operand =
            self.operands.get(name).or_else(|| self.operands.get("vsrc1").filter(|_| name == "src1"));
        let modifier = self.modifiers.contains(name).then_some(Shape { dwords: 1, ..Shape::default() });
        state.or(operand.copied()).or(modifier)
    }

    /// Whether it has a value for each lane, and gives no result for the whole wave.
    pub fn runs_in_lanes(&self) -> bool {
        let is_scalar_result = |shape: &Shape| shape.is_written && !shape.is_vector && !shape.is_mask;
        self.operands.values().any(|shape| shape.is_vector) && !self.operands.values().any(is_scalar_result)
    }
}

#[derive(Default)]
pub struct Variable {
    pub name: String,
    pub shape: Shape,
    /// It is only ever this lane's bit of a mask.
    pub is_lane_bit: bool,
    /// The pseudocode makes it up. It is kept only to be shown.
    pub is_local: bool,
    /// Lanes may differ in it, and some lane reads another's.
    pub has_lanes: bool,
    pub crosses_lanes: bool,
    /// The first type that it is taken as.
    pub taken_as: Option<Type>,
    /// The bits up to the highest that is used.
    pub extent: u32,
    /// Its value from before the instruction is used.
    pub is_read: bool,
    pub is_written: bool,
    /// Some assignment to it may not happen.
    pub is_conditional: bool,
    /// The bits that are sure to have been assigned so far.
    pub assigned: BTreeSet<u32>,
    /// The lowest bit and the width of the part of `m0` that is added to its register's number.
    pub relative: Option<(u32, u32)>,
}

impl Variable {
    pub fn dwords(&self) -> u32 {
        self.extent.div_ceil(32)
    }

    pub fn code(&self) -> String {
        format!("{}_{}", self.name, if self.is_lane_bit { "bit" } else { "dwords" })
    }

    pub fn slots(&self) -> u32 {
        match self {
            Variable { is_local: true, .. } => 0,
            Variable { is_lane_bit: true, .. } => 2,
            _ => self.dwords(),
        }
    }

    pub fn reach(&mut self, extent: u32, taken_as: Option<Type>) -> Result<()> {
        if extent > 32 * self.shape.dwords {
            return Err(format!("`{}` has only {} bits", self.name, 32 * self.shape.dwords));
        }
        self.extent = self.extent.max(extent);
        self.taken_as = self.taken_as.or(taken_as);
        Ok(())
    }

    /// The variant of `Start`.
    fn start(&self) -> &'static str {
        let is_whole = self.assigned.len() as u32 == self.extent
            && (self.extent.is_multiple_of(32) || self.extent == 16);
        match self {
            Variable { is_read: true, .. } => "Read",
            _ if is_whole || self.is_local => "Replaced",
            Variable { is_conditional: true, .. } => "Kept",
            _ => "Merged",
        }
    }

    pub fn is_input(&self) -> bool {
        self.start() != "Replaced"
    }

    pub fn source(&self) -> String {
        let Variable { name, has_lanes, extent, is_written, .. } = self;
        let (kind, type_name) = match self.taken_as {
            _ if self.is_lane_bit => ("LaneBit", "mask".to_owned()),
            taken_as => {
                let untyped = Type::bits(32 * self.dwords().min(2));
                (if self.is_local { "Local" } else { "Value" }, taken_as.unwrap_or(untyped).name())
            }
        };
        format!(
            "Variable {{ name: {name:?}, kind: Kind::{kind}, type_name: {type_name:?}, has_lanes: {has_lanes}, bits: {extent}, start: Start::{}, \
             is_written: {is_written}, relative: {} }}",
            self.start(),
            optional(self.relative.map(|bits| format!("{bits:?}"))),
        )
    }
}
