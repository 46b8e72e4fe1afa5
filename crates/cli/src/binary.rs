//! A file that holds code objects. It is mapped, since a library can be far larger than what is wanted of it.

use std::fs::File;
use std::path::{Path, PathBuf};

use gfxasm_asm::limits::MAX_INPUT_BYTES;
use gfxasm_core::InputError;
use gfxasm_import::holds_objects;
use memmap2::Mmap;

use crate::failure::Outcome;
use crate::input::Input;

pub struct Binary {
    /// Without bytes if the file is mapped.
    pub input: Input,
    map: Option<Mmap>,
}

impl Binary {
    /// Any other file is read as usual.
    pub fn open(path: &Option<PathBuf>) -> Outcome<Binary> {
        let regular = path.as_deref().filter(|path| *path != Path::new("-") && path.is_file());
        Ok(match regular.and_then(|path| Some((path, map(path).filter(|map| holds_objects(map))?))) {
            Some((path, map)) => Binary {
                input: Input { name: path.display().to_string(), bytes: Vec::new() },
                map: Some(map),
            },
            None => Binary { input: Input::read(path)?, map: None },
        })
    }

    /// Its bytes, if it holds code objects.
    pub fn objects(&self) -> Outcome<Option<&[u8]>> {
        let bytes = &self.input.bytes;
        match &self.map {
            Some(map) => Ok(Some(map)),
            None if bytes.len() > MAX_INPUT_BYTES => Err(self.input.failure(InputError::TooLarge)),
            None => Ok(holds_objects(bytes).then_some(bytes)),
        }
    }

    /// Gives back the memory of what has been read so far. It is read again if it is needed.
    #[expect(unsafe_code, reason = "mapping a file has no safe interface")]
    pub fn release(&self) {
        #[cfg(unix)]
        if let Some(map) = &self.map {
            // SAFETY: the map is of a file and is never written, so its pages come back with the same bytes.
            _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
    }
}

#[expect(unsafe_code, reason = "mapping a file has no safe interface")]
fn map(path: &Path) -> Option<Mmap> {
    // SAFETY: like a linker, this relies on nobody changing its input while it runs. Output replaces a file,
    // and never writes into one.
    unsafe { Mmap::map(&File::open(path).ok()?) }.ok()
}
