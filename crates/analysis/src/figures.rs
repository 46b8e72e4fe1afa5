//! The size, registers and instruction mix of each function and loop.

use std::ops::{Range, RangeInclusive};

use gfxasm_isa::{Group, MIX, Quantity};

use crate::code::{Graph, Listing, Loops, Routine, Slots};
use crate::kernel::{Declared, Kernel};
use crate::occupancy::{Demand, Occupancy};

/// A kernel, a function that is called, or code with no name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its label, or nothing.
    pub name: String,
    /// From its label to its last instruction. They count from zero.
    pub lines: RangeInclusive<usize>,
    /// Those of its own code, without the functions that it calls.
    pub figures: Figures,
    /// What its descriptor asks for, if it is a kernel.
    pub declared: Option<Declared>,
    /// By its descriptor, or else by the registers that it names.
    pub occupancy: Occupancy,
    /// In the order of their first lines, with an outer loop before those in it.
    pub loops: Vec<Loop>,
}

/// A loop of a [`Function`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    /// The label at which each turn starts, or nothing.
    pub label: String,
    /// From its first instruction to its last. They count from zero.
    pub lines: RangeInclusive<usize>,
    /// One for a loop that lies in no other.
    pub depth: u32,
    /// With the loops in it.
    pub figures: Figures,
}

/// What some code is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figures {
    /// In bytes.
    pub size: u32,
    /// A pair counts as one.
    pub instructions: u32,
    /// One more than the highest `s` register that it names.
    pub sgprs: u16,
    /// The same for `v`.
    pub vgprs: u16,
    /// The same for `a`.
    pub agprs: u16,
    uses_vcc: bool,
    mix: [u32; MIX.len()],
}

impl Figures {
    /// The instructions of each unit that has any, such as `vector_alu` or `lds`.
    pub fn mix(&self) -> impl Iterator<Item = (&'static str, u32)> {
        MIX.iter().map(|unit| unit.0).zip(self.mix).filter(|unit| unit.1 > 0)
    }

    /// What people call one of those units.
    #[doc(hidden)]
    pub fn unit_name(unit: &str) -> &str {
        MIX.iter().find(|one| one.0 == unit).map_or(unit, |one| one.2)
    }

    fn add(&mut self, other: &Figures) {
        self.size += other.size;
        self.instructions += other.instructions;
        self.sgprs = self.sgprs.max(other.sgprs);
        self.vgprs = self.vgprs.max(other.vgprs);
        self.agprs = self.agprs.max(other.agprs);
        self.uses_vcc |= other.uses_vcc;
        self.mix.iter_mut().zip(other.mix).for_each(|(own, other)| *own += other);
    }

    fn of(listing: &Listing, steps: Range<usize>, scalars: Slots) -> Figures {
        let mut figures = Figures::default();
        for facts in steps.map(|step| listing.facts(step)) {
            let Some(unit) = MIX.iter().position(|unit| unit.1.meets(facts.sorts)) else { continue };
            figures.mix[unit] += 1;
            figures.instructions += 1;
            figures.size += facts.size();
            for used in listing.uses(facts) {
                match used.group {
                    Group::Sgpr if used.slots.overlaps(scalars) => {
                        figures.sgprs = figures.sgprs.max(used.slots.end)
                    }
                    Group::Vgpr => figures.vgprs = figures.vgprs.max(used.slots.count_to_end()),
                    Group::Agpr => figures.agprs = figures.agprs.max(used.slots.count_to_end()),
                    Group::Vcc => figures.uses_vcc = true,
                    _ => {}
                }
            }
        }
        figures
    }
}

impl Function {
    /// Each figure in which another version differs, by a name for people, with both values.
    #[doc(hidden)]
    pub fn changed_figures(&self, after: &Function) -> Vec<(&'static str, [u64; 2])> {
        let both = self.all_figures().into_iter().zip(after.all_figures());
        both.filter(|(old, new)| old.1 != new.1).map(|(old, new)| (old.0, [old.1, new.1])).collect()
    }

