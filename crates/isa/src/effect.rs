//! What an operation does besides reading and writing its operands.

use std::fmt;

use crate::enums::{Counter, Memory, State};
use crate::processor::Processors;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub action: Action,
    pub when: When,
    /// Those of the operation's processors for which it holds; never none.
    pub processors: Processors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Loads(Memory),
    Stores(Memory),
    /// The operation's [`Flow`] says how.
    Branches,
    /// A register that no field of the instruction names.
    Reads(State),
    Writes(State),
    /// A wait counter stays raised until the operation is done.
    Counts(Counter),
}

/// Which of an operation's instructions have an effect. It displays as words to follow the effect's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    /// Those that set the modifier of this name.
    With(&'static str),
    Without(&'static str),
    /// The atomics that return the old value.
    Returning,
    NotReturning,
    /// Those whose form has no field for the lane mask.
    Implied,
    /// Those whose packed operand holds the symbol of this name.
    Naming(&'static str),
    /// All of them, but only until they have read their registers.
    UntilRead,
}

/// Where the wave goes after an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// To the target of the branch operand.
    Jump,
    /// To that target, or to the next instruction.
    Conditional,
    /// To an address in registers.
    Indirect,
    /// To such an address, or to the next instruction.
    ConditionalIndirect,
    /// To the target of the branch operand, leaving the address to return to in registers.
    Call,
    IndirectCall,
    /// To the trap handler, which may return to the next instruction.
    Trap,
    /// From the trap handler to an address in registers.
    TrapReturn,
    /// Nowhere: the wave stops.
    End,
    /// It raises an illegal-instruction error.
    Fault,
}

impl Action {
    /// The verb and the object, as the tables write them. A branch has no object.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Action::Loads(memory) => ("loads", memory.name()),
            Action::Stores(memory) => ("stores", memory.name()),
            Action::Branches => ("branches", ""),
            Action::Reads(state) => ("reads", state.name()),
            Action::Writes(state) => ("writes", state.name()),
            Action::Counts(counter) => ("counts", counter.name()),
        }
    }

    pub fn accesses_memory(self) -> bool {
        matches!(self, Action::Loads(_) | Action::Stores(_))
    }
}

impl fmt::Display for When {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            When::Always => Ok(()),
            When::With(modifier) => write!(formatter, "with {modifier}"),
            When::Without(modifier) => write!(formatter, "without {modifier}"),
            When::Returning => formatter.write_str("when it returns a value"),
            When::NotReturning => formatter.write_str("when it returns nothing"),
            When::Implied => formatter.write_str("in forms that imply it"),
            When::Naming(_) => formatter.write_str("when it names that register"),
            When::UntilRead => formatter.write_str("until the data has been read"),
        }
    }
}
