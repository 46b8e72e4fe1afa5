//! Reads the code, symbols and target out of an AMDGPU code object.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use gfxasm_codec::target::Wave;
use gfxasm_isa::{KERNEL_DESCRIPTOR, KERNEL_HEADER, KernelRole};

use object::elf::{self, FileHeader64, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian as LE, U64};

pub use crate::container::{Objects, is_object};
use crate::descriptor::SUFFIX;
pub use crate::error::ElfError;
use crate::error::{damaged, shown};
use crate::module::STT_KERNEL;
use crate::object::{Mark, MarkKind, Object};
use crate::processor::{after, processor, readable};
use crate::relocation::RelocationType;

/// The most code that is read from one file.
const MAX_CODE_BYTES: usize = 128 << 20;

type Header = FileHeader64<LE>;
type Section = SectionHeader64<LE>;

/// Reads one of the [`Objects`]. `may_be_unknown` lets it be for a processor that gfxasm does not know.
pub fn read(file: Cow<[u8]>, may_be_unknown: bool) -> Result<Object, ElfError> {
    let Reader { mut code, pieces, .. } = read_object(&file, may_be_unknown)?;
    match (file, &pieces[..]) {
        // Fresh memory is slow to get, so the file's is used again.
        (Cow::Owned(mut file), [only]) => {
            file.truncate(only.end);
            file.drain(..only.start);
            code.bytes = file;
        }
        (file, _) => pieces.iter().for_each(|piece| code.bytes.extend_from_slice(&file[piece.clone()])),
    }
    Ok(code)
}

fn read_object(data: &[u8], may_be_unknown: bool) -> Result<Reader<'_>, ElfError> {
    let header = Header::parse(data)?;
    let sections = header
        .section_headers(header.endian()?, data)
        .map_err(|_| damaged("its section table is not all there"))?;
    let (name, target) = processor(header.e_flags(LE) as u8, data);
    let declared = if may_be_unknown { target.ok() } else { Some(target.map_err(ElfError::Target)?) };
    let code = Object { declared, stated_name: Some(name), wave: wave(data), ..Object::default() };
    let mut reader = Reader {
        data,
        sections,
        section_names: if sections.is_empty() { 0 } else { header.shstrndx(LE, data)? },
        is_linked: header.e_type(LE) != elf::ET_REL,
        places: vec![None; sections.len()],
        code,
        pieces: Vec::new(),
        size: 0,
        spent: 0,
    };
    reader.add_code(true)?;
    reader.add_code(false)?;
    if reader.size == 0 {
        return Err(ElfError::NoCode("its code sections are empty or missing"));
    }
    let of_type = |kind| sections.iter().find(|section| section.sh_type(LE) == kind);
    if let Some(table) = of_type(elf::SHT_SYMTAB).or(of_type(elf::SHT_DYNSYM)) {
        reader.add_symbols(table)?;
        reader.add_waves(table)?;
    }
    sections.iter().try_for_each(|section| reader.add_relocations(section))?;
    reader.code.marks.sort_by_key(|mark| mark.offset);
    Ok(reader)
}

struct Reader<'d> {
    data: &'d [u8],
    sections: &'d [Section],
    /// The index of the section that holds the names of all.
    section_names: u32,
    is_linked: bool,
    /// For each section, where its bytes start in the code, and how many there are.
    places: Vec<Option<(usize, usize)>>,
    /// Without its bytes, which are these pieces of `data`, with this size in all.
    code: Object,
    pieces: Vec<Range<usize>>,
    size: usize,
    /// The bytes of names and tables so far. Both can be shared, so the size of the file is no bound.
    spent: usize,
}

impl<'d> Reader<'d> {
    /// Adds `.text`, or the other code sections.
    fn add_code(&mut self, wants_text: bool) -> Result<(), ElfError> {
        for (index, section) in self.sections.iter().enumerate() {
            if section.sh_flags(LE) & u64::from(elf::SHF_EXECINSTR) == 0 {
                continue;
            }
            let name = self.name(self.section_names, section.sh_name(LE))?;
            let outside = |_| damaged(format!("its section `{}` is not all there", shown(&name)));
            let (start, bytes) = (self.size, section.data(LE, self.data).map_err(outside)?);
            if bytes.is_empty() || wants_text != (name == ".text" || name == ".hsatext") {
                continue;
            }
            if start + bytes.len() > MAX_CODE_BYTES {
                return Err(ElfError::TooLarge);
            }
            if !wants_text {
                // An assembler takes no section without a name.
                self.mark(start, MarkKind::Section(if name.is_empty() { "?".to_owned() } else { name }));
            }
            self.places[index] = Some((start, bytes.len()));
            let offset = section.sh_offset(LE) as usize;
            self.pieces.push(offset..offset + bytes.len());
            self.size += bytes.len();
        }
        Ok(())
    }

    fn add_symbols(&mut self, table: &Section) -> Result<(), ElfError> {
        for symbol in table.data_as_array::<Sym64<LE>, _>(LE, self.data)? {
            let place = self.locate(symbol.st_shndx(LE).into(), symbol.st_value(LE));
            let Some((offset, room)) = place.filter(|_| symbol.st_type() != elf::STT_SECTION) else {
                continue;
            };
            let name = self.name(table.sh_link(LE), symbol.st_name(LE))?;
            let size = usize::try_from(symbol.st_size(LE)).map_or(room, |size| size.min(room));
            self.mark(offset, MarkKind::Symbol(name, size));
            let data = match symbol.st_type() {
                STT_KERNEL => KERNEL_HEADER.size,
                elf::STT_OBJECT => size,
                _ => continue,
            };
            self.mark(offset, MarkKind::Data { end: offset + data.min(room) });
        }
        Ok(())
    }

