//! Says why no form took a statement, with a look at other spellings and processors.

use gfxasm_isa::{Form, OperandKind, Operation, Processors, mnemonics};

use super::attempt::Attempt;
use super::explain::{expected_form, too_few_operands};
use super::mnemonic::{Mnemonic, split_suffix};
use super::pair;
use crate::availability::history;
use crate::diagnostic::{Diagnostic, Kind, closest_where, excerpt};
use crate::registers;
use crate::syntax::expression::Symbols;
use crate::syntax::statement::Statement;
use crate::target::{Target, Wave};

pub(super) fn unknown_mnemonic(statement: &Statement, target: Target, may_search: bool) -> Box<Diagnostic> {
    let message = format!("no processor has an instruction `{}`", excerpt(statement.mnemonic));
    let error = Diagnostic::error(Kind::UnknownMnemonic, statement.mnemonic_span, message);
    let (stem, suffix) = split_suffix(statement.mnemonic);
    let is_here =
        |name: &str| Mnemonic::find(name).is_some_and(|found| found.forms_on(target).next().is_some());
    let candidates = if may_search { mnemonics() } else { &[] };
    // A name that lacks its type most often means the one for 32 bits.
    let with_type = || {
        let adds_type = |name: &&str| name.rsplit_once('_').is_some_and(|(bare, _)| bare == stem);
        let typed = candidates.iter().copied().filter(adds_type).filter(|name| is_here(name));
        typed.min_by_key(|name| !name.ends_with("32"))
    };
    match closest_where(stem, &mut candidates.iter().copied(), &is_here).or_else(with_type) {
        Some(near) => error
            .with_help(format!("did you mean `{near}{suffix}`?"))
            .with_replacement(format!("{near}{suffix}")),
        None => error,
    }
}

/// Why no form of a known mnemonic took the statement.
pub(super) fn mismatch(
    statement: &Statement,
    mnemonic: Mnemonic,
    target: Target,
    symbols: &dyn Symbols,
) -> Box<Diagnostic> {
    if let Some(error) = pair::unpaired(statement, mnemonic, target)
        .or_else(|| other_wave(statement, mnemonic, target, symbols))
    {
        return error;
    }
    let nearest = |forms: &mut dyn Iterator<Item = &'static Form>| {
        let forms = forms.filter(|form| !pair::is_other_pair(form, statement));
        let attempts = forms.map(|form| Attempt::new(statement, form, target, symbols).thorough());
        // Of a short and a long form that fail alike, the long one takes more and so explains better.
        attempts.min_by_key(|attempt| (attempt.cost, !attempt.syntax.format.is_long()))
    };
    let own = nearest(&mut mnemonic.forms_on(target));

    // One mnemonic can mean different operations in different generations.
    let mut operations: Vec<&'static Operation> = mnemonic.forms.iter().map(Form::operation).collect();
    operations.dedup_by(|one, other| std::ptr::eq(*one, *other));
    let is_named_here = |form: &Form| {
        mnemonic.forms.iter().any(|named| named.is_on(target.processor) && std::ptr::eq(named, form))
    };
    let all_here = operations.iter().flat_map(|operation| operation.forms_on(target.processor));
    let other = nearest(&mut all_here.clone().filter(|form| !is_named_here(form)));
    let is_other_name = |other: &Attempt| {
        own.as_ref().is_none_or(|own| other.cost == 0 && own.form.name() != other.form.name())
    };
    if let Some(other) = other.filter(is_other_name).filter(|other| !mnemonic.is_alias_of(other.form, target))
    {
        return renamed(statement, mnemonic, other.form, target);
    }
    match own {
        Some(own) => missing_operand(statement, mnemonic, target, symbols)
            .or(own.first_miss)
            .unwrap_or_else(|| too_few_operands(statement, own.form, statement.items.len())),
        None if all_here.count() > 0 => no_such_form(statement, mnemonic, target),
        None => unavailable(statement, mnemonic, &operations, target),
    }
}

/// The error for a statement that fits a form which only the other wave size has.
fn other_wave(
    statement: &Statement,
    mnemonic: Mnemonic,
    target: Target,
    symbols: &dyn Symbols,
) -> Option<Box<Diagnostic>> {
    let lanes = target.wave().lanes();
    let other = target.with_wave(if target.wave() == Wave::W32 { Wave::W64 } else { Wave::W32 })?;
    let mut forms = mnemonic.forms_on(other).filter(|form| !form.syntax().suits(lanes));
    let subject = match mnemonic.forms_on(target).next() {
        Some(_) => forms
            .find(|form| Attempt::new(statement, form, other, symbols).run())
            .map(|_| "these operands are"),
        None => forms.next().map(|_| "this instruction is only"),
    }?;
    let other = other.wave().lanes();
    let message = format!("{subject} for wave{other}, but this is wave{lanes}");
    let help = format!("if the code is for wave{other}, set the wave size to {other}");
    Some(Diagnostic::error(Kind::WaveSize, statement.span(), message).with_help(help))
}

