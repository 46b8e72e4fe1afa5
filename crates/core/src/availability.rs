//! Says in a few words which processors have something that the target lacks.

use gfxasm_isa::{PROCESSORS, Processor, Processors};

use crate::diagnostic::listed;

/// "added in GFX9", "removed in GFX10.3" or "only on gfx906 and CDNA1", as seen from `lacking`.
pub(crate) fn history(having: Processors, lacking: &Processor) -> String {
    let lineage: Vec<&str> = [lacking.series].into_iter().chain(lacking.ancestors.iter().copied()).collect();
    let removed = lineage.windows(2).find(|step| share(having, step[1]) == Share::All);
    if let Some(step) = removed.filter(|step| share(having, step[0]) == Share::None) {
        return format!("removed in {}", step[0]);
    }
    // Each series that has it throughout although the one before it has none of it.
    let is_start = |first: &&Processor| {
        first.represents_series
            && first.ancestors.first().is_none_or(|&parent| share(having, parent) == Share::None)
    };
    let starts: Vec<&Processor> = having.iter().filter(is_start).collect();
    let descends = |one: &Processor| {
        starts.iter().any(|start| start.series == one.series || one.ancestors.contains(&start.series))
    };
    let is_later = |start: &&Processor| {
        start.ancestors.contains(&lacking.series) && share(having, start.series) == Share::All
    };
    if starts.iter().all(is_later) && having.iter().all(descends) {
        return format!("added in {}", listed(starts.iter().map(|start| start.series), "and"));
    }
    format!("only on {}", names(having))
}

/// The processors by name, with whole series shortened: "gfx906, CDNA1 and GFX10.3".
pub(crate) fn names(processors: Processors) -> String {
    let mut names: Vec<&str> = Vec::new();
    for processor in processors.iter() {
        let name =
            if share(processors, processor.series) == Share::All { processor.series } else { processor.name };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    listed(names, "and")
}

#[derive(PartialEq)]
enum Share {
    None,
    Some,
    All,
}

fn share(having: Processors, series: &str) -> Share {
    let mut members = PROCESSORS.iter().filter(|processor| processor.series == series);
    if members.clone().all(|member| having.contains(member)) {
        Share::All
    } else if members.any(|member| having.contains(member)) {
        Share::Some
    } else {
        Share::None
    }
}
