//! The object file that an assembler writes.

use indexmap::IndexMap;
use object::Endianness;
use object::elf::{self, STB_LOCAL};
use object::write::elf::{Rel, SectionHeader, SectionIndex, Sym, Writer};

use super::parts::{PAGE, name_of, section_header, symbol_entry, terminated, write_header};
use crate::module::{Home, Module, Reference, SHT_LLVM_ADDRSIG, Section, Symbol};

/// What an entry of the symbol table stands for.
#[derive(Clone, Copy)]
enum Entry {
    Symbol(usize),
    Section(usize),
}

/// The symbol table, after its empty first entry.
struct Table {
    entries: Vec<Entry>,
    locals: usize,
    /// The index in the file of each symbol and of each section's symbol, or zero.
    of_symbol: Vec<u32>,
    of_section: Vec<u32>,
}

/// The sections that share a signature.
struct Group {
    is_comdat: bool,
    index: SectionIndex,
    members: Vec<SectionIndex>,
    offset: usize,
}

/// Where a section and its relocations are in the file.
#[derive(Default)]
struct Placed {
    index: SectionIndex,
    offset: usize,
    relocations_offset: usize,
}

pub fn relocatable(module: &Module) -> Vec<u8> {
    let Module { sections, symbols, .. } = module;
    let table = Table::new(module);
    let relocation_names = Vec::from_iter(sections.iter().map(|section| format!(".rela{}", section.name)));
    let significant = module.significant.as_ref().map(|listed| table.significant(module, listed));
    let mut file = Vec::new();
    let mut writer = Writer::new(Endianness::Little, true, &mut file);

    // A group comes before its members.
    let mut groups = IndexMap::<usize, Group>::new();
    for (signature, is_comdat) in sections.iter().filter_map(|section| section.group) {
        let new =
            || Group { is_comdat, index: writer.reserve_section_index(), members: Vec::new(), offset: 0 };
        groups.entry(signature).or_insert_with(new);
    }
    let group_name = (!groups.is_empty()).then(|| writer.add_section_name(b".group"));
    let (mut placed, mut names) = (Vec::new(), Vec::new());
    for (section, relocation_name) in sections.iter().zip(&relocation_names) {
        let index = writer.reserve_section_index();
        let relocations = (!section.references.is_empty()).then(|| writer.reserve_section_index());
        if let Some((signature, _)) = section.group {
            groups[&signature].members.extend([index].into_iter().chain(relocations));
        }
        let name = writer.add_section_name(terminated(&section.name));
        names.push((name, relocations.map(|_| writer.add_section_name(terminated(relocation_name)))));
        placed.push(Placed { index, ..Placed::default() });
    }
    let significant_name = significant.as_ref().map(|_| {
        writer.reserve_section_index();
        writer.add_section_name(b".llvm_addrsig")
    });

    writer.reserve_null_symbol_index();
    let mut entries = Vec::with_capacity(table.entries.len());
    for &entry in &table.entries {
        let entry = match entry {
            Entry::Section(section) => {
                let symbol = Symbol { kind: elf::STT_SECTION, ..Symbol::default() };
                symbol_entry(&symbol, None, Some(placed[section].index))
            }
            Entry::Symbol(index) => {
                let symbol = &symbols[index];
                // A signature that is nothing else belongs to its group.
                let is_unplaced = symbol.home == Home::Undefined && symbol.binding == STB_LOCAL;
                let group = groups.get(&index).filter(|_| is_unplaced).map(|group| group.index);
                let name = name_of(symbol).map(|name| writer.add_string(name));
                symbol_entry(symbol, name, symbol.section().map(|section| placed[section].index).or(group))
            }
        };
        writer.reserve_symbol_index(entry.section);
        entries.push(entry);
    }
    let symtab = writer.reserve_symtab_section_index();
    if writer.symtab_shndx_needed() {
        writer.reserve_symtab_shndx_section_index();
    }
    writer.reserve_strtab_section_index();
    writer.reserve_shstrtab_section_index();

    writer.reserve_file_header();
    groups.values_mut().for_each(|group| group.offset = writer.reserve_comdat(group.members.len()));
    for (section, placed) in sections.iter().zip(&mut placed) {
        placed.offset = writer.reserve(section.bytes.len(), section.alignment.min(PAGE) as usize);
    }
    let significant_offset = writer.reserve(significant.as_ref().map_or(0, Vec::len), 1);
    for (section, placed) in sections.iter().zip(&mut placed).filter(|pair| !pair.0.references.is_empty()) {
        placed.relocations_offset = writer.reserve_relocations(section.references.len(), true);
    }
    writer.reserve_symtab();
    writer.reserve_symtab_shndx();
    writer.reserve_strtab();
    writer.reserve_shstrtab();
    writer.reserve_section_headers();

    write_header(&mut writer, module.identity, elf::ET_REL);
    for group in groups.values() {
        writer.pad_until(group.offset);
        writer.write(&(if group.is_comdat { elf::GRP_COMDAT } else { 0 }).to_le_bytes());
        group.members.iter().for_each(|&member| writer.write_comdat_entry(member));
    }
    for (section, placed) in sections.iter().zip(&placed) {
        writer.pad_until(placed.offset);
        writer.write(&section.bytes);
    }
    writer.write(significant.as_deref().unwrap_or_default());
    for section in sections.iter().filter(|section| !section.references.is_empty()) {
        writer.write_align_relocation();
        section
            .references
            .iter()
            .for_each(|one| writer.write_relocation(true, &table.relocation(module, one)));
    }
    write_symbols(&mut writer, &entries);

    writer.write_null_section_header();
    for (&signature, group) in &groups {
        let (name, symbol) = (group_name.expect("there are groups"), table.of_symbol[signature]);
        let symbol = object::write::elf::SymbolIndex(symbol);
        writer.write_comdat_section_header(name, symtab, symbol, group.offset, group.members.len());
    }
    for ((section, own), (name, relocation_name)) in sections.iter().zip(&placed).zip(names) {
        let followed = section.follows.and_then(|symbol| symbols[symbol].section());
        let sh_link = followed.map_or(0, |followed| placed[followed].index.0);
        writer.write_section_header(&SectionHeader { sh_link, ..section_header(section, name, own.offset) });
        if let Some(name) = relocation_name {
            let entry_size = size_of::<elf::Rela64<Endianness>>() as u64;
            let relocations = Section {
                kind: elf::SHT_RELA,
                flags: elf::SHF_INFO_LINK | section.flags & elf::SHF_GROUP,
                alignment: 8,
                entry_size,
                size: section.references.len() as u64 * entry_size,
                ..Section::default()
            };
            let header = section_header(&relocations, name, own.relocations_offset);
            writer.write_section_header(&SectionHeader { sh_link: symtab.0, sh_info: own.index.0, ..header });
        }
    }
    if let Some((name, bytes)) = significant_name.zip(significant) {
        let (kind, flags, size) = (SHT_LLVM_ADDRSIG, elf::SHF_EXCLUDE, bytes.len() as u64);
        let section = Section { kind, flags, size, alignment: 1, ..Section::default() };
        let header = section_header(&section, name, significant_offset);
        writer.write_section_header(&SectionHeader { sh_link: symtab.0, ..header });
    }
    writer.write_symtab_section_header(1 + table.locals as u32);
    writer.write_symtab_shndx_section_header();
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    file
}

