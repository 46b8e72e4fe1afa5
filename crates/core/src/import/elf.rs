//! Reads the code, symbols and target out of an AMDGPU code object.

use memchr::memmem;
use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, Rel, Rela, SectionHeader, SectionTable, Sym};
use object::{SectionIndex, SymbolIndex};

use super::InputError;
use crate::disassembly::{Code, Mark, MarkKind};
use crate::program::Specifier;
use crate::program::limits::MAX_INPUT_BYTES;
use crate::target::{Target, TargetError, Wave};

type Header = FileHeader64<LE>;

/// What `hipcc --genco` writes: a list of code objects for several targets.
const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_BUNDLE: &[u8] = b"CCOB";
/// The type of a kernel's symbol in code object version 2, where a descriptor precedes the code.
const HSA_KERNEL: u8 = 10;
const KERNEL_DESCRIPTOR_BYTES: usize = 256;
/// Names are shared, so a small file could otherwise ask for a huge text.
const LONGEST_NAME: usize = 4096;

pub(super) fn is_object(bytes: &[u8]) -> bool {
    [&elf::ELFMAG, BUNDLE, COMPRESSED_BUNDLE].iter().any(|magic| bytes.starts_with(magic))
}

pub(super) fn read(bytes: &[u8]) -> Result<Code, InputError> {
    if bytes.starts_with(COMPRESSED_BUNDLE) {
        return Err(InputError::NoCode(
            "it is a compressed offload bundle; unpack it with clang-offload-bundler",
        ));
    }
    if bytes.starts_with(&elf::ELFMAG) && bytes.len() < size_of::<Header>() {
        return Err(InputError::DamagedObject("it ends inside its header".into()));
    }
    // A bundle or a host program holds its code objects as they are; take the first.
    let is_gpu = |&at: &usize| bytes.get(at + 18..at + 20) == Some(&elf::EM_AMDGPU.to_le_bytes());
    let start = memmem::find_iter(bytes, &elf::ELFMAG)
        .find(is_gpu)
        .ok_or(InputError::NoCode("it is for another kind of processor"))?;
    read_object(&bytes[start..])
}

impl From<object::Error> for InputError {
    fn from(error: object::Error) -> Self {
        InputError::DamagedObject(error.to_string().to_lowercase().replace("elf ", ""))
    }
}

fn read_object(data: &[u8]) -> Result<Code, InputError> {
    let header = Header::parse(data)?;
    let sections = header.sections(header.endian()?, data)?;
    let mut code = Code::new(Vec::new());
    code.declared = Some(target(header.e_flags(LE) as u8, data)?);
    code.wave = wave(data);

    let is_code =
        |section: &elf::SectionHeader64<LE>| section.sh_flags(LE) & u64::from(elf::SHF_EXECINSTR) != 0;
    let mut found = Vec::new();
    for (index, section) in sections.enumerate().filter(|(_, section)| is_code(section)) {
        let name = sections.section_name(LE, section)?;
        found.push((![&b".text"[..], b".hsatext"].contains(&name), index, name, section.data(LE, data)?));
    }
    found.sort_by_key(|section| section.0);
    // For each section of the file, where its bytes are in the code.
    let mut places = vec![None; sections.len()];
    let mut marks = Marks { marks: Vec::new(), text_bytes: 0 };
    for (is_other, index, name, bytes) in found.into_iter().filter(|section| !section.3.is_empty()) {
        let start = code.bytes.len();
        if start + bytes.len() > MAX_INPUT_BYTES {
            return Err(InputError::TooLarge);
        }
        if is_other {
            marks.add(start, MarkKind::Section(readable(name)))?;
        }
        places[index.0] = Some((start, bytes.len()));
        code.bytes.extend_from_slice(bytes);
    }
    if code.bytes.is_empty() {
        return Err(InputError::NoCode("its code sections are empty or missing"));
    }
    let object = Object { data, sections, places, is_linked: header.e_type(LE) != elf::ET_REL };
    object.symbols(&mut marks)?;
    object.relocations(&mut marks)?;
    code.marks = marks.marks;
    code.marks.sort_by_key(|mark| mark.offset);
    Ok(code)
}

struct Marks {
    marks: Vec<Mark>,
    text_bytes: usize,
}

impl Marks {
    fn add(&mut self, offset: usize, kind: MarkKind) -> Result<(), InputError> {
        if let MarkKind::Section(text) | MarkKind::Symbol(text) | MarkKind::Relocation(text) = &kind {
            self.text_bytes += text.len() + size_of::<Mark>();
        }
        self.marks.push(Mark { offset, kind });
        if self.text_bytes > 2 * MAX_INPUT_BYTES { Err(InputError::TooLarge) } else { Ok(()) }
    }
}

struct Object<'d> {
    data: &'d [u8],
    sections: SectionTable<'d, Header>,
    places: Vec<Option<(usize, usize)>>,
    is_linked: bool,
}

