//! Operations, and the forms in which processors encode them.

use crate::tables::NAMES;
use crate::{Format, Modifier, OPERATIONS, Operand, Processor, Processors, Summary, Words};

/// One operation through all generations, whatever each calls it.
#[derive(Debug)]
pub struct Operation {
    pub name: &'static str,
    pub(crate) forms: Vec<&'static Form>,
    pub(crate) nearest: Option<&'static Nearest>,
}

/// What to use where an operation is missing.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// How it differs, to follow "which": "rounds once".
    pub difference: &'static str,
    /// Whether changing the mnemonic is all that it takes.
    pub same_operands: bool,
    pub(crate) operation: u16,
}

impl Nearest {
    pub fn operation(self) -> &'static Operation {
        &OPERATIONS[usize::from(self.operation)]
    }
}

/// One encoding of one operation on some processors.
#[derive(Debug)]
pub struct Form {
    pub opcode: u16,
    pub role: Role,
    pub(crate) name_start: u16,
    pub(crate) name_length: u8,
    pub(crate) operation: u16,
    pub(crate) syntax: &'static Syntax,
    pub(crate) processors: Processors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What the decoder gives.
    Primary,
    /// Another way to write a primary form.
    Alias,
    /// A spelling that older tools printed and LLVM no longer takes.
    Former,
}

/// The operands, modifiers and rules that forms share.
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
    pub implicit_read: Option<&'static str>,
    pub ends_program: bool,
    pub summary: Summary,
}

impl Operation {
    /// Its primary forms on all processors.
    pub fn forms(&'static self) -> impl Iterator<Item = &'static Form> + Clone {
        self.forms.iter().copied()
    }

    pub fn forms_on(&'static self, processor: &Processor) -> impl Iterator<Item = &'static Form> + Clone {
        self.forms().filter(move |form| form.is_on(processor))
    }

    pub fn processors(&'static self) -> Processors {
        self.forms().map(Form::processors).collect()
    }

    pub fn nearest(&self) -> Option<Nearest> {
        self.nearest.copied()
    }
}

impl Form {
    /// The mnemonic that is printed, without suffix.
    #[inline]
    pub fn name(&self) -> &'static str {
        let start = usize::from(self.name_start);
        &NAMES[start..start + usize::from(self.name_length)]
    }

    /// The bytes from the start of the name on, and how many of them it is.
    #[inline(always)]
    pub fn padded_name(&self) -> (&'static [u8], usize) {
        (&NAMES.as_bytes()[usize::from(self.name_start)..], self.name_length.into())
    }

    pub fn operation(&self) -> &'static Operation {
        &OPERATIONS[usize::from(self.operation)]
    }

    #[inline(always)]
    pub fn syntax(&self) -> &'static Syntax {
        self.syntax
    }

    #[inline(always)]
    pub fn processors(&self) -> Processors {
        self.processors
    }

    #[inline(always)]
    pub fn is_on(&self, processor: &Processor) -> bool {
        self.processors().contains(processor)
    }

    /// The words with the opcode in place, all operands zero and all modifiers at their defaults.
    #[inline]
    pub fn blank(&self) -> Words {
        let syntax = self.syntax();
        let mut words = syntax.fixed;
        syntax.format.opcode.set(&mut words, u32::from(self.opcode));
        words
    }
}
