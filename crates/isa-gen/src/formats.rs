//! Resolves each format to the layout that it has on one processor.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::condition::Scope;
use crate::emit::{self, Output};
use crate::field::{Field, Words, bit_range};
use crate::processors::Processor;
use crate::source::{Data, Entry, Result, alternatives, number, option};

/// The formats of one processor, longest prefix first.
pub type Layouts = Vec<Layout>;

/// What the fields of the first and of the second operation end in, in a format that holds two.
pub const HALF_ENDINGS: [&str; 2] = ["x", "y"];

#[derive(Clone, Default)]
pub struct Layout {
    pub name: String,
    shown: String,
    pub suffix: String,
    /// The part that it adds to the format that it extends, as `DPP` does.
    extension: String,
    /// It lays out one of the two operations of another format, and is no instruction alone.
    pub is_half: bool,
    /// The two formats whose operations it holds.
    pub halves: Option<[String; 2]>,
    pub fields: Vec<Slot>,
    /// The formats whose rows also get an encoding here, and what that adds to their opcodes.
    pub carries: Vec<(String, i64)>,
    /// The name and width of each field in the dwords that may follow its own.
    following: Vec<(String, u8)>,
    pub dwords: u8,
    pub mask: Words,
    pub prefixes: Vec<Words>,
    /// The same for layouts that are the same on several processors.
    pub index: usize,
}

#[derive(Clone)]
pub struct Slot {
    name: String,
    field: Field,
    /// For a field that identifies the format.
    values: Vec<i64>,
    options: Vec<String>,
}

pub fn read(data: &Data, processors: &[Processor], out: &mut Output) -> Result<Vec<Layouts>> {
    let mut distinct = IndexSet::new();
    let mut all = Vec::new();
    for processor in processors {
        let scope = Scope::new(data, processor);
        let mut layouts = Layouts::new();
        for entry in data.all("format") {
            if scope.admits(entry)? {
                let mut layout = resolve(&scope, entry)?;
                entry
                    .locate(layout.finish().map_err(|problem| format!("on {}, {problem}", processor.name)))?;
                layout.index = distinct.insert_full(layout.source(out)).0;
                layouts.push(layout);
            }
        }
        layouts
            .sort_by_key(|layout| std::cmp::Reverse(layout.mask.iter().map(|w| w.count_ones()).sum::<u32>()));
        all.push(layouts);
    }
    let formats =
        distinct.iter().enumerate().map(|(index, text)| format!("Format {{ {text}, index: {index} }}"));
    out.array("pub(crate)", "FORMATS", "Format", &formats.collect::<Vec<String>>());
    let suffixes =
        all.iter().flatten().map(|layout| layout.suffix.as_str()).filter(|suffix| !suffix.is_empty());
    let mut suffixes = Vec::from_iter(suffixes.collect::<BTreeSet<&str>>());
    suffixes.sort_by_key(|suffix| std::cmp::Reverse(suffix.len()));
    out.line("/// The endings of mnemonics that ask for a format. The longest come first.");
    out.line(format!("pub const SUFFIXES: [&str; {}] = {suffixes:?};", suffixes.len()));
    Ok(all)
}

fn resolve(scope: &Scope, entry: &Entry) -> Result<Layout> {
    let mut layout = Layout::default();
    if let Some(base) = entry.option("extends").or(entry.option("copies")) {
        layout = resolve(scope, entry.locate(scope.data.get("format", base))?)?;
    }
    if entry.option("extends").is_none() {
        layout.carries.clear();
    }
    layout.name = entry.word(1)?.to_owned();
    layout.shown = layout.name.clone();
    layout.carries.push((layout.name.clone(), 0));
    layout.is_half = entry.rest(2).iter().any(|word| word == "half");
    if let Some((first, second)) = entry.option("pairs").and_then(|names| names.split_once(',')) {
        for (name, ending) in [first, second].into_iter().zip(HALF_ENDINGS) {
            layout.add_half(resolve(scope, entry.locate(scope.data.get("format", name))?)?, ending);
        }
        layout.halves = Some([first.to_owned(), second.to_owned()]);
    }
    if let Some(part) = entry.option("with") {
        let start = entry.locate(entry.option("at").map_or(Ok(0), number))?;
        layout.apply(scope, entry.locate(scope.data.get("part", part))?, start as u8)?;
        if entry.option("extends").is_some() {
            layout.extension = part.to_owned();
        }
    }
    layout.apply(scope, entry, 0)?;
    Ok(layout)
}

