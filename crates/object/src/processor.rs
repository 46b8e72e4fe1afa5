//! The processor that a code object is for.

use gfxasm_codec::{Target, TargetError};
use memchr::memmem;

/// Longer names are cut.
const LONGEST_NAME: usize = 4096;

/// The name that some bytes start with, with nothing in it that could end a line, a string or a comment.
pub(crate) fn readable(bytes: &[u8], is_part: fn(u8) -> bool) -> String {
    let is_safe = |byte: u8| (byte.is_ascii_graphic() || byte == b' ') && byte != b'"' && byte != b'\\';
    let mut name =
        bytes[..bytes.iter().take(LONGEST_NAME).take_while(|&&byte| is_part(byte)).count()].to_vec();
    name.iter_mut().for_each(|byte| *byte = if is_safe(*byte) { *byte } else { b'?' });
    String::from_utf8(name).unwrap_or_default()
}

/// What the file calls its processor, and which one that is.
pub(crate) fn processor(machine: u8, data: &[u8]) -> (String, Result<Target, TargetError>) {
    if let Some(target) = Target::from_elf_machine(machine) {
        return (target.name().to_owned(), Ok(target));
    }
    // Generic, very old and newer code objects name their processor in a note.
    let name = after(data, b"amdhsa--")
        .map(|rest| readable(rest, |byte| byte.is_ascii_alphanumeric() || byte == b'-'));
    let old_version = memmem::find(data, b"AMD\0AMDGPU").and_then(|at| data.get(at.checked_sub(12)?..at));
    let old_name = old_version.map(|version| format!("gfx{}{}{:x}", version[0], version[4], version[8]));
    match name.or(old_name) {
        Some(name) => {
            let target = Target::standing_for(&name.replace("-generic", "").replace('-', "_"));
            (name, target)
        }
        None => {
            let name = Target::unknown_machine_name(machine);
            (name.clone(), Err(TargetError::Unsupported(name)))
        }
    }
}

pub(crate) fn after<'d>(data: &'d [u8], marker: &[u8]) -> Option<&'d [u8]> {
    memmem::find(data, marker).map(|at| &data[at + marker.len()..])
}
