//! Gives each branch a lane in the gutter, so that arrows which share lines lie side by side.

use std::collections::BTreeMap;

use gfxasm_analysis::Branch;
use serde::Serialize;
use tsify::Tsify;

/// More would take too much of a phone's width.
const LANES: usize = 6;

/// The branches to one line from above it, or those from below.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Arrow {
    first: usize,
    last: usize,
    goal: usize,
    /// In order.
    sources: Vec<usize>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Arrows {
    /// From the text outwards. The arrows of a lane are in order, and share no line.
    lanes: Vec<Vec<Arrow>>,
    /// The lines from and to which those branches go that found no room, in order.
    others: Vec<(usize, usize)>,
}

impl Arrows {
    /// Loops are placed first, since they say the most, and short arrows before long ones.
    pub fn new(branches: impl Iterator<Item = Branch>) -> Arrows {
        let mut sources: BTreeMap<(bool, usize), Vec<usize>> = BTreeMap::new();
        for Branch { from, to, .. } in branches.filter(|branch| branch.from != branch.to) {
            sources.entry((from < to, to)).or_default().push(from);
        }
        let mut arrows = Vec::from_iter(sources.into_iter().map(|((_, goal), mut sources)| {
            sources.sort_unstable();
            sources.dedup();
            Arrow { first: sources[0].min(goal), last: sources[sources.len() - 1].max(goal), goal, sources }
        }));
        arrows.sort_by_key(|arrow| (arrow.goal == arrow.last, arrow.last - arrow.first));

        let (mut lanes, mut others) = ([const { BTreeMap::<usize, Arrow>::new() }; LANES], Vec::new());
        for arrow in arrows {
            let has_room = |lane: &&mut BTreeMap<usize, Arrow>| {
                lane.range(..=arrow.last).next_back().is_none_or(|(_, above)| above.last < arrow.first)
            };
            match lanes.iter_mut().find(has_room) {
                Some(lane) => _ = lane.insert(arrow.first, arrow),
                None => others.extend(arrow.sources.iter().map(|&from| (from, arrow.goal))),
            }
        }
        others.sort_unstable();
        let used = lanes.into_iter().filter(|lane| !lane.is_empty());
        Arrows { lanes: used.map(|lane| lane.into_values().collect()).collect(), others }
    }
}

#[test]
fn arrows_that_share_lines_get_lanes_of_their_own() {
    let of = |pairs: &[(usize, usize)]| {
        Arrows::new(pairs.iter().map(|&(from, to)| Branch { from, to, is_conditional: true }))
    };
    let ends = |lane: &Vec<Arrow>| Vec::from_iter(lane.iter().map(|arrow| (arrow.first, arrow.last)));
    let nested = of(&[(0, 20), (1, 20), (9, 2), (6, 4), (12, 10)]);
    assert_eq!(
        Vec::from_iter(nested.lanes.iter().map(ends)),
        [vec![(4, 6), (10, 12)], vec![(2, 9)], vec![(0, 20)]]
    );
    assert_eq!(nested.lanes[2][0].sources, [0, 1]);

    let crowded = of(&Vec::from_iter((0..=LANES).map(|at| (at, 100 - at))));
    assert_eq!((crowded.lanes.len(), crowded.others), (LANES, vec![(0, 100)]));
}
