//! Resolves each format to the layout that it has on one processor.

use std::collections::BTreeSet;

use super::Result;
use super::condition::Scope;
use super::emit::{self, Numbering, Output};
use super::field::{Field, MAX_DWORDS, Piece, Words};
use super::processors::Processor;
use super::source::{Data, Entry, number, option};

/// The formats of one processor, longest prefix first.
pub type Layouts = Vec<Layout>;

#[derive(Clone, Default)]
pub struct Layout {
    pub name: String,
    shown: String,
    pub suffix: String,
    pub fields: Vec<Slot>,
    /// The formats whose rows also get an encoding here, and what that adds to their opcodes.
    pub carries: Vec<(String, i64)>,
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
    let mut distinct = Numbering::default();
    let mut all = Vec::new();
    for processor in processors {
        let scope = Scope::new(data, processor);
        let mut layouts = Layouts::new();
        for entry in data.all("format") {
            if scope.admits(entry)? {
                let mut layout = resolve(&scope, entry)?;
                entry
                    .locate(layout.finish().map_err(|problem| format!("on {}, {problem}", processor.name)))?;
                let text = layout.source(out);
                layout.index = distinct.number(text.clone());
                out.place("FORMATS", "Format", format!("Format {{ {text}, index: {} }}", layout.index));
                layouts.push(layout);
            }
        }
        layouts
            .sort_by_key(|layout| std::cmp::Reverse(layout.mask.iter().map(|w| w.count_ones()).sum::<u32>()));
        all.push(layouts);
    }
    let suffixes =
        all.iter().flatten().map(|layout| layout.suffix.as_str()).filter(|suffix| !suffix.is_empty());
    let suffixes: BTreeSet<&str> = suffixes.collect();
    out.line("/// The endings of mnemonics that ask for a format.");
    out.line(format!("pub const SUFFIXES: [&str; {}] = {:?};", suffixes.len(), Vec::from_iter(&suffixes)));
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
    if let Some(part) = entry.option("with") {
        layout.apply(scope, entry.locate(scope.data.get("part", part))?)?;
    }
    layout.apply(scope, entry)?;
    Ok(layout)
}

impl Layout {
    /// Adds an entry's lines. A field replaces an inherited one of its name.
    fn apply(&mut self, scope: &Scope, entry: &Entry) -> Result<()> {
        self.suffix = entry.option("suffix").unwrap_or(&self.suffix).to_owned();
        self.shown = entry.option("shown").unwrap_or(&self.shown).to_owned();
        for line in &entry.children {
            if !scope.admits(line)? {
                continue;
            }
            match line.word(0)? {
                "carries" => self.carries.push((line.word(1)?.to_owned(), line.number(2)?)),
                "drops" => self.fields.retain(|slot| !line.rest(1).contains(&slot.name)),
                name => {
                    let field = line.locate(bit_ranges(line.word(1)?))?;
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
            let mask = slot.field.mask();
            if let Some(other) = self.fields[..index].iter().find(|other| other.field.get(&mask) != 0) {
                return Err(format!("fields `{}` and `{}` overlap", other.name, slot.name));
            }
            self.dwords = slot.field.0.iter().map(|piece| piece.low / 32 + 1).fold(self.dwords, u8::max);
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
        let Layout { name, shown, suffix, dwords, mask, prefixes, .. } = self;
        let named = |slot: &Slot| {
            format!("NamedField {{ name: {:?}, field: {} }}", slot.name, emit::field(slot.field))
        };
        let fields: Vec<String> = self.fields.iter().map(named).collect();
        let marked = |mark: &'static str| {
            self.fields.iter().filter(move |slot| slot.is_marked(mark)).map(|slot| emit::field(slot.field))
        };
        format!(
            "name: {name:?}, shown: {shown:?}, suffix: {suffix:?}, dwords: {dwords}, mask: {mask:?}, \
             prefixes: &{prefixes:?}, opcode: {}, fields: {}, literal_sources: &{}, more_dwords: {}",
            emit::field(self.named("op")),
            out.share_slice("NamedField", &fields),
            emit::list(&marked("literal").collect::<Vec<String>>()),
            marked("more_dwords").next().unwrap_or(emit::field(Field::ABSENT)),
        )
    }

    fn slot(&self, name: &str) -> Option<&Slot> {
        self.fields.iter().find(|slot| slot.name == name)
    }

    /// The field of that name; `literal` is the dword after the format's own.
    pub fn named(&self, name: &str) -> Field {
        match self.slot(name) {
            Some(slot) => slot.field,
            None if name == "literal" => Field::bits(self.dwords * 32, 32),
            None => Field::ABSENT,
        }
    }

    /// `name`, `name[2]`, `name[3:1]`, or several of those joined by commas, lowest first.
    /// Fields that the layout lacks add no bits.
    pub fn field(&self, text: &str) -> Result<Field> {
        let mut bits = Vec::new();
        for part in text.split(',') {
            let (name, slice) = part.trim_end_matches(']').split_once('[').unwrap_or((part, ""));
            let own = positions(self.named(name));
            if slice.is_empty() || own.is_empty() {
                bits.extend(own);
            } else {
                let (low, high) = bit_range(slice)?;
                bits.extend(own.get(low..=high).ok_or_else(|| format!("`{part}` is outside the field"))?);
            }
        }
        from_positions(&bits)
    }

    /// The bit that a field's line names for a role, as in `neg=neg[0]`.
    pub fn companion(&self, name: &str, role: &str) -> Result<Field> {
        self.slot(name)
            .and_then(|slot| option(&slot.options, role))
            .map_or(Ok(Field::ABSENT), |to| self.field(to))
    }

    pub fn takes_literal(&self, name: &str) -> bool {
        name == "literal" || self.slot(name).is_some_and(|slot| slot.is_marked("literal"))
    }
}

impl Slot {
    fn is_marked(&self, mark: &str) -> bool {
        self.options.iter().any(|word| word == mark)
    }
}

/// `7`, `15:8`, or several of those joined by commas, lowest part of the value first.
pub fn bit_ranges(text: &str) -> Result<Field> {
    let mut bits = Vec::new();
    for part in text.split(',') {
        let (low, high) = bit_range(part)?;
        bits.extend((low..=high).map(|bit| bit as u8));
    }
    from_positions(&bits)
}

fn bit_range(text: &str) -> Result<(usize, usize)> {
    let (high, low) = text.split_once(':').unwrap_or((text, text));
    let (low, high) = (number(low)? as usize, number(high)? as usize);
    if low <= high && high < 32 * MAX_DWORDS {
        Ok((low, high))
    } else {
        Err(format!("`{text}` is not high:low"))
    }
}

fn positions(field: Field) -> Vec<u8> {
    field.0.iter().flat_map(|piece| piece.low..piece.low + piece.width).collect()
}

fn from_positions(bits: &[u8]) -> Result<Field> {
    let mut field = Field::ABSENT;
    for (index, run) in bits.chunk_by(|&below, &bit| below + 1 == bit && bit % 32 != 0).enumerate() {
        *field.0.get_mut(index).ok_or("a field has at most three pieces")? =
            Piece { low: run[0], width: run.len() as u8 };
    }
    Ok(field)
}