fn write_symbols(writer: &mut Writer, entries: &[Sym]) {
    writer.write_null_symbol();
    entries.iter().for_each(|entry| writer.write_symbol(entry));
    writer.write_symtab_shndx();
    writer.write_strtab();
    writer.write_shstrtab();
}

/// What a relocation names, and its addend. A local symbol gives way to its section, unless a linker
/// that merges the section's pieces could not then tell which one is meant.
fn named_by(module: &Module, reference: &Reference) -> (Option<Entry>, i64) {
    let Some(index) = reference.symbol else { return (None, reference.addend) };
    let symbol = &module.symbols[index];
    let in_place = reference.addend.wrapping_add(symbol.value as i64);
    match symbol.home {
        _ if symbol.binding != STB_LOCAL => {}
        Home::Section(section) if module.sections[section].has(elf::SHF_MERGE) && reference.addend != 0 => {}
        Home::Section(section) if module.sections[section].has(elf::SHF_TLS) => {}
        Home::Section(section) => return (Some(Entry::Section(section)), in_place),
        _ => {}
    }
    (Some(Entry::Symbol(index)), reference.addend)
}

impl Table {
    fn new(module: &Module) -> Table {
        let Module { sections, symbols, .. } = module;
        let mut is_named = Vec::from_iter(symbols.iter().map(|symbol| !symbol.is_temporary));
        let mut has_symbol = vec![false; sections.len()];
        for section in sections {
            section.group.inspect(|&(signature, _)| is_named[signature] = true);
            for entry in section.references.iter().filter_map(|reference| named_by(module, reference).0) {
                match entry {
                    Entry::Symbol(symbol) => is_named[symbol] = true,
                    Entry::Section(section) => has_symbol[section] = true,
                }
            }
        }
        let significant = module.significant.iter().flatten().map(|&index| &symbols[index]);
        for section in significant.filter(|symbol| symbol.is_temporary).filter_map(Symbol::section) {
            has_symbol[section] = true;
        }
        let named = |is_local: bool| {
            let is_wanted = move |&index: &usize| (symbols[index].binding == STB_LOCAL) == is_local;
            (0..symbols.len()).filter(is_wanted).filter(|&index| is_named[index]).map(Entry::Symbol)
        };
        let of_sections = (0..sections.len()).filter(|&index| has_symbol[index]).map(Entry::Section);
        let mut entries = Vec::from_iter(named(true).chain(of_sections));
        let locals = entries.len();
        entries.extend(named(false));
        let (mut of_symbol, mut of_section) = (vec![0; symbols.len()], vec![0; sections.len()]);
        for (entry, number) in entries.iter().zip(1..) {
            match *entry {
                Entry::Symbol(symbol) => of_symbol[symbol] = number,
                Entry::Section(section) => of_section[section] = number,
            }
        }
        Table { entries, locals, of_symbol, of_section }
    }

    fn relocation(&self, module: &Module, reference: &Reference) -> Rel {
        let (entry, r_addend) = named_by(module, reference);
        let r_sym = match entry {
            Some(Entry::Symbol(symbol)) => self.of_symbol[symbol],
            Some(Entry::Section(section)) => self.of_section[section],
            None => 0,
        };
        Rel { r_offset: reference.offset, r_sym, r_type: reference.kind.number(), r_addend }
    }

    /// The contents of `.llvm_addrsig`.
    fn significant(&self, module: &Module, listed: &[usize]) -> Vec<u8> {
        let mut bytes = Vec::new();
        for &index in listed {
            let symbol = &module.symbols[index];
            let section = symbol.section().filter(|_| symbol.is_temporary);
            let number = section.map_or(self.of_symbol[index], |section| self.of_section[section]);
            _ = leb128::write::unsigned(&mut bytes, number.into());
        }
        bytes
    }
}
