//! Says why an item does not fit a form, and where it would.

use gfxasm_isa::{
    Form, Group, INLINE_INTEGERS, Modifier, ModifierKind, NAMED_REGISTERS, Operand, OperandKind, Processors,
    Value,
};

use super::attempt::Attempt;
use super::wording;
use crate::availability::history;
use crate::diagnostic::{Diagnostic, Kind, Span, closest, counted, excerpt, listed};
use crate::rules::Violation;
use crate::syntax::number::Number;
use crate::syntax::register::HALVES;
use crate::syntax::statement::{Content, Item, Statement};
use crate::target::Target;

pub(super) fn expected_form(form: &Form) -> String {
    format!("the form is `{}`", wording::pattern(form))
}

fn operand_count(form: &Form) -> String {
    format!("{} takes {}", form.name(), counted(form.syntax().operands.len() as u32, "operand"))
}

pub(super) fn too_few_operands(statement: &Statement, form: &Form, given: usize) -> Box<Diagnostic> {
    Diagnostic::error(Kind::OperandCount, statement.span(), format!("{}, not {given}", operand_count(form)))
        .with_help(expected_form(form))
}

/// A likely slip for a register's name, where a name is not defined.
pub fn undefined(word: &str, span: Span, target: Target) -> Option<Box<Diagnostic>> {
    let known = NAMED_REGISTERS.iter().filter(|register| register.processors.contains(target.processor));
    let near = closest(word, known.map(|register| register.name)).filter(|_| word.len() > 2)?;
    let error = Diagnostic::error(
        Kind::Symbol,
        span,
        format!("`{}` is neither a register nor a known symbol", excerpt(word)),
    );
    Some(error.with_help(format!("did you mean `{near}`?")).with_replacement(near))
}

/// " in its DPP form", where the form is not the only one or the plain one.
pub(super) fn in_form(attempt: &Attempt) -> String {
    let format = attempt.syntax.format;
    let has_others = attempt
        .form
        .operation()
        .forms_on(attempt.target.processor)
        .any(|form| form.syntax().format.shown != format.shown);
    let is_chosen = !format.is_long() || attempt.statement.mnemonic.ends_with(format.suffix);
    if has_others && is_chosen { format!(" in the {} form", format.shown) } else { String::new() }
}

pub(super) fn wrong_class(attempt: &Attempt, operand: &Operand, item: &Item) -> Box<Diagnostic> {
    let (name, text, target) = (wording::operand_name(operand), attempt.quote(item), attempt.target);
    let group = attempt.locate(item).ok().flatten().map(|found| found.group);
    let message = match (&operand.kind, group) {
        (OperandKind::Value(_), Some(Group::LdsDirect)) => {
            format!("`{text}` can only be the first source, and not of a reversed, SDWA or DPP instruction")
        }
        (OperandKind::Value(value), Some(group))
            if value.groups.contains(Group::Sgpr) && !matches!(group, Group::Vgpr | Group::Agpr) =>
        {
            format!("{name} of {} cannot be `{text}`", attempt.form.name())
        }
        (OperandKind::Vcc { .. } | OperandKind::Off, _) => {
            format!("expected {}{}, not `{text}`", wording::expected(operand, target), in_form(attempt))
        }
        _ => {
            format!("{name} must be {}{}, not `{text}`", wording::expected(operand, target), in_form(attempt))
        }
    };
    let slip = undefined(item.word, item.span, target).filter(|_| item.content == Content::Symbolic);
    slip.unwrap_or_else(|| {
        Diagnostic::error(Kind::OperandClass, item.span, message).with_help(expected_form(attempt.form))
    })
}

pub(super) fn no_source_modifier(attempt: &Attempt, name: &str, item: &Item) -> Box<Diagnostic> {
    let message = format!("this operand of {} takes no {name}{}", attempt.form.name(), in_form(attempt));
    let error = Diagnostic::error(Kind::Modifier, item.span, message);
    let has_list = attempt.syntax.modifiers.iter().any(|modifier| modifier.answers_to("neg_lo"));
    match name {
        "neg" if has_list => {
            error.with_help("packed operands are negated with neg_lo:[...] and neg_hi:[...]")
        }
        "sext" => error.with_help("sext applies to the integer sources of SDWA forms"),
        _ => error.with_help("neg and abs apply to float sources, in the forms that have bits for them"),
    }
}

/// The processors on which the same operation, in the same format, has a form that passes `test`.
fn elsewhere(attempt: &Attempt, test: impl Fn(&Form) -> bool) -> Processors {
    let same = attempt
        .form
        .operation()
        .forms()
        .filter(|form| form.syntax().format.name == attempt.syntax.format.name);
    same.filter(|form| test(form)).map(Form::processors).collect()
}

