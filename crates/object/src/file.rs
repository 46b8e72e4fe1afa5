//! A code object's header, sections and notes, read as they are needed.

use std::borrow::Cow;

use gfxasm_codec::{Target, TargetError};
use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader};

use crate::error::{ElfError, damaged, shown};
use crate::identity::{Features, Marks, System};
use crate::metadata::{Note, notes};
use crate::processor::processor;

pub struct File<'a> {
    bytes: &'a [u8],
    header: &'a FileHeader64<LE>,
    pub(crate) sections: &'a [SectionHeader64<LE>],
}

/// What a code object says that it is, whether or not its processor is known.
#[derive(Clone, Debug)]
pub struct Description {
    pub processor: String,
    pub target: Result<Target, TargetError>,
    pub features: Features,
    /// Only those for HSA have one.
    pub version: Option<u8>,
    pub is_linked: bool,
}

impl Description {
    /// Whether the object is for that processor, in either wave size.
    pub fn is_for(&self, target: Target) -> bool {
        self.target.as_ref().is_ok_and(|own| own.name() == target.name())
    }
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<File<'a>, ElfError> {
        let header = FileHeader64::<LE>::parse(bytes).ok().filter(|header| header.is_little_endian());
        let header =
            header.ok_or_else(|| damaged("its header is not that of a 64-bit, little-endian ELF file"))?;
        let sections =
            header.section_headers(LE, bytes).map_err(|_| damaged("its section table is not all there"))?;
        Ok(File { bytes, header, sections })
    }

    pub fn describe(&self) -> Description {
        let (processor, target) = processor(self.header.e_flags(LE) as u8, self.bytes);
        let (system, version, features) = self.marks().meaning(target.as_ref().ok().copied());
        let version = (system == System::Hsa).then_some(version);
        Description { processor, target, features, version, is_linked: self.is_linked() }
    }

    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.header.e_type(LE) != elf::ET_REL
    }

    pub(crate) fn marks(&self) -> Marks {
        let ident = self.header.e_ident();
        Marks { os_abi: ident.os_abi, abi_version: ident.abi_version, flags: self.header.e_flags(LE) }
    }

    pub(crate) fn section(&self, index: u32) -> Result<&'a SectionHeader64<LE>, ElfError> {
        self.sections
            .get(index as usize)
            .ok_or_else(|| damaged("it refers to a section that it does not have"))
    }

    pub(crate) fn contents(&self, section: &SectionHeader64<LE>) -> Result<&'a [u8], ElfError> {
        section.data(LE, self.bytes).map_err(|_| self.damaged(section, "is not all there"))
    }

    pub(crate) fn entries<T: object::Pod>(&self, section: &SectionHeader64<LE>) -> Result<&'a [T], ElfError> {
        object::pod::slice_from_all_bytes(self.contents(section)?)
            .map_err(|()| self.damaged(section, "ends inside an entry"))
    }

    pub(crate) fn section_name(&self, section: &SectionHeader64<LE>) -> Result<Cow<'a, str>, ElfError> {
        let table =
            self.header.shstrndx(LE, self.bytes).map_err(|_| damaged("it has no table of section names"))?;
        self.name(table, section.sh_name(LE))
    }

    pub(crate) fn name(&self, table: u32, offset: u32) -> Result<Cow<'a, str>, ElfError> {
        let names = self
            .section(table)?
            .data(LE, self.bytes)
            .map_err(|_| damaged("a table of names is not all there"))?;
        let rest = names.get(offset as usize..).ok_or_else(|| damaged("a name lies outside its table"))?;
        Ok(String::from_utf8_lossy(&rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]))
    }

    pub(crate) fn damaged(&self, section: &SectionHeader64<LE>, problem: &str) -> ElfError {
        damaged(format!("its section `{}` {problem}", shown(&self.section_name(section).unwrap_or_default())))
    }

    /// The contents of each note that holds metadata.
    pub fn metadata(&self) -> Result<Vec<&'a [u8]>, ElfError> {
        let (mut found, mut read) = (Vec::new(), 0);
        for section in self.sections.iter().filter(|section| section.sh_type(LE) == elf::SHT_NOTE) {
            let contents = self.contents(section)?;
            read += contents.len();
            if read > self.size() {
                return Err(damaged("its sections of notes overlap"));
            }
            let notes = notes(contents).ok_or_else(|| self.damaged(section, "ends inside a note"))?;
            found.extend(notes.into_iter().filter(Note::is_metadata).map(|note| note.contents));
        }
        Ok(found)
    }
}
