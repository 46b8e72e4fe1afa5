//! Sentences on what moved, grew or was renumbered between processors.
//!
//! The columns may skip series, so the walk also stops at each series between them. That is how a
//! comparison of GFX7 with GFX9 can say that it was GFX8 that renumbered an opcode.

use gfxasm_codec::availability;
use gfxasm_codec::diagnostic::listed;
use gfxasm_codec::target::Target;
use gfxasm_codec::translate::{OperandValue, TargetInstruction};
use gfxasm_isa::{Form, Format, OperandKind, Operation};

use super::layout;

/// One processor on the walk.
struct Stop {
    target: Target,
    /// The latest earlier stop that this one descends from.
    parent: Option<usize>,
    /// The series, or the processor where the parent is of the same series.
    name: String,
    targeted: Option<TargetInstruction>,
    /// The form of `targeted`; where the operands do not fit, the form that they would have taken.
    form: Option<&'static Form>,
}

/// A stop that has the operation, and the last one before it that had it too.
struct Transition<'a> {
    name: &'a str,
    stops: [&'a Stop; 2],
    forms: [&'static Form; 2],
    /// Forms from further back.
    earlier: Vec<&'static Form>,
}

pub(crate) fn sentences(source: &TargetInstruction, columns: &[Target]) -> Vec<String> {
    tell(
        &walk(source, columns),
        &[
            |transition| layout::moved_fields(transition.formats()?, transition.name),
            |transition| layout::prefix(transition.formats()?, transition.name),
            |transition| layout::new_fields(transition.formats()?, transition.name),
            Transition::fixed_values,
            Transition::packed_parts,
            Transition::operand_codes,
        ],
    )
}

/// When an operation was added, renamed, renumbered and removed, through every series.
pub(crate) fn life(operation: &'static Operation) -> Vec<String> {
    let (mut stops, everywhere) = (Vec::<Stop>::new(), availability::everywhere());
    for first in availability::series() {
        let having = availability::within(operation.processors(), first.series);
        let processor = availability::foremost(having).unwrap_or(first);
        let whole = availability::within(everywhere, first.series);
        stops.push(Stop {
            target: Target::new(processor),
            parent: stops.iter().position(|stop| first.ancestors.first() == Some(&stop.target.series())),
            name: availability::names(if having.is_empty() { whole } else { having }),
            targeted: None,
            form: operation.forms_on(processor).next(),
        });
    }
    let mut sentences = tell(&stops, &[]);
    if stops[0].form.is_some() {
        sentences.insert(0, format!("{} already had this operation.", stops[0].name));
    }
    sentences
}

/// What became of the operation, and then what each of `stories` has to say about each step.
fn tell<'a>(stops: &'a [Stop], stories: &[fn(&Transition<'a>) -> Option<String>]) -> Vec<String> {
    let ancestors =
        |stop: &Stop| std::iter::successors(stop.parent, |&at| stops[at].parent).map(|at| &stops[at]);
    let (mut sentences, mut steps) = (Vec::new(), Vec::new());
    for stop in stops {
        let mut having = ancestors(stop).filter_map(|earlier| Some((earlier, earlier.form?)));
        let before = having.next();
        let event = match (stop.parent.map(|at| stops[at].form.is_some()), stop.form.is_some()) {
            (Some(true), false) if stop.name == stop.target.name() => "lacks this operation",
            (Some(true), false) => "removed this operation",
            (Some(false), true) if before.is_some() => "brought it back",
            (Some(false), true) => "added this operation",
            _ => "",
        };
        if !event.is_empty() {
            sentences.push(format!("{} {event}.", stop.name));
        }
        if let Some(((earlier, was), form)) = before.zip(stop.form) {
            steps.push(Transition {
                name: &stop.name,
                stops: [earlier, stop],
                forms: [was, form],
                earlier: having.map(|one| one.1).collect(),
            });
        }
    }
    for story in [Transition::renaming, Transition::renumbering] {
        let told: Vec<String> = steps.iter().filter_map(story).collect();
        sentences.extend((!told.is_empty()).then(|| told.join(" ")));
    }
    for story in stories {
        sentences.extend(steps.iter().filter_map(story));
    }
    sentences
}

fn lineage(target: Target) -> impl Iterator<Item = &'static str> + Clone {
    [target.series()].into_iter().chain(target.processor.ancestors.iter().copied())
}

fn walk(source: &TargetInstruction, columns: &[Target]) -> Vec<Stop> {
    let is_common = |series: &str| columns.iter().all(|&column| lineage(column).any(|own| own == series));
    let root = columns.first().and_then(|&first| lineage(first).find(|series| is_common(series)));
    let lies_between = |series: &str| {
        (Some(series) == root || !is_common(series))
            && columns.iter().any(|column| column.processor.ancestors.contains(&series))
            && !columns.iter().any(|column| column.series() == series)
    };
    let between = Target::all().filter(|target| target.represents_series() && lies_between(target.series()));
    let between = between.map(|target| target.with_wave(source.target.wave()).unwrap_or(target));
    let mut targets: Vec<Target> = Vec::new();
    for target in columns.iter().copied().chain(between) {
        let key = |one: &Target| (one.processor.ancestors.len(), one.processor.index());
        targets.insert(targets.partition_point(|one| key(one) <= key(&target)), target);
    }

    let own = source.instruction.form;
    let stop = |(at, &target): (usize, &Target)| {
        let parent = targets[..at]
            .iter()
            .rposition(|earlier| lineage(target).any(|series| series == earlier.series()));
        // What a single processor adds to its series is not the doing of the series.
        let is_series = parent.is_some_and(|parent| targets[parent].series() != target.series())
            && Target::all().any(|one| {
                one.series() == target.series()
                    && one.represents_series()
                    && own.operation().processors().contains(one.processor)
                        == own.operation().processors().contains(target.processor)
            });
        let targeted = source.carry(target).ok().map(|carried| carried.targeted);
        let mut forms = own.operation().forms_on(target.processor);
        let alike = forms.clone().find(|form| form.syntax().format.name == own.syntax().format.name);
        let form = targeted.map(|targeted| targeted.instruction.form).or(alike).or_else(|| forms.next());
        let name = if is_series { target.series() } else { target.name() };
        Stop { target, parent, name: name.to_owned(), targeted, form }
    };
    targets.iter().enumerate().map(stop).collect()
}

impl Transition<'_> {
    /// The two layouts, if they are of one format.
    fn formats(&self) -> Option<[&'static Format; 2]> {
        Some(self.forms.map(|form| form.syntax().format)).filter(|[was, format]| was.name == format.name)
    }

    /// An equivalent operation is neither the old one renamed nor renumbered.
    fn changes_operation(&self) -> bool {
        !std::ptr::eq(self.forms[0].operation(), self.forms[1].operation())
    }

    fn renaming(&self) -> Option<String> {
        let [was, name] = self.forms.map(Form::name);
        if self.changes_operation() {
            let [old, new] = self.forms.map(|form| form.opcode);
            return Some(format!("{} has {name} ({new:#x}) for what {was} ({old:#x}) did.", self.name));
        }
        (was != name).then(|| format!("{} renamed {was} to {name}.", self.name))
    }

    fn renumbering(&self) -> Option<String> {
        if self.changes_operation() {
            return None;
        }
        let ([was, form], name) = (self.forms, self.name);
        let ([old, new], opcode) = (self.forms.map(|form| form.syntax().format), form.opcode);
        if old.name == new.name {
            let is_old =
                self.earlier.iter().any(|one| one.opcode == opcode && one.syntax().format.name == new.name);
            return (was.opcode != opcode).then(|| match is_old {
                true => format!("{name} went back to {opcode:#x}."),
                false => format!("{name} renumbered the opcode from {:#x} to {opcode:#x}.", was.opcode),
            });
        }
        let has = |stop: &Stop, format: &Format| {
            form.operation()
                .forms_on(stop.target.processor)
                .any(|one| one.syntax().format.name == format.name)
        };
        let (from, to) = (old.shown, new.shown);
        Some(if !self.stops[1].target.processor.formats.iter().any(|format| format.name == old.name) {
            format!("{name} replaced the {from} format with {to}, where the opcode is {opcode:#x}.")
        } else if !has(self.stops[1], old) {
            format!("{name} dropped the {from} form, which leaves {to} with opcode {opcode:#x}.")
        } else if !has(self.stops[0], new) {
            format!("{name} added the {to} form, with opcode {opcode:#x}.")
        } else {
            format!("On {name} these operands take the {to} form, with opcode {opcode:#x}.")
        })
    }

    /// Fields that neither form takes from the text, but which each sets to something else.
    fn fixed_values(&self) -> Option<String> {
        let [old, new] = self.forms.map(Form::syntax);
        let (named, was) = layout::shared_fields(self.formats()?).find(|(named, was)| {
            was.get(&old.used) | named.field.get(&new.used) == 0
                && was.get(&old.fixed) != named.field.get(&new.fixed)
        })?;
        let (from, to) = (was.get(&old.fixed), named.field.get(&new.fixed));
        Some(format!(
            "Where {} is not used, {} sets it to {to:#x} in place of {from:#x}.",
            named.name, self.name
        ))
    }

    fn packed_parts(&self) -> Option<String> {
        let OperandKind::Packed(packed) = self.forms[1].syntax().operands.first()?.kind else {
            return None;
        };
        let changes = packed.parts_on(self.stops[1].target.processor).filter_map(|part| {
            let was = packed.part(part.name, self.stops[0].target.processor);
            let moved =
                was.map_or(Some("was added".to_owned()), |was| layout::motion(was.field, part.field))?;
            Some(format!("{} {moved}", part.name))
        });
        Some(listed(changes, "and"))
            .filter(|all| !all.is_empty())
            .map(|all| format!("In {}, {all}.", self.name))
    }

    fn operand_codes(&self) -> Option<String> {
        let (old, new) = self.stops[0].targeted.zip(self.stops[1].targeted)?;
        let [were, are] = [&old, &new].map(|targeted| targeted.instruction.syntax().operands.iter().rev());
        let code = |content: OperandValue| match content {
            OperandValue::Numbered(file, first) => Some(file.code + first),
            OperandValue::Named(register) => Some(register.code),
            _ => None,
        };
        were.zip(are).find_map(|(was, operand)| {
            let text = || new.operand_text(operand);
            match (old.operand_value(was)?.0, new.operand_value(operand)?.0) {
                (OperandValue::Literal(_), OperandValue::Inline(_)) => Some(format!(
                    "{} added {} as an inline constant, which saves the literal.",
                    self.name,
                    text()
                )),
                (was, content) => {
                    let (from, to) = code(was).zip(code(content)).filter(|(from, to)| from != to)?;
                    Some(format!("{} moved {} from operand code {from} to {to}.", self.name, text()))
                }
            }
        })
    }
}
