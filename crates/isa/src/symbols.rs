//! Names for values.

use crate::processor::{Processor, Processors};

#[derive(Debug)]
pub struct Symbols {
    /// What every name starts with in the text.
    pub prefix: &'static str,
    pub entries: &'static [Symbol],
}

#[derive(Debug)]
pub struct Symbol {
    /// Without the prefix.
    pub name: &'static str,
    pub value: u32,
    /// For an image dimension: how many coordinates and gradients its address holds. For a select of
    /// SDWA: its lowest bit and its width.
    pub counts: [u8; 2],
    /// For an image dimension: earlier processors need `da` for it.
    pub is_array: bool,
    /// For an image dimension: common enough to assume where an instruction does not say.
    pub is_usual: bool,
    /// For a message or its operation: what the next argument may be.
    pub next: Option<&'static Symbols>,
    pub beside: Option<Beside>,
    /// Its name on earlier processors, where that differs.
    pub was: Option<&'static str>,
    pub processors: Processors,
}

/// What another field must hold for a value to have this name.
#[derive(Clone, Copy, Debug)]
pub enum Beside {
    Is(u32),
    IsNot(u32),
}

impl Symbol {
    pub fn goes_with(&self, other: u32) -> bool {
        match self.beside {
            Some(Beside::Is(value)) => other == value,
            Some(Beside::IsNot(value)) => other != value,
            None => true,
        }
    }

    /// The name that it has in common with the same thing on other processors.
    pub fn identity(&self) -> &'static str {
        self.was.unwrap_or(self.name)
    }
}

impl Symbols {
    pub fn on(&self, processor: &Processor) -> impl Iterator<Item = &'static Symbol> {
        self.entries.iter().filter(|symbol| symbol.processors.contains(processor))
    }

    pub fn by_value(&self, value: u32, processor: &Processor) -> Option<&'static Symbol> {
        self.on(processor).find(|symbol| symbol.value == value)
    }

    pub fn by_name(&self, name: &str, processor: &Processor) -> Option<&'static Symbol> {
        self.on(processor).find(|symbol| symbol.name == name)
    }
}
