//! Ways in which an instruction behaves differently although it is the same operation.

use crate::enums::Counter;
use crate::operation::Operation;
use crate::processor::{Processor, Processors};
use crate::symbols::Symbols;

#[derive(Debug)]
pub struct Caveat {
    /// With none, it can concern any operation.
    pub operations: &'static [&'static Operation],
    /// What an instruction has to pass, and what it must not.
    pub when: &'static [CaveatTest],
    pub unless: &'static [CaveatTest],
    /// Whole sentences that name their subject.
    pub text: &'static str,
    /// The processors on each side of the difference. With none, the sides are the two wave sizes.
    pub sides: Option<[Processors; 2]>,
    /// A few words for a cell on those processors, where the reader must not pass over the difference.
    pub(crate) warnings: &'static [(&'static str, Processors)],
}

/// A question about one instruction. Of several names, any will do.
#[derive(Debug)]
pub enum CaveatTest {
    /// Its form has the modifier.
    Having(&'static [&'static str]),
    /// The modifier or operand is given, and is not zero.
    With(&'static [&'static str]),
    /// The modifier or operand has one of these bits set.
    Bits(&'static str, u32),
    Negative(&'static str),
    /// It names the register or the buffer format.
    Naming(&'static [&'static str]),
    /// It waits for the counter.
    Waiting(&'static [&'static str]),
    /// A result of that type replaces its register whole.
    Replacing(&'static [&'static str]),
    /// Its format has that extension.
    Extended(&'static [&'static str]),
    /// The modifier is not at its default.
    Changing(&'static str),
    /// The format's field has one of these bits set, whatever the text calls them.
    Field(&'static str, u32),
    /// The operand is a register, and no constant.
    Register(&'static str),
    /// The operand has more dwords than this.
    Wider(&'static str, u8),
    /// It waits for that count of its packed operand to be zero.
    Emptying(&'static str),
    /// The field of a hardware register that it names has this bit.
    Covering(u32),
}

impl Caveat {
    pub fn lists(&self, operation: &Operation) -> bool {
        self.operations.iter().any(|one| std::ptr::eq(*one, operation))
    }

    /// Whether the two are on opposite sides.
    pub fn divides(&self, [one, other]: [&Processor; 2]) -> bool {
        self.sides.is_some_and(|[first, second]| {
            (first.contains(one) && second.contains(other)) || (first.contains(other) && second.contains(one))
        })
    }

    pub fn warning(&self, processor: &Processor) -> Option<&'static str> {
        self.warnings.iter().find(|(_, processors)| processors.contains(processor)).map(|&(note, _)| note)
    }
}

/// A value of `th` or `scope`, and the cache bits that come nearest to it on some earlier processors.
pub struct Policy {
    /// The values that `th` has in the kind of access that this holds for.
    pub hints: &'static Symbols,
    pub symbol: &'static str,
    pub flags: &'static [&'static str],
    pub processors: Processors,
}

/// One of the counters into which the earlier ones were split.
pub struct SplitCounter {
    pub counter: Counter,
    /// Its largest count, which waits for nothing.
    pub most: u32,
    /// Of these, the first that a processor has counts the same work there.
    pub earlier: &'static [Counter],
}
