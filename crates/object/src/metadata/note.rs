//! The notes in a section.

use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::elf::NoteIterator;

const OWNER: &[u8] = b"AMDGPU";
const METADATA: u32 = 32;

#[derive(Clone, Copy)]
pub struct Note<'a> {
    owner: &'a [u8],
    kind: u32,
    pub contents: &'a [u8],
}

impl<'a> Note<'a> {
    pub const ALIGNMENT: usize = 4;

    pub fn metadata(packed: &'a [u8]) -> Note<'a> {
        Note { owner: OWNER, kind: METADATA, contents: packed }
    }

    pub fn is_metadata(&self) -> bool {
        self.owner == OWNER && self.kind == METADATA
    }

    /// Appends it to a section.
    pub fn write(&self, section: &mut Vec<u8>) {
        let header =
            [self.owner.len() as u32 + 1, self.contents.len() as u32, self.kind].map(u32::to_le_bytes);
        for part in [header.as_flattened(), &[self.owner, b"\0"].concat(), self.contents] {
            section.extend_from_slice(part);
            section.resize(section.len().next_multiple_of(Self::ALIGNMENT), 0);
        }
    }
}

/// Nothing if they do not fit the section.
pub fn notes(section: &[u8]) -> Option<Vec<Note<'_>>> {
    let notes = NoteIterator::<FileHeader64<LE>>::new(LE, Note::ALIGNMENT as u64, section).ok()?;
    notes
        .map(|note| {
            note.ok().map(|note| Note { owner: note.name(), kind: note.n_type(LE), contents: note.desc() })
        })
        .collect()
}
