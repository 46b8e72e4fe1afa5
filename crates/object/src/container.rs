//! Finds the code objects in a file that holds some, or names what the file is instead.
//!
//! Containers hold their ELF files as they are, so one scan serves bundles, archives and host programs. It
//! steps over each object that it finds, and so reads little of a large file.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr3, memmem};
use object::LittleEndian as LE;
use object::elf::{ELFMAG, EM_AMDGPU, FileHeader64, SHT_NOBITS};
use object::read::elf::{FileHeader, SectionHeader};

use crate::bundle::{self, Unpack};
use crate::error::{ElfError, damaged};

const BITCODE: &str = "it is LLVM bitcode; compile it with llc or clang first";
const CATALYST: &str =
    "it is a Catalyst OpenCL binary, whose kernels are in a format of its own; CLRX can list them";

/// What files start with, and why one has no code if no code object is found in it.
const FORMATS: [(&[u8], &str); 7] = [
    (&ELFMAG, "it is for another kind of processor"),
    (bundle::PLAIN, "it is an offload bundle with no code object for one"),
    (bundle::COMPRESSED, "it is a compressed offload bundle with no code object for one"),
    (b"\x10\xff\x10\xad", "it is an LLVM offload binary with no code object for one"),
    (b"!<arch>\n", "it is an archive with no code object for one"),
    (b"BC\xc0\xde", BITCODE),
    (b"\xde\xc0\x17\x0b", BITCODE),
];

/// The machine of the inner files of a Catalyst binary.
const CATALYST_KERNEL: u16 = 0x7d;
/// A Gallium binary has a list of its kernels in front of its code object.
const LONGEST_HEADER: usize = 1 << 16;

/// Whether a file is one that holds code objects, or one that must not pass for raw code.
pub fn is_object(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(LONGEST_HEADER)];
    FORMATS.iter().any(|(magic, _)| bytes.starts_with(magic))
        || find(start, EM_AMDGPU).is_some()
        || is_old_gallium(start)
        || is_windows_program(start)
}

/// The code objects in a file, in order. There is at least one, or else an error, which ends them.
pub struct Objects<'a> {
    file: &'a [u8],
    /// Where the scan has come to, until it has ended.
    at: Option<usize>,
    unpack: Option<Unpack>,
    /// What the last compressed bundle held, and where the scan of that has come to.
    unpacked: (Vec<u8>, usize),
    /// The bytes that compressed bundles may still unpack to.
    room: usize,
    has_found: bool,
}

enum Found {
    Object(Range<usize>),
    Compressed(bundle::Compressed),
}

impl<'a> Objects<'a> {
    pub fn new(file: &'a [u8]) -> Objects<'a> {
        Objects { unpack: Some(bundle::unpack), ..Objects::uncompressed(file) }
    }

    /// Refuses compressed bundles, for a caller that needs each object's place in the file.
    pub fn uncompressed(file: &'a [u8]) -> Objects<'a> {
        let room = bundle::room_for(file.len());
        Objects { file, at: Some(0), unpack: None, unpacked: Default::default(), room, has_found: false }
    }

    fn advance(&mut self, mut at: usize) -> Result<Option<Cow<'a, [u8]>>, ElfError> {
        if at == 0 {
            check_host(self.file)?;
        }
        loop {
            let (unpacked, inside) = &mut self.unpacked;
            while let Some(found) = scan(unpacked, inside)? {
                if let Found::Object(range) = found {
                    return Ok(Some(unpacked[range].to_vec().into()));
                }
            }
            self.unpacked = Default::default();
            let found = scan(self.file, &mut at)?;
            self.at = Some(at);
            match found {
                Some(Found::Object(range)) => return Ok(Some(self.file[range].into())),
                Some(Found::Compressed(compressed)) => {
                    let unpack = self
                        .unpack
                        .ok_or(ElfError::NoCode("it is a compressed offload bundle; open it as a file"))?;
                    let (unpacked, end) = unpack(self.file, &compressed, &mut self.room)?;
                    (self.unpacked, at) = ((unpacked, 0), end);
                    self.at = Some(at);
                }
                None if self.has_found => return Ok(None),
                None => return Err(lack(self.file)),
            }
        }
    }
}

impl<'a> Iterator for Objects<'a> {
    type Item = Result<Cow<'a, [u8]>, ElfError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance(self.at?).transpose();
        self.has_found = true;
        self.at = self.at.filter(|_| matches!(next, Some(Ok(_))));
        next
    }
}

