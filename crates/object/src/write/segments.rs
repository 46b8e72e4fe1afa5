//! Gives the sections of a linked file their addresses, and describes them to a loader.

use object::Endianness;
use object::elf;
use object::write::elf::{ProgramHeader, Writer};

use super::output::Class;
use super::parts::PAGE;
use crate::module::Section;

/// The headers that every file has beside those of its segments and notes.
const FIXED_HEADERS: usize = 4;

/// Where a section is, in the file and in memory.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    pub offset: u64,
    pub address: u64,
    pub size: u64,
    alignment: u64,
}

pub(super) struct Segments {
    /// One for each section so far.
    pub pieces: Vec<Piece>,
    loads: Vec<(Class, ProgramHeader)>,
    class: Class,
    table: Piece,
}

impl Segments {
    /// `classes` are those of all sections, in order.
    pub fn reserve(classes: &[Class], notes: usize, writer: &mut Writer) -> Segments {
        let loads = classes.chunk_by(PartialEq::eq).filter(|run| run[0] != Class::NotLoaded).count();
        let offset = size_of::<elf::FileHeader64<Endianness>>() as u64;
        writer.reserve_program_headers((FIXED_HEADERS + loads + notes) as u32);
        let table =
            Piece { offset, address: offset, size: writer.reserved_len() as u64 - offset, alignment: 8 };
        Segments { pieces: Vec::new(), loads: Vec::new(), class: Class::ReadOnly, table }
    }

    /// Starts a segment for the class, unless it has one. `alignment` gives the largest among its sections.
    pub fn enter(&mut self, class: Class, alignment: impl FnOnce() -> u64, writer: &mut Writer) {
        self.class = class;
        let last = self.loads.last();
        if class == Class::NotLoaded || last.is_some_and(|last| last.0 == class) {
            return;
        }
        let alignment = alignment().max(8);
        let mut piece = Piece { alignment: alignment.max(PAGE), ..Piece::default() };
        // It starts on a page of its own, as far into that page as it is in the file.
        if let Some((_, last)) = last {
            piece.offset = writer.reserve(0, alignment.min(PAGE) as usize) as u64;
            piece.address = (last.p_vaddr + last.p_memsz).next_multiple_of(piece.alignment)
                + piece.offset % piece.alignment;
        }
        self.loads.push((class, piece.header(elf::PT_LOAD, class.permissions())));
    }

    /// Reserves room for one of the module's sections.
    pub fn add_section(&mut self, section: &Section, writer: &mut Writer) -> Piece {
        let (size, alignment) = (section.size, section.alignment);
        let piece = match self.loads.last_mut().filter(|_| self.class != Class::NotLoaded) {
            Some((_, load)) if section.kind == elf::SHT_NOBITS => {
                let address = (load.p_vaddr + load.p_memsz).next_multiple_of(alignment);
                load.p_memsz = address + size - load.p_vaddr;
                Piece { offset: writer.reserved_len() as u64, address, size, alignment }
            }
            _ => {
                let stored = if section.kind == elf::SHT_NOBITS { 0 } else { size as usize };
                let offset =
                    writer.reserve(stored, if stored == 0 && size > 0 { 1 } else { alignment as usize });
                Piece { size, alignment, ..self.stored(offset, stored) }
            }
        };
        self.pieces.push(piece);
        piece
    }

    /// For a section whose room has been reserved.
    pub fn add(&mut self, offset: usize, size: usize) {
        let piece = self.stored(offset, size);
        self.pieces.push(piece);
    }

    fn stored(&mut self, offset: usize, size: usize) -> Piece {
        let mut piece = Piece { offset: offset as u64, address: 0, size: size as u64, alignment: 8 };
        if let Some((_, load)) = self.loads.last_mut().filter(|_| self.class != Class::NotLoaded) {
            piece.address = load.p_vaddr + piece.offset - load.p_offset;
            load.p_filesz = piece.offset + piece.size - load.p_offset;
            load.p_memsz = load.p_filesz;
        }
        piece
    }

    pub fn headers(&self, dynamic: Piece, notes: impl Iterator<Item = Piece>) -> Vec<ProgramHeader> {
        let mut headers = vec![self.table.header(elf::PT_PHDR, elf::PF_R)];
        headers.extend(self.loads.iter().map(|load| load.1.clone()));
        headers.push(dynamic.header(elf::PT_DYNAMIC, elf::PF_R | elf::PF_W));
        let relocated = self.loads.iter().filter(|load| load.0 == Class::Relocated);
        headers.extend(relocated.map(|load| ProgramHeader {
            p_type: elf::PT_GNU_RELRO,
            p_flags: elf::PF_R,
            p_align: 1,
            ..load.1.clone()
        }));
        headers.push(Piece::default().header(elf::PT_GNU_STACK, elf::PF_R | elf::PF_W));
        headers.extend(notes.map(|note| note.header(elf::PT_NOTE, elf::PF_R)));
        headers
    }
}

impl Piece {
    fn header(self, p_type: u32, p_flags: u32) -> ProgramHeader {
        let Piece { offset, address, size, alignment } = self;
        ProgramHeader {
            p_type,
            p_flags,
            p_offset: offset,
            p_vaddr: address,
            p_paddr: address,
            p_filesz: size,
            p_memsz: size,
            p_align: alignment,
        }
    }
}
