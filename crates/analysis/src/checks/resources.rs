//! Holds a kernel's code against its descriptor, and finds code that runs off its end.

use gfxasm_codec::diagnostic::{Diagnostic, Kind, Severity, counted, excerpt};
use gfxasm_isa::{Flow, Group, KERNEL_DESCRIPTOR, KernelRole, Sort};

use crate::code::{Facts, Graph, Listing, RegisterSet, Routine, Slots, Use};
use crate::kernel::Kernel;

/// For each file of registers, the first use of one that the kernel does not have.
pub(super) fn registers(listing: &Listing, routine: &Routine, kernel: &Kernel) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (group, count, role) in kernel.allowances() {
        let file = Slots::file(group, listing.target);
        let is_beyond = |used: &&Use| used.slots.overlaps(file) && used.slots.end > file.first(count).end;
        let mut beyond = routine.steps.clone().flat_map(|step| {
            listing.uses(listing.facts(step)).iter().filter(is_beyond).map(move |used| (step, used.slots))
        });
        let Some((step, slots)) = beyond.next() else { continue };
        let needed = u64::from(beyond.fold(slots.end, |end, later| end.max(later.1.end)) - file.start);
        let noun = [(Group::Sgpr, "SGPR"), (Group::Vgpr, "VGPR"), (Group::Agpr, "AGPR")];
        let noun = noun.iter().find(|one| one.0 == group).map_or("", |one| one.1);
        let (name, has) = (slots.name(listing.target), counted(count, noun));
        let message = format!("{name} lies beyond the {has} that `{}` declares", excerpt(&routine.name));
        let help = format!("the code needs {needed}; raise {}", directive(listing, role));
        found.push(*Diagnostic::warning(Kind::Resource, listing.steps[step].span, message).with_help(help));
    }
    if !kernel.reserves_vcc {
        let names_vcc =
            |&step: &usize| listing.uses(listing.facts(step)).iter().any(|used| used.group == Group::Vcc);
        found.extend(routine.steps.clone().find(names_vcc).map(|step| {
            let message = format!("`{}` reserves no registers for vcc", excerpt(&routine.name));
            let help = format!("set {} to 1", directive(listing, KernelRole::ReserveVcc));
            *Diagnostic::warning(Kind::Resource, listing.steps[step].span, message).with_help(help)
        }));
    }
    found
}

/// The first access whose offset alone takes it past the kernel's LDS. The rest of an address is not known.
pub(super) fn lds(listing: &Listing, routine: &Routine, kernel: &Kernel) -> Option<Diagnostic> {
    let size = kernel.declared.lds_bytes;
    let offset = |facts: &Facts| {
        let instruction = facts.instruction.filter(|_| facts.sorts.contains(Sort::LdsAccess))?;
        let offset = instruction.syntax().modifiers.iter().find(|modifier| modifier.name == "offset");
        Some(offset.map_or(0, |offset| u64::from(offset.field.get(&instruction.words))))
    };
    let mut offsets = routine.steps.clone().filter_map(|step| Some((step, offset(listing.facts(step))?)));
    let (step, offset) = offsets.find(|&(_, offset)| offset >= size).filter(|_| !kernel.gets_more_lds)?;
    let message = match size {
        0 => format!("this uses LDS, and `{}` declares none", excerpt(&routine.name)),
        _ => format!(
            "offset {offset} lies beyond the {size} bytes of LDS that `{}` declares",
            excerpt(&routine.name)
        ),
    };
    // A compiler counts all LDS that it knows of, so the launch is meant to add the rest.
    let severity = if kernel.is_compiled && size == 0 { Severity::Note } else { Severity::Warning };
    let help = format!("raise {}, unless the launch adds LDS", directive(listing, KernelRole::Lds));
    Some(*Diagnostic::new(severity, Kind::Resource, listing.steps[step].span, message).with_help(help))
}

/// The reads of registers that the launch does not fill, and that no way from the entry writes.
pub(super) fn unwritten(listing: &Listing, graph: &Graph, kernel: &Kernel) -> Vec<Diagnostic> {
    let write = |facts: &Facts, written: &mut RegisterSet| match facts.is_opaque()
        || facts.sorts.contains(Sort::Indexing)
    {
        true => *written = RegisterSet::ALL,
        false => {
            listing.uses(facts).iter().filter(|used| used.writes).for_each(|used| written.insert(used.slots))
        }
    };
    // A block that no known way reaches may be the goal of an indirect jump.
    let start = |block| if graph.is_reached(block) { kernel.filled } else { RegisterSet::ALL };
    let mut arriving = Vec::from_iter((0..graph.len()).map(start));
    graph.settle(false, |block, changed| {
        let mut written = arriving[block];
        graph.steps(block).for_each(|step| write(listing.facts(step), &mut written));
        graph
            .successors(block)
            .for_each(|successor| changed[successor] |= arriving[successor].join(&written));
    });

    let (mut found, mut reported) = (Vec::new(), RegisterSet::default());
    for (block, mut written) in arriving.into_iter().enumerate() {
        for step in graph.steps(block) {
            let facts = listing.facts(step);
            for used in listing.uses(facts).iter().filter(|used| used.reads && !written.meets(used.slots)) {
                if !reported.meets(used.slots) {
                    reported.insert(used.slots);
                    let message =
                        format!("{} is read before anything has written it", used.slots.name(listing.target));
                    let help = "the kernel's descriptor does not have it filled, so it holds what an earlier wave left";
                    found.push(
                        *Diagnostic::warning(Kind::Unwritten, listing.steps[step].span, message)
                            .with_help(help),
                    );
                }
            }
            write(facts, &mut written);
        }
    }
    found
}

/// A call or a trap at the end may be one that never returns.
pub(super) fn open_end(listing: &Listing, routine: &Routine, graph: &Graph) -> Option<Diagnostic> {
    let last = routine.steps.end - 1;
    let facts = listing.facts(last);
    let is_open = matches!(facts.flow, Flow::Next | Flow::Conditional) && !facts.is_opaque();
    (is_open && graph.is_reached(graph.len() - 1)).then(|| {
        let message = format!("`{}` runs off its end", excerpt(&routine.name));
        let help = "the wave would go on with whatever follows in memory; end it, or return";
        *Diagnostic::warning(Kind::Flow, listing.steps[last].span, message).with_help(help)
    })
}

fn directive(listing: &Listing, role: KernelRole) -> String {
    let field = KERNEL_DESCRIPTOR.by_role(role, listing.target.processor);
    format!("`{}{}`", KERNEL_DESCRIPTOR.prefix, field.map_or("", |field| field.name))
}
