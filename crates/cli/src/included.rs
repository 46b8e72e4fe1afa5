//! Finds the files that `.include` and `.incbin` name.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gfxasm_asm::limits::MAX_INPUT_BYTES;

/// Looks in the current folder, then in `folders`, and last beside the source.
pub fn read(name: &str, folders: &[PathBuf], source: Option<&Path>) -> Result<Vec<u8>, String> {
    let places = [Path::new("")]
        .into_iter()
        .chain(folders.iter().map(PathBuf::as_path))
        .chain(source.and_then(Path::parent));
    // A device or a pipe might never end.
    let path = places.map(|folder| folder.join(name)).find(|path| path.is_file());
    let path = path.ok_or("there is no such file; -I adds a folder to look in")?;
    let mut bytes = Vec::new();
    let result =
        File::open(path).and_then(|file| file.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes));
    result.map(|_| bytes).map_err(|error| error.to_string())
}