/// Finds what comes next from `at` on, and moves `at` past it or into it.
fn scan(file: &[u8], at: &mut usize) -> Result<Option<Found>, ElfError> {
    while let Some(ahead) = memchr3(ELFMAG[0], bundle::PLAIN[0], bundle::COMPRESSED[0], &file[*at..]) {
        let (start, rest) = (*at + ahead, &file[*at + ahead..]);
        *at = start + 1;
        if rest.starts_with(&ELFMAG) && machine(rest) == Some(EM_AMDGPU) {
            // What is damaged is left for a reader to name.
            *at = start + extent(rest).unwrap_or(rest.len());
            return Ok(Some(Found::Object(start..*at)));
        } else if rest.starts_with(bundle::PLAIN) {
            *at = start + bundle::check(rest, start == 0)?;
        } else if let Some(compressed) = bundle::Compressed::at(file, start)? {
            return Ok(Some(Found::Compressed(compressed)));
        }
    }
    *at = file.len();
    Ok(None)
}

/// The length of the ELF file that some bytes start with.
fn extent(bytes: &[u8]) -> Option<usize> {
    let header = FileHeader64::<LE>::parse(bytes).ok()?;
    let sections = header.section_headers(LE, bytes).ok().filter(|sections| !sections.is_empty())?;
    let stored = sections.iter().filter(|section| section.sh_type(LE) != SHT_NOBITS);
    let ends = stored.map(|section| section.sh_offset(LE).saturating_add(section.sh_size(LE)));
    let end = ends.fold(header.e_shoff(LE) + size_of_val(sections) as u64, u64::max);
    usize::try_from(end).ok().filter(|&end| end <= bytes.len()).map(|end| end.max(size_of_val(header)))
}

/// A host program that is cut off must not pass for one with fewer code objects.
fn check_host(file: &[u8]) -> Result<(), ElfError> {
    if file.starts_with(&ELFMAG) && file.len() < size_of::<FileHeader64<LE>>() {
        return Err(damaged("it ends inside its header"));
    }
    match FileHeader64::<LE>::parse(file) {
        Ok(header)
            if header.is_little_endian()
                && header.e_machine(LE) != EM_AMDGPU
                && header.e_shoff(LE) > file.len() as u64 =>
        {
            Err(damaged("the host program's section table lies past its end"))
        }
        _ => Ok(()),
    }
}

/// Why a file has no code object.
fn lack(file: &[u8]) -> ElfError {
    let format = FORMATS.iter().find(|(magic, _)| file.starts_with(magic));
    ElfError::NoCode(match format {
        _ if find(file, CATALYST_KERNEL).is_some() => CATALYST,
        Some((_, reason)) => reason,
        None if is_old_gallium(file) => {
            "it is a Gallium binary from before LLVM named the machine; CLRX can list it"
        }
        None => "it is no code object, and has none inside",
    })
}

fn machine(header: &[u8]) -> Option<u16> {
    header.get(18..)?.first_chunk().map(|bytes| u16::from_le_bytes(*bytes))
}

fn find(bytes: &[u8], wanted: u16) -> Option<usize> {
    memmem::find_iter(bytes, &ELFMAG).find(|&at| machine(&bytes[at..]) == Some(wanted))
}

fn is_windows_program(start: &[u8]) -> bool {
    let header = start.get(0x3c..).and_then(<[u8]>::first_chunk).map(|at| u32::from_le_bytes(*at) as usize);
    start.starts_with(b"MZ")
        && header.and_then(|at| start.get(at..)).is_some_and(|rest| rest.starts_with(b"PE\0\0"))
}

fn is_old_gallium(start: &[u8]) -> bool {
    find(start, 0).is_some() && memmem::find(start, b".AMDGPU.config\0").is_some()
}
