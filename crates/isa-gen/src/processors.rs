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
}

pub fn read(data: &Data) -> Result<Vec<Processor>> {
    for keyword in ["processor", "feature"] {
        if let Some(entry) = data.all(keyword).nth(u64::BITS as usize) {
            return entry.fail(format!("a set has room for only {} of these", u64::BITS));
        }
    }
    data.all("processor").map(|entry| entry.locate(read_one(data, entry))).collect()
}

fn read_one(data: &Data, entry: &Entry) -> Result<Processor> {
    let mut processor = Processor::default();
    inherit(data, entry.word(2)?, &mut processor)?;
    processor.name = entry.word(1)?.trim_end_matches('*').to_owned();
    processor.stars = entry.word(1)?.len() - processor.name.len();
    processor.elf_machine = entry.number(3)?;
    let mut parts = entry.rest(4).split(|word| word == "|");
    processor.code_names = parts.next().unwrap_or_default().to_vec();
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
