//! Gathers a module's sections into those of a linked file, in the order of their segments.

use indexmap::IndexMap;
use object::elf::{self, SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE};

use crate::module::{Home, Module, Section, has_stem};

/// Sections whose names start with one of these become one.
const STEMS: [&str; 7] = [".text", ".rodata", ".data.rel.ro", ".data", ".bss", ".init_array", ".fini_array"];
const DEFAULT_PRIORITY: u32 = 1 << 16;

/// The segments, in the order of their addresses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    ReadOnly,
    Code,
    WritableCode,
    /// Written only while it is loaded.
    Relocated,
    Writable,
    NotLoaded,
}

pub(super) struct Output<'a> {
    /// With no bytes yet.
    pub section: Section<'a>,
    pub class: Class,
}

pub(super) struct Outputs<'a> {
    pub all: Vec<Output<'a>>,
    /// For each of the module's sections, its output and its offset there, unless it is left out.
    pub of_section: Vec<Option<(usize, u64)>>,
    /// The same for each common symbol, by its index.
    pub of_common: IndexMap<usize, (usize, u64)>,
}

impl Class {
    pub fn permissions(self) -> u32 {
        match self {
            Class::ReadOnly | Class::NotLoaded => elf::PF_R,
            Class::Code => elf::PF_R | elf::PF_X,
            Class::WritableCode => elf::PF_R | elf::PF_W | elf::PF_X,
            Class::Relocated | Class::Writable => elf::PF_R | elf::PF_W,
        }
    }

    fn of(section: &Section) -> Class {
        let is_array =
            [elf::SHT_INIT_ARRAY, elf::SHT_FINI_ARRAY, elf::SHT_PREINIT_ARRAY].contains(&section.kind);
        match (section.has(SHF_WRITE), section.has(SHF_EXECINSTR)) {
            _ if !section.has(SHF_ALLOC) => Class::NotLoaded,
            (false, false) => Class::ReadOnly,
            (false, true) => Class::Code,
            (true, true) => Class::WritableCode,
            (true, false) if is_array || section.name == ".data.rel.ro" => Class::Relocated,
            (true, false) => Class::Writable,
        }
    }
}

impl<'a> Outputs<'a> {
    pub fn gather(module: &'a Module) -> Outputs<'a> {
        let mut members = IndexMap::<&str, Vec<usize>>::new();
        for (index, section) in module.sections.iter().enumerate() {
            if !section.has(elf::SHF_EXCLUDE) && section.name != ".note.GNU-stack" {
                let stem = STEMS.into_iter().find(|stem| has_stem(&section.name, stem));
                members.entry(stem.unwrap_or(&section.name)).or_default().push(index);
            }
        }
        let commons = || module.symbols.iter().enumerate().filter(|(_, symbol)| symbol.home == Home::Common);
        if commons().next().is_some() {
            members.entry(".bss").or_default();
        }

        let mut gathered = Vec::new();
        for (name, mut members) in members {
            if name.ends_with("_array") {
                members.sort_by_key(|&index| priority(&module.sections[index].name));
            }
            let mut section = joined(name, members.iter().map(|&index| &module.sections[index]));
            let mut place = |size: u64, alignment: u64| {
                let offset = section.size.next_multiple_of(alignment.max(1));
                (section.size, section.alignment) = (offset + size, section.alignment.max(alignment));
                offset
            };
            let commons = commons().filter(|_| name == ".bss");
            let commons =
                Vec::from_iter(commons.map(|(index, symbol)| (index, place(symbol.size, symbol.value))));
            let place =
                |index: usize| (index, place(module.sections[index].size, module.sections[index].alignment));
            let members = Vec::from_iter(members.into_iter().map(place));
            gathered.push((Output { class: Class::of(&section), section }, members, commons));
        }
        gathered.sort_by_key(|(Output { class, section }, ..)| {
            (*class, section.kind != elf::SHT_NOTE, section.kind == elf::SHT_NOBITS)
        });

        let mut outputs = Outputs {
            all: Vec::new(),
            of_section: vec![None; module.sections.len()],
            of_common: IndexMap::new(),
        };
        for (number, (output, members, commons)) in gathered.into_iter().enumerate() {
            members
                .into_iter()
                .for_each(|(index, offset)| outputs.of_section[index] = Some((number, offset)));
            outputs.of_common.extend(commons.into_iter().map(|(index, offset)| (index, (number, offset))));
            outputs.all.push(output);
        }
        outputs
    }
}

/// The attributes of a section that is made of others. With none, it holds common symbols.
fn joined<'a>(name: &'a str, mut members: impl Iterator<Item = &'a Section<'a>>) -> Section<'a> {
    let (kind, flags, entry_size) =
        members.next().map_or((elf::SHT_NOBITS, SHF_ALLOC | SHF_WRITE, 0), |first| {
            (first.kind, first.flags, first.entry_size)
        });
    let mut section =
        Section { name: name.into(), kind, flags, entry_size, alignment: 1, ..Section::default() };
    for member in members {
        section.kind = if member.kind == kind { section.kind } else { elf::SHT_PROGBITS };
        section.entry_size = if member.entry_size == entry_size { section.entry_size } else { 0 };
        section.flags |= member.flags;
    }
    let merging = if section.entry_size == 0 { elf::SHF_MERGE | elf::SHF_STRINGS } else { 0 };
    section.flags &= !(elf::SHF_GROUP | elf::SHF_LINK_ORDER | merging);
    // Only the end of a writable segment can be left for a loader to clear.
    if section.kind == elf::SHT_NOBITS && !matches!(Class::of(&section), Class::Writable | Class::NotLoaded) {
        section.kind = elf::SHT_PROGBITS;
    }
    section
}

/// The number at the end of a name such as `.init_array.101`.
fn priority(name: &str) -> u32 {
    name.rsplit('.').next().and_then(|digits| digits.parse().ok()).unwrap_or(DEFAULT_PRIORITY)
}
