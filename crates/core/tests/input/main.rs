//! Whole inputs: programs, listings, hex, files and the limits on them.

mod code_objects;
mod containers;
mod detection;
mod disassembly;
mod files;
mod forms;
mod guessing;
mod hex;
mod included;
mod limits;
mod listings;
mod programs;

use std::path::{Path, PathBuf};

use gfxasm_asm::export;
use gfxasm_core::{Assembly, Diagnostic, Options, Severity, Target, assemble};

fn options(target: &str) -> Options {
    let mut options = Options::default();
    options.target = (!target.is_empty()).then(|| Target::parse(target).unwrap());
    options
}

/// An empty target is detected.
fn assembled(source: &str, target: &str) -> Assembly {
    assemble(source, &options(target))
}

fn hex(bytes: &[u8]) -> String {
    let mut text = String::new();
    export::push_hex(&mut text, bytes);
    text
}

fn messages(diagnostics: &[Diagnostic], severity: Severity) -> Vec<&str> {
    diagnostics.iter().filter(|one| one.severity == severity).map(|one| one.message.as_str()).collect()
}

/// The dwords of a source that must have no errors.
#[track_caller]
fn words(source: &str, target: &str) -> String {
    let assembly = assembled(source, target);
    assert_eq!(messages(assembly.diagnostics(), Severity::Error), [""; 0], "in:\n{source}");
    hex(assembly.code())
}

/// The message of the only error in a source.
#[track_caller]
fn error(source: &str, target: &str) -> String {
    let assembly = assembled(source, target);
    let errors = messages(assembly.diagnostics(), Severity::Error);
    assert_eq!(errors.len(), 1, "{errors:?}");
    errors[0].to_owned()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in: {text}");
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// `pastes/NAME.TARGET.txt`, with the dwords in the `.hex` file beside it.
struct Sample {
    name: String,
    target: String,
    text: String,
    words: String,
}

fn samples() -> Vec<Sample> {
    let paths = std::fs::read_dir(fixture("pastes")).unwrap().map(|entry| entry.unwrap().path());
    let sample = |path: PathBuf| {
        let (name, target) = path.file_stem().unwrap().to_str().unwrap().split_once('.').unwrap();
        let words = std::fs::read_to_string(path.with_extension("hex")).unwrap();
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        Sample {
            name: name.into(),
            target: target.into(),
            text: std::fs::read_to_string(&path).unwrap(),
            words,
        }
    };
    let samples: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "txt")).map(sample).collect();
    assert!(samples.len() >= 23);
    samples
}

fn sample(name: &str) -> Sample {
    samples().into_iter().find(|sample| sample.name == name).unwrap()
}

/// The dwords of any text, read as whatever it is detected to be.
#[track_caller]
fn read(text: &str, target: &str) -> String {
    if gfxasm_core::InputKind::of(text) == gfxasm_core::InputKind::Assembly {
        return words(text, target);
    }
    let dump = gfxasm_core::read_hex(text, &options(target));
    assert_eq!(messages(&dump.diagnostics, Severity::Error), [""; 0], "in:\n{text}");
    hex(dump.code.bytes())
}

fn object(name: &str) -> Vec<u8> {
    std::fs::read(fixture("input/objects").join(name)).unwrap()
}
