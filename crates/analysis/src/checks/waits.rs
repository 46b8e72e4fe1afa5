//! Follows each counter through a function, and finds the registers that are used too early.

use gfxasm_codec::Target;
use gfxasm_codec::translate::largest_count;
use gfxasm_isa::{Counter, QUEUES, Queue, Sort, WAITING_MODIFIERS};

use crate::code::{Facts, Graph, Listing, Slots, Use};

/// More than any program has under way. It keeps the work for each instruction bounded.
const MOST_PENDING: usize = 512;

/// An instruction that needs a wait before it.
pub(crate) struct MissingWait {
    pub step: usize,
    pub used: Use,
    /// The instruction that may still be under way, and the registers that the two share.
    pub cause: usize,
    pub slots: Slots,
    /// The cause has yet to read those registers, and not to write them.
    pub is_unread: bool,
    /// The weakest wait that is enough.
    pub limits: Vec<(Counter, u32)>,
}

/// The members of one queue that one counter counts.
struct Line {
    queue: &'static Queue,
    counter: Counter,
    /// The count that waits for nothing.
    largest: u8,
}

/// Registers that an instruction may still be at work on.
#[derive(Clone, Copy)]
struct Pending {
    slots: Slots,
    line: u8,
    /// How many are sure to be behind it in its line. A count that is no higher proves that it has finished.
    behind: u8,
    is_unread: bool,
    step: u32,
}

pub(crate) struct Waits<'a> {
    listing: &'a Listing,
    lines: Vec<Line>,
}

