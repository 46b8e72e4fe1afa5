//! Processors, and the features that they inherit from their series.

use std::collections::BTreeSet;

use super::Result;
use super::condition::Scope;
use super::emit::{Output, camel_case};
use super::formats::Layouts;
use super::source::{Data, Entry, number};

#[derive(Default)]
pub struct Processor {
    pub name: String,
    pub generation: i64,
    pub features: BTreeSet<String>,
    /// Its own series first.
    lineage: Vec<String>,
    family: String,
    elf_machine: i64,
    code_names: Vec<String>,
    products: String,
    stars: usize,
}

pub fn read(data: &Data) -> Result<Vec<Processor>> {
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

/// The processors on which the conditions of all those entries hold, as source text.
pub fn having(data: &Data, processors: &[Processor], entries: &[&Entry]) -> Result<String> {
    let mut set = 0u64;
    for (index, processor) in processors.iter().enumerate() {
        let scope = Scope::new(data, processor);
        let admitted: Vec<bool> = entries.iter().map(|entry| scope.admits(entry)).collect::<Result<_>>()?;
        set |= u64::from(!admitted.contains(&false)) << index;
    }
    Ok(format!("Processors({set:#x})"))
}

pub fn emit(data: &Data, processors: &[Processor], layouts: &[Layouts], padding: &[u32], out: &mut Output) {
    let features: Vec<&Entry> = data.all("feature").collect();
    out.line("#[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum Feature {");
    for feature in &features {
        let (name, meaning) = (&feature.words[1], feature.rest(2).join(" "));
        out.line(format!("#[doc = {meaning:?}] {},", camel_case(name)));
    }
    out.line("}");

    let mut rows = Vec::new();
    for (index, processor) in processors.iter().enumerate() {
        let Processor { name, generation, lineage, family, elf_machine, code_names, products, stars, .. } =
            processor;
        let has = |at: &usize| processor.features.contains(&features[*at].words[1]);
        let bits: u64 = (0..features.len()).filter(has).map(|at| 1 << at).sum();
        let formats: Vec<String> =
            layouts[index].iter().map(|layout| format!("&FORMATS[{}]", layout.index)).collect();
        rows.push(format!(
            "Processor {{ name: {name:?}, code_names: &{code_names:?}, products: {products:?}, series: {:?}, \
             ancestors: &{:?}, family: {family:?}, generation: {generation}, elf_machine: {elf_machine}, \
             represents_series: {}, represents_family: {}, padding: {}, formats: {}, \
             features: {bits}, index: {index} }}",
            lineage[0],
            &lineage[1..],
            *stars > 0,
            *stars > 1,
            padding[index],
            out.share_slice("&Format", &formats),
        ));
    }
    out.line(format!("pub const PROCESSOR_COUNT: usize = {};", rows.len()));
    out.array("pub", "PROCESSORS", "Processor", &rows);
}