impl Object<'_> {
    /// The offset in the code of an address in a section, and how many bytes of the section follow.
    fn locate(&self, section: usize, address: u64) -> Option<(usize, usize)> {
        let (start, length) = (*self.places.get(section)?)?;
        let base =
            if self.is_linked { self.sections.section(SectionIndex(section)).ok()?.sh_addr(LE) } else { 0 };
        let inside = usize::try_from(address.checked_sub(base)?).ok().filter(|&inside| inside < length)?;
        Some((start + inside, length - inside))
    }

    fn symbols(&self, marks: &mut Marks) -> Result<(), InputError> {
        let mut table = self.sections.symbols(LE, self.data, elf::SHT_SYMTAB)?;
        if table.is_empty() {
            table = self.sections.symbols(LE, self.data, elf::SHT_DYNSYM)?;
        }
        for symbol in table.iter().filter(|symbol| symbol.st_type() != elf::STT_SECTION) {
            let Some((offset, room)) = self.locate(symbol.st_shndx(LE).into(), symbol.st_value(LE)) else {
                continue;
            };
            marks.add(offset, MarkKind::Symbol(readable(table.symbol_name(LE, symbol)?)))?;
            let data = match symbol.st_type() {
                HSA_KERNEL => KERNEL_DESCRIPTOR_BYTES,
                elf::STT_OBJECT => usize::try_from(symbol.st_size(LE)).unwrap_or(room),
                _ => continue,
            };
            marks.add(offset, MarkKind::Data { end: offset + data.min(room) })?;
        }
        Ok(())
    }

    fn relocations(&self, marks: &mut Marks) -> Result<(), InputError> {
        for section in self
            .sections
            .iter()
            .filter(|section| self.places.get(section.sh_info(LE) as usize).is_some_and(Option::is_some))
        {
            let (explicit, implicit) = (section.rela(LE, self.data)?, section.rel(LE, self.data)?);
            let Some(link) = explicit.map(|found| found.1).or(implicit.map(|found| found.1)) else {
                continue;
            };
            let table = self.sections.symbol_table_by_index(LE, self.data, link)?;
            let explicit = explicit.iter().flat_map(|found| found.0);
            let explicit = explicit
                .map(|one| (one.r_offset(LE), one.r_type(LE, false), one.r_sym(LE, false), one.r_addend(LE)));
            let implicit = implicit
                .iter()
                .flat_map(|found| found.0)
                .map(|one| (one.r_offset(LE), one.r_type(LE), one.r_sym(LE), 0));
            for (address, kind, symbol, addend) in explicit.chain(implicit) {
                let Some((offset, _)) = self.locate(section.sh_info(LE) as usize, address) else { continue };
                let name = match table.symbol(SymbolIndex(symbol as usize)) {
                    Ok(symbol) if symbol.st_type() == elf::STT_SECTION => self
                        .sections
                        .section_name(LE, self.sections.section(SectionIndex(symbol.st_shndx(LE).into()))?)?,
                    Ok(symbol) => table.symbol_name(LE, symbol)?,
                    Err(_) => b"",
                };
                let kind = Specifier::from_elf(kind).map_or("relocation", Specifier::name);
                let addend = if addend == 0 { String::new() } else { format!("{addend:+}") };
                marks.add(offset, MarkKind::Relocation(format!("{kind} {}{addend}", readable(name))))?;
            }
        }
        Ok(())
    }
}

/// A name with nothing in it that could end a line, a string or a comment.
fn readable(name: &[u8]) -> String {
    let is_safe = |byte: u8| (byte.is_ascii_graphic() || byte == b' ') && !b"\"\\".contains(&byte);
    name.iter().take(LONGEST_NAME).map(|&byte| if is_safe(byte) { char::from(byte) } else { '?' }).collect()
}

fn target(machine: u8, data: &[u8]) -> Result<Target, InputError> {
    if let Some(target) = Target::from_elf_machine(machine) {
        return Ok(target);
    }
    // Generic, very old and newer code objects name their processor in a note.
    let after = |marker: &[u8]| memmem::find(data, marker).map(|at| &data[at + marker.len()..]);
    let name = after(b"amdhsa--").map(|rest| {
        readable(rest.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'-').next().unwrap_or_default())
    });
    let old_version = memmem::find(data, b"AMD\0AMDGPU").and_then(|at| data.get(at.checked_sub(12)?..at));
    let old_name = old_version.map(|version| format!("gfx{}{}{:x}", version[0], version[4], version[8]));
    match name.or(old_name) {
        Some(name) => Ok(super::survey::named_target(&name.replace("-generic", "").replace('-', "_"))?),
        None => {
            Err(TargetError::Unsupported(format!("the processor with ELF machine number {machine:#x}"))
                .into())
        }
    }
}

/// The wave size in the first kernel's metadata, which is in MessagePack.
fn wave(data: &[u8]) -> Option<Wave> {
    const KEY: &[u8] = b"\xaf.wavefront_size";
    match data.get(memmem::find(data, KEY)? + KEY.len())? {
        32 => Some(Wave::W32),
        64 => Some(Wave::W64),
        _ => None,
    }
}