impl<'a> Waits<'a> {
    pub fn new(listing: &'a Listing) -> Waits<'a> {
        Waits { listing, lines: lines(listing.target) }
    }

    /// Nothing is under way at the entry, or after a call. A missing wait counts as made for what follows.
    pub fn check(&self, graph: &Graph) -> Vec<MissingWait> {
        let mut arriving: Vec<Vec<Pending>> = vec![Vec::new(); graph.len()];
        let mut found: Vec<Vec<MissingWait>> = std::iter::repeat_with(Vec::new).take(graph.len()).collect();
        let mut pending = Vec::new();
        graph.settle(false, |block, changed| {
            pending.clone_from(&arriving[block]);
            found[block].clear();
            found[block].extend(graph.steps(block).filter_map(|step| self.pass(step, &mut pending)));
            for successor in graph.successors(block) {
                changed[successor] |= join(&mut arriving[successor], &pending);
            }
        });
        found.into_iter().flatten().collect()
    }

    fn pass(&self, step: usize, pending: &mut Vec<Pending>) -> Option<MissingWait> {
        let (facts, mut missing) = (self.listing.facts(step), None);
        if !pending.is_empty() {
            self.own_waits(facts, pending);
            missing = self.missing_wait(step, pending);
            for &(counter, limit) in missing.iter().flat_map(|missing| &missing.limits) {
                self.wait(counter, limit, pending);
            }
            if facts.is_opaque() {
                pending.clear();
            }
        }
        if facts.counts != 0 {
            self.issue(step, pending);
        }
        missing
    }

    fn own_waits(&self, facts: &Facts, pending: &mut Vec<Pending>) {
        let Some(targeted) = self.listing.targeted(facts) else { return };
        if facts.sorts.contains(Sort::IdleWait) {
            pending.clear();
        } else if facts.sorts.contains(Sort::Wait) {
            // A count in a register may be enough, so it gets the benefit of the doubt.
            targeted
                .waits()
                .iter()
                .for_each(|wait| self.wait(wait.counter, wait.limit.unwrap_or(0), pending));
        }
        for &(name, counter) in &WAITING_MODIFIERS {
            if pending.iter().any(|one| self.lines[usize::from(one.line)].counter == counter)
                && let Some(field) = targeted.instruction.syntax().format.field(name)
            {
                self.wait(counter, field.get(&targeted.instruction.words), pending);
            }
        }
    }

    fn wait(&self, counter: Counter, limit: u32, pending: &mut Vec<Pending>) {
        pending.retain(|one| {
            let is_done =
                self.lines[usize::from(one.line)].counter == counter && limit <= u32::from(one.behind);
            // What has finished altogether has read its data, too.
            let is_over =
                one.is_unread && limit == 0 && raises(self.listing.facts(one.step as usize), counter);
            !is_done && !is_over
        });
    }

    fn missing_wait(&self, step: usize, pending: &[Pending]) -> Option<MissingWait> {
        let (facts, mut missing) = (self.listing.facts(step), None::<MissingWait>);
        // Results come first among the operands, and a read is the plainer mistake to name.
        for used in self.listing.uses(facts).iter().rev() {
            for one in pending.iter().filter(|one| one.slots.overlaps(used.slots)) {
                let line = &self.lines[usize::from(one.line)];
                let is_in_turn =
                    line.queue.writes_in_order && self.lines_of(facts).any(|own| own == one.line);
                let clashes = match one.is_unread {
                    true => used.writes,
                    false => used.reads || (used.writes && !is_in_turn),
                };
                if !clashes {
                    continue;
                }
                let (cause, slots) = (one.step as usize, one.slots.shared_with(used.slots));
                let (is_unread, limit) = (one.is_unread, u32::from(one.behind));
                let missing = missing.get_or_insert_with(|| MissingWait {
                    step,
                    used: *used,
                    cause,
                    slots,
                    is_unread,
                    limits: Vec::new(),
                });
                match missing.limits.iter_mut().find(|known| known.0 == line.counter) {
                    // The cause that is named is the one that decides the count.
                    Some(known) if limit < known.1 => {
                        known.1 = limit;
                        (missing.used, missing.cause, missing.slots, missing.is_unread) =
                            (*used, cause, slots, is_unread);
                    }
                    Some(_) => {}
                    None => missing.limits.push((line.counter, limit)),
                }
            }
        }
        missing
    }

    fn issue(&self, step: usize, pending: &mut Vec<Pending>) {
        let facts = self.listing.facts(step);
        for place in self.lines_of(facts) {
            let Line { queue, largest, .. } = self.lines[usize::from(place)];
            if queue.is_ordered {
                pending.retain_mut(|one| {
                    let behind = one.behind + u8::from(one.line == place);
                    one.behind = if one.line == place { behind.min(largest - 1) } else { behind };
                    !(one.line == place && queue.is_bounded && behind == largest)
                });
            }
            let is_unread = !queue.guards.is_empty();
            let is_held = |used: &&Use| {
                facts
                    .operand_name(used)
                    .is_some_and(|name| if is_unread { queue.guards.contains(&name) } else { used.writes })
            };
            for used in self.listing.uses(facts).iter().filter(is_held).filter(|_| !queue.is_optional) {
                let new = Pending { slots: used.slots, line: place, behind: 0, is_unread, step: step as u32 };
                pending.retain(|one| !one.is_like(&new));
                add(pending, new);
            }
        }
    }

    /// For each counter that an instruction raises, the line that it joins.
    fn lines_of(&self, facts: &Facts) -> impl Iterator<Item = u8> {
        let mut left = facts.counts;
        (0..).zip(&self.lines).filter_map(move |(place, Line { queue, counter, .. })| {
            let joins =
                left >> *counter as u8 & 1 != 0 && (queue.sorts.0 == 0 || queue.sorts.meets(facts.sorts));
            left &= !(u16::from(joins) << *counter as u8);
            joins.then_some(place)
        })
    }
}

impl Pending {
    fn is_like(&self, other: &Pending) -> bool {
        (self.slots, self.line) == (other.slots, other.line)
    }
}

fn lines(target: Target) -> Vec<Line> {
    let queues = QUEUES.iter().filter(|queue| queue.processors.contains(target.processor));
    let of_queue = |queue: &'static Queue| {
        let line =
            move |&counter| Some(Line { queue, counter, largest: largest_count(counter, target)? as u8 });
        queue.counters.iter().filter_map(line)
    };
    queues.flat_map(of_queue).collect()
}

fn raises(facts: &Facts, counter: Counter) -> bool {
    facts.counts >> counter as u8 & 1 != 0
}

fn add(pending: &mut Vec<Pending>, new: Pending) -> bool {
    let has_room = pending.len() < MOST_PENDING;
    pending.extend(has_room.then_some(new));
    has_room
}

/// Adds what another way brings, and returns whether that makes anything worse.
fn join(known: &mut Vec<Pending>, arriving: &[Pending]) -> bool {
    if known.is_empty() {
        known.extend_from_slice(arriving);
        return !arriving.is_empty();
    }
    let mut is_worse = false;
    for new in arriving {
        match known.iter_mut().find(|one| one.is_like(new)) {
            Some(one) if new.behind < one.behind => (*one, is_worse) = (*new, true),
            Some(_) => {}
            None => is_worse |= add(known, *new),
        }
    }
    is_worse
}
