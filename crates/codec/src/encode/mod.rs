//! From the text of one instruction to its words: tries each form of the mnemonic in LLVM's order.

mod attempt;
pub mod explain;
mod mismatch;
mod modifiers;
mod numbers;
mod operands;
mod values;
pub mod wording;

use gfxasm_isa::{Form, Role, SHORT_SUFFIX, SUFFIXES, forms_named};

use self::attempt::Attempt;
use crate::diagnostic::{Diagnostic, Fallible, Span};
use crate::instruction::Instruction;
use crate::syntax::cursor::{Cursor, same_word};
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

/// A mnemonic as written: the forms of its stem on all processors, and its suffix, if any.
#[derive(Clone, Copy)]
pub struct Mnemonic {
    pub forms: &'static [Form],
    pub suffix: &'static str,
}

impl Mnemonic {
    /// `None` if no processor knows the word, in any letter case.
    #[inline(never)]
    pub fn find(word: &str) -> Option<Mnemonic> {
        Mnemonic::find_inline(word)
    }

    #[inline(always)]
    fn find_inline(word: &str) -> Option<Mnemonic> {
        let (stem, suffix) = split_suffix(word);
        match forms_named(stem) {
            [] => Mnemonic::in_other_case(word),
            forms => Some(Mnemonic { forms, suffix }),
        }
    }

    #[cold]
    fn in_other_case(word: &str) -> Option<Mnemonic> {
        let has_capitals = word.bytes().any(|byte| byte.is_ascii_uppercase());
        if has_capitals { Mnemonic::find(&word.to_ascii_lowercase()) } else { None }
    }

    /// Whether the suffix allows that form. `_e32` also suits formats that have no suffix.
    #[inline(always)]
    pub fn admits(self, form: &Form) -> bool {
        let own = form.syntax().format.suffix;
        self.suffix.is_empty()
            || same_word(self.suffix.as_bytes(), if own.is_empty() { SHORT_SUFFIX } else { own }.as_bytes())
    }

    #[inline(always)]
    fn names(self, form: &Form, target: Target) -> bool {
        form.is_on(target.processor) && !matches!(form.role, Role::Former) && self.admits(form)
    }

    /// The forms to try, in order.
    pub fn forms_on(self, target: Target) -> impl Iterator<Item = &'static Form> + Clone {
        self.forms.iter().filter(move |form| self.names(form, target))
    }
}

#[inline(always)]
fn split_suffix(word: &str) -> (&str, &'static str) {
    for suffix in SUFFIXES {
        // The last letter tells most words from most suffixes.
        if word.as_bytes().last() == suffix.as_bytes().last()
            && let Some(stem) = word.strip_suffix(suffix)
        {
            return (stem, suffix);
        }
    }
    (word, "")
}

pub fn is_mnemonic(word: &str) -> bool {
    Mnemonic::find(word).is_some()
}

impl Encoder {
    pub fn new(target: Target) -> Encoder {
        Encoder { target, warnings: Vec::new(), suggestions_left: MAX_SUGGESTIONS }
    }

    /// Encodes a mnemonic and the rest of its line, in LLVM's syntax.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn encode(
        &mut self,
        mnemonic: &str,
        span: Span,
        operands: Cursor,
        symbols: &dyn Symbols,
    ) -> Fallible<Encoded> {
        let mut statement = Statement::new(mnemonic, span, operands);
        let Some(found) = Mnemonic::find_inline(mnemonic) else { return Err(self.unknown(&statement)) };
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
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn first_match(
        &mut self,
        statement: &Statement,
        mnemonic: Mnemonic,
        symbols: &dyn Symbols,
    ) -> Option<Fallible<Encoded>> {
        for form in mnemonic.forms {
            if !mnemonic.names(form, self.target) {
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
