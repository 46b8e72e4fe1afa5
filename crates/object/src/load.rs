//! Reads a whole code object into a module. What a linker made for the loader is left out.

use std::borrow::Cow;

use foldhash::HashMap;
use gfxasm_codec::Target;
use object::elf::{self, SectionHeader64, Sym64};
use object::read::elf::{SectionHeader, Sym};
use object::{LittleEndian as LE, U32, U64};

use crate::error::{ElfError, damaged};
use crate::file::File;
use crate::identity::Identity;
use crate::module::{AddressMap, Home, Module, Reference, SHN_LDS, SHT_LLVM_ADDRSIG, Section, Symbol};
use crate::relocation::RelocationType;

/// Sections, names and tables can all be shared, so the size of the file is no bound on them.
const MOST_SPENT: usize = 256 << 20;
/// What an assembler takes.
const MOST_ALIGNMENT: u64 = 1 << 31;

const TABLES: [u32; 12] = [
    elf::SHT_NULL,
    elf::SHT_SYMTAB,
    elf::SHT_SYMTAB_SHNDX,
    elf::SHT_STRTAB,
    elf::SHT_REL,
    elf::SHT_RELA,
    elf::SHT_GROUP,
    elf::SHT_DYNSYM,
    elf::SHT_DYNAMIC,
    elf::SHT_HASH,
    elf::SHT_GNU_HASH,
    SHT_LLVM_ADDRSIG,
];

type Header = SectionHeader64<LE>;

struct Loader<'a, 'f> {
    file: &'f File<'a>,
    module: Module<'a>,
    /// For each of the file's sections, its place in the module.
    places: Vec<Option<usize>>,
    spent: usize,
}

impl<'a> File<'a> {
    /// In a linked file, a reference without a symbol has an address for its addend.
    pub fn load(&self, target: Target) -> Result<Module<'a>, ElfError> {
        let identity = Identity::from_marks(self.marks(), target);
        let module = Module { identity, sections: Vec::new(), symbols: Vec::new(), significant: None };
        let mut loader = Loader { file: self, module, places: Vec::new(), spent: 0 };
        self.sections.iter().try_for_each(|header| loader.add_section(header))?;
        let of_type = |kind| self.sections.iter().position(|header| header.sh_type(LE) == kind);
        if let Some(table) = of_type(elf::SHT_SYMTAB).or(of_type(elf::SHT_DYNSYM)) {
            loader.add_symbols(table as u32)?;
        }
        loader.add_ties()?;
        loader
            .module
            .sections
            .iter_mut()
            .for_each(|section| section.references.sort_by_key(|one| one.offset));
        Ok(loader.module)
    }
}

