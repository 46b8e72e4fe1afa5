//! Counts the registers whose values are still needed.
//!
//! A write to a vector register counts as one to all lanes. What a call or a return passes on is not known.

use gfxasm_isa::Group;
use serde::Serialize;

use crate::code::{Graph, Listing, RegisterSet, Slots};

/// The registers that are live while a line runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Live {
    pub line: usize,
    pub sgprs: u16,
    pub vgprs: u16,
    pub agprs: u16,
}

/// One for each instruction, in their order.
pub(crate) fn count(listing: &Listing, graph: &Graph) -> Vec<Live> {
    let [sgprs, vgprs, agprs] = [Group::Sgpr, Group::Vgpr, Group::Agpr].map(|group| {
        let mut file = RegisterSet::default();
        file.insert(Slots::file(group, listing.target));
        file
    });
    let (first, end) = (graph.steps(0).start, graph.steps(graph.len() - 1).end);
    let (mut leaving, mut counts) =
        (vec![RegisterSet::default(); graph.len()], vec![Live::default(); end - first]);
    graph.settle(true, |block, changed| {
        let mut live = leaving[block];
        for step in graph.steps(block).rev() {
            let uses = listing.uses(listing.facts(step));
            // A result takes a register even if nothing reads it, and may take that of a source.
            let mut after = live;
            for used in uses.iter().filter(|used| used.writes) {
                after.insert(used.slots);
                if !used.merges {
                    live.remove(used.slots);
                }
            }
            uses.iter().filter(|used| used.reads).for_each(|used| live.insert(used.slots));
            let most = |file| after.count_among(file).max(live.count_among(file));
            let line = listing.steps[step].line as usize;
            counts[step - first] =
                Live { line, sgprs: most(&sgprs), vgprs: most(&vgprs), agprs: most(&agprs) };
        }
        graph.predecessors(block).for_each(|before| changed[before] |= leaving[before].join(&live));
    });
    counts
}
