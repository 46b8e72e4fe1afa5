//! Writes the table of processors.

use crate::emit::Output;
use crate::formats::Layouts;
use crate::processors::Processor;
use crate::source::{Data, Entry};

pub fn emit(data: &Data, processors: &[Processor], layouts: &[Layouts], padding: &[u32], out: &mut Output) {
    let features: Vec<&Entry> = data.all("feature").collect();
    let meanings = features.iter().map(|feature| (feature.words[1].as_str(), feature.rest(2).join(" ")));
    out.named_enum("Feature", "What sets some processors apart.", &meanings.collect::<Vec<_>>());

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
             version: {:?}, is_generic: {}, \
             represents_series: {}, represents_family: {}, is_usual_column: {}, padding: {}, formats: {}, \
             features: {bits}, index: {index} }}",
            lineage[0],
            &lineage[1..],
            processor.version,
            processor.is_generic,
            *stars > 0,
            *stars > 1,
            *stars > 2,
            padding[index],
            out.share_slice("&Format", &formats),
        ));
    }
    for text in data.all("text") {
        out.line(format!("pub const {}: &str = {:?};", text.words[1].to_uppercase(), text.rest(2).join(" ")));
    }
    out.line(format!("pub const PROCESSOR_COUNT: usize = {};", rows.len()));
    let (real, generic) = rows.split_at(processors.partition_point(|processor| !processor.is_generic));
    out.array("pub", "PROCESSORS", "Processor", real);
    out.line("/// Targets whose code runs on several processors. Lists of processors leave them out.");
    out.array("pub", "GENERIC_PROCESSORS", "Processor", generic);
}
