//! The ways to write an operation, with what each operand takes.

use gfxasm_codec::availability::names;
use gfxasm_codec::diagnostic::listed;
use gfxasm_codec::encode::wording;
use gfxasm_codec::target::Target;
use gfxasm_isa::{
    Field, Form, Group, Number, Operand, OperandKind, Operation, Processors, Syntax, Value, Width,
};

use super::distinct::{Phrases, Variants};
use super::markup::{format_link, modifier_link};
use super::page::{Fact, Page, Usage};

/// One line for each distinct syntax, format by format.
pub(super) fn add(page: &mut Page, operation: &'static Operation, shown: Processors) {
    let mut order = Phrases::default();
    for processor in shown.iter() {
        operation.forms_on(processor).for_each(|form| order.add(form.syntax().format.shown));
    }
    let mut variants = Variants::default();
    for format in order.0 {
        for processor in shown.iter() {
            for form in operation.forms_on(processor).filter(|form| form.syntax().format.shown == format) {
                variants.add(usage(form, Target::new(processor)), Processors::only(processor));
            }
        }
    }
    for (usage, processors) in variants.0 {
        page.usage(Usage { processors: names(processors), ..usage });
    }
}

/// With no processors.
fn usage(form: &Form, target: Target) -> Usage {
    let syntax = form.syntax();
    let mut classes: Vec<(String, String)> = Vec::new();
    for operand in syntax.operands.iter().filter(|operand| operand.field.exists()) {
        let class = class(operand, target);
        match classes.last_mut() {
            Some((names, _)) if names.ends_with(operand.name) => {}
            Some((names, same)) if *same == class => *names += &format!(", {}", operand.name),
            _ => classes.push((operand.name.to_owned(), class)),
        }
    }
    let mut operands: Vec<Fact> =
        classes.iter().map(|(names, class)| Fact::new(&format!("`{names}`"), class)).collect();
    for (label, is_required) in [("needs", true), ("modifiers", false)] {
        let mut links = Phrases::default();
        for modifier in
            syntax.modifiers.iter().filter(|one| one.required == is_required && one.field.exists())
        {
            links.add(&modifier_link(modifier.name));
        }
        if !links.0.is_empty() {
            operands.push(Fact::new(label, &links.join(" ")));
        }
    }
    let wave = syntax.lanes.map(|lanes| format!(" in wave{lanes}")).unwrap_or_default();
    let encoding = format!("{}{wave}, {}", format_link(syntax.format.shown), size(syntax));
    Usage { processors: String::new(), encoding: encoding.as_str().into(), pattern: pattern(form), operands }
}

/// The mnemonic as it is printed, and the names of the operands.
pub(super) fn pattern(form: &Form) -> String {
    let syntax = form.syntax();
    let mut text = form.name().to_owned() + if syntax.prints_suffix { syntax.format.suffix } else { "" };
    for (index, operand) in syntax.operands.iter().enumerate() {
        // An export's target has no comma after it.
        let is_bare = index == 0 || (index == 1 && matches!(syntax.operands[0].kind, OperandKind::Symbol(_)));
        text += if is_bare { " " } else { ", " };
        text += wording::operand_name(operand);
    }
    text
}

fn size(syntax: &Syntax) -> String {
    let takes_literal = |operand: &&Operand| matches!(&operand.kind, OperandKind::Value(value) if value.groups.contains(Group::Literal));
    let more = if syntax.format.more_dwords.exists() && !syntax.operands.is_empty() {
        ", more with a scattered address"
    } else if syntax.dwords == syntax.format.dwords && syntax.operands.iter().any(takes_literal) {
        ", 4 more with a literal"
    } else {
        ""
    };
    format!("{} bytes{more}", 4 * syntax.dwords)
}

fn class(operand: &Operand, target: Target) -> String {
    match &operand.kind {
        OperandKind::Value(Value { width: Width::LaneMask, .. }) => {
            "a lane mask: a scalar register for each 32 lanes".to_owned()
        }
        OperandKind::Value(value) => {
            let mut class = data_type(value).map_or(String::new(), |name| format!("{name}: "));
            class += &wording::expected(operand, target);
            if let Width::By { names, .. } = value.width {
                class += &format!(", sized by {names}");
            }
            match source_modifiers(value) {
                names if names.is_empty() => class,
                names => format!("{class}; takes {}", listed(names, "and")),
            }
        }
        OperandKind::Number(number) => {
            let unit = if number.counts_dwords { ", in dwords" } else { "" };
            format!("a number from {}{unit}", range(operand.field, number))
        }
        _ => wording::expected(operand, target),
    }
}

/// The values that the field holds without loss: "0 to 255".
pub(super) fn range(field: Field, number: &Number) -> String {
    let top = i64::from(field.max());
    let (min, max) = if number.signed { (-(top + 1) / 2, top / 2) } else { (number.min.max(0), top) };
    format!("{min} to {max}")
}

/// `None` for registers that are only counted, and for lane masks.
pub(super) fn data_type(value: &Value) -> Option<&'static str> {
    let is_named = value.type_name.as_bytes().first().is_some_and(u8::is_ascii_alphabetic);
    (is_named && !matches!(value.width, Width::LaneMask)).then_some(value.type_name)
}

pub(super) fn source_modifiers(value: &Value) -> Vec<&'static str> {
    let mut names = Vec::new();
    for (name, field) in [("neg", &value.neg), ("abs", &value.abs), ("sext", &value.sext)] {
        if field.exists() {
            names.push(name);
        }
    }
    names
}
