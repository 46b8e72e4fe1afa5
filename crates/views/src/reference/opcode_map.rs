//! The opcodes of one format on one processor, and where each was on another.

use gfxasm_isa::{Form, OPERATIONS, Processor};

use super::format_variants;
use super::lookup::home;
use super::markup::{entry_link, format_link};
use super::page::{OpcodePlace, OpcodeState, Page};

pub(super) fn add(page: &mut Page, format: &str, [from, to]: [&'static Processor; 2]) {
    let (before, after) = (owners(format, from), owners(format, to));
    let used = after.iter().flatten().count();
    let (link, name) = (format_link(format), to.name);
    let basis = if from.name == name { String::new() } else { format!(" Changes are from {}.", from.name) };
    match after.len() {
        0 => page.paragraph(&format!("{name} has no {link} format.{basis}")),
        all => page.paragraph(&format!("{name} uses {used} of the {all} {link} opcodes.{basis}")),
    }
    for opcode in 0..before.len().max(after.len()) {
        let (was, form) = (before.get(opcode).copied().flatten(), after.get(opcode).copied().flatten());
        let (state, remark) = match (was, form) {
            (_, Some(form)) => origin(form, from),
            (Some(was), None) => {
                (OpcodeState::Vacated, format!("was {}", entry_link(was.name(), was.operation())))
            }
            (None, None) => (OpcodeState::Unused, String::new()),
        };
        let name = form.map(|form| entry_link(form.name(), form.operation())).unwrap_or_default();
        page.opcode(OpcodePlace {
            opcode,
            state,
            link: name.as_str().into(),
            remark: remark.as_str().into(),
        });
    }
}

/// For each opcode, a form that has it.
fn owners(name: &str, processor: &Processor) -> Vec<Option<&'static Form>> {
    let Some(base) = format_variants::base(name, processor) else { return Vec::new() };
    let mut owners = vec![None; base.opcode.max() as usize + 1];
    for form in OPERATIONS.iter().flat_map(|operation| operation.forms_on(processor)) {
        let format = form.syntax().format;
        if format.shown == name && format.opcode == base.opcode {
            owners[usize::from(form.opcode)] = Some(form);
        }
    }
    owners
}

/// How the form's operation stands on the other processor.
fn origin(form: &'static Form, from: &Processor) -> (OpcodeState, String) {
    let shown = |form: &Form| form.syntax().format.shown;
    let alike = form.operation().forms_on(from).find(|was| shown(was) == shown(form));
    let Some(was) = alike.or(home(form.operation(), from)) else {
        return (OpcodeState::Added, "new".to_owned());
    };
    let name = if was.name() == form.name() { String::new() } else { format!("`{}` ", was.name()) };
    match alike {
        None => (OpcodeState::Moved, format!("was {name}{} {:#04x}", shown(was), was.opcode)),
        Some(_) if was.opcode != form.opcode => {
            (OpcodeState::Moved, format!("was {name}{:#04x}", was.opcode))
        }
        Some(_) if !name.is_empty() => (OpcodeState::Renamed, format!("was `{}`", was.name())),
        Some(_) => (OpcodeState::Same, name),
    }
}