    /// Each kernel's descriptor has its wave size. Before GFX10 that bit is clear.
    fn add_waves(&mut self, table: &Section) -> Result<(), ElfError> {
        let mut waves = HashMap::new();
        for symbol in table
            .data_as_array::<Sym64<LE>, _>(LE, self.data)?
            .iter()
            .filter(|symbol| symbol.st_type() == elf::STT_OBJECT)
        {
            let name = self.name(table.sh_link(LE), symbol.st_name(LE))?;
            let Some((kernel, section)) =
                name.strip_suffix(SUFFIX).zip(self.sections.get(usize::from(symbol.st_shndx(LE))))
            else {
                continue;
            };
            let start =
                symbol.st_value(LE).wrapping_sub(if self.is_linked { section.sh_addr(LE) } else { 0 });
            let descriptor =
                usize::try_from(start).ok().and_then(|start| section.data(LE, self.data).ok()?.get(start..));
            let field = KERNEL_DESCRIPTOR.fields.iter().find(|field| field.role == Some(KernelRole::Wave32));
            let is_wave32 = descriptor.zip(field).map(|(descriptor, field)| field.get(descriptor) == 1);
            waves.extend(
                is_wave32.map(|is_wave32| (kernel.to_owned(), if is_wave32 { Wave::W32 } else { Wave::W64 })),
            );
        }
        let of_kernel = |mark: &Mark| match &mark.kind {
            MarkKind::Symbol(name, _) => Some((mark.offset, *waves.get(name)?)),
            _ => None,
        };
        let kernels = Vec::from_iter(self.code.marks.iter().filter_map(of_kernel));
        let Some(&(_, first)) = kernels.iter().min_by_key(|kernel| kernel.0) else { return Ok(()) };
        self.code.wave = Some(first);
        if kernels.iter().any(|kernel| kernel.1 != first) {
            kernels.into_iter().for_each(|(offset, wave)| self.mark(offset, MarkKind::Wave(wave)));
        }
        Ok(())
    }

    /// Does nothing unless the section holds the relocations of some code.
    fn add_relocations(&mut self, section: &Section) -> Result<(), ElfError> {
        // An entry is a place, a symbol with a type, and perhaps an addend.
        let words = match (section.sh_type(LE), self.places.get(section.sh_info(LE) as usize)) {
            (elf::SHT_REL, Some(Some(_))) => 2,
            (elf::SHT_RELA, Some(Some(_))) => 3,
            _ => return Ok(()),
        };
        let table = self.section(section.sh_link(LE))?;
        let symbols = table.data_as_array::<Sym64<LE>, _>(LE, self.data)?;
        for entry in section.data_as_array::<U64<LE>, _>(LE, self.data)?.chunks_exact(words) {
            self.spend(size_of_val(entry))?;
            let word = |at: usize| entry.get(at).map_or(0, |word| word.get(LE));
            let Some((offset, _)) = self.locate(section.sh_info(LE), word(0)) else { continue };
            let name = match symbols.get((word(1) >> 32) as usize) {
                Some(symbol) if symbol.st_type() == elf::STT_SECTION => {
                    self.name(self.section_names, self.section(symbol.st_shndx(LE).into())?.sh_name(LE))?
                }
                Some(symbol) => self.name(table.sh_link(LE), symbol.st_name(LE))?,
                None => String::new(),
            };
            let kind = RelocationType::from_elf(word(1) as u32).map_or("relocation", RelocationType::name);
            self.mark(offset, MarkKind::Relocation { kind, name, addend: word(2) as i64 });
        }
        Ok(())
    }

    fn mark(&mut self, offset: usize, kind: MarkKind) {
        self.code.marks.push(Mark { offset, kind });
    }

    /// The offset in the code of an address in a section, and how many bytes of the section follow.
    fn locate(&self, section: u32, address: u64) -> Option<(usize, usize)> {
        let (start, length) = (*self.places.get(section as usize)?)?;
        let base = if self.is_linked { self.sections[section as usize].sh_addr(LE) } else { 0 };
        let inside = usize::try_from(address.checked_sub(base)?).ok().filter(|&inside| inside < length)?;
        Some((start + inside, length - inside))
    }

    fn section(&self, index: u32) -> Result<&'d Section, ElfError> {
        self.sections
            .get(index as usize)
            .ok_or_else(|| damaged("it refers to a section that it does not have"))
    }

    fn name(&mut self, table: u32, offset: u32) -> Result<String, ElfError> {
        let names = self.section(table)?.data(LE, self.data)?;
        let rest = names.get(offset as usize..).ok_or_else(|| damaged("a name lies outside its table"))?;
        let name = readable(rest, |byte| byte != 0);
        self.spend(name.len() + size_of::<Mark>())?;
        Ok(name)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ElfError> {
        self.spent += bytes;
        if self.spent > 2 * MAX_CODE_BYTES { Err(ElfError::TooLarge) } else { Ok(()) }
    }
}

/// The wave size in the first kernel's metadata, which is in MessagePack.
fn wave(data: &[u8]) -> Option<Wave> {
    match after(data, b"\xaf.wavefront_size")?.first()? {
        32 => Some(Wave::W32),
        64 => Some(Wave::W64),
        _ => None,
    }
}