/// The error for half a register, in an operand that takes none.
pub(super) fn no_half(attempt: &Attempt, span: Span) -> Box<Diagnostic> {
    let (text, name, target) = (attempt.statement.text(span), attempt.form.name(), attempt.target);
    let place = attempt.next.saturating_sub(1);
    let takes_half = |form: &&Form| {
        let kind = form.syntax().operands.get(place).map(|operand| &operand.kind);
        matches!(kind, Some(OperandKind::Value(Value { half: Some(_), .. })))
    };
    let having: Processors =
        attempt.form.operation().forms().filter(takes_half).map(Form::processors).collect();
    let error = if having.is_empty() {
        Diagnostic::error(
            Kind::OperandClass,
            span,
            format!("this operand of {name} cannot be half a register"),
        )
    } else if having.contains(target.processor) {
        Diagnostic::error(Kind::OperandClass, span, "only a vector register has halves")
    } else {
        let message = format!("{target} cannot name half a register: {}", history(having, target.processor));
        Diagnostic::error(Kind::Unavailable, span, message)
    };
    match text.strip_suffix(HALVES[0]) {
        Some(whole) => error.with_replacement(whole),
        None => error,
    }
}

fn first_series(processors: Processors) -> &'static str {
    processors.iter().next().map_or("", |processor| processor.series)
}

pub(super) fn no_literal(attempt: &Attempt, index: usize, value: &Value, item: &Item) -> Box<Diagnostic> {
    let text = attempt.quote(item);
    let takes_literal = |form: &Form| matches!(form.syntax().operands.get(index).map(|operand| &operand.kind), Some(OperandKind::Value(value)) if value.groups.contains(Group::Literal));
    let having = elsewhere(attempt, takes_literal);
    let message = if value.groups.contains(Group::Literal)
        && matches!(item.content, Content::Number(Number::Float(_)))
    {
        format!("`{text}` is not an inline constant, and a 64-bit integer operand takes no float literal")
    } else if having.is_empty() || having.contains(attempt.target.processor) {
        format!(
            "`{text}` needs a literal, which {} cannot be{}",
            attempt.syntax.operands[index].name,
            in_form(attempt)
        )
    } else {
        format!(
            "`{text}` needs a literal, and a {} literal needs {}",
            attempt.syntax.format.shown,
            first_series(having)
        )
    };
    let (min, max) = INLINE_INTEGERS.into_inner();
    Diagnostic::error(Kind::Literal, item.span, message)
        .with_help(format!("the inline constants are {min} to {max} and ±0.5, ±1.0, ±2.0 and ±4.0; move any other to a register first"))
}

/// The error for an item that is left over: an operand too many, or a modifier that the form lacks.
pub(super) fn stray_item(attempt: &Attempt, item: &Item) -> Box<Diagnostic> {
    let (form, word, target) = (attempt.form, item.word, attempt.target);
    let answers = |form: &&Form| form.syntax().modifiers.iter().any(|modifier| modifier.answers_to(word));
    let answering = form.operation().forms().filter(answers);
    if item.content == Content::Partner {
        let message = format!("{} cannot be one half of a pair", form.name());
        return Diagnostic::error(Kind::Conflict, item.span, message);
    }
    if !matches!(item.content, Content::Symbolic | Content::Setting(_)) && answering.clone().next().is_none()
        || word.is_empty()
    {
        let message = format!("{}, so `{}` is one too many", operand_count(form), attempt.quote(item));
        return Diagnostic::error(Kind::OperandCount, item.span, message).with_help(expected_form(form));
    }
    if let Some(other) = answering.clone().find(|other| other.is_on(target.processor)) {
        let message = format!("`{word}` does not go with the rest of this line");
        return Diagnostic::error(Kind::Modifier, item.span, message).with_help(format!(
            "it belongs to the {} form `{}`",
            other.syntax().format.shown,
            wording::pattern(other)
        ));
    }
    let having: Processors = answering.map(Form::processors).collect();
    if !having.is_empty() {
        let message =
            format!("{} has no `{word}` on {target}: {}", form.name(), history(having, target.processor));
        return Diagnostic::error(Kind::Unavailable, item.span, message);
    }
    let here = form.operation().forms_on(target.processor);
    let known = here.flat_map(|form| form.syntax().modifiers).flat_map(|modifier| modifier.words());
    let name = Span::new(item.span.start as usize, item.span.start as usize + word.len());
    let error = Diagnostic::error(
        Kind::Modifier,
        name,
        format!("{} has no modifier `{}`", form.name(), excerpt(word)),
    );
    match closest(word, known) {
        Some(near) => error.with_help(format!("did you mean `{near}`?")).with_replacement(near),
        None => error.with_help(expected_form(form)),
    }
}

/// The error for a modifier that is accepted only as zero, because this processor has no bits for it.
pub(super) fn missing_field(attempt: &Attempt, item: &Item) -> Box<Diagnostic> {
    let has_bits = |modifier: &&Modifier| modifier.answers_to(item.word) && modifier.field.exists();
    let having = elsewhere(attempt, |form| form.syntax().modifiers.iter().any(has_bits));
    let (format, target) = (attempt.syntax.format.shown, attempt.target);
    let message =
        format!("{format} has no `{}` on {target}: {}", item.word, history(having, target.processor));
    Diagnostic::error(Kind::Unavailable, item.span, message)
}

