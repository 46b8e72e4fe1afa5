//! Tells text from binaries, and decodes text in the encodings that people save it in.

use std::borrow::Cow;

use gfxasm_asm::export;
use gfxasm_asm::limits::MAX_INPUT_BYTES;
use gfxasm_codec::target::{Target, Wave};
use gfxasm_object::elf::{self, Objects};
use yore::code_pages::CP1252;

use crate::code::{Code, disassemble};
use crate::detection::Options;
use crate::input_error::InputError;

/// The contents of a file.
#[doc(hidden)]
pub enum File<'a> {
    Text(Cow<'a, str>),
    /// A code object or a raw binary.
    Code(Code),
}

/// Reads a code object, a raw binary, or text in UTF-8, UTF-16 or a Windows code page.
pub fn read_file(bytes: &[u8]) -> Result<File<'_>, InputError> {
    read_text(bytes).map_or_else(|| read_binary(bytes).map(File::Code), |text| Ok(File::Text(text)))
}

/// The text in a file, unless it is a binary or too large.
pub fn read_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if bytes.len() > MAX_INPUT_BYTES || elf::is_object(bytes) { None } else { text(bytes) }
}

/// Reads a code object; anything else is taken for raw machine code.
pub fn read_binary(bytes: &[u8]) -> Result<Code, InputError> {
    take_binary(bytes.into(), None)
}

/// Like [`read_binary`], and with no copy of bytes that it is given to keep.
/// Of several code objects it takes the first for the `chosen` processor, or else the first of all, which may
/// then be for a processor that is not known.
pub fn take_binary(bytes: Cow<[u8]>, chosen: Option<Target>) -> Result<Code, InputError> {
    take_chosen(bytes, chosen, |file| Objects::new(file))
}

/// `objects` decides whether compressed bundles are read.
pub(crate) fn take_chosen(
    bytes: Cow<[u8]>,
    chosen: Option<Target>,
    objects: fn(&[u8]) -> Objects,
) -> Result<Code, InputError> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(InputError::TooLarge);
    }
    if !elf::is_object(&bytes) {
        return Ok(Code::new(bytes.into_owned()));
    }
    let mut objects = objects(&bytes);
    let mut first = objects.next().expect("there is an object or an error")?;
    let is_for = |object: &[u8], target| {
        gfxasm_object::File::parse(object).is_ok_and(|file| file.describe().is_for(target))
    };
    if let Some(target) = chosen.filter(|&target| !is_for(&first, target)) {
        let later = objects.find(|object| object.as_ref().map_or(true, |object| is_for(object, target)));
        first = later.transpose()?.unwrap_or(first);
    }
    let is_whole_file = first.as_ptr() == bytes.as_ptr();
    let object =
        if is_whole_file { elf::read(bytes, chosen.is_some()) } else { elf::read(first, chosen.is_some()) }?;
    Ok(Code { object, hint: None })
}

/// A file as text to edit: a code object as assembly, with its target, and a raw binary as hex.
pub fn open_file(bytes: &[u8]) -> Result<(String, Option<Target>), InputError> {
    Ok(match read_file(bytes)? {
        File::Text(text) => (text.trim_start_matches('\u{feff}').to_owned(), None),
        File::Code(code) => code_as_text(&code, None),
    })
}

/// Like [`open_file`], but a `.bin` is never text. Raw code has no room for its target, so that is
/// taken from a name such as `gfx1030-wave64.bin`.
pub fn open_named_file(name: &str, bytes: &[u8]) -> Result<(String, Option<Target>), InputError> {
    let name = name.to_ascii_lowercase();
    let Some(stem) = name.strip_suffix(".bin") else { return open_file(bytes) };
    let words = || stem.split(|letter: char| !letter.is_ascii_alphanumeric());
    let named = words().filter(|word| word.starts_with("gfx")).find_map(|word| Target::parse(word).ok());
    let in_wave = |target: Target| {
        let is_named = |wave: &Wave| words().any(|word| word == format!("wave{}", wave.lanes()));
        [Wave::W32, Wave::W64].into_iter().find(is_named).and_then(|wave| target.with_wave(wave))
    };
    Ok(code_as_text(&read_binary(bytes)?, named.map(|target| in_wave(target).unwrap_or(target))))
}

fn code_as_text(code: &Code, named: Option<Target>) -> (String, Option<Target>) {
    if code.object.stated_name.is_some() {
        let target = code.detect(&Options::default()).target;
        return (disassemble(code, target).to_assembly(), Some(target));
    }
    let mut text = String::new();
    code.bytes().chunks(16).for_each(|row| export::push_hex_line(&mut text, row));
    (text, named)
}

fn text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let head = &bytes[..bytes.len().min(4096)];
    let is_utf16 = |low: usize| {
        let is_ascii =
            |pair: &&[u8; 2]| pair[1 - low] == 0 && is_text_byte(pair[low]) && pair[low].is_ascii();
        head.len() >= 8 && head.as_chunks::<2>().0.iter().filter(is_ascii).count() * 10 >= head.len() * 4
    };
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else { return None };
        let text = String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit))).ok()?;
        (text.bytes().all(is_text_byte) && text.bytes().any(|byte| byte.is_ascii()))
            .then_some(Cow::Owned(text))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => {
            return utf16(rest, u16::from_le_bytes).or(rest.is_empty().then_some("".into()));
        }
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        _ if is_utf16(0) => return utf16(bytes, u16::from_le_bytes),
        _ if is_utf16(1) => return utf16(bytes, u16::from_be_bytes),
        _ => {}
    }
    // A stray control character in a long text is the assembler's to point at.
    if head.iter().filter(|&&byte| !is_text_byte(byte)).count() * 64 > head.len() {
        return None;
    }
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Some(Cow::Borrowed(text));
    }
    let is_mostly_ascii = head.iter().filter(|byte| !byte.is_ascii()).count() * 4 < head.len();
    let has_only_lines =
        head.len() >= 32 && head.contains(&b'\n') && head.iter().all(|&byte| is_text_byte(byte));
    (is_mostly_ascii || has_only_lines).then(|| {
        // A file may be UTF-8 but for a few bytes that another editor added.
        let chunks =
            bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), CP1252.decode(chunk.invalid())]);
        Cow::Owned(chunks.collect())
    })
}

fn is_text_byte(byte: u8) -> bool {
    byte >= b' ' || b"\t\n\r\x0b\x0c\x1a\x1b".contains(&byte)
}
