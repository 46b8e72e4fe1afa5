//! From the text of one instruction to its words: tries each form of the mnemonic in LLVM's order.

use super::attempt::Attempt;
use super::encoded::{Encoded, Fixup};
use super::mnemonic::Mnemonic;
use super::{explain, mismatch, pair};
use crate::diagnostic::{Diagnostic, Fallible, Span};
use crate::instruction::Instruction;
use crate::syntax::cursor::Cursor;
use crate::syntax::expression::{self, NoSymbols, Symbols};
use crate::syntax::statement::Statement;
use crate::target::Target;

/// Searching all mnemonics for a likely slip is slow, so a text full of errors gets only so many.
const MAX_SUGGESTIONS: u32 = 200;

pub struct Encoder {
    pub target: Target,
    /// Added to by each instruction that is accepted with a loss. The caller drains it.
    pub warnings: Vec<Diagnostic>,
    pub suggestions_left: u32,
}

impl Encoder {
    pub fn new(target: Target) -> Encoder {
        Encoder { target, warnings: Vec::new(), suggestions_left: MAX_SUGGESTIONS }
    }

    /// Encodes a mnemonic and the rest of its line, in LLVM's syntax.
    #[inline]
    pub fn encode(
        &mut self,
        mnemonic: &str,
        span: Span,
        operands: Cursor,
        symbols: &dyn Symbols,
    ) -> Fallible<Encoded> {
        let mut statement = Statement::new(mnemonic, span, operands);
        let Some(found) = Mnemonic::find(mnemonic) else { return Err(self.unknown(&statement)) };
        statement.read_items(symbols)?;
        match self.first_match(&statement, found, symbols) {
            Some(result) => result,
            None => Err(mismatch::mismatch(&statement, found, self.target, symbols)),
        }
    }

    #[cold]
    fn unknown(&mut self, statement: &Statement) -> Box<Diagnostic> {
        self.suggestions_left = self.suggestions_left.saturating_sub(1);
        mismatch::unknown_mnemonic(statement, self.target, self.suggestions_left > 0)
    }

    /// Encodes the items in the first form that they fit. As in LLVM, a form that fits but
    /// breaks a rule, such as the constant bus limit, is an error and no later form is tried.
    #[inline]
    pub fn first_match(
        &mut self,
        statement: &Statement,
        mnemonic: Mnemonic,
        symbols: &dyn Symbols,
    ) -> Option<Fallible<Encoded>> {
        for form in mnemonic.forms {
            if !mnemonic.names(form, self.target) || pair::is_other_pair(form, statement) {
                continue;
            }
            let mut attempt = Attempt::new(statement, form, self.target, symbols);
            if attempt.run() {
                return Some(attempt.finish(&mut self.warnings));
            }
        }
        None
    }
}

/// Assembles one instruction in LLVM's syntax. It stands alone, so it cannot name symbols or labels.
/// Success comes with warnings about anything that the encoding lost.
///
/// ```
/// use gfxasm_codec::{Target, assemble_instruction};
///
/// let (instruction, _) = assemble_instruction("v_fma_f32 v1, -v1, s2, 1.0", Target::parse("gfx900")?).unwrap();
/// assert_eq!(instruction.words(), [0xd1cb0001, 0x23c80501]);
/// # Ok::<(), gfxasm_codec::TargetError>(())
/// ```
pub fn assemble_instruction(
    text: &str,
    target: Target,
) -> Result<(Instruction, Vec<Diagnostic>), Box<Diagnostic>> {
    let mut cursor = Cursor::new(text, 0);
    let start = cursor.position();
    let mnemonic = cursor.identifier().ok_or_else(|| cursor.expected("a mnemonic"))?;
    let mut encoder = Encoder::new(target);
    let encoded = encoder.encode(mnemonic, cursor.since(start), cursor, &NoSymbols)?;
    match encoded.fixup {
        Some(Fixup { span, .. }) => Err(explain::undefined(cursor.slice(span), span, target)
            .unwrap_or_else(|| expression::not_constant(cursor.slice(span), span))),
        None => Ok((encoded.instruction, encoder.warnings)),
    }
}
