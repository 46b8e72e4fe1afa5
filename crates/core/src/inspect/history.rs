//! Sentences on what moved, grew or was renumbered between processors.
//!
//! The columns may skip series, so the walk also stops at each series between them. That is how a
//! comparison of GFX7 with GFX9 can say that it was GFX8 that renumbered an opcode.

use gfxasm_isa::{Field, Form, Format, NamedField, OperandKind};

use super::bit_range;
use crate::diagnostic::listed;
use crate::packed::counters;
use crate::target::Target;
use crate::translate::{Held, Placed};

/// One processor on the walk.
struct Stop {
    target: Target,
    /// The latest earlier stop that this one descends from.
    parent: Option<usize>,
    /// The series, or the processor where the parent is of the same series.
    name: &'static str,
    placed: Option<Placed>,
    /// The form of `placed`; where the operands do not fit, the form that they would have taken.
    form: Option<&'static Form>,
}

/// A stop that has the operation, and the last one before it that had it too.
struct Step<'a> {
    name: &'static str,
    stops: [&'a Stop; 2],
    forms: [&'static Form; 2],
    /// Forms from further back.
    earlier: Vec<&'static Form>,
}

pub(crate) fn sentences(source: &Placed, columns: &[Target]) -> Vec<String> {
    let stops = walk(source, columns);
    let ancestors =
        |stop: &Stop| std::iter::successors(stop.parent, |&at| stops[at].parent).map(|at| &stops[at]);
    let (mut sentences, mut steps) = (Vec::new(), Vec::new());
    for stop in &stops {
        let mut having = ancestors(stop).filter_map(|earlier| Some((earlier, earlier.form?)));
        let before = having.next();
        match (stop.parent.map(|at| stops[at].form.is_some()), stop.form.is_some()) {
            (Some(true), false) if stop.name == stop.target.name() => {
                sentences.push(format!("{} lacks this operation.", stop.name))
            }
            (Some(true), false) => sentences.push(format!("{} removed this operation.", stop.name)),
            (Some(false), true) if before.is_some() => {
                sentences.push(format!("{} brought it back.", stop.name))
            }
            (Some(false), true) => sentences.push(format!("{} added this operation.", stop.name)),
            _ => {}
        }
        if let Some(((earlier, was), form)) = before.zip(stop.form) {
            steps.push(Step {
                name: stop.name,
                stops: [earlier, stop],
                forms: [was, form],
                earlier: having.map(|one| one.1).collect(),
            });
        }
    }
    for story in [Step::renaming, Step::renumbering] {
        let told: Vec<String> = steps.iter().filter_map(story).collect();
        sentences.extend((!told.is_empty()).then(|| told.join(" ")));
    }
    for story in [
        Step::moved_fields,
        Step::prefix,
        Step::new_fields,
        Step::fixed_values,
        Step::counters,
        Step::operand_codes,
    ] {
        sentences.extend(steps.iter().filter_map(story));
    }
    sentences
}

fn lineage(target: Target) -> impl Iterator<Item = &'static str> + Clone {
    [target.series()].into_iter().chain(target.processor.ancestors.iter().copied())
}

fn walk(source: &Placed, columns: &[Target]) -> Vec<Stop> {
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
        let placed = source.carry(target).ok().map(|carried| carried.placed);
        let mut forms = own.operation().forms_on(target.processor);
        let alike = forms.clone().find(|form| form.syntax().format.name == own.syntax().format.name);
        let form = placed.map(|placed| placed.instruction.form).or(alike).or_else(|| forms.next());
        Stop { target, parent, name: if is_series { target.series() } else { target.name() }, placed, form }
    };
    targets.iter().enumerate().map(stop).collect()
}

fn label(name: &str) -> &str {
    if name == "op" { "opcode" } else { name }
}

/// "grew from 9 to 10 bits" or "moved from bit 11 to bit 15".
fn motion(was: Field, field: Field) -> Option<String> {
    let (from, to) = (was.width(), field.width());
    match from.cmp(&to) {
        _ if was == field => None,
        std::cmp::Ordering::Less => Some(format!("grew from {from} to {to} bits")),
        std::cmp::Ordering::Greater => Some(format!("shrank from {from} to {to} bits")),
        std::cmp::Ordering::Equal => Some(format!("moved from {} to {}", bit_range(was), bit_range(field))),
    }
}

