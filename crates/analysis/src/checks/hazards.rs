//! Looks back from each instruction, along every way to it, for one that it follows too closely.

use foldhash::HashMap;
use gfxasm_isa::{Group, HAZARDS, Hazard, Party, Proviso, SORTS, Sort, VECTOR_CODE};

use crate::code::{Facts, Graph, Listing, Slots, Use};

/// No hazard needs more wait states. One that only an instruction ends is followed this far.
const FARTHEST: usize = 32;
/// The instructions that one look back passes, on all its ways together.
const MOST_PASSED: u32 = 512;
const PAIRS: usize = VECTOR_CODE as usize / 2;

/// Two instructions that are too close.
#[derive(Clone, Copy)]
pub(crate) struct Clash {
    pub hazard: &'static Hazard,
    pub first: usize,
    pub second: usize,
    /// The registers that they share, with what the first and the second does to them.
    pub link: Option<(Slots, Use, Use)>,
    /// The wait states that it needs and that it has. Both are zero if only an instruction ends the hazard.
    pub needs: u8,
    pub has: u8,
}

/// A bit for each of the target's hazards.
type Bits = u64;

/// The hazards in which an instruction may be the first or the second, and those that it ends.
#[derive(Clone, Copy, Default)]
struct Roles {
    first: Bits,
    second: Bits,
    ends: Bits,
}

pub(crate) struct Hazards<'a> {
    listing: &'a Listing,
    /// Each with the wait states that it needs, by passes.
    hazards: Vec<(&'static Hazard, Option<[u8; 4]>)>,
    /// For each different instruction.
    roles: Vec<Roles>,
    /// Those that are still open after so many wait states.
    open_after: [Bits; FARTHEST],
}

/// One function's look back, from one instruction after the other.
struct Search<'a> {
    hazards: &'a Hazards<'a>,
    graph: &'a Graph,
    /// By step of the function, what the fixes so far put before it: wait states, and the ends of hazards.
    fixes: Vec<(u8, Bits)>,
    /// For each pair of scalar registers, the step at which the vector ALU first read from it on the way here.
    read_pairs: [usize; PAIRS],
    second: usize,
    /// The steps between the one in hand and the second.
    between: Vec<usize>,
    passed: u32,
    found: Vec<Clash>,
}

impl<'a> Hazards<'a> {
    pub fn new(listing: &'a Listing) -> Hazards<'a> {
        let processor = listing.target.processor;
        let hazards = HAZARDS.iter().filter(|hazard| hazard.processors.contains(processor));
        let hazards = Vec::from_iter(hazards.map(|hazard| (hazard, hazard.needs_on(processor))));
        let mut all = Hazards { listing, hazards, roles: Vec::new(), open_after: [0; FARTHEST] };
        all.open_after = std::array::from_fn(|states| {
            all.bits(|hazard, needs| {
                hazard.counting.is_some()
                    || needs.is_none_or(|needs| needs.iter().any(|&needs| states < needs.into()))
            })
        });
        // Roles follow from an instruction's sorts, and from the groups of registers that it reads and writes.
        let mut known = HashMap::default();
        let roles = listing.all_facts().iter().map(|facts| {
            let uses = listing.uses(facts);
            let bits =
                |used: &Use| (u64::from(used.reads) | u64::from(used.writes) << 1) << (2 * used.group as u8);
            let touched = uses
                .iter()
                .fold(0, |touched, used| touched | bits(used) << (32 * used.operand.is_some() as u8));
            *known.entry((facts.sorts, touched)).or_insert_with(|| all.roles_of(facts, uses))
        });
        all.roles = roles.collect();
        all
    }

    /// A missing wait state counts as given for what follows.
    pub fn check(&self, graph: &Graph) -> Vec<Clash> {
        let steps = graph.steps(0).start..graph.steps(graph.len() - 1).end;
        let possible = steps.clone().fold(0, |possible, step| possible | self.roles(step).first);
        let needs_pairs = self.hazards.iter().any(|one| one.0.proviso == Some(Proviso::PairWasRead));
        let mut search = Search {
            hazards: self,
            graph,
            fixes: vec![(0, 0); steps.len()],
            read_pairs: [usize::MAX; PAIRS],
            second: 0,
            between: Vec::new(),
            passed: 0,
            found: Vec::new(),
        };
        let mut clashes = Vec::new();
        for block in 0..graph.len() {
            for step in graph.steps(block) {
                let open = self.roles(step).second & possible;
                if open != 0 {
                    search.start(step, block, open, &mut clashes);
                }
                if needs_pairs {
                    search.note_pairs(step);
                }
            }
        }
        clashes
    }

    fn roles(&self, step: usize) -> Roles {
        self.roles[self.listing.steps[step].facts as usize]
    }

    fn bits(&self, holds: impl Fn(&Hazard, Option<[u8; 4]>) -> bool) -> Bits {
        self.hazards
            .iter()
            .rev()
            .fold(0, |bits, &(hazard, needs)| bits << 1 | Bits::from(holds(hazard, needs)))
    }

    /// Which operands hold the registers is left for later.
    fn roles_of(&self, facts: &Facts, uses: &[Use]) -> Roles {
        let is_among = |parties: &[Party]| {
            self.parties(parties, facts)
                .any(|party| !party.has_registers() || uses.iter().any(|used| fits(party, used)))
        };
        Roles {
            first: self.bits(|hazard, _| is_among(hazard.first)),
            second: self.bits(|hazard, _| is_among(hazard.second)),
            ends: if facts.is_opaque() { !0 } else { self.bits(|hazard, _| is_among(hazard.until)) },
        }
    }

    fn parties<'p>(&self, parties: &'p [Party], facts: &Facts) -> impl Iterator<Item = &'p Party> {
        let (processor, sorts) = (self.listing.target.processor, facts.sorts);
        parties.iter().filter(move |party| party.admits(sorts) && party.processors.contains(processor))
    }

    /// Whether the registers are those of one of the parties.
    fn concerns(&self, parties: &[Party], facts: &Facts, used: &Use) -> bool {
        let is_in =
            |party: &Party| facts.operand_name(used).is_some_and(|name| party.operands.contains(&name));
        self.parties(parties, facts)
            .any(|party| fits(party, used) && (party.operands.is_empty() || is_in(party)))
    }
}

