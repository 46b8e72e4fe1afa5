//! Writes results to standard output, or to a file that changes only if all goes well.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};

/// Takes bytes and text alike, and remembers why a write failed.
pub struct Sink<'a> {
    out: BufWriter<&'a mut dyn Write>,
    error: Option<io::Error>,
}

impl Sink<'_> {
    pub fn write_bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        self.out.write_all(bytes).map_err(|error| self.fail(error))
    }

    pub fn write_json(&mut self, value: &impl serde::Serialize) -> fmt::Result {
        serde_json::to_writer(&mut self.out, value).map_err(|error| self.fail(error.into()))
    }

    fn fail(&mut self, error: io::Error) -> fmt::Error {
        self.error = Some(error);
        fmt::Error
    }
}

impl fmt::Write for Sink<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write_bytes(text.as_bytes())
    }
}

/// No path, or `-`, is standard output.
pub fn write(path: &Option<PathBuf>, produce: impl FnOnce(&mut Sink) -> fmt::Result) -> Outcome {
    let path = path.as_deref().filter(|path| *path != Path::new("-"));
    let result = match path {
        Some(path) => replace(path, produce),
        None => fill(&mut io::stdout().lock(), produce),
    };
    outcome(path, result)
}

/// Fails where writing is sure to, for a caller that has much to do first.
pub fn check_place(path: &Path) -> Outcome {
    let check =
        |path: PathBuf| match path.parent().map_or(Ok(true), |folder| Ok(fs::metadata(folder)?.is_dir())) {
            Ok(_) if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(false) => Err(io::ErrorKind::NotADirectory.into()),
            result => result.map(drop),
        };
    outcome(Some(path), follow_links(path).and_then(check))
}

/// What the result of writing means for the run. A reader that closes the pipe early is no failure.
pub fn outcome(path: Option<&Path>, result: io::Result<()>) -> Outcome {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let name = path.map_or("the output".into(), |path| path.display().to_string());
            Err(Failure::Data(format!("cannot write {name}: {error}")))
        }
        _ => Ok(()),
    }
}

fn fill(out: &mut dyn Write, produce: impl FnOnce(&mut Sink) -> fmt::Result) -> io::Result<()> {
    let mut sink = Sink { out: BufWriter::with_capacity(1 << 16, out), error: None };
    produce(&mut sink).map_err(|error| sink.error.take().unwrap_or_else(|| io::Error::other(error)))?;
    sink.out.flush()
}

fn replace(path: &Path, produce: impl FnOnce(&mut Sink) -> fmt::Result) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let path = follow_links(path)?;
    // A device, a pipe or an open descriptor is written through: whoever opened it has settled what is kept.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) || is_descriptor(&path) {
        return fill(&mut File::options().append(true).open(path)?, produce);
    }
    let folder = path.parent().unwrap_or(&path);
    let mut temporary =
        tempfile::Builder::new().prefix(".gfxasm").make_in(folder, |path| File::create_new(path))?;
    fill(temporary.as_file_mut(), produce)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Where a chain of links ends, even if nothing is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = path.with_file_name(next),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its links go in a circle"))
}

fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || (path.starts_with("/proc") && path.parent().is_some_and(|folder| folder.ends_with("fd")))
}
