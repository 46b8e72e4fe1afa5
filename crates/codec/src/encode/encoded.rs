//! An encoded instruction, and what is still to be filled in.

use crate::diagnostic::Span;
use crate::instruction::Instruction;

#[derive(Clone, Copy, Debug)]
pub struct Encoded {
    pub instruction: Instruction,
    pub fixup: Option<Fixup>,
}

/// An expression whose value was not known, and whose bits are zero for now.
#[derive(Clone, Copy, Debug)]
pub struct Fixup {
    pub kind: FixupKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixupKind {
    /// The low 16 bits of the first dword.
    Branch,
    /// The last dword.
    Literal,
}
