//! What is particular to two operations in one instruction: `first :: second`.

use gfxasm_isa::{Field, Form, Operation, Role, forms_named};

use super::attempt::{Attempt, Distance, FitResult};
use super::mnemonic::Mnemonic;
use crate::diagnostic::{Diagnostic, Kind, closest, excerpt, listed};
use crate::syntax::statement::{Content, Item, PAIRING, Statement};
use crate::target::Target;

fn partner<'a>(statement: &'a Statement) -> Option<&'a Item<'a>> {
    statement.items.iter().find(|item| item.content == Content::Partner)
}

/// Whether the form is a pair whose second operation is not the statement's.
#[inline]
pub(super) fn is_other_pair(form: &Form, statement: &Statement) -> bool {
    form.role == Role::Pair
        && form.partner().map(|second| second.0) != partner(statement).map(|item| item.word)
}

/// The error for one half of a pair that has no fitting other half, or is in the wrong place.
pub(super) fn unpaired(statement: &Statement, mnemonic: Mnemonic, target: Target) -> Option<Box<Diagnostic>> {
    let here = mnemonic.forms.iter().filter(|form| form.is_on(target.processor));
    let half = here.clone().find(|form| form.role == Role::Half)?;
    let seconds = here.filter_map(Form::partner).map(|second| second.0);
    let (name, span) = (half.name(), statement.mnemonic_span);
    let Some(second) = partner(statement) else {
        let message = format!("`{name}` is one half of a pair, which is written `first {PAIRING} second`");
        let error = Diagnostic::error(Kind::OperandCount, span, message);
        let alone = half.operation().alone.and_then(|alone| alone.forms_on(target.processor).next());
        return Some(match alone {
            Some(alone) => {
                error.with_help(format!("alone, it is `{}`", alone.name())).with_replacement(alone.name())
            }
            None => error,
        });
    };
    if seconds.clone().next().is_none() {
        return Some(
            Diagnostic::error(Kind::Conflict, span, format!("`{name}` can only be the second of a pair"))
                .with_help("the halves run at once, so they can change places"),
        );
    }
    if seconds.clone().any(|name| name == second.word) {
        return None;
    }
    let message = format!("`{}` cannot be the second of a pair on {target}", excerpt(second.word));
    let error = Diagnostic::error(Kind::Unavailable, second.inner, message);
    Some(
        match same_operation(second.word, mnemonic, target).or_else(|| closest(second.word, seconds.clone()))
        {
            Some(near) => error.with_help(format!("did you mean `{near}`?")).with_replacement(near),
            None => error.with_help(format!("it can be {}", listed(seconds, "or"))),
        },
    )
}

/// The name, as the second of a pair, of what `word` names alone or on another processor.
fn same_operation(word: &str, mnemonic: Mnemonic, target: Target) -> Option<&'static str> {
    let named = forms_named(word).first()?.operation();
    let pairs = mnemonic.forms.iter().filter(|form| form.is_on(target.processor));
    let mut seconds = pairs.filter_map(Form::partner);
    let is_same = |operation: &Operation| std::ptr::eq(operation, named);
    seconds.find(|(_, second)| is_same(second) || second.alone.is_some_and(is_same)).map(|second| second.0)
}

impl Attempt<'_> {
    /// The second result has no lowest bit of its own: that is the opposite of the first result's.
    #[cold]
    pub(super) fn opposite_parity(&self, first: Field, code: u16, item: &Item) -> FitResult {
        if first.get(&self.words) != u32::from(code & 1) {
            return Ok(());
        }
        self.miss(Distance::Near, || {
            Diagnostic::error(
                Kind::Conflict,
                item.span,
                "of a pair's two results, one must be even and the other odd",
            )
            .with_help(format!("use an {} register here", if code & 1 == 0 { "odd" } else { "even" }))
        })
    }
}
