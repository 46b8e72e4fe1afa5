//! What the names of formats, modifiers, registers and the like mean.

/// What a term is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// By its name in `processors.txt`, in the order of [`Feature`](crate::Feature).
    Feature,
    Category,
    /// A data type, such as `f32`.
    Type,
    /// The legend of the pseudocode.
    Notation,
    /// By [`Format::shown`](crate::Format::shown).
    Format,
    /// By [`Modifier::name`](crate::Modifier::name) or [`Choice::word`](crate::Choice::word).
    Modifier,
    /// By [`Operand::name`](crate::Operand::name).
    Operand,
    /// A class of operand codes, in the order of [`Group`](crate::Group).
    Group,
    /// A named register, the prefix of a register file, or state such as `mode` that has no code.
    Register,
    Counter,
    Memory,
    Descriptor,
    /// A function of the pseudocode. Its meaning starts with a call of it.
    Function,
}

#[derive(Clone, Copy)]
pub struct Term {
    /// The usual name first, then others with the same meaning, parted by commas.
    pub names: &'static str,
    /// Whole sentences; for a feature, a category or a type, a phrase.
    pub meaning: &'static str,
}

impl Term {
    pub fn name(self) -> &'static str {
        self.names.split(',').next().unwrap_or(self.names)
    }
}
