//! Orders a wasm module's functions so that each stands near those that it resembles.
//!
//! gzip finds repeats only within the last 32 kB, so this saves it about a fiftieth.

use std::collections::{BTreeSet, HashMap, VecDeque};

use anyhow::Result;
use wasm_encoder::{Module, NameMap, NameSection, RawSection};
use wasmparser::{Parser, Payload, TypeRef};

/// Functions resemble each other by the runs of this many bytes that they share.
const RUN: usize = 5;
/// A run that more functions have is always within reach.
const MOST_OWNERS: usize = 60;
/// How many of the latest bytes the next function should resemble.
const WINDOW: usize = 12_000;

/// The module with each function named after its place, for wasm-opt to sort by.
pub fn name_by_place(bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut module, mut imported, mut bodies) = (Module::new(), 0, Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload?;
        match &payload {
            Payload::ImportSection(imports) => {
                for import in imports.clone().into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            Payload::CustomSection(section) if section.name() == "name" => continue,
            _ => {}
        }
        if let Some((id, range)) = payload.as_section() {
            module.section(&RawSection { id, data: &bytes[range] });
        }
    }
    let (mut functions, mut names) = (NameMap::new(), NameSection::new());
    for (index, place) in (imported..).zip(places(&bodies)) {
        functions.append(index, &format!("f{place:06}"));
    }
    names.functions(&functions);
    module.section(&names);
    Ok(module.finish())
}

/// Each body's place. The next is always the one of which the window holds the largest share.
fn places(bodies: &[&[u8]]) -> Vec<usize> {
    let runs: Vec<BTreeSet<&[u8]>> = bodies.iter().map(|body| body.windows(RUN).collect()).collect();
    // For each run: the bodies that have it, and how many of those are in the window.
    let mut owners: HashMap<&[u8], (Vec<usize>, i32)> = HashMap::new();
    for (body, own) in runs.iter().enumerate() {
        own.iter().for_each(|run| owners.entry(run).or_default().0.push(body));
    }
    owners.retain(|_, (all, _)| all.len() <= MOST_OWNERS);
    let mut count = |body: usize, step: i32, shared: &mut [i32]| {
        for run in &runs[body] {
            let Some((all, in_window)) = owners.get_mut(run) else { continue };
            *in_window += step;
            if *in_window == step.max(0) {
                all.iter().for_each(|&owner| shared[owner] += step);
            }
        }
    };
    let (mut left, mut places) = (Vec::from_iter(0..bodies.len()), vec![0; bodies.len()]);
    let (mut shared, mut window, mut size) = (vec![0; bodies.len()], VecDeque::new(), 0);
    for place in 0..bodies.len() {
        let share = |&at: &usize| 10_000 * shared[left[at]] as usize / (runs[left[at]].len() + 20);
        let body = left.swap_remove((0..left.len()).max_by_key(share).unwrap_or(0));
        places[body] = place;
        count(body, 1, &mut shared);
        while size > WINDOW
            && let Some(oldest) = window.pop_front()
        {
            count(oldest, -1, &mut shared);
            size -= bodies[oldest].len();
        }
        window.push_back(body);
        size += bodies[body].len();
    }
    places
}

#[test]
fn bodies_that_are_alike_become_neighbours() {
    let places = places(&[b"the first kind, a", b"0123456789 x", b"the first kind, b", b"0123456789 y"]);
    assert_eq!((places[0].abs_diff(places[2]), places[1].abs_diff(places[3])), (1, 1));
}
