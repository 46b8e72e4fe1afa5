//! Puts into words what a target is missing, and what comes nearest.

use gfxasm_isa::{Form, Group, ModifierKind, NAMED_REGISTERS, OperandKind, Processors, REGISTER_FILES};

use super::adaptation::Wording;
use super::carry::{are_alike, extension};
use super::missing::{MissingReason, has_modifier};
use super::modifiers::counterpart;
use crate::availability::history;
use crate::encode::Mnemonic;
use crate::target::Target;
use crate::target_instruction::TargetInstruction;

impl MissingReason {
    pub fn wording(self, source: &TargetInstruction, target: Target) -> Wording {
        let reason = self.reason(source, target);
        let name = source.instruction.form.name();
        let mut sentence = match self {
            MissingReason::Operation => format!("{target} has no such operation: {reason}."),
            _ => format!("{target} cannot encode this {name}: {reason}."),
        };
        if matches!(self, MissingReason::Operation)
            && Mnemonic::find(name).is_some_and(|same| same.forms_on(target).count() > 0)
        {
            sentence += &format!(" There, {name} names another.");
        }
        match self.nearest(source, target) {
            Some((nearest, difference)) => Wording {
                note: match nearest == name {
                    true => format!("{reason}; {name} here {difference}"),
                    false => format!("{reason}; nearest: {nearest}"),
                },
                sentence: format!("{sentence} The nearest is {nearest}, which {difference}."),
            },
            None => Wording { note: reason, sentence },
        }
    }

    fn reason(self, source: &TargetInstruction, target: Target) -> String {
        let own = source.instruction.form;
        let (operation, format) = (own.operation(), own.syntax().format.shown);
        let forms_where = |test: &dyn Fn(&Form) -> bool| -> Processors {
            let equivalent = operation.equivalent.into_iter().flat_map(|other| other.operation.forms());
            operation.forms().chain(equivalent).filter(|form| test(form)).map(Form::processors).collect()
        };
        let since = |subject: &str, having: Processors| match having.contains(target.processor) {
            true => format!("{subject} does not go with these operands"),
            false => format!("{subject}: {}", history(having, target.processor)),
        };
        // The first processor that has it, of those that the target does not descend from.
        let first_later = |having: Processors| {
            having.iter().find(|one| {
                one.series != target.series() && !target.processor.ancestors.contains(&one.series)
            })
        };
        let needs = |subject: &str, having: Processors| match first_later(having) {
            Some(first) if !having.contains(target.processor) => format!("{subject} needs {}", first.series),
            _ => since(subject, having),
        };
        let with_format = forms_where(&|form| form.syntax().format.shown == format);
        let is_for_want_of_format = match self {
            _ if own.syntax().format.suffix.is_empty() || with_format.contains(target.processor) => false,
            MissingReason::Class(Group::Literal, _) => first_later(source.able_processors()).is_none(),
            _ => matches!(
                self,
                MissingReason::Class(..)
                    | MissingReason::Modifier(_)
                    | MissingReason::Operand
                    | MissingReason::Form
            ),
        };
        match if is_for_want_of_format { MissingReason::Format } else { self } {
            MissingReason::Operation => history(forms_where(&|_| true), target.processor),
            MissingReason::Format => since(&format!("its {format} form"), with_format),
            MissingReason::Modifier(modifier) => {
                let subject = match modifier.kind {
                    ModifierKind::Number(_) if modifier.required => "a register plus an offset".to_owned(),
                    _ if extension(own).is_some() => format!("{format} {}", modifier.name),
                    _ => modifier.name.to_owned(),
                };
                since(
                    &subject,
                    forms_where(&|form| are_alike(own, form) && has_modifier(form, modifier.name)),
                )
            }
            MissingReason::Choice(choice) => since(
                choice.word,
                forms_where(&|form| form.syntax().modifiers.iter().any(|one| one.answers_to(choice.word))),
            ),
            MissingReason::Class(group, operand) => {
                let there = source.operation_on(target).forms_on(target.processor).find(|form| {
                    are_alike(own, form)
                        && form.syntax().operands.iter().any(|one| std::ptr::eq(*one, operand))
                });
                let format = there.map_or(format, |form| form.syntax().format.shown);
                match group {
                    Group::Literal => needs(&format!("a {format} literal"), source.able_processors()),
                    _ => needs(
                        &format!("{} as {} of {format}", group_name(group), operand.name),
                        source.able_processors(),
                    ),
                }
            }
            MissingReason::Numbered(file, number) => {
                let files = REGISTER_FILES.iter().filter(|one| one.prefix == file.prefix);
                match files.clone().find(|one| one.processors.contains(target.processor)) {
                    Some(here) => format!("no {0}{number}: the last is {0}{1}", file.prefix, here.count - 1),
                    None => since(group_name(file.group), files.map(|one| one.processors).collect()),
                }
            }
            MissingReason::Named(register) => {
                let same = NAMED_REGISTERS.iter().filter(|one| one.name == register.name);
                since(register.name, same.map(|one| one.processors).collect())
            }
            MissingReason::Alignment(multiple) => format!("registers must start at a multiple of {multiple}"),
            MissingReason::MaskPair => {
                format!("a wave{} lane mask needs an even pair of registers", target.wave().lanes())
            }
            MissingReason::Constant(float) => since(&format!("inline {}", float.text), float.processors),
            MissingReason::SecondLiteral => "it would need two literals".to_owned(),
            MissingReason::ConstantBus => {
                needs("a second constant bus read", forms_where(&|form| form.syntax().bus_limit > 1))
            }
            MissingReason::Range { min, max, counts_dwords } => {
                format!("the offset runs from {min} to {max}{}", if counts_dwords { " dwords" } else { "" })
            }
            MissingReason::WholeDwords(bytes) => {
                format!("the offset counts dwords, and {bytes} bytes is no whole number")
            }
            MissingReason::Symbol(names, symbol) => {
                let is_own = |one: &Target| {
                    let found = names.on(one.processor).find(|found| found.identity() == symbol.identity());
                    found
                        .and_then(|found| names.by_value(found.value, one.processor))
                        .is_some_and(|own| own.identity() == symbol.identity())
                };
                since(
                    symbol.name,
                    Target::all().filter(is_own).map(|one| Processors::only(one.processor)).collect(),
                )
            }
            MissingReason::Redefined(symbol) => format!("this number means {} here", symbol.name),
            MissingReason::Hint(symbol) => format!("no cache bits here do what {} does", symbol.name),
            MissingReason::HighHalf => needs("the high half of a register", source.able_processors()),
            MissingReason::Half(alone) => since(alone.name, alone.processors()),
            MissingReason::Exchange => "each half of the pair overwrites a source of the other".to_owned(),
            MissingReason::BufferFormat => "no such buffer format".to_owned(),
            MissingReason::ScatteredAddress
                if source.operation_on(target).forms_on(target.processor).any(takes_list) =>
            {
                "the last registers of this address must be in a row".to_owned()
            }
            MissingReason::ScatteredAddress => needs("a scattered address (NSA)", source.able_processors()),
            MissingReason::HalfGradients => {
                let names_dimension = |form: &Form| {
                    let mut kinds = form.syntax().operands.iter().map(|operand| &operand.kind);
                    kinds.any(
                        |kind| matches!(kind, OperandKind::ImageAddress(address) if address.dim.exists()),
                    )
                };
                let first = forms_where(&names_dimension).iter().next().map_or("", |one| one.series);
                format!("a16 narrows the gradients only before {first}")
            }
            MissingReason::Part(part) => since(&format!("this {}", part.name), source.able_processors()),
            MissingReason::Invalid => format!("its words are not valid on {}", source.target),
            MissingReason::BranchRange => "the branch cannot reach its target".to_owned(),
            MissingReason::Form | MissingReason::Operand => since("this form", source.able_processors()),
        }
    }

