//! Says in a few words which processors have something.

use gfxasm_isa::{PROCESSORS, Processor, Processors};

use crate::diagnostic::listed;
use crate::target::Target;

/// A longer list of names no longer fits beside an instruction.
const MOST_NAMES: usize = 3;
/// Fewer series than this are clearer when each is named.
const SHORTEST_RUN: usize = 3;

/// "added in GFX9", "removed in GFX10.3" or "only on gfx906 and CDNA1", as seen from `lacking`.
pub fn history(having: Processors, lacking: &Processor) -> String {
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
    let is_later = |start: &&Processor| {
        start.ancestors.contains(&lacking.series) && share(having, start.series) == Share::All
    };
    let follows_a_start = |one: &Processor| starts.iter().any(|start| descends(one, start.series));
    if starts.iter().all(is_later) && having.iter().all(follows_a_start) {
        return format!("added in {}", listed(starts.iter().map(|start| start.series), "and"));
    }
    // What single processors brought in has a long list of takers, of which the next ones say most.
    let next = having.iter().find(|one| descends(one, lacking.series));
    match next.filter(|next| !next.represents_series && short_names(having).len() > MOST_NAMES) {
        Some(next) => format!("added in {}", names(within(having, next.series))),
        None => format!("only on {}", names(having)),
    }
}

/// The processors by name, with whole series shortened: "GFX6 to GFX8, gfx906 and CDNA".
pub fn names(processors: Processors) -> String {
    if (everywhere() - processors).is_empty() {
        "every processor".to_owned()
    } else {
        listed(short_names(processors), "and")
    }
}

fn short_names(processors: Processors) -> Vec<String> {
    let (mut names, mut told) = (Vec::new(), Processors::default());
    for processor in processors.iter() {
        if told.contains(processor) {
            continue;
        }
        // The whole series that follow from here on in its line, GFX or CDNA.
        let line = line_of(processor.series);
        let all: Vec<&str> = series().map(|one| one.series).filter(|one| line_of(one) == line).collect();
        let onward = &all[all.iter().position(|&one| one == processor.series).unwrap_or(0)..];
        let run = &onward[..onward.iter().take_while(|one| share(processors, one) == Share::All).count()];
        let run = if run.len() < SHORTEST_RUN { &run[..run.len().min(1)] } else { run };
        names.push(match run {
            [] => processor.name.to_owned(),
            [one] => last_name(one, processors),
            // "GFX" alone would seem to take in every processor.
            [..] if run.len() == all.len() && !processor.ancestors.is_empty() => line.to_owned(),
            [first, .., last] => format!("{first} to {}", last_name(last, processors)),
        });
        told = those(&|one| told.contains(one) || run.contains(&one.series));
    }
    names
}

/// "GFX10" would seem to take in GFX10.3, so where that is left out it is "GFX10.1".
fn last_name(name: &str, processors: Processors) -> String {
    let is_refinement =
        |one: &Processor| one.series.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
    let is_ambiguous = series().any(|one| is_refinement(one) && share(processors, one.series) != Share::All);
    match series().find(|one| one.series == name && is_ambiguous) {
        Some(one) => format!("{name}.{}", Target::new(one).version().1),
        None => name.to_owned(),
    }
}

fn line_of(series: &str) -> &str {
    &series[..series.bytes().take_while(u8::is_ascii_alphabetic).count()]
}

fn descends(processor: &Processor, series: &str) -> bool {
    processor.series == series || processor.ancestors.contains(&series)
}

/// The processor that stands for each series, oldest first.
pub fn series() -> impl Iterator<Item = &'static Processor> {
    PROCESSORS.iter().filter(|processor| processor.represents_series)
}

/// The processor that stands for the series before that of `processor`.
pub fn predecessor(processor: &Processor) -> Option<&'static Processor> {
    series().find(|one| processor.ancestors.first() == Some(&one.series))
}

/// The best known of some processors.
pub fn foremost(processors: Processors) -> Option<&'static Processor> {
    let rank = |one: &Processor| u8::from(one.represents_family) + u8::from(one.represents_series);
    processors.iter().reduce(|best, one| if rank(one) > rank(best) { one } else { best })
}

pub fn those(test: &dyn Fn(&'static Processor) -> bool) -> Processors {
    PROCESSORS.iter().filter(|processor| test(processor)).map(Processors::only).collect()
}

pub fn everywhere() -> Processors {
    those(&|_| true)
}

pub fn within(processors: Processors, series: &str) -> Processors {
    those(&|one| processors.contains(one) && one.series == series)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn having(mnemonic: &str) -> Processors {
        gfxasm_isa::forms_named(mnemonic)[0].operation().processors()
    }

    #[test]
    fn runs_of_series_are_shortened() {
        assert_eq!(names(having("s_endpgm")), "every processor");
        assert_eq!(names(having("v_add_f16")), "GFX8 to GFX12 and CDNA");
        assert_eq!(names(having("v_mac_f32")), "GFX6 to GFX10.1, CDNA1 and CDNA2");
        assert_eq!(names(having("v_dot4_u32_u8")), "gfx906, CDNA, gfx1011, gfx1012 and GFX10.3 to GFX12");
        assert_eq!(names(having("v_accvgpr_mov_b32")), "CDNA2 to CDNA4");
    }

    #[test]
    fn a_long_list_gives_way_to_the_next_processors() {
        let from = |name, mnemonic| history(having(mnemonic), Target::parse(name).unwrap().processor);
        assert_eq!(from("gfx700", "v_dot4_u32_u8"), "added in gfx906");
        assert_eq!(from("gfx1010", "v_dot4_u32_u8"), "added in gfx1011 and gfx1012");
        assert_eq!(from("gfx906", "v_mad_mix_f32"), "only on gfx900, gfx902, gfx909 and gfx90c");
    }
}
