//! What became of one statement.

use gfxasm_codec::Span;
use serde::Serialize;

use crate::source::whole_characters;

/// One statement. Blank lines and comments have no row; a macro call or repeat has many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'a> {
    /// Counts from zero.
    pub line: usize,
    /// What became of the statement.
    pub kind: RowKind,
    /// The statement on that line, without comments and a listing's addresses.
    pub span: Span,
    /// The text of this row, if the statement expanded to it.
    pub expansion: Option<&'a str>,
    /// The name of its section, such as `.text`.
    pub section: &'a str,
    /// Where the row starts in its section.
    pub offset: usize,
    /// On GFX10.1, a branch's bytes include any padding after it.
    pub bytes: &'a [u8],
}

/// The sorts of [`Row`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RowKind {
    /// One machine instruction.
    Instruction,
    /// Values or padding in a code section.
    Data,
    /// Names the place of the next row.
    Label,
    /// Steers the assembler: a symbol, section, condition, or a macro's definition or call.
    Directive,
    /// Not code: a header, metadata, data in another section, or the other arm of a condition.
    Skipped,
    /// A diagnostic says what is wrong.
    Error,
}

impl<'a> Row<'a> {
    /// The statement or its expansion, given the text that was assembled.
    pub fn text(&self, source: &'a str) -> &'a str {
        self.expansion.unwrap_or_else(|| &source[whole_characters(source, self.span).range()])
    }
}
