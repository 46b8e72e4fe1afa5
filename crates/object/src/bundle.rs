//! The headers of clang's offload bundles, plain and compressed.

use std::io::Read;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};

use crate::error::{ElfError, damaged, shown};

pub(crate) const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(crate) const COMPRESSED: &[u8] = b"CCOB";

/// More than this, and the magic is just some text in a host program.
const MOST_ENTRIES: u64 = 4096;
const LONGEST_ID: u64 = 4096;
const MOST_UNPACKED: usize = 512 << 20;
/// Beyond the most for one bundle, a file may unpack to so many times its size in all.
const MOST_GROWTH: usize = 100;

/// Unpacks a bundle and takes its size from the room. Also gives where the bundle ends in the file.
pub(crate) type Unpack = fn(&[u8], &Compressed, &mut usize) -> Result<(Vec<u8>, usize), ElfError>;

pub(crate) struct Compressed {
    is_zstd: bool,
    /// Where its data starts in the file, and where it ends at the latest.
    start: usize,
    end: usize,
    size: u64,
}

/// Takes a little-endian number of so many bytes.
fn take(bytes: &mut &[u8], size: usize) -> Option<u64> {
    bytes
        .split_off(..size)
        .map(|number| number.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

/// Fails if an entry of the plain bundle that `bytes` start with is not all there. Returns the length of
/// what has been read as its header.
pub(crate) fn check(bytes: &[u8], is_whole_file: bool) -> Result<usize, ElfError> {
    let mut rest = &bytes[PLAIN.len()..];
    let cut = || {
        if is_whole_file {
            Err(damaged("it ends inside the bundle's list of entries"))
        } else {
            Ok(PLAIN.len())
        }
    };
    let Some(count) = take(&mut rest, 8) else { return cut() };
    for _ in 0..if count <= MOST_ENTRIES { count } else { 0 } {
        let read = bytes.len() - rest.len();
        let [Some(offset), Some(size), Some(length)] = [8; 3].map(|size| take(&mut rest, size)) else {
            return cut();
        };
        if length == 0 || length > LONGEST_ID {
            return Ok(read);
        }
        let Some(id) = rest.split_off(..length as usize) else { return cut() };
        if !id.iter().all(u8::is_ascii_graphic) {
            return Ok(read);
        }
        if size > 0 && offset.saturating_add(size) > bytes.len() as u64 {
            let id = shown(&String::from_utf8_lossy(id));
            return Err(damaged(format!("the bundle's entry `{id}` reaches past the end")));
        }
    }
    Ok(if count <= MOST_ENTRIES { bytes.len() - rest.len() } else { PLAIN.len() })
}

pub(crate) fn room_for(file_size: usize) -> usize {
    file_size.saturating_mul(MOST_GROWTH).saturating_add(MOST_UNPACKED)
}

impl Compressed {
    /// The compressed bundle that starts there, if one does.
    pub fn at(file: &[u8], start: usize) -> Result<Option<Compressed>, ElfError> {
        let Some(mut rest) = file[start..].strip_prefix(COMPRESSED) else { return Ok(None) };
        let cut = || damaged("it ends inside a compressed bundle's header");
        let (version, method) = match (take(&mut rest, 2), take(&mut rest, 2)) {
            (Some(version @ 1..=3), Some(method @ 0..=1)) => (version, method),
            _ if start > 0 => return Ok(None),
            (_, Some(_)) => {
                return Err(ElfError::NoCode(
                    "it is a compressed offload bundle of an unknown version or method",
                ));
            }
            (_, None) => return Err(cut()),
        };
        let width = if version == 3 { 8 } else { 4 };
        let length = if version == 1 { Some((file.len() - start) as u64) } else { take(&mut rest, width) };
        let (length, size) = length.zip(take(&mut rest, width)).ok_or_else(cut)?;
        // A hash follows.
        take(&mut rest, 8).ok_or_else(cut)?;
        let data = file.len() - rest.len();
        let end = usize::try_from(length).ok().and_then(|length| start.checked_add(length));
        let end = end.filter(|end| (data..=file.len()).contains(end));
        let end = end.ok_or_else(|| damaged("a compressed bundle reaches past the end"))?;
        Ok(Some(Compressed { is_zstd: method == 1, start: data, end, size }))
    }
}

pub(crate) fn unpack(
    file: &[u8],
    bundle: &Compressed,
    room: &mut usize,
) -> Result<(Vec<u8>, usize), ElfError> {
    let most = MOST_UNPACKED.min(*room);
    let size = usize::try_from(bundle.size)
        .ok()
        .filter(|&size| size <= most)
        .ok_or(ElfError::UnpacksTooLarge(most))?;
    *room -= size;
    let (mut packed, mut bytes) = (&file[bundle.start..bundle.end], Vec::new());
    // The bytes grow as they come, since the size may be a lie.
    let ended = if bundle.is_zstd {
        zstd(&mut packed, size, &mut bytes)
    } else {
        zlib(&mut packed, size, &mut bytes)
    };
    if ended.is_none() || bytes.len() != size {
        return Err(damaged("a compressed bundle does not unpack to the size that its header gives"));
    }
    Ok((bytes, bundle.end - packed.len()))
}

fn zstd(packed: &mut &[u8], most: usize, bytes: &mut Vec<u8>) -> Option<()> {
    let decoder =
        ruzstd::decoding::StreamingDecoder::new_with_max_window_size(packed, MOST_UNPACKED as u64).ok()?;
    decoder.take(most as u64 + 1).read_to_end(bytes).ok().map(drop)
}

fn zlib(packed: &mut &[u8], most: usize, bytes: &mut Vec<u8>) -> Option<()> {
    let (mut state, mut piece) = (InflateState::new_boxed(DataFormat::Zlib), vec![0; 1 << 16]);
    while bytes.len() <= most {
        let step = inflate(&mut state, packed, &mut piece, MZFlush::None);
        *packed = &packed[step.bytes_consumed..];
        bytes.extend_from_slice(&piece[..step.bytes_written]);
        if step.status.ok()? == MZStatus::StreamEnd {
            return Some(());
        }
    }
    None
}