pub(super) fn repeated_modifier(attempt: &Attempt, item: &Item) -> Box<Diagnostic> {
    let message = format!("`{}` sets what an earlier modifier has already set", attempt.quote(item));
    let earlier = attempt.statement.items.iter().take_while(|other| other.span.start < item.span.start);
    let before = earlier.last().map_or(attempt.statement.mnemonic_span, |before| before.span);
    let label = format!("remove {}", attempt.quote(item));
    Diagnostic::error(Kind::Modifier, item.span, message).with_fix(before.after().to(item.span), "", label)
}

/// The written modifiers that the form knows, each with its place in the form's order.
fn ranked<'a>(attempt: &Attempt<'a>) -> Vec<(usize, &'a Item<'a>)> {
    let last_operand = attempt.sources.iter().max().map_or(0, |&taken| usize::from(taken));
    let rank =
        |item: &Item| attempt.syntax.modifiers.iter().position(|modifier| modifier.answers_to(item.word));
    attempt.statement.items[last_operand..]
        .iter()
        .map(|item| (rank(item).unwrap_or(usize::MAX), item))
        .collect()
}

pub(super) fn modifier_order(attempt: &Attempt, item: &Item) -> Box<Diagnostic> {
    let mut items = ranked(attempt);
    let all = items.first().zip(items.last()).map_or(item.span, |(first, last)| first.1.span.to(last.1.span));
    let own = items.iter().find(|one| one.1.span == item.span).map_or(0, |one| one.0);
    let before = items.iter().find(|one| one.0 > own).map_or("", |one| one.1.word);
    items.sort_by_key(|one| one.0);
    let sorted: Vec<&str> = items.iter().map(|one| attempt.statement.text(one.1.span)).collect();
    Diagnostic::error(Kind::Modifier, item.span, format!("`{}` must come before `{before}`", item.word))
        .with_fix(all, sorted.join(" "), "put the modifiers in order")
}

pub(super) fn missing_modifier(attempt: &Attempt, index: usize) -> Box<Diagnostic> {
    let (modifier, statement) = (attempt.syntax.modifiers[index], attempt.statement);
    let is_flag = matches!(modifier.kind, ModifierKind::Flag);
    let with = if is_flag && attempt.form.operation().forms_on(attempt.target.processor).count() > 1 {
        " with these operands"
    } else {
        ""
    };
    let message = format!(
        "{}{with} needs {} on {}",
        attempt.form.name(),
        wording::allowed_values(modifier, attempt.target),
        attempt.target
    );
    let error = Diagnostic::error(Kind::Modifier, statement.span(), message);
    if !is_flag {
        return error;
    }
    let (name, label) = (modifier.name, format!("add {}", modifier.name));
    match ranked(attempt).iter().find(|one| one.0 > index) {
        Some((_, later)) => {
            error.with_fix(Span { end: later.span.start, ..later.span }, format!("{name} "), label)
        }
        None => error.with_fix(statement.span().after(), format!(" {name}"), label),
    }
}

pub(super) fn violation(attempt: &Attempt, violation: Violation) -> Box<Diagnostic> {
    let span = |operand: usize| attempt.item_of(operand).map_or(attempt.statement.span(), |item| item.span);
    match violation {
        Violation::ConstantBus { operand, reads, unnamed } => {
            let word = |count: u8| {
                ["no", "one", "two", "three", "four"].get(usize::from(count)).copied().unwrap_or("many")
            };
            let (target, limit) = (attempt.target, attempt.syntax.bus_limit);
            let message = format!("{} constant bus reads, but {target} allows {}", word(reads), word(limit));
            let roomier = elsewhere(attempt, |form| form.syntax().bus_limit >= reads);
            let unnamed = unnamed.map(|name| format!("the read of {name}"));
            let counted = ["each scalar register", "a literal"].map(str::to_owned).into_iter().chain(unnamed);
            let mut help = format!("{} count; move one to a vector register", listed(counted, "and"));
            if !roomier.is_empty() {
                help += &format!(". {} allows {}", first_series(roomier), word(reads));
            }
            Diagnostic::error(Kind::ConstantBus, span(operand), message).with_help(help)
        }
        Violation::Bank { operand, other, banks } => {
            let [own, other] = [operand, other].map(|operand| attempt.statement.text(span(operand)));
            Diagnostic::error(
                Kind::Conflict,
                span(operand),
                format!("`{other}` and `{own}` lie in the same bank"),
            )
            .with_help(format!("a pair reads these at once, so their numbers must differ modulo {banks}"))
        }
        Violation::PartialOverlap { operand } => Diagnostic::error(
            Kind::Conflict,
            span(operand),
            "this must be the same registers as the result, or share none with it",
        ),
    }
}