impl Layout {
    /// Takes in the fields of one operation. The first brings the prefix, and its opcode is the pair's.
    fn add_half(&mut self, half: Layout, ending: &str) {
        for mut slot in half.fields {
            let is_shared = !slot.values.is_empty() || slot.name == "op";
            if !is_shared || self.slot(&slot.name).is_some() {
                slot.name += ending;
            }
            if slot.values.is_empty() || ending == HALF_ENDINGS[0] {
                self.fields.push(slot);
            }
        }
    }

    /// Adds an entry's lines, with their bits counted from `start`. A field replaces an inherited one of its name.
    fn apply(&mut self, scope: &Scope, entry: &Entry, start: u8) -> Result<()> {
        self.suffix = entry.option("suffix").unwrap_or(&self.suffix).to_owned();
        self.shown = entry.option("shown").unwrap_or(&self.shown).to_owned();
        for line in &entry.children {
            if !scope.admits(line)? {
                continue;
            }
            match line.word(0)? {
                "carries" => self.carries.push((line.word(1)?.to_owned(), line.number(2)?)),
                "follows" => {
                    let width = line.number(2)? as u8;
                    self.following.extend(
                        line.locate(alternatives(line.word(1)?))?.into_iter().map(|name| (name, width)),
                    );
                }
                "drops" => self.fields.retain(|slot| !line.rest(1).contains(&slot.name)),
                name => {
                    let field =
                        line.locate(Field::parse(line.word(1)?).and_then(|field| field.shifted(start)))?;
                    let mut slot =
                        Slot { name: name.to_owned(), field, values: Vec::new(), options: Vec::new() };
                    match line.locate(scope.select(line.rest(2)))?.as_slice() {
                        ["=", values @ ..] => {
                            slot.values = line.locate(values.iter().map(|value| number(value)).collect())?;
                        }
                        options => slot.options = options.iter().map(|&word| word.to_owned()).collect(),
                    }
                    self.fields.retain(|old| old.name != name);
                    self.fields.push(slot);
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.prefixes = vec![Words::default()];
        for (index, slot) in self.fields.iter().enumerate() {
            if let Some(other) = self.fields[..index].iter().find(|other| other.field.overlaps(&slot.field)) {
                return Err(format!("fields `{}` and `{}` overlap", other.name, slot.name));
            }
            self.dwords = slot.field.positions().iter().map(|bit| bit / 32 + 1).fold(self.dwords, u8::max);
            if !slot.values.is_empty() {
                slot.field.set(&mut self.mask, u32::MAX);
                let with = |mut prefix: Words, value: i64| {
                    slot.field.set(&mut prefix, value as u32);
                    prefix
                };
                let all =
                    self.prefixes.iter().flat_map(|&old| slot.values.iter().map(move |&new| with(old, new)));
                self.prefixes = all.collect();
            }
        }
        Ok(())
    }

    fn source(&self, out: &mut Output) -> String {
        let Layout { name, shown, suffix, extension, is_half, dwords, mask, prefixes, .. } = self;
        let named = |slot: &Slot| named_field(&slot.name, slot.field, slot.purpose());
        let fields: Vec<String> = self.fields.iter().map(named).collect();
        let marked = |mark: &'static str| {
            self.fields.iter().filter(move |slot| slot.is_marked(mark)).map(|slot| slot.field)
        };
        format!(
            "name: {name:?}, shown: {shown:?}, suffix: {suffix:?}, extension: {extension:?}, \
             is_half: {is_half}, dwords: {dwords}, mask: {mask:?}, \
             prefixes: &{prefixes:?}, opcode: {}, fields: {}, literal_sources: &{}, more_dwords: {}",
            self.named("op"),
            out.share_slice("NamedField", &fields),
            emit::list(&marked("literal").collect::<Vec<Field>>()),
            marked("more_dwords").next().unwrap_or_default(),
        )
    }

    fn slot(&self, name: &str) -> Option<&Slot> {
        self.fields.iter().find(|slot| slot.name == name)
    }

    /// The field of that name; `literal` is the dword after the format's own.
    pub fn named(&self, name: &str) -> Field {
        match self.slot(name) {
            Some(slot) => slot.field,
            None if name == "literal" => Field::dword(self.dwords),
            None => Field::default(),
        }
    }

    /// `name`, `name[2]`, `name[3:1]`, or several of those joined by commas, lowest first.
    /// Fields that the layout lacks add no bits.
    pub fn field(&self, text: &str) -> Result<Field> {
        let mut bits = Vec::new();
        for part in text.split(',') {
            let (name, slice) = part.trim_end_matches(']').split_once('[').unwrap_or((part, ""));
            let own = self.named(name).positions().to_vec();
            if slice.is_empty() || own.is_empty() {
                bits.extend(own);
            } else {
                let (low, high) = bit_range(slice)?;
                bits.extend(own.get(low..=high).ok_or_else(|| format!("`{part}` is outside the field"))?);
            }
        }
        Field::of(&bits)
    }

    /// The bit that a field's line names for a role, as in `neg=neg[0]`.
    pub fn companion(&self, name: &str, role: &str) -> Result<Field> {
        self.option_of(name, role).map_or(Ok(Field::default()), |to| self.field(to))
    }

    /// What a field's line says after `role=`.
    pub fn option_of(&self, name: &str, role: &str) -> Option<&str> {
        option(&self.slot(name)?.options, role)
    }

    /// The fields that are named like this one, with a number from 1 up.
    pub fn numbered(&self, name: &str) -> impl Iterator<Item = (String, Field)> {
        let names = (1..).map(move |number| format!("{name}{number}"));
        names.map_while(|name| self.slot(&name).map(|slot| (name, slot.field)))
    }

    /// The source of a `NamedField` for the field of that name, its numbered ones, and each that may follow the format.
    pub fn with_following(&self, name: &str) -> Result<Vec<String>> {
        let purpose = self.slot(name).map_or("Other", Slot::purpose);
        let (mut fields, mut low) = (vec![named_field(name, self.named(name), purpose)], 32 * self.dwords);
        fields.extend(self.numbered(name).map(|(name, field)| named_field(&name, field, purpose)));
        for (name, width) in &self.following {
            fields.push(named_field(name, Field::parse(&format!("{}:{low}", low + (width - 1)))?, purpose));
            low += width;
        }
        Ok(fields)
    }

    pub fn holds_result(&self, name: &str) -> bool {
        self.slot(name).is_some_and(|slot| slot.is_marked("result"))
    }

    pub fn takes_literal(&self, name: &str) -> bool {
        name == "literal" || self.slot(name).is_some_and(|slot| slot.is_marked("literal"))
    }
}

fn named_field(name: &str, field: Field, purpose: &str) -> String {
    format!("NamedField {{ name: {name:?}, field: {field}, holds: FieldContent::{purpose} }}")
}

impl Slot {
    /// Its variant of `Holds`.
    fn purpose(&self) -> &'static str {
        let marks = [
            ("result", "Result"),
            ("data", "Data"),
            ("first", "Source(0)"),
            ("second", "Source(1)"),
            ("third", "Source(2)"),
        ];
        marks.iter().find(|(mark, _)| self.is_marked(mark)).map_or("Other", |(_, variant)| variant)
    }

    fn is_marked(&self, mark: &str) -> bool {
        self.options.iter().any(|word| word == mark)
    }
}
