//! Makes an executable of a program, a listing or hex, and keeps the line of each instruction.

use gfxasm_codec::{Diagnostic, Kind, Span};
use gfxasm_import::{
    Assembly, Build, Detection, HexDump, InputKind, Options, Pasted, assemble_for, read_pasted,
};
use gfxasm_isa::KERNEL_DESCRIPTOR;

use super::data::{Executable, Place};
use super::object::load;

/// What became of a text.
pub struct Prepared {
    /// Unless a diagnostic is an error.
    pub executable: Option<Executable>,
    pub detection: Detection,
    pub diagnostics: Vec<Diagnostic>,
}

impl Executable {
    /// A program, a listing or hex. Whatever `options` leaves open is detected.
    pub fn from_text(source: &str, options: &Options) -> Result<Executable, Vec<Diagnostic>> {
        let prepared = prepare(source, None, options, &Build::default());
        prepared.executable.ok_or(prepared.diagnostics)
    }
}

/// Like [`Executable::from_text`], for a text whose kind may be known, and which may need other files.
pub fn prepare(source: &str, kind: Option<InputKind>, options: &Options, build: &Build) -> Prepared {
    let mut assembly = match read_pasted(source, kind, options, build, true) {
        Pasted::Assembly(assembly) => *assembly,
        Pasted::Hex(dump) => return of_hex(source, *dump),
    };
    let mut executable = linked(&mut assembly);
    // A listing may have directives that no object can hold. Without kernels it needs none of them.
    if executable.is_none() && !source.contains(KERNEL_DESCRIPTOR.prefix) {
        let plain = assemble_for(source, options, build, false);
        if !plain.has_errors() && plain.relocations().is_empty() {
            (executable, assembly) = (Some(unlinked(&plain)), plain);
        }
    }
    Prepared {
        executable,
        detection: assembly.detection().clone(),
        diagnostics: assembly.diagnostics().to_vec(),
    }
}

fn linked(assembly: &mut Assembly) -> Option<Executable> {
    let linked = assembly.program.self_contained_file()?;
    let loaded = load(&linked.file, assembly.target()).map_err(|error| {
        let error = Diagnostic::error(Kind::Input, Span::default(), error.message);
        assembly.program.edit_diagnostics(|diagnostics| diagnostics.push(*error));
    });
    let (mut executable, rows) = (loaded.ok()?, assembly.program.linked_rows(&linked));
    executable.places = rows
        .map(|(address, row)| Place::new(address as usize, row.bytes.len(), row.line, row.span))
        .collect();
    executable.places.sort_by_key(|place| place.address);
    Some(executable)
}

fn unlinked(assembly: &Assembly) -> Executable {
    let (mut executable, mut address) = (Executable::from_code(assembly.code(), assembly.target()), 0);
    for row in assembly.program.code_rows() {
        executable.places.push(Place::new(address, row.bytes.len(), row.line, row.span));
        address += row.bytes.len();
    }
    executable
}

fn of_hex(source: &str, dump: HexDump) -> Prepared {
    let executable = (!dump.has_errors()).then(|| {
        let mut executable = Executable::from_code(dump.code.bytes(), dump.detection.target);
        for line in 0..source.split(['\n', '\r']).count() {
            let offsets = dump.bytes_of_line(line).filter(|offset| offset % 4 == 0);
            executable.places.extend(offsets.map(|offset| Place::new(offset, 4, line, dump.span_of(offset))));
        }
        executable
    });
    Prepared { executable, detection: dump.detection, diagnostics: dump.diagnostics }
}
