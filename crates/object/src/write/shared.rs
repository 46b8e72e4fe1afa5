//! The shared object that a runtime loads.

use object::Endianness;
use object::elf::{self, STB_LOCAL};
use object::write::StringId;
use object::write::elf::{ProgramHeader, Rel, SectionHeader, SectionIndex, Sym, Writer};

use super::dynamic::Exports;
use super::link::{Link, LinkError, SLOT_BYTES};
use super::output::{Class, Outputs};
use super::parts::{name_of, section_header, symbol_entry, terminated, write_header};
use super::segments::{Piece, Segments};
use crate::module::{Home, Module, Section};
use crate::relocation::RelocationType;

const RELOCATION_BYTES: u64 = size_of::<elf::Rela64<Endianness>>() as u64;
/// Sections that hold only zeros take no room in an object, but may have to in a linked file.
const MOST_FILE_BYTES: u64 = 512 << 20;

/// A section of the file.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Output(usize),
    Symbols,
    GnuHash,
    Hash,
    Names,
    Relocations,
    Dynamic,
    Slots,
}

/// A shared object, and where the parts of its module went.
pub struct Linked {
    pub file: Vec<u8>,
    /// Of each of the module's sections, unless it was left out.
    pub addresses: Vec<Option<u64>>,
}

/// Links one module by itself.
pub fn shared(module: &Module) -> Result<Vec<u8>, Vec<LinkError>> {
    link(module).map(|linked| linked.file)
}

/// The same, for a file that is loaded alone, so that nothing can take the place of its symbols.
pub fn self_contained(mut module: Module) -> Result<Linked, Vec<LinkError>> {
    let defined = module.symbols.iter_mut().filter(|symbol| symbol.home != Home::Undefined);
    defined
        .filter(|symbol| symbol.is_preemptible())
        .for_each(|symbol| symbol.visibility = elf::STV_PROTECTED);
    link(&module)
}

