//! A page for each hazard, and the hazards in which an operation may take part.

use gfxasm_codec::availability::names;
use gfxasm_codec::diagnostic::listed;
use gfxasm_codec::target::Target;
use gfxasm_isa::{Group, HAZARDS, Hazard, Operation, Party, Proviso, SORT_CASES, SORTS, Sort, Sorts};

use super::lookup::{covers, scope};
use super::page::Page;
use super::section::Section;

pub(super) static SECTION: Section = Section {
    path: "hazards",
    kind: "hazard",
    title: "Hazards",
    summary: "Pairs of instructions that software must keep apart with wait states, because the hardware does not.",
    topics: &[],
    overview,
    member: |name, _| HAZARDS.iter().find(|hazard| hazard.name == name).map(member),
};

/// Nearly every instruction is of one of these, so they would put the same list on every entry.
const COMMON: [Sort; 4] = [Sort::Valu, Sort::Salu, Sort::Vmem, Sort::Ds];

/// Links to the hazards that name the operation's own sort.
pub(super) fn add_links(page: &mut Page, operation: &'static Operation) {
    let mut sorts = Sorts::default();
    for (bit, case) in SORT_CASES.iter().enumerate() {
        let holds = operation.cases >> bit & 1 != 0 && case.when.is_empty() && case.unless.is_empty();
        if holds && !COMMON.contains(&case.sort) {
            sorts.insert(case.sort);
        }
    }
    let is_party =
        |party: &Party| party.admits(sorts) && !(party.processors & operation.processors()).is_empty();
    page.heading("Hazards");
    for hazard in HAZARDS.iter().filter(|hazard| hazard.first.iter().chain(hazard.second).any(is_party)) {
        page.link(&link(hazard));
    }
}

fn overview(page: &mut Page, target: Option<Target>) {
    page.paragraph(
        "Each instruction between the two is one wait state, and `s_nop N` is N + 1. \
         The editor and `gfxasm check` look for all of these.",
    );
    page.table_head(&["Rule", "Processors", "Wait states"]);
    for hazard in HAZARDS.iter().filter(|hazard| !(hazard.processors & scope(target)).is_empty()) {
        let needs = if hazard.fix.is_empty() { needs(hazard) } else { format!("`{}`", hazard.fix) };
        page.row(&[&link(hazard), &names(hazard.processors), &needs]);
    }
}

fn member(hazard: &'static Hazard) -> Page {
    let mut page = Page::new(&format!("`{}`", hazard.name), hazard.reason);
    page.fact("Processors", &names(hazard.processors));
    page.fact("First", &parties(hazard, hazard.first, false));
    page.fact("Second", &parties(hazard, hazard.second, hazard.first[0].has_registers()));
    hazard.proviso.into_iter().for_each(|proviso| page.fact("Only where", wording(proviso)));
    match hazard.counting {
        Some(sort) => {
            page.fact("Needs between", &format!("{}, each {}", needs(hazard), SORTS[sort as usize].noun))
        }
        None if !hazard.needs.is_empty() => page.fact("Wait states", &needs(hazard)),
        None => {}
    }
    if !hazard.until.is_empty() {
        page.fact("Ended by", &parties(hazard, hazard.until, false));
    }
    page.fact(
        "Fix",
        &format!("`{}`", if hazard.fix.is_empty() { gfxasm_isa::WAIT_STATE_STEP.name } else { hazard.fix }),
    );
    page.fact("Source", hazard.source);
    page
}

fn link(hazard: &Hazard) -> String {
    SECTION.link(&format!("`{}`", hazard.name), hazard.name)
}

fn needs(hazard: &Hazard) -> String {
    let each = hazard.needs.iter().map(|&(needs, processors)| {
        let by_passes = (1..).zip(needs).filter(|one| one.1 > 0);
        let by_passes = by_passes.map(|(power, states)| format!("{states} after {} passes", 1 << power));
        let text = if needs == [needs[0]; 4] { needs[0].to_string() } else { listed(by_passes, "and") };
        if covers(processors, hazard.processors) { text } else { format!("{text} on {}", names(processors)) }
    });
    Vec::from_iter(each).join("; ")
}

fn parties(hazard: &Hazard, parties: &[Party], shares: bool) -> String {
    let nouns =
        |sorts: Sorts| listed(SORTS.iter().filter(|one| sorts.contains(one.sort)).map(|one| one.noun), "or");
    let each = parties.iter().map(|party| {
        let mut text = nouns(party.sorts);
        if party.except != Sorts::default() {
            text += &format!(", other than {},", nouns(party.except));
        }
        if party.has_registers() {
            let verbs = [(party.reads, "reads"), (party.writes, "writes")].into_iter().filter(|verb| verb.0);
            let groups = [
                (Group::Vgpr, "a VGPR"),
                (Group::Agpr, "an AGPR"),
                (Group::Sgpr, "an SGPR"),
                (Group::Vcc, "`vcc`"),
                (Group::Exec, "`exec`"),
                (Group::M0, "`m0`"),
            ];
            let groups =
                groups.into_iter().filter(|group| party.groups.contains(group.0)).map(|group| group.1);
            text += &format!(" that {} {}", listed(verbs.map(|verb| verb.1), "or"), listed(groups, "or"));
            text += if shares { " of the first's" } else { "" };
            text += if party.is_named { ", by name" } else { "" };
        }
        if !party.operands.is_empty() {
            text += &format!(", as `{}`", party.operands.join("` or `"));
        }
        let text = text.trim_end_matches(',');
        if covers(party.processors, hazard.processors) {
            text.to_owned()
        } else {
            format!("on {}, {text}", names(party.processors))
        }
    });
    Vec::from_iter(each).join("; or ")
}

fn wording(proviso: Proviso) -> &'static str {
    match proviso {
        Proviso::Exactly => "the two operands are the very same registers",
        Proviso::Partly => "the two operands overlap, and are not the very same registers",
        Proviso::SameOperation => "both are the same operation",
        Proviso::OtherOperation => "they are different operations",
        Proviso::SameHardwareRegister => "both name the same hardware register",
        Proviso::PairWasRead => {
            "the vector ALU has read from that aligned pair of registers before the first"
        }
    }
}
