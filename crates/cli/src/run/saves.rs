//! `--save`: buffers that are written to files after a run.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use gfxasm_core::Machine;
use gfxasm_emulator::{BufferInfo, Setting};

use crate::failure::{Failure, Outcome};
use crate::output;

#[derive(Clone)]
pub struct Save {
    /// An argument's number, or registers.
    buffer: String,
    path: PathBuf,
}

impl FromStr for Save {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Save, Self::Err> {
        let (buffer, path) =
            text.split_once('=').filter(|halves| !halves.1.is_empty()).ok_or("expected N=OUT")?;
        Ok(Save { buffer: buffer.trim().to_owned(), path: path.into() })
    }
}

impl Save {
    pub fn is_standard_output(&self) -> bool {
        ["-", "/dev/stdout"].map(Path::new).contains(&&*self.path)
    }

    fn is_of(&self, buffer: &BufferInfo) -> bool {
        self.buffer
            .parse()
            .map_or(buffer.name == self.buffer, |number| buffer.setting == Setting::Argument(number))
    }
}

/// Each with the index of its buffer. A mistake shows before the run, which may be long, and before any file changes.
pub fn find<'a>(saves: &'a [Save], machine: &Machine) -> Outcome<Vec<(usize, &'a Save)>> {
    let find = |save: &'a Save| {
        let Some(index) = machine.buffers().iter().rposition(|buffer| save.is_of(buffer)) else {
            let names = Vec::from_iter(machine.buffers().iter().map(|buffer| &*buffer.name)).join(", ");
            let known =
                if names.is_empty() { "there are none".to_owned() } else { format!("those are {names}") };
            return Err(Failure::Usage(format!("--save: `{}` is not a buffer; {known}", save.buffer)));
        };
        output::check_place(&save.path).map(|()| (index, save))
    };
    saves.iter().map(find).collect()
}

pub fn write(saves: &[(usize, &Save)], machine: &Machine) -> Outcome {
    const PIECE: usize = 1 << 20;
    saves.iter().try_for_each(|&(index, save)| {
        let mut pieces = (0..machine.buffers()[index].size).step_by(PIECE);
        output::write(&Some(save.path.clone()), |out| {
            pieces.try_for_each(|offset| out.write_bytes(&machine.read_buffer(index, offset, PIECE)))
        })
    })
}