impl Search<'_> {
    /// Of the hazards that wait states end, only the one that lacks the most is reported.
    fn start(&mut self, second: usize, block: usize, open: Bits, clashes: &mut Vec<Clash>) {
        (self.second, self.passed) = (second, 0);
        self.look_back(second, block, open, 0);
        if self.found.is_empty() {
            return;
        }
        self.found.sort_by_key(|clash| (clash.hazard.fix, std::cmp::Reverse(clash.needs - clash.has)));
        self.found.dedup_by_key(|clash| clash.hazard.fix);
        let fix = &mut self.fixes[second - self.graph.steps(0).start];
        for clash in self.found.drain(..) {
            match clash.hazard.fix {
                "" => fix.0 = clash.needs - clash.has,
                text => fix.1 |= self.hazards.bits(|hazard, _| hazard.fix == text),
            }
            clashes.push(clash);
        }
    }

    /// `states` lie between `step`, which is in `block`, and the second instruction.
    fn look_back(&mut self, mut step: usize, block: usize, mut open: Bits, mut states: usize) {
        let (depth, start) = (self.between.len(), self.graph.steps(block).start);
        while open != 0 && self.passed < MOST_PASSED {
            let (given, ended) = self.fixes[step - self.graph.steps(0).start];
            (states, open) = (states + usize::from(given), open & !ended);
            if step == start {
                for before in self.graph.predecessors(block) {
                    let (last, mut states) = (self.graph.steps(before).end - 1, states);
                    let open = self.pass(last, open, &mut states);
                    self.look_back(last, before, open, states);
                    self.between.pop();
                    if self.passed >= MOST_PASSED {
                        break;
                    }
                }
                break;
            }
            step -= 1;
            open = self.pass(step, open, &mut states);
        }
        self.between.truncate(depth);
    }

    /// Tries a step as the first instruction, and returns the hazards that are open beyond it.
    fn pass(&mut self, step: usize, open: Bits, states: &mut usize) -> Bits {
        let open_after = |states: usize| self.hazards.open_after.get(states).copied().unwrap_or(0);
        let (roles, beyond) =
            (self.hazards.roles(step), *states + usize::from(self.hazards.listing.facts(step).states));
        let (mut tried, open) =
            (open & open_after(*states) & roles.first, open & open_after(beyond) & !roles.ends);
        while tried != 0 {
            self.found.extend(self.clash(tried.trailing_zeros() as usize, step, *states));
            tried &= tried - 1;
        }
        (*states, self.passed) = (beyond, self.passed + 1);
        self.between.push(step);
        open
    }

    fn clash(&self, index: usize, first: usize, states: usize) -> Option<Clash> {
        let (listing, (hazard, needs)) = (self.hazards.listing, self.hazards.hazards[index]);
        let (earlier, later) = (listing.facts(first), listing.facts(self.second));
        let is_linked = hazard.first[0].has_registers() && hazard.second[0].has_registers();
        let link = if is_linked { Some(self.link(hazard, first)?) } else { None };
        let operation = |facts: &Facts| facts.instruction.map(|one| std::ptr::from_ref(one.form.operation()));
        let register = |facts: &Facts| listing.targeted(facts)?.part("register");
        let holds = match hazard.proviso {
            Some(Proviso::SameOperation) => operation(earlier) == operation(later),
            Some(Proviso::OtherOperation) => operation(earlier) != operation(later),
            Some(Proviso::SameHardwareRegister) => register(earlier) == register(later),
            _ => true,
        };
        let clash = Clash { hazard, first, second: self.second, link, needs: 0, has: 0 };
        let Some(needs) = needs.map(|needs| needs[passes(earlier).ilog2() as usize - 1]) else {
            return holds.then_some(clash);
        };
        let counted =
            |sort| self.between.iter().filter(|&&step| listing.facts(step).sorts.contains(sort)).count();
        let has = hazard.counting.map_or(states, counted);
        (holds && has < needs.into()).then_some(Clash { needs, has: has as u8, ..clash })
    }

    fn link(&self, hazard: &Hazard, first: usize) -> Option<(Slots, Use, Use)> {
        let (hazards, listing) = (self.hazards, self.hazards.listing);
        let (earlier, later) = (listing.facts(first), listing.facts(self.second));
        let was_read = |slots: Slots| slots.each().any(|slot| self.read_pairs[slot / 2] <= first);
        listing.uses(earlier).iter().filter(|one| hazard.first.iter().any(|party| fits(party, one))).find_map(
            |one| {
                let is_link = |other: &&Use| {
                    one.overlaps(other)
                        && hazards.concerns(hazard.second, later, other)
                        && hazards.concerns(hazard.first, earlier, one)
                        && !(one.writes && self.is_written_again(hazard, one.slots.shared_with(other.slots)))
                        && match hazard.proviso {
                            Some(Proviso::Exactly) => one.slots == other.slots,
                            Some(Proviso::Partly) => one.slots != other.slots,
                            Some(Proviso::PairWasRead) => was_read(one.slots.shared_with(other.slots)),
                            _ => true,
                        }
                };
                listing
                    .uses(later)
                    .iter()
                    .find(is_link)
                    .map(|other| (one.slots.shared_with(other.slots), *one, *other))
            },
        )
    }

    /// Whether an instruction on the way takes the first one's place in the hazard, by writing those registers.
    fn is_written_again(&self, hazard: &Hazard, slots: Slots) -> bool {
        self.between.iter().map(|&step| self.hazards.listing.facts(step)).any(|facts| {
            let covers = |used: &&Use| used.writes && !used.merges && used.slots.shared_with(slots) == slots;
            let mut writes = self.hazards.listing.uses(facts).iter().filter(covers);
            writes.any(|used| self.hazards.concerns(hazard.first, facts, used))
        })
    }

    /// Only the way that the text takes is followed, so a read that is missed costs a warning and never makes one.
    fn note_pairs(&mut self, step: usize) {
        let facts = self.hazards.listing.facts(step);
        if !facts.falls_through() {
            self.read_pairs.fill(usize::MAX);
        } else if facts.sorts.contains(Sort::Valu) {
            let scalars = self.hazards.listing.uses(facts).iter();
            for Use { slots, .. } in
                scalars.filter(|used| used.reads && matches!(used.group, Group::Sgpr | Group::Vcc))
            {
                slots.each().for_each(|slot| self.read_pairs[slot / 2] = self.read_pairs[slot / 2].min(step));
            }
        }
    }
}

#[inline]
fn fits(party: &Party, used: &Use) -> bool {
    ((party.reads && used.reads) || (party.writes && used.writes))
        && party.groups.contains(used.group)
        && (!party.is_named || used.operand.is_some())
}

/// An instruction that is no matrix product counts as the shortest.
fn passes(facts: &Facts) -> u8 {
    SORTS
        .iter()
        .filter(|one| one.passes > 0 && facts.sorts.contains(one.sort))
        .map(|one| one.passes)
        .max()
        .unwrap_or(2)
}

#[test]
fn the_tables_fit_the_search() {
    for target in gfxasm_codec::Target::all() {
        let hazards = HAZARDS.iter().filter(|hazard| hazard.processors.contains(target.processor));
        assert!(hazards.count() <= Bits::BITS as usize);
    }
    for hazard in &HAZARDS {
        assert!(hazard.needs.iter().flat_map(|needs| needs.0).all(|needs| usize::from(needs) < FARTHEST));
        assert!(hazard.until.iter().all(|party| party.operands.is_empty()), "{}", hazard.name);
    }
}
