//! Reads the input file, and the flags that say what it is for.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum};
use gfxasm_asm::limits::MAX_INPUT_BYTES;
use gfxasm_core::{Features, Options, Severity, Target, Wave};
use gfxasm_import::{File, open_file, read_file};

use crate::failure::{Failure, Outcome};

#[derive(Args)]
pub struct TargetFlags {
    /// The processor, by name or code name [default: detected]
    #[arg(short, long, value_name = "T")]
    target: Option<TargetId>,
    /// The wave size [default: detected]
    #[arg(long, value_name = "32|64", value_parser = parse_wave)]
    wave: Option<Wave>,
}

/// A processor, with what may follow it: `gfx90a:xnack-`.
#[derive(Clone, Copy)]
pub struct TargetId(pub Target, pub Features);

impl FromStr for TargetId {
    type Err = String;

    fn from_str(text: &str) -> Result<TargetId, String> {
        let target = Target::parse(text).map_err(|error| error.to_string())?;
        Ok(TargetId(target, Features::of(text).ok_or("a feature comes twice")?))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextForm {
    /// Also take tools' listings, their spellings, and code in a post
    Auto,
    /// Only LLVM's assembly, with nothing dropped or respelled
    Asm,
}

pub fn parse_wave(text: &str) -> Result<Wave, &'static str> {
    match text {
        "32" => Ok(Wave::W32),
        "64" => Ok(Wave::W64),
        _ => Err("a wave has 32 or 64 lanes"),
    }
}

impl TargetFlags {
    pub fn features(&self) -> Features {
        self.target.map_or(Features::default(), |id| id.1)
    }

    pub fn options(&self) -> Outcome<Options> {
        let mut options = Options::default();
        (options.target, options.wave) = (self.target.map(|id| id.0), self.wave);
        if let Some((target, wave)) = options.target.zip(self.wave) {
            let lacks = || {
                Failure::Usage(format!(
                    "{target} has no wave{}: that needs {}",
                    wave.lanes(),
                    wave.first_series()
                ))
            };
            options.target = Some(target.with_wave(wave).ok_or_else(lacks)?);
        }
        Ok(options)
    }
}

pub struct Input {
    /// For messages.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// No path, or `-`, is standard input. Reading stops just past the size limit.
    pub fn read(path: &Option<PathBuf>) -> Outcome<Input> {
        let path = path.as_deref().filter(|path| *path != Path::new("-"));
        let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
        let (mut bytes, most) = (Vec::new(), MAX_INPUT_BYTES as u64 + 1);
        let result = match path {
            Some(path) => std::fs::File::open(path).and_then(|file| {
                bytes.reserve(file.metadata()?.len().min(most) as usize + 1);
                file.take(most).read_to_end(&mut bytes)
            }),
            None => std::io::stdin().lock().take(most).read_to_end(&mut bytes),
        };
        result.map_err(|error| Failure::Usage(format!("cannot read {name}: {error}")))?;
        if bytes.is_empty() {
            crate::report::say(Severity::Warning, &format!("{name} is empty"));
        }
        Ok(Input { name, bytes })
    }

    pub fn text(&self) -> Outcome<Cow<'_, str>> {
        match read_file(&self.bytes).map_err(|error| self.failure(error))? {
            File::Text(text) => Ok(text),
            File::Code(_) => {
                Err(self.failure("this is a binary file, not text; `gfxasm disasm` decodes machine code"))
            }
        }
    }

    /// Any input as text, and the target that it declares.
    pub fn open(&self) -> Outcome<(String, Option<Target>)> {
        open_file(&self.bytes).map_err(|error| self.failure(error))
    }

    pub fn failure(&self, problem: impl std::fmt::Display) -> Failure {
        Failure::Data(format!("{}: {problem}", self.name))
    }
}
