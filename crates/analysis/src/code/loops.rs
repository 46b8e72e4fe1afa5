//! The loops of one function, and how they nest.

use super::graph::Graph;

pub(crate) struct Loops {
    /// The header of each loop, with the loop that it lies in. Each comes before that outer one.
    pub all: Vec<(usize, Option<usize>)>,
    /// For each block, the innermost loop that it is part of.
    pub innermost: Vec<Option<usize>>,
}

impl Loops {
    /// A loop is a block that one of its own descendants leads back to, and the descendants on the way there.
    pub fn new(graph: &Graph) -> Loops {
        let mut loops = Loops { all: Vec::new(), innermost: vec![None; graph.len()] };
        // Each block leads to the header of the outermost loop that has been found around it.
        let mut outer = Vec::from_iter(0..graph.len());
        for header in graph.order.iter().rev().map(|&block| block as usize) {
            let is_inside = |block: &usize| graph.visits[header].contains(&graph.visits[*block].start);
            let mut waiting = Vec::from_iter(graph.predecessors(header).filter(is_inside));
            if waiting.is_empty() {
                continue;
            }
            let this = loops.all.len();
            loops.all.push((header, None));
            loops.innermost[header] = Some(this);
            while let Some(block) = waiting.pop() {
                let block = outermost(&mut outer, block);
                if block == header {
                    continue;
                }
                outer[block] = header;
                match loops.innermost[block] {
                    Some(inner) => loops.all[inner].1 = Some(this),
                    None => loops.innermost[block] = Some(this),
                }
                waiting.extend(graph.predecessors(block).filter(is_inside));
            }
        }
        loops
    }
}

fn outermost(outer: &mut [usize], mut block: usize) -> usize {
    while outer[block] != block {
        outer[block] = outer[outer[block]];
        block = outer[block];
    }
    block
}
