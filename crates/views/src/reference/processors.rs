//! The pages on processors.

use gfxasm_codec::availability::{self, names, predecessor, those};
use gfxasm_codec::diagnostic::listed;
use gfxasm_codec::target::Target;
use gfxasm_isa::{GENERIC_PROCESSORS, OPERATIONS, PROCESSORS, Processor, REGISTER_FILES, Term, Topic};

use super::format_variants;
use super::formats;
use super::lookup::home;
use super::markup::{self};
use super::page::Page;
use super::section::Section;

pub(super) static SECTION: Section = Section {
    path: "processors",
    kind: "processor",
    title: "Processors",
    summary: "Each processor's code names, products, features and registers.",
    topics: &[],
    overview,
    member,
};

pub(super) fn link(processor: &Processor) -> String {
    SECTION.link(processor.name, processor.name)
}

/// "GFX9, vega10: Radeon RX Vega 56, Vega 64."
pub(super) fn summary(processor: &Processor) -> String {
    if processor.is_generic {
        return format!("A generic target, whose code runs on {}.", processor.products);
    }
    let mut summary = processor.series.to_owned();
    for name in processor.code_names {
        summary += &format!(", {name}");
    }
    format!("{summary}{}{}.", if processor.products.is_empty() { "" } else { ": " }, processor.products)
}

pub(super) fn features(processor: &Processor) -> Vec<Term> {
    let mut features = Vec::new();
    for (index, term) in Topic::Feature.terms().iter().enumerate() {
        if processor.features >> index & 1 != 0 {
            features.push(*term);
        }
    }
    features
}

fn overview(page: &mut Page, _: Option<Target>) {
    page.table_head(&["Processor", "Series", "Code names", "Products"]);
    for one in PROCESSORS.iter() {
        page.row(&[&link(one), one.series, &one.code_names.join(", "), one.products]);
    }
    page.table("Generic targets", &["Target", "Series", "Its code runs on"]);
    for one in &GENERIC_PROCESSORS {
        page.row(&[&link(one), one.series, one.products]);
    }
}

fn member(name: &str, _: Option<Target>) -> Option<Page> {
    let processor = Target::parse(name).ok()?.processor;
    let name = processor.name;
    let mut page = Page::new(name, &summary(processor));
    let count = OPERATIONS.iter().filter(|operation| home(operation, processor).is_some()).count();
    page.fact("Operations", &format!("[{count}](#/reference?processor={name})"));
    page.fact("Lanes in a wave", &listed(processor.wave_sizes(), "or"));
    let mut files = Vec::new();
    for file in REGISTER_FILES.iter().filter(|file| file.processors.contains(processor)) {
        files.push(format!("`{0}0` to `{0}{1}`", file.prefix, file.count - 1));
    }
    page.fact(
        "Registers",
        &format!("{}, and [named ones](#/reference/operands?processor={name})", files.join(", ")),
    );
    page.fact("ELF machine", &format!("`{:#x}`", processor.elf_machine));
    let twins = those(&|one| {
        one.name != name && (one.generation, one.features) == (processor.generation, processor.features)
    });
    if !twins.is_empty() {
        page.fact("Same instructions as", &names(twins));
    }

    page.heading("Features");
    for feature in features(processor) {
        page.fact(&format!("`{}`", feature.name()), feature.meaning);
    }
    page.heading("Formats and opcode maps");
    for format in Topic::Format.terms() {
        if format_variants::having(format.name()).contains(processor) {
            page.link(&formats::SECTION.link(format.name(), &format!("{}?processor={name}", format.name())));
        }
    }
    page.heading("Differences");
    for other in availability::series().filter(|other| other.name != name) {
        let is_later = predecessor(other).is_some_and(|before| before.series == processor.series);
        let is_earlier =
            other.series == processor.series || processor.ancestors.first() == Some(&other.series);
        if is_later || is_earlier {
            let [from, to] = if is_later { [name, other.name] } else { [other.name, name] };
            page.link(&markup::link(&format!("{from} to {to}"), &format!("differences/{from}/{to}")));
        }
    }
    Some(page)
}