    fn all_figures(&self) -> Vec<(&'static str, u64)> {
        let Figures { size, instructions, sgprs, vgprs, agprs, mix, .. } = self.figures;
        let declared = |figure: fn(Declared) -> u64| self.declared.map_or(0, figure);
        let outermost = self.loops.iter().filter(|one| one.depth == 1);
        let named = [
            ("instructions", instructions.into()),
            ("bytes", size.into()),
            ("VGPRs", vgprs.into()),
            ("AGPRs", agprs.into()),
            ("SGPRs", sgprs.into()),
            ("declared VGPRs", declared(|one| one.vgprs)),
            ("declared SGPRs", declared(|one| one.sgprs)),
            ("bytes of LDS", declared(|one| one.lds_bytes)),
            ("bytes of scratch", declared(|one| one.scratch_bytes)),
            ("occupancy", self.occupancy.waves.into()),
            ("loops", self.loops.len() as u64),
            ("instructions in loops", outermost.map(|one| u64::from(one.figures.instructions)).sum()),
        ];
        let units = MIX.iter().zip(mix).map(|(unit, count)| (unit.2, count.into()));
        named.into_iter().chain(units).collect()
    }

    pub(crate) fn new(
        listing: &Listing,
        routine: &Routine,
        graph: &Graph,
        kernel: Option<&Kernel>,
    ) -> Function {
        let (nest, scalars) = (Loops::new(graph), Slots::file(Group::Sgpr, listing.target));
        let lines =
            |steps: Range<usize>| [steps.start, steps.end - 1].map(|step| listing.steps[step].line as usize);
        let mut loops = Vec::from_iter(nest.all.iter().map(|&(header, _)| {
            let label = listing.label_at(graph.steps(header).start).unwrap_or_default().to_owned();
            let [first, last] = lines(graph.steps(header));
            Loop { label, lines: first..=last, depth: 1, figures: Figures::default() }
        }));
        let mut figures = Figures::default();
        for block in 0..graph.len() {
            let own = Figures::of(listing, graph.steps(block), scalars);
            figures.add(&own);
            nest.innermost[block].into_iter().for_each(|at| loops[at].add(&own, lines(graph.steps(block))));
        }
        let nested = || nest.all.iter().enumerate().filter_map(|(inner, one)| Some((inner, one.1?)));
        for (inner, outer) in nested() {
            let (figures, lines) = (loops[inner].figures, loops[inner].lines.clone());
            loops[outer].add(&figures, [*lines.start(), *lines.end()]);
        }
        nested().rev().for_each(|(inner, outer)| loops[inner].depth = loops[outer].depth + 1);
        loops.sort_by_key(|one| (*one.lines.start(), one.depth));

        let declared = kernel.map(|kernel| kernel.declared);
        let (vgprs, sgprs) =
            declared.map_or_else(|| allocation(listing, &figures), |one| (one.vgprs, one.sgprs));
        Function {
            name: routine.name.clone(),
            lines: routine.line as usize..=lines(routine.steps.clone())[1],
            figures,
            declared,
            occupancy: Demand { target: listing.target, vgprs, sgprs, kernel }.occupancy(),
            loops,
        }
    }
}

impl Loop {
    fn add(&mut self, figures: &Figures, [first, last]: [usize; 2]) {
        self.figures.add(figures);
        self.lines = first.min(*self.lines.start())..=last.max(*self.lines.end());
    }
}

/// The vector and the scalar registers that a descriptor for this code would ask for.
fn allocation(listing: &Listing, figures: &Figures) -> (u64, u64) {
    let quantity = |quantity: Quantity| quantity.on(listing.target.processor);
    let [sgprs, vgprs, agprs] = [figures.sgprs, figures.vgprs, figures.agprs].map(u64::from);
    let vectors = match quantity(Quantity::AccumulatorBlock) {
        block @ 1.. if agprs > 0 => vgprs.next_multiple_of(block) + agprs,
        _ => vgprs.max(agprs),
    };
    let for_vcc = if figures.uses_vcc { quantity(Quantity::ReservedVcc) } else { 0 };
    (vectors, sgprs + for_vcc.max(quantity(Quantity::ReservedAlways)))
}
