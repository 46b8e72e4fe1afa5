//! The blocks of one function, and the ways between them.

use std::ops::Range;

use gfxasm_isa::Flow;

use super::listing::{Listing, Routine};

/// Facts reach everywhere in two sweeps more than loops are deep. Past this many, the rest go unseen.
const MOST_SWEEPS: usize = 64;

/// Blocks are numbered in the order of their addresses. The first is the entry.
pub(crate) struct Graph {
    /// The first step of each block, and then the end of the last.
    starts: Vec<usize>,
    successors: Vec<[Option<u32>; 2]>,
    /// Each edge as its end and its start, sorted, with where those of each block begin.
    edges: Vec<(u32, u32)>,
    first_edges: Vec<u32>,
    /// All blocks. Each comes before its successors, except along the way back of a loop.
    pub order: Vec<u32>,
    /// For each block, when a depth-first search came to it, up to when it left. Its descendants lie within.
    pub visits: Vec<Range<u32>>,
}

impl Graph {
    pub fn new(listing: &Listing, routine: &Routine) -> Graph {
        let steps = &routine.steps;
        let goal = |step: usize| {
            let goal = listing.steps[step].goal.map(|goal| goal as usize);
            goal.filter(|goal| steps.contains(goal) && listing.facts(step).flow != Flow::Call)
        };
        let mut starts = vec![steps.start, steps.end];
        for step in steps.clone().filter(|&step| listing.facts(step).flow != Flow::Next) {
            starts.extend(goal(step).into_iter().chain([step + 1]));
        }
        starts.sort_unstable();
        starts.dedup();

        let block_at = |step: usize| starts.partition_point(|&start| start < step) as u32;
        let (mut successors, mut edges) = (Vec::with_capacity(starts.len()), Vec::new());
        for (block, &end) in (0..).zip(&starts[1..]) {
            let next = (end < steps.end && listing.facts(end - 1).falls_through()).then_some(block + 1);
            let both = [next, goal(end - 1).map(block_at).filter(|&goal| Some(goal) != next)];
            edges.extend(both.into_iter().flatten().map(|successor| (successor, block)));
            successors.push(both);
        }
        edges.sort_unstable();
        let first_edge = |block: u32| edges.partition_point(|edge| edge.0 < block) as u32;
        let first_edges = (0..starts.len() as u32).map(first_edge).collect();
        let mut graph =
            Graph { starts, successors, edges, first_edges, order: Vec::new(), visits: Vec::new() };
        graph.search();
        graph
    }

    pub fn len(&self) -> usize {
        self.successors.len()
    }

    pub fn steps(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.successors[block].into_iter().flatten().map(|successor| successor as usize)
    }

    pub fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        let edges = self.first_edges[block] as usize..self.first_edges[block + 1] as usize;
        self.edges[edges].iter().map(|edge| edge.1 as usize)
    }

    /// Whether some way leads from the entry to it.
    pub fn is_reached(&self, block: usize) -> bool {
        self.visits[block].start < self.visits[0].end
    }

    /// Visits every block, and then again those that a visit has marked as changed, until none is.
    pub fn settle(&self, is_backward: bool, mut visit: impl FnMut(usize, &mut [bool])) {
        let mut changed = vec![true; self.len()];
        for _ in 0..MOST_SWEEPS {
            for at in 0..self.len() {
                let block = self.order[if is_backward { self.len() - 1 - at } else { at }] as usize;
                if std::mem::take(&mut changed[block]) {
                    visit(block, &mut changed);
                }
            }
            if !changed.contains(&true) {
                return;
            }
        }
    }

    fn search(&mut self) {
        const UNSEEN: Range<u32> = 0..0;
        let (mut visits, mut order, mut clock) =
            (vec![UNSEEN; self.len()], Vec::with_capacity(self.len()), 0);
        let mut stack = Vec::new();
        for root in 0..self.len() {
            let mut next = Some(root).filter(|&root| visits[root] == UNSEEN);
            while let Some(block) = next.or(stack.last().copied()) {
                if next.is_some() {
                    visits[block] = clock..clock + 1;
                    clock += 1;
                    stack.push(block);
                }
                next = self.successors(block).filter(|&successor| visits[successor] == UNSEEN).last();
                if next.is_none() {
                    visits[block].end = clock;
                    order.push(block as u32);
                    stack.pop();
                }
            }
        }
        order.reverse();
        (self.order, self.visits) = (order, visits);
    }
}
