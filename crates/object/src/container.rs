//! Finds the code object in a file that holds one, or names what the file is instead.

use gfxasm_codec::TargetError;
use memchr::memmem;
use object::elf::{ELFMAG, EM_AMDGPU, FileHeader64};

#[derive(Debug)]
pub enum ElfError {
    TooLarge,
    /// The file contradicts itself or is cut off, and how.
    Damaged(String),
    /// Why it holds nothing to decode.
    NoCode(&'static str),
    Target(TargetError),
}

impl From<object::Error> for ElfError {
    fn from(error: object::Error) -> Self {
        ElfError::Damaged(error.to_string().replace("ELF ", "").to_ascii_lowercase())
    }
}

const BITCODE: &str = "it is LLVM bitcode; compile it with llc or clang first";
const CATALYST: &str =
    "it is a Catalyst OpenCL binary, whose kernels are in a format of its own; CLRX can list them";

/// What files start with, and why one has no code if no code object is found in it.
const FORMATS: [(&[u8], &str); 7] = [
    (&ELFMAG, "it is for another kind of processor"),
    (b"__CLANG_OFFLOAD_BUNDLE__", "it is an offload bundle with no code object for one"),
    (b"CCOB", "it is a compressed offload bundle; unpack it with clang-offload-bundler"),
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
}

/// Where the first code object starts.
pub(crate) fn first_object(bytes: &[u8]) -> Result<usize, ElfError> {
    if bytes.starts_with(&ELFMAG) && bytes.len() < size_of::<FileHeader64<object::LittleEndian>>() {
        return Err(ElfError::Damaged("it ends inside its header".to_owned()));
    }
    find(bytes, EM_AMDGPU).ok_or_else(|| {
        let format = FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic));
        ElfError::NoCode(match format {
            _ if find(bytes, CATALYST_KERNEL).is_some() => CATALYST,
            Some((_, reason)) => reason,
            None => "it is a Gallium binary from before LLVM named the machine; CLRX can list it",
        })
    })
}

/// Containers hold their ELF files as they are.
fn find(bytes: &[u8], machine: u16) -> Option<usize> {
    memmem::find_iter(bytes, &ELFMAG).find(|&at| bytes.get(at + 18..at + 20) == Some(&machine.to_le_bytes()))
}

fn is_old_gallium(start: &[u8]) -> bool {
    find(start, 0).is_some() && memmem::find(start, b".AMDGPU.config\0").is_some()
}
