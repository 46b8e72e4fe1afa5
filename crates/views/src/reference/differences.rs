//! What changes from one processor to another.

use gfxasm_codec::target::Target;
use gfxasm_isa::{CAVEATS, Caveat, Field, Form, OPERATIONS, Operation, Processor, Topic};

use super::codes::{self, Code};
use super::format_variants;
use super::lookup::home;
use super::spellings::meanings;
use super::{modifiers, processors};
use crate::inspect::layout;

/// One thing as each of the two processors has it, or lacks it.
pub(super) type Pair<T> = [Option<T>; 2];

pub struct Differences {
    pub(super) sides: [&'static Processor; 2],
    /// Each operation that either has, as its form in its own format.
    pub(super) operations: Vec<(&'static Operation, Pair<&'static Form>)>,
    /// The fields that differ, in the formats that both have.
    pub(super) fields: Vec<FieldChange>,
    all_codes: Vec<Code>,
}

pub(super) struct FieldChange {
    pub format: &'static str,
    pub name: &'static str,
    /// The bits, and the value that they must have if they are part of the prefix.
    pub places: Pair<(Field, Option<u32>)>,
}

/// How an operation changes. It can be both renamed and renumbered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Added,
    Removed,
    Renamed,
    Renumbered,
}

impl Change {
    fn applies(self, forms: Pair<&Form>) -> bool {
        match forms {
            [Some(was), Some(form)] if self == Change::Renamed => was.name() != form.name(),
            [Some(was), Some(form)] => self == Change::Renumbered && encoding(was) != encoding(form),
            [None, _] => self == Change::Added,
            [_, None] => self == Change::Removed,
        }
    }
}

pub(super) fn encoding(form: &Form) -> (&'static str, u16) {
    (form.syntax().format.shown, form.opcode)
}

impl Differences {
    pub fn new(from: Target, to: Target) -> Differences {
        let sides = [from.processor, to.processor];
        let mut operations = Vec::new();
        for operation in OPERATIONS.iter() {
            let forms = [home(operation, sides[0]), home(operation, sides[1])];
            if forms[0].or(forms[1]).is_some() {
                operations.push((operation, forms));
            }
        }
        let mut all_codes = codes::operand_codes();
        all_codes.append(&mut codes::operand_values());
        // Buffer formats and dimensions come and go as a whole, which their fields already say.
        let mut controls = modifiers::values();
        controls.retain(|code| code.name.contains(':'));
        all_codes.append(&mut controls);
        Differences { sides, operations, fields: field_changes(sides), all_codes }
    }

    pub(super) fn changed(&self, change: Change) -> Vec<(&'static Operation, Pair<&'static Form>)> {
        let mut changed = self.operations.clone();
        changed.retain(|one| change.applies(one.1));
        changed
    }

    /// The mnemonics that both processors print, each for another operation.
    pub(super) fn homonyms(&self) -> Vec<(&'static str, [&'static Operation; 2])> {
        let mut found = Vec::new();
        for &(operation, forms) in &self.operations {
            let Some(name) = forms[0].map(Form::name) else { continue };
            for (other, _) in meanings(name, None) {
                if !std::ptr::eq(other, operation)
                    && home(other, self.sides[1]).is_some_and(|form| form.name() == name)
                {
                    found.push((name, [operation, other]));
                }
            }
        }
        found
    }

    /// Each operation that only the first has, with the one that does the same on the second.
    pub(super) fn stand_ins(&self) -> Vec<[&'static Form; 2]> {
        let pair = |&(operation, forms): &(&'static Operation, Pair<&'static Form>)| {
            let [Some(was), None] = forms else { return None };
            Some([was, home(operation.equivalent?.operation, self.sides[1])?])
        };
        self.operations.iter().filter_map(pair).collect()
    }

    /// The formats that only one side has, each with that side.
    pub(super) fn formats(&self) -> Vec<(&'static str, usize)> {
        self.only_on_one_side(Topic::Format, &|side, name| format_variants::having(name).contains(side))
    }

    pub(super) fn features(&self) -> Vec<(&'static str, usize)> {
        self.only_on_one_side(Topic::Feature, &|side, name| {
            processors::features(side).iter().any(|one| one.name() == name)
        })
    }

    fn only_on_one_side(
        &self,
        topic: Topic,
        has: &dyn Fn(&Processor, &str) -> bool,
    ) -> Vec<(&'static str, usize)> {
        let mut found = Vec::new();
        for term in topic.terms() {
            let is_after = has(self.sides[1], term.name());
            if is_after != has(self.sides[0], term.name()) {
                found.push((term.name(), usize::from(is_after)));
            }
        }
        found
    }

    /// The names whose numbers differ.
    pub(super) fn codes(&self) -> Vec<(&Code, Pair<&Code>)> {
        let mut found: Vec<(&Code, Pair<&Code>)> = Vec::new();
        for code in &self.all_codes {
            let is_alike = |other: &Code| other.name == code.name && other.owner == code.owner;
            let on = |side| self.all_codes.iter().find(|one| is_alike(one) && one.processors.contains(side));
            let pair = [on(self.sides[0]), on(self.sides[1])];
            if pair[0].map(Code::place) != pair[1].map(Code::place)
                && !found.iter().any(|known| is_alike(known.0))
            {
                found.push((code, pair));
            }
        }
        found
    }

    /// Sentences on what does not do the same on both, although it is written the same.
    pub(super) fn caveats(&self) -> Vec<String> {
        let is_on_both = |caveat: &Caveat| {
            let mut shared = self.operations.iter().filter(|(_, forms)| forms[0].and(forms[1]).is_some());
            caveat.operations.is_empty() || shared.any(|(operation, _)| caveat.lists(operation))
        };
        let caveats = CAVEATS.iter().filter(|caveat| caveat.divides(self.sides) && is_on_both(caveat));
        caveats.map(|caveat| caveat.text.to_owned()).collect()
    }
}

/// A field that several variants of a format have counts as the first of them lays it out.
fn field_changes(sides: [&Processor; 2]) -> Vec<FieldChange> {
    let mut changes: Vec<FieldChange> = Vec::new();
    for format in Topic::Format.terms().iter().map(|term| term.name()) {
        let layouts =
            [format_variants::variants(format, sides[0]), format_variants::variants(format, sides[1])];
        if layouts.iter().any(Vec::is_empty) {
            continue;
        }
        for name in layouts.iter().flatten().flat_map(|layout| layout.fields).map(|named| named.name) {
            let place = |side: usize| {
                let (layout, field) =
                    layouts[side].iter().find_map(|layout| Some((layout, layout.field(name)?)))?;
                Some((field, layout::prefix_value(layout, field)))
            };
            let places = [place(0), place(1)];
            if places[0] != places[1]
                && !changes.iter().any(|known| (known.format, known.name) == (format, name))
            {
                changes.push(FieldChange { format, name, places });
            }
        }
    }
    changes
}