    /// What to use in place of the thing that is lacking, and how that differs.
    fn nearest(self, source: &TargetInstruction, target: Target) -> Option<(&'static str, &'static str)> {
        let operation = source.operation_on(target);
        match self {
            MissingReason::Operation => {
                let equivalent = operation.equivalent.map(|other| other.operation);
                [Some(operation), equivalent].into_iter().find_map(|operation| {
                    let (nearest, form) = operation?.nearest_on(target.processor)?;
                    Some((form.name(), nearest.difference))
                })
            }
            MissingReason::Modifier(modifier) => {
                let other = counterpart(modifier)?;
                let is_there = operation.forms_on(target.processor).any(|form| has_modifier(form, other));
                is_there.then_some((other, "belongs to another cache policy"))
            }
            MissingReason::Symbol(names, symbol) => {
                let alias = names.by_name(symbol.name, target.processor)?;
                Some((names.by_value(alias.value, target.processor)?.name, "is laid out differently"))
            }
            _ => None,
        }
    }
}

impl TargetInstruction {
    /// The processors that can encode this instruction.
    fn able_processors(&self) -> Processors {
        let targets = Target::all().map(|target| target.with_wave(self.target.wave()).unwrap_or(target));
        targets
            .filter(|&target| self.carry(target).is_ok())
            .map(|target| Processors::only(target.processor))
            .collect()
    }
}

fn takes_list(form: &Form) -> bool {
    let mut kinds = form.syntax().operands.iter().map(|operand| &operand.kind);
    kinds.any(|kind| matches!(kind, OperandKind::ImageAddress(address) if address.registers.len() > 1))
}

fn group_name(group: Group) -> &'static str {
    match group {
        Group::Vgpr => "a vector register",
        Group::Agpr => "an accumulation register",
        Group::Sgpr => "a scalar register",
        Group::Inline | Group::Literal => "a constant",
        _ => "this register",
    }
}