impl<'a> Loader<'a, '_> {
    fn add_section(&mut self, header: &Header) -> Result<(), ElfError> {
        let name = self.file.section_name(header)?;
        self.spend(name.len())?;
        if TABLES.contains(&header.sh_type(LE)) || name == ".relro_padding" {
            self.places.push(None);
            return Ok(());
        }
        let (bytes, alignment) = (self.file.contents(header)?, header.sh_addralign(LE).max(1));
        if !alignment.is_power_of_two() || alignment > MOST_ALIGNMENT || header.sh_size(LE) > u32::MAX.into()
        {
            return Err(self.file.damaged(header, "has an impossible alignment or size"));
        }
        // Debug information is the bulk of some files, and is never read.
        self.spend(if name.starts_with(".debug_") { 0 } else { bytes.len() })?;
        self.places.push(Some(self.module.sections.len()));
        self.module.sections.push(Section {
            name,
            kind: header.sh_type(LE),
            flags: header.sh_flags(LE) as u32,
            alignment,
            entry_size: header.sh_entsize(LE),
            address: if self.file.is_linked() { header.sh_addr(LE) } else { 0 },
            size: header.sh_size(LE),
            bytes: bytes.into(),
            ..Section::default()
        });
        Ok(())
    }

    /// They keep their indices, even the empty first one.
    fn add_symbols(&mut self, table: u32) -> Result<(), ElfError> {
        let header = self.file.section(table)?;
        let is_extension =
            |other: &&Header| other.sh_type(LE) == elf::SHT_SYMTAB_SHNDX && other.sh_link(LE) == table;
        let extension =
            self.file.sections.iter().find(is_extension).map(|other| self.file.entries::<U32<LE>>(other));
        let extension = extension.transpose()?.unwrap_or_default();
        for (index, entry) in self.file.entries::<Sym64<LE>>(header)?.iter().enumerate() {
            let name = self.file.name(header.sh_link(LE), entry.st_name(LE))?;
            self.spend(name.len() + size_of::<Symbol>())?;
            let place =
                |section: u32| self.places.get(section as usize).copied().flatten().map(Home::Section);
            let home = match entry.st_shndx(LE) {
                elf::SHN_UNDEF => Some(Home::Undefined),
                elf::SHN_ABS => Some(Home::Absolute),
                elf::SHN_COMMON => Some(Home::Common),
                SHN_LDS => Some(Home::Lds),
                elf::SHN_XINDEX => extension.get(index).and_then(|section| place(section.get(LE))),
                section => place(section.into()),
            };
            let start = if let Some(Home::Section(section)) = home {
                self.module.sections[section].address
            } else {
                0
            };
            self.module.symbols.push(Symbol {
                is_temporary: home.is_none() || name.is_empty() || entry.st_type() == elf::STT_SECTION,
                name,
                home: home.unwrap_or_default(),
                value: entry.st_value(LE).wrapping_sub(start),
                size: entry.st_size(LE),
                kind: entry.st_type(),
                binding: entry.st_bind(),
                visibility: entry.st_visibility(),
            });
        }
        Ok(())
    }

    /// Relocations, groups, and the sections that go with others.
    fn add_ties(&mut self) -> Result<(), ElfError> {
        let is_linked = self.file.is_linked();
        for (index, header) in self.file.sections.iter().enumerate() {
            let is_loaded = header.sh_flags(LE) & u64::from(elf::SHF_ALLOC) != 0;
            match header.sh_type(LE) {
                elf::SHT_REL | elf::SHT_RELA if is_loaded || !is_linked => self.add_relocations(header)?,
                elf::SHT_GROUP => self.add_group(header)?,
                SHT_LLVM_ADDRSIG => {
                    let mut rest = self.file.contents(header)?;
                    self.spend(rest.len() * size_of::<usize>())?;
                    let listed = std::iter::from_fn(|| {
                        leb128::read::unsigned(&mut rest).ok().map(|index| index as usize)
                    });
                    self.module.significant =
                        Some(listed.filter(|&index| index < self.module.symbols.len()).collect());
                }
                _ => {}
            }
            let Some(own) =
                self.places[index].filter(|&own| self.module.sections[own].has(elf::SHF_LINK_ORDER))
            else {
                continue;
            };
            if let Some(followed) = self.places.get(header.sh_link(LE) as usize).copied().flatten() {
                self.module.sections[own].follows = Some(self.module.symbols.len());
                let (home, kind) = (Home::Section(followed), elf::STT_SECTION);
                self.module.symbols.push(Symbol { home, kind, is_temporary: true, ..Symbol::default() });
            }
        }
        Ok(())
    }

    fn add_group(&mut self, header: &Header) -> Result<(), ElfError> {
        let signature = header.sh_info(LE) as usize;
        let entries = self.file.entries::<U32<LE>>(header)?;
        self.spend(size_of_val(entries))?;
        let (Some((flags, members)), true) = (entries.split_first(), signature < self.module.symbols.len())
        else {
            return Err(self.file.damaged(header, "is empty or has no signature"));
        };
        for member in members.iter().filter_map(|member| *self.places.get(member.get(LE) as usize)?) {
            self.module.sections[member].group = Some((signature, flags.get(LE) & elf::GRP_COMDAT != 0));
        }
        Ok(())
    }

    fn add_relocations(&mut self, header: &Header) -> Result<(), ElfError> {
        let (file, has_addends) = (self.file, header.sh_type(LE) == elf::SHT_RELA);
        let own = self.places.get(header.sh_info(LE) as usize).copied().flatten();
        if !file.is_linked() && own.is_none_or(|own| self.module.sections[own].name.starts_with(".debug_")) {
            return Ok(());
        }
        let (mut map, mut names) = (AddressMap::default(), HashMap::default());
        if file.is_linked() {
            map = AddressMap::of(&self.module);
            let exported =
                self.module.symbols.iter().zip(0..).filter(|pair| pair.0.binding != elf::STB_LOCAL);
            names.extend(exported.map(|(symbol, index)| (symbol.name.clone(), index)));
            let size = self.module.symbols.iter().map(|symbol| symbol.name.len() + 64).sum::<usize>();
            self.spend(size + 64 * self.module.sections.len())?;
        }
        for entry in file.entries::<U64<LE>>(header)?.chunks_exact(2 + usize::from(has_addends)) {
            let (place, info) = (entry[0].get(LE), entry[1].get(LE));
            let kind = RelocationType::from_elf(info as u32)
                .ok_or_else(|| file.damaged(header, "has an unknown relocation"))?;
            if kind == RelocationType::NONE {
                continue;
            }
            let symbol = match (info >> 32) as usize {
                0 => None,
                index if file.is_linked() => names.get(&self.dynamic_name(header, index)?).copied(),
                index => Some(index),
            };
            let is_known = (info >> 32 == 0) == symbol.is_none()
                && symbol.is_none_or(|index| index < self.module.symbols.len());
            let found = if file.is_linked() { map.find(place) } else { own.map(|own| (own, place as i64)) };
            let field = found.filter(|_| is_known).and_then(|(section, offset)| {
                let bytes = self.module.sections[section].bytes.get(usize::try_from(offset).ok()?..)?;
                Some((section, offset as u64, bytes.get(..kind.size())?))
            });
            let (section, offset, field) =
                field.ok_or_else(|| file.damaged(header, "has a relocation with no place or no symbol"))?;
            let addend = if has_addends { entry[2].get(LE) as i64 } else { stored_addend(kind, field) };
            self.spend(
                size_of::<Reference>() + symbol.map_or(0, |index| self.module.symbols[index].name.len()),
            )?;
            self.module.sections[section].references.push(Reference {
                offset,
                kind,
                symbol,
                addend,
                base: None,
            });
        }
        Ok(())
    }

    fn dynamic_name(&self, relocations: &Header, index: usize) -> Result<Cow<'a, str>, ElfError> {
        let table = self.file.section(relocations.sh_link(LE))?;
        let entry = self.file.entries::<Sym64<LE>>(table)?.get(index);
        let entry = entry.ok_or_else(|| damaged("a relocation names a symbol that it does not have"))?;
        self.file.name(table.sh_link(LE), entry.st_name(LE))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ElfError> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MOST_SPENT { Err(ElfError::TooLarge) } else { Ok(()) }
    }
}

/// Without addends of their own, relocations keep them in their fields.
fn stored_addend(kind: RelocationType, field: &[u8]) -> i64 {
    let sign = field.last().map_or(0, |&byte| i64::from(byte as i8) >> 7);
    let value = field.iter().rev().fold(sign, |value, &byte| value << 8 | i64::from(byte));
    if kind == RelocationType::REL16 { 4 * value + 4 } else { value }
}