impl Step<'_> {
    /// The two layouts, if they are of one format.
    fn formats(&self) -> Option<[&'static Format; 2]> {
        Some(self.forms.map(|form| form.syntax().format)).filter(|[was, format]| was.name == format.name)
    }

    /// Each field that both layouts have, with where it was.
    fn shared_fields(&self) -> impl Iterator<Item = (&'static NamedField, Field)> {
        let pairs = |[was, format]: [&'static Format; 2]| {
            format.fields.iter().filter_map(|named| Some((named, was.field(named.name)?)))
        };
        self.formats().into_iter().flat_map(pairs)
    }

    fn renaming(&self) -> Option<String> {
        let [was, name] = self.forms.map(Form::name);
        (was != name).then(|| format!("{} renamed {was} to {name}.", self.name))
    }

    fn renumbering(&self) -> Option<String> {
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

    fn moved_fields(&self) -> Option<String> {
        let is_prefix = |named: &NamedField| named.field.get(&self.forms[1].syntax().format.mask) != 0;
        let fields = self.shared_fields().filter(|(named, _)| !is_prefix(named));
        let mut motions =
            fields.filter_map(|(named, was)| Some((label(named.name), motion(was, named.field)?)));
        let (first, moved) = motions.next()?;
        let others: Vec<String> = motions.map(|(name, moved)| format!(", and {name} {moved}")).collect();
        Some(format!("The {first} field {moved} in {}{}.", self.name, others.concat()))
    }

    fn prefix(&self) -> Option<String> {
        let formats = self.formats()?;
        let [was, prefix] = formats.map(|format| {
            let field = format.field("enc").unwrap_or(Field::ABSENT);
            format!("{:01$b}", field.get(&format.prefixes[0]), field.width() as usize)
        });
        (was != prefix)
            .then(|| format!("{} changed the {} prefix from {was} to {prefix}.", self.name, formats[1].shown))
    }

    fn new_fields(&self) -> Option<String> {
        let [was, format] = self.formats()?;
        let only_in = |verb: &str, one: &Format, other: &Format| {
            let names: Vec<&str> = one
                .fields
                .iter()
                .map(|named| named.name)
                .filter(|name| other.field(name).is_none())
                .collect();
            let plural = if names.len() == 1 { "" } else { "s" };
            (!names.is_empty()).then(|| format!("{verb} the {} field{plural}", listed(&names, "and")))
        };
        let clauses: Vec<String> =
            [only_in("added", format, was), only_in("removed", was, format)].into_iter().flatten().collect();
        (!clauses.is_empty()).then(|| format!("{} {}.", self.name, clauses.join(", and ")))
    }

    /// Fields that neither form takes from the text, but which each sets to something else.
    fn fixed_values(&self) -> Option<String> {
        let [old, new] = self.forms.map(Form::syntax);
        let (named, was) = self.shared_fields().find(|(named, was)| {
            was.get(&old.used) | named.field.get(&new.used) == 0
                && was.get(&old.fixed) != named.field.get(&new.fixed)
        })?;
        let (from, to) = (was.get(&old.fixed), named.field.get(&new.fixed));
        Some(format!(
            "Where {} is not used, {} sets it to {to:#x} in place of {from:#x}.",
            named.name, self.name
        ))
    }

    fn counters(&self) -> Option<String> {
        let OperandKind::Counters { parts, .. } = self.forms[1].syntax().operands.first()?.kind else {
            return None;
        };
        let changes = counters::on(parts, self.stops[1].target).filter_map(|part| {
            let was = counters::on(parts, self.stops[0].target).find(|was| was.name == part.name);
            let moved = was.map_or(Some("was added".to_owned()), |was| motion(was.field, part.field))?;
            Some(format!("{} {moved}", part.name))
        });
        Some(listed(changes, "and"))
            .filter(|all| !all.is_empty())
            .map(|all| format!("In {}, {all}.", self.name))
    }

    fn operand_codes(&self) -> Option<String> {
        let (old, new) = self.stops[0].placed.zip(self.stops[1].placed)?;
        let [were, are] = [&old, &new].map(|placed| placed.instruction.syntax().operands.iter().rev());
        let code = |held: Held| match held {
            Held::Numbered(file, first) => Some(file.code + first),
            Held::Named(register) => Some(register.code),
            _ => None,
        };
        were.zip(are).find_map(|(was, operand)| {
            let text = || new.operand_text(operand);
            match (old.held(was)?.0, new.held(operand)?.0) {
                (Held::Literal(_), Held::Inline(_)) => Some(format!(
                    "{} added {} as an inline constant, which saves the literal.",
                    self.name,
                    text()
                )),
                (was, held) => {
                    let (from, to) = code(was).zip(code(held)).filter(|(from, to)| from != to)?;
                    Some(format!("{} moved {} from operand code {from} to {to}.", self.name, text()))
                }
            }
        })
    }
}