fn link(module: &Module) -> Result<Linked, Vec<LinkError>> {
    let mut outputs = Outputs::gather(module);
    let link = Link::plan(module, &outputs)?;
    check_size(&outputs)?;
    let parts = parts(&outputs, &link);
    let class = |part: Part| match part {
        Part::Output(output) => outputs.all[output].class,
        Part::Dynamic | Part::Slots => Class::Relocated,
        _ => Class::ReadOnly,
    };
    let classes = Vec::from_iter(parts.iter().map(|&part| class(part)));
    let mut file = Vec::new();
    let mut writer = Writer::new(Endianness::Little, true, &mut file);

    let (mut indices, mut names) = (vec![SectionIndex(0); outputs.all.len()], Vec::new());
    let titles = Vec::from_iter(outputs.all.iter().map(|output| output.section.name.clone()));
    for &part in &parts {
        let name = match part {
            Part::Output(output) => Some(terminated(&titles[output])),
            Part::Relocations => Some(&b".rela.dyn"[..]),
            Part::Slots => Some(&b".got"[..]),
            _ => None,
        };
        names.push(name.map(|name| writer.add_section_name(name)));
        match part {
            Part::Output(output) => indices[output] = writer.reserve_section_index(),
            Part::Symbols => _ = writer.reserve_dynsym_section_index(),
            Part::GnuHash => _ = writer.reserve_gnu_hash_section_index(),
            Part::Hash => _ = writer.reserve_hash_section_index(),
            Part::Names => _ = writer.reserve_dynstr_section_index(),
            Part::Dynamic => _ = writer.reserve_dynamic_section_index(),
            Part::Relocations | Part::Slots => _ = writer.reserve_section_index(),
        }
    }
    let exports = Exports::reserve(&link.symbols, &mut writer);
    let (listed, locals) = reserve_symbols(&link, &indices, &mut writer);

    let is_note =
        |part: &Part| matches!(*part, Part::Output(at) if outputs.all[at].section.kind == elf::SHT_NOTE);
    let notes =
        Vec::from_iter((0..parts.len()).filter(|&at| is_note(&parts[at]) && classes[at] != Class::NotLoaded));
    writer.reserve_file_header();
    let mut segments = Segments::reserve(&classes, notes.len(), &mut writer);
    let tag_count = tags(&link, &outputs, |_| Piece::default()).len();
    for (&part, &class) in parts.iter().zip(&classes) {
        let in_class = outputs.all.iter().filter(|output| output.class == class);
        segments.enter(
            class,
            || in_class.map(|output| output.section.alignment).max().unwrap_or(1),
            &mut writer,
        );
        let start = match part {
            Part::Output(output) => {
                let section = &mut outputs.all[output].section;
                section.address = segments.add_section(section, &mut writer).address;
                continue;
            }
            Part::Symbols => writer.reserve_dynsym(),
            Part::GnuHash => exports.reserve_gnu_hash(&mut writer),
            Part::Hash => exports.reserve_hash(&mut writer),
            Part::Names => writer.reserve_dynstr(),
            Part::Relocations => writer.reserve_relocations(link.loaded.len(), true),
            Part::Dynamic => writer.reserve_dynamic(tag_count),
            Part::Slots => writer.reserve(link.slots.len() * SLOT_BYTES as usize, SLOT_BYTES as usize),
        };
        segments.add(start, writer.reserved_len() - start);
    }
    writer.reserve_symtab();
    writer.reserve_symtab_shndx();
    writer.reserve_strtab();
    writer.reserve_shstrtab();
    writer.reserve_section_headers();

    let piece = |part: Part| {
        parts.iter().position(|&one| one == part).map_or(Piece::default(), |at| segments.pieces[at])
    };
    let contents = link.fill(&outputs, piece(Part::Slots).address)?;
    let address = |(output, start): (usize, u64)| outputs.all[output].section.address + start;
    let addresses = outputs.of_section.iter().map(|place| place.map(address)).collect();
    write_header(&mut writer, module.identity, elf::ET_DYN);
    writer.write_align_program_headers();
    let headers: Vec<ProgramHeader> =
        segments.headers(piece(Part::Dynamic), notes.iter().map(|&at| segments.pieces[at]));
    headers.iter().for_each(|header| writer.write_program_header(header));
    let entry = |symbol: usize, name| {
        let section = link.symbols[symbol].section().map(|output| indices[output]);
        Sym { st_value: link.address(symbol, &outputs), ..symbol_entry(&link.symbols[symbol], name, section) }
    };
    for (&part, own) in parts.iter().zip(&segments.pieces) {
        writer.pad_until(own.offset as usize);
        match part {
            Part::Output(output) => writer.write(&contents[output]),
            Part::Symbols => exports.write_symbols(entry, &mut writer),
            Part::GnuHash => exports.write_gnu_hash(&mut writer),
            Part::Hash => exports.write_hash(&link.symbols, &mut writer),
            Part::Names => writer.write_dynstr(),
            Part::Relocations => {
                let relocations = relocations(&link, &outputs, &exports, piece(Part::Slots).address);
                relocations.iter().for_each(|relocation| writer.write_relocation(true, relocation));
            }
            Part::Dynamic => {
                let tags = tags(&link, &outputs, piece);
                tags.into_iter().for_each(|(tag, value)| writer.write_dynamic(tag, value));
            }
            Part::Slots => {
                for symbol in link.slots.iter().map(|&symbol| &link.symbols[symbol]) {
                    let is_fixed = symbol.home == Home::Absolute && !symbol.is_preemptible();
                    writer.write(&if is_fixed { symbol.value } else { 0 }.to_le_bytes());
                }
            }
        }
    }
    writer.write_null_symbol();
    listed.into_iter().for_each(|(symbol, name)| writer.write_symbol(&entry(symbol, name)));
    writer.write_symtab_shndx();
    writer.write_strtab();
    writer.write_shstrtab();

    writer.write_null_section_header();
    for ((&part, own), name) in parts.iter().zip(&segments.pieces).zip(names) {
        write_section_header(part, *own, name, &outputs, &mut writer);
    }
    writer.write_symtab_section_header(1 + locals as u32);
    writer.write_symtab_shndx_section_header();
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    Ok(Linked { file, addresses })
}

fn check_size(outputs: &Outputs) -> Result<(), Vec<LinkError>> {
    let stored =
        outputs.all.iter().map(|output| &output.section).filter(|section| section.kind != elf::SHT_NOBITS);
    if stored.map(|section| section.size + 2 * section.alignment).sum::<u64>() <= MOST_FILE_BYTES {
        return Ok(());
    }
    let message = format!("the linked file would be too large: the limit is {} MiB", MOST_FILE_BYTES >> 20);
    Err(vec![LinkError { reference: None, message, help: None }])
}

/// The sections in the order of the file. The loader's tables follow the notes.
fn parts(outputs: &Outputs, link: &Link) -> Vec<Part> {
    let mut parts = Vec::from_iter((0..outputs.all.len()).map(Part::Output));
    let after_relocated = outputs.all.partition_point(|output| output.class <= Class::Relocated);
    let slots = (!link.slots.is_empty()).then_some(Part::Slots);
    parts.splice(after_relocated..after_relocated, [Part::Dynamic].into_iter().chain(slots));
    let after_notes = outputs
        .all
        .partition_point(|output| output.class == Class::ReadOnly && output.section.kind == elf::SHT_NOTE);
    let relocations = (!link.loaded.is_empty()).then_some(Part::Relocations);
    let tables = [Part::Symbols, Part::GnuHash, Part::Hash, Part::Names].into_iter().chain(relocations);
    parts.splice(after_notes..after_notes, tables);
    parts
}

