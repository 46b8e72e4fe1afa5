//! Help on a mnemonic, a register or a modifier, from the tables.

use gfxasm_codec::availability::{history, names};
use gfxasm_codec::diagnostic::Span;
use gfxasm_codec::encode::{Mnemonic, wording};
use gfxasm_codec::target::Target;
use gfxasm_isa::{Form, NAMED_REGISTERS, Operation, Processors};

use super::tokens::TokenKind;
use crate::brief::Brief;

/// What to show while the pointer rests on a token.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Help {
    pub span: Span,
    pub title: String,
    pub entry: Option<Brief>,
    /// Plain text, one fact to a line.
    pub text: String,
}

/// What the reference says about a token.
pub(crate) fn entry(word: &str, kind: TokenKind, target: Target) -> Option<Brief> {
    match kind {
        TokenKind::Mnemonic => operation(Mnemonic::find(word)?, target).map(Brief::of_operation),
        TokenKind::Special => Brief::of_register(word),
        TokenKind::Modifier => Brief::of_modifier(word),
        _ => None,
    }
}

/// What the mnemonic names on the target, or else on the first processor that has it.
fn operation(mnemonic: Mnemonic, target: Target) -> Option<&'static Operation> {
    Mnemonic { suffix: "", ..mnemonic }
        .forms_on(target)
        .next()
        .or(mnemonic.forms.first())
        .map(Form::operation)
}

/// The forms on the target, the processors that have the operation, and its other names.
pub(crate) fn mnemonic_help(word: &str, target: Target) -> Option<Vec<String>> {
    let mnemonic = Mnemonic::find(word)?;
    let here = Mnemonic { suffix: "", ..mnemonic }.forms_on(target).next();
    let operation = operation(mnemonic, target)?;
    let mut lines = Vec::new();
    let mut formats: Vec<&str> = Vec::new();
    for form in operation
        .forms_on(target.processor)
        .filter(|form| mnemonic.suffix.is_empty() || mnemonic.admits(form))
    {
        let format = form.syntax().format.shown;
        if !formats.contains(&format) {
            formats.push(format);
            let pattern = wording::pattern(form);
            lines.push(format!(
                "{format} {:#x}: {}",
                form.opcode,
                pattern.strip_prefix(form.name()).unwrap_or(&pattern).trim()
            ));
        }
    }
    let having = operation.processors();
    lines.push(match having.contains(target.processor) {
        true => format!("On {}.", names(having)),
        false => format!("Not on {target}: {}.", history(having, target.processor)),
    });
    let mut spellings: Vec<&str> = Vec::new();
    for name in operation.forms().map(Form::name).filter(|&name| Some(name) != here.map(Form::name)) {
        let having: Processors =
            operation.forms().filter(|form| form.name() == name).map(Form::processors).collect();
        if !spellings.contains(&name) && having != operation.processors() {
            spellings.push(name);
            lines.push(format!("Spelled {name} on {}.", names(having)));
        }
    }
    Some(lines)
}

/// A named register's operand code, on each set of processors that gives it another.
pub(crate) fn register_help(word: &str) -> Vec<String> {
    let same = NAMED_REGISTERS.iter().filter(|register| register.name.eq_ignore_ascii_case(word));
    same.map(|register| format!("Operand code {} on {}.", register.code, names(register.processors)))
        .collect()
}
