//! Any file, through the readers of code objects.

use gfxasm_core::{Build, CodeObject, ObjectKind, Options, assemble_with, code_objects, read_binary};

use crate::common::{code_survives_as_text, diagnostics_lie_in, is_one_line};
use crate::{Seeds, material};

pub fn check(input: &[u8]) {
    match read_binary(input) {
        // All of the file is the code only if it is no code object, which is the decoder's concern.
        Ok(code) if code.bytes() == input => {}
        Ok(code) => code_survives_as_text(&code, code.detect(&Options::default()).target),
        Err(error) => is_one_line(&error),
    }
    if let Some(Ok(object)) = code_objects(input).next() {
        let kernels = object.kernels().inspect_err(is_one_line).unwrap_or_default();
        // Half of the inputs are cut down to one kernel.
        let first = kernels.first().filter(|_| input.len() % 2 == 1);
        rebuild(&object, first.map(|kernel| kernel.name.as_str()).as_slice());
    }
}

/// A damaged object may give a source with errors, but what that makes can be read.
fn rebuild(object: &CodeObject, symbols: &[&str]) {
    let Ok(source) = object.to_source(symbols).inspect_err(is_one_line) else { return };
    let mut build = Build::default();
    build.object =
        Some(if object.description.is_linked { ObjectKind::Shared } else { ObjectKind::Relocatable });
    let assembly = assemble_with(&source, &Options::default(), &build);
    diagnostics_lie_in(&source, assembly.diagnostics());
    assert_eq!(assembly.object().is_none(), assembly.has_errors());
    if let Some(file) = assembly.object() {
        assert!(code_objects(file).next().is_some_and(|again| again.is_ok()), "from:\n{source}");
    }
}

pub fn seeds() -> Seeds {
    let objects = material::code_objects();
    objects.iter().map(|object| [&object[..], &[0]].concat()).chain(objects.clone()).collect()
}