/// The entries of `.symtab` with their names, and how many of them are local.
fn reserve_symbols<'a>(
    link: &'a Link,
    indices: &[SectionIndex],
    writer: &mut Writer<'a>,
) -> (Vec<(usize, Option<StringId>)>, usize) {
    let is_local = |&index: &usize| link.symbols[index].binding == STB_LOCAL;
    let is_listed = |index: &usize| {
        let symbol = &link.symbols[*index];
        !symbol.is_temporary && (symbol.home != Home::Undefined || symbol.is_preemptible())
    };
    let (locals, globals): (Vec<_>, Vec<_>) = (0..link.symbols.len()).filter(is_listed).partition(is_local);
    writer.reserve_null_symbol_index();
    let reserve = |&index: &usize| {
        let symbol = &link.symbols[index];
        writer.reserve_symbol_index(symbol.section().map(|output| indices[output]));
        (index, name_of(symbol).map(|name| writer.add_string(name)))
    };
    let listed = locals.iter().chain(&globals).map(reserve).collect();
    writer.reserve_symtab_section_index();
    if writer.symtab_shndx_needed() {
        writer.reserve_symtab_shndx_section_index();
    }
    writer.reserve_strtab_section_index();
    writer.reserve_shstrtab_section_index();
    (listed, locals.len())
}

/// Those that name no symbol come first.
fn relocations(link: &Link, outputs: &Outputs, exports: &Exports, slots: u64) -> Vec<Rel> {
    let mut all = Vec::from_iter(link.loaded.iter().map(|loaded| {
        let (output, offset) = loaded.place;
        let r_offset = output.map_or(slots, |output| outputs.all[output].section.address) + offset;
        if link.symbols[loaded.symbol].is_preemptible() {
            let (r_sym, r_type) = (exports.number(loaded.symbol), RelocationType::ABS64.number());
            return Rel { r_offset, r_sym, r_type, r_addend: loaded.addend };
        }
        let r_addend = loaded.addend.wrapping_add(link.address(loaded.symbol, outputs) as i64);
        Rel { r_offset, r_sym: 0, r_type: RelocationType::RELATIVE64.number(), r_addend }
    }));
    all.sort_by_key(|relocation| (relocation.r_sym, relocation.r_offset));
    all
}

/// The contents of `.dynamic`.
fn tags(link: &Link, outputs: &Outputs, piece: impl Fn(Part) -> Piece) -> Vec<(u32, u64)> {
    let mut tags = Vec::new();
    if !link.loaded.is_empty() {
        let Piece { address, size, .. } = piece(Part::Relocations);
        tags.extend([(elf::DT_RELA, address), (elf::DT_RELASZ, size), (elf::DT_RELAENT, RELOCATION_BYTES)]);
        let relative =
            link.loaded.iter().filter(|loaded| !link.symbols[loaded.symbol].is_preemptible()).count();
        tags.extend((relative > 0).then_some((elf::DT_RELACOUNT, relative as u64)));
    }
    tags.extend([
        (elf::DT_SYMTAB, piece(Part::Symbols).address),
        (elf::DT_SYMENT, size_of::<elf::Sym64<Endianness>>() as u64),
        (elf::DT_STRTAB, piece(Part::Names).address),
        (elf::DT_STRSZ, piece(Part::Names).size),
        (elf::DT_GNU_HASH, piece(Part::GnuHash).address),
        (elf::DT_HASH, piece(Part::Hash).address),
    ]);
    for (name, start, size) in [
        (".init_array", elf::DT_INIT_ARRAY, elf::DT_INIT_ARRAYSZ),
        (".fini_array", elf::DT_FINI_ARRAY, elf::DT_FINI_ARRAYSZ),
    ] {
        let arrays = outputs.all.iter().map(|output| &output.section).filter(|section| section.name == name);
        tags.extend(arrays.flat_map(|array| [(start, array.address), (size, array.size)]));
    }
    tags.push((elf::DT_NULL, 0));
    tags
}

fn write_section_header(
    part: Part,
    piece: Piece,
    name: Option<StringId>,
    outputs: &Outputs,
    writer: &mut Writer,
) {
    let Piece { address, size, offset, .. } = piece;
    let made = |kind, flags, entry_size| Section {
        kind,
        flags,
        entry_size,
        address,
        size,
        alignment: 8,
        ..Section::default()
    };
    let header =
        |section: &Section| section_header(section, name.expect("it has a name of its own"), offset as usize);
    match part {
        Part::Output(output) => writer.write_section_header(&header(&outputs.all[output].section)),
        Part::Symbols => writer.write_dynsym_section_header(address, 1),
        Part::GnuHash => writer.write_gnu_hash_section_header(address),
        Part::Hash => writer.write_hash_section_header(address),
        Part::Names => writer.write_dynstr_section_header(address),
        Part::Dynamic => writer.write_dynamic_section_header(address),
        Part::Relocations => {
            let (header, sh_link) =
                (header(&made(elf::SHT_RELA, elf::SHF_ALLOC, RELOCATION_BYTES)), writer.dynsym_index().0);
            writer.write_section_header(&SectionHeader { sh_link, ..header });
        }
        Part::Slots => {
            writer.write_section_header(&header(&made(elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE, 0)))
        }
    }
}