impl Mnemonic {
    /// Whether this mnemonic, whatever its suffix, already names that form's operation on the target.
    fn is_alias_of(self, form: &Form, target: Target) -> bool {
        Mnemonic { suffix: "", ..self }
            .forms_on(target)
            .any(|own| std::ptr::eq(own.operation(), form.operation()))
    }

    /// `operation`'s name on the target, with this suffix if it has such a form.
    fn respelled(self, operation: &'static Operation, target: Target) -> Option<String> {
        let mut forms = operation.forms_on(target.processor);
        let suffix = if forms.clone().any(|form| self.admits(form)) { self.suffix } else { "" };
        Some(format!("{}{suffix}", forms.next()?.name()))
    }
}

fn renamed(
    statement: &Statement,
    mnemonic: Mnemonic,
    form: &'static Form,
    target: Target,
) -> Box<Diagnostic> {
    let name = mnemonic.respelled(form.operation(), target).unwrap_or_default();
    let with = if mnemonic.forms_on(target).next().is_some() { " with these operands" } else { "" };
    let message = format!("`{}`{with} is spelled `{name}` on {target}", statement.mnemonic);
    Diagnostic::error(Kind::Renamed, statement.mnemonic_span, message).with_replacement(name)
}

fn no_such_form(statement: &Statement, mnemonic: Mnemonic, target: Target) -> Box<Diagnostic> {
    let (span, suffix) = (statement.mnemonic_span, mnemonic.suffix);
    let stem = &statement.mnemonic[..statement.mnemonic.len() - suffix.len()];
    let forms = mnemonic.forms.iter().flat_map(|form| form.operation().forms());
    let having: Processors = forms.filter(|form| mnemonic.admits(form)).map(Form::processors).collect();
    let message = match having.is_empty() {
        true => format!("`{stem}` has no {suffix} form"),
        false => format!("`{stem}` has no {suffix} form on {target}: {}", history(having, target.processor)),
    };
    Diagnostic::error(Kind::Unavailable, span, message).with_replacement(stem)
}

fn unavailable(
    statement: &Statement,
    mnemonic: Mnemonic,
    operations: &[&'static Operation],
    target: Target,
) -> Box<Diagnostic> {
    let having: Processors = operations.iter().map(|operation| operation.processors()).collect();
    let message = format!("{target} has no `{}`: {}", statement.mnemonic, history(having, target.processor));
    let error = Diagnostic::error(Kind::Unavailable, statement.mnemonic_span, message);
    let mut alternatives = operations.iter().flat_map(|operation| operation.nearest());
    match alternatives.find_map(|nearest| Some((mnemonic.respelled(nearest.operation(), target)?, nearest))) {
        Some((name, nearest)) => {
            let error = error.with_help(format!("the nearest is `{name}`, which {}", nearest.difference));
            if nearest.same_operands { error.with_replacement(name) } else { error }
        }
        None => error,
    }
}

/// The error for a statement that lacks exactly one operand, where it is clear which.
fn missing_operand(
    statement: &Statement,
    mnemonic: Mnemonic,
    target: Target,
    symbols: &dyn Symbols,
) -> Option<Box<Diagnostic>> {
    let places = mnemonic
        .forms_on(target)
        .flat_map(|form| (0..form.syntax().operands.len()).map(move |index| (form, index)));
    let mut fitting = places.filter(|&(form, index)| {
        form.syntax().operands[index].is_lane_mask()
            || matches!(form.syntax().operands[index].kind, OperandKind::Off)
    });
    let (form, index) = fitting.find(|&(form, index)| {
        let mut attempt = Attempt::new(statement, form, target, symbols);
        attempt.skipped = Some(index);
        attempt.run()
    })?;
    let operand = form.syntax().operands[index];
    let mask = registers::implied_mask(target.wave().mask_dwords()).name;
    let (what, text) = match (operand.is_lane_mask(), index) {
        (false, _) => ("an address operand", "off"),
        (true, 0) => ("the result operand", mask),
        (true, _) if operand.access.reads() => ("the lane mask to read", mask),
        (true, _) => ("the carry operand", mask),
    };
    let (place, insertion) = match index.checked_sub(1).and_then(|before| statement.items.get(before)) {
        Some(before) => (before.span.after(), format!(", {text}")),
        None => (statement.mnemonic_span.after(), format!(" {text},")),
    };
    let error = Diagnostic::error(Kind::OperandCount, statement.span(), format!("{what} is missing"));
    Some(error.with_help(expected_form(form)).with_fix(place, insertion, format!("add {text}")))
}
