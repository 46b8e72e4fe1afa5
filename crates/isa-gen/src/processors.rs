//! Processors, and the features that they inherit from their series.

use std::collections::BTreeSet;
use std::fmt;

use crate::source::{Data, Entry, Result, number};

#[derive(Default)]
pub struct Processor {
    pub name: String,
    pub generation: i64,
    pub features: BTreeSet<String>,
    /// Its own series first.
    pub lineage: Vec<String>,
    pub family: String,
    pub elf_machine: i64,
    pub code_names: Vec<String>,
    pub products: String,
    pub stars: usize,
    /// Major, minor and stepping.
    pub version: [u32; 3],
    /// It stands for what several processors have in common.
    pub is_generic: bool,
}

/// The real processors, then the generic ones.
pub fn read(data: &Data) -> Result<Vec<Processor>> {
    let entries = || data.all("processor").chain(data.all("generic"));
    let room = u64::BITS as usize;
    if let Some(entry) = entries().nth(room).or(data.all("feature").nth(room)) {
        return entry.fail(format!("a set has room for only {room} of these"));
    }
    entries().map(|entry| entry.locate(read_one(data, entry))).collect()
}

fn read_one(data: &Data, entry: &Entry) -> Result<Processor> {
    let mut processor = Processor::default();
    inherit(data, entry.word(2)?, &mut processor)?;
    processor.name = entry.word(1)?.trim_end_matches('*').to_owned();
    processor.stars = entry.word(1)?.len() - processor.name.len();
    processor.elf_machine = entry.number(3)?;
    let mut parts = entry.rest(4).split(|word| word == "|");
    processor.code_names = parts.next().unwrap_or_default().to_vec();
    processor.is_generic = entry.words[0] == "generic";
    // A generic target has no code name, and gives its version in that place.
    let versioned = processor.code_names.pop_if(|_| processor.is_generic).unwrap_or(processor.name.clone());
    let digit = |from_end: usize| versioned.chars().nth_back(from_end).and_then(|digit| digit.to_digit(16));
    processor.version = [processor.generation as u32, digit(1).unwrap_or(0), digit(0).unwrap_or(0)];
    processor.products = parts.next().unwrap_or_default().join(" ");
    change_features(data, parts.next().unwrap_or_default(), &mut processor)?;
    Ok(processor)
}

fn inherit(data: &Data, name: &str, processor: &mut Processor) -> Result<()> {
    let series = data.get("series", name)?;
    processor.lineage.push(name.to_owned());
    if series.word(4)? != "-" {
        inherit(data, series.word(4)?, processor)?;
    }
    processor.generation = number(series.word(2)?.trim_start_matches("gfx"))?;
    processor.family = series.word(3)?.to_owned();
    change_features(data, series.rest(5), processor)
}

fn change_features(data: &Data, changes: &[String], processor: &mut Processor) -> Result<()> {
    for change in changes {
        let feature = change.trim_start_matches('-');
        data.get("feature", feature)?;
        if change.starts_with('-') {
            processor.features.remove(feature);
        } else {
            processor.features.insert(feature.to_owned());
        }
    }
    Ok(())
}

/// A set of processors, with a bit for each. It displays as the source of a `Processors`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ProcessorSet(pub u64);

impl fmt::Display for ProcessorSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Processors({:#x})", self.0)
    }
}
