//! What both sorts of file have.

use object::elf;
use object::write::StringId;
use object::write::elf::{FileHeader, SectionHeader, SectionIndex, Sym, Writer};

use crate::identity::Identity;
use crate::module::{Home, SHN_LDS, Section, Symbol};

/// Bytes are not aligned in the file to more than this, however they are in memory.
pub(super) const PAGE: u64 = 0x1000;

pub(super) fn write_header(writer: &mut Writer, identity: Identity, e_type: u16) {
    let marks = identity.marks();
    let header = FileHeader {
        os_abi: marks.os_abi,
        abi_version: marks.abi_version,
        e_type,
        e_machine: elf::EM_AMDGPU,
        e_entry: 0,
        e_flags: marks.flags,
    };
    writer.write_file_header(&header).expect("a vector takes any size that the assembler's limits allow");
}

pub(super) fn section_header(section: &Section, name: StringId, offset: usize) -> SectionHeader {
    SectionHeader {
        name: Some(name),
        sh_type: section.kind,
        sh_flags: section.flags.into(),
        sh_addr: section.address,
        sh_offset: offset as u64,
        sh_size: section.size,
        sh_link: 0,
        sh_info: 0,
        sh_addralign: section.alignment,
        sh_entsize: section.entry_size,
    }
}

pub(super) fn symbol_entry(symbol: &Symbol, name: Option<StringId>, section: Option<SectionIndex>) -> Sym {
    Sym {
        name,
        section,
        st_info: symbol.binding << 4 | symbol.kind,
        st_other: symbol.visibility,
        st_shndx: match symbol.home {
            Home::Undefined | Home::Section(_) => elf::SHN_UNDEF,
            Home::Absolute => elf::SHN_ABS,
            Home::Common => elf::SHN_COMMON,
            Home::Lds => SHN_LDS,
        },
        st_value: symbol.value,
        st_size: symbol.size,
    }
}

/// A table of names ends each with a zero, so none can hold one.
pub(super) fn terminated(name: &str) -> &[u8] {
    &name.as_bytes()[..memchr::memchr(0, name.as_bytes()).unwrap_or(name.len())]
}

/// A symbol with an empty name has none.
pub(super) fn name_of<'a>(symbol: &'a Symbol) -> Option<&'a [u8]> {
    Some(terminated(&symbol.name)).filter(|name| !name.is_empty())
}
