//! llvm-mc's frozen answers to generated lines. `cargo xtask vectors` refreshes them.

use std::collections::HashSet;

use gfxasm_core::{Options, Target, Wave, assemble, assemble_instruction, disassemble_instruction};
use gfxasm_isa::{OPERATIONS, PROCESSORS};

struct Vector {
    target: Target,
    line: String,
    /// `None` where llvm-mc rejects the line.
    words: Option<Vec<u32>>,
    printed: Option<String>,
}

fn vectors() -> Vec<Vector> {
    let mut vectors = Vec::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors")).unwrap() {
        let path = file.unwrap().path();
        let label = path.file_stem().unwrap().to_str().unwrap();
        let target = Target::parse(label.split('-').next().unwrap()).unwrap();
        let target = target.with_wave(if label.ends_with("-w32") { Wave::W32 } else { Wave::W64 }).unwrap();
        for row in std::fs::read_to_string(&path).unwrap().lines().filter(|row| !row.starts_with('#')) {
            let columns: Vec<&str> = row.split('\t').collect();
            let words = columns[1].split(' ').map(|word| u32::from_str_radix(word, 16).unwrap());
            vectors.push(Vector {
                target,
                line: columns[0].to_owned(),
                words: (columns[1] != "error").then(|| words.collect()),
                printed: columns.get(2).map(|&text| if text == "=" { columns[0] } else { text }.to_owned()),
            });
        }
    }
    vectors
}

#[test]
fn lines_assemble_as_in_llvm() {
    for Vector { target, line, words, .. } in vectors() {
        let ours = assemble_instruction(&line, target).map(|(instruction, _)| instruction.words().to_vec());
        assert_eq!(ours.as_ref().ok(), words.as_ref(), "`{line}` on {target:?}: {ours:08x?}");
    }
}

#[test]
fn a_valid_line_is_also_a_program() {
    for Vector { target, line, words, .. } in vectors() {
        let Some(words) = words else { continue };
        let mut options = Options::default();
        (options.target, options.wave) = (Some(target), Some(target.wave()));
        let assembly = assemble(&line, &options);
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        assert_eq!(assembly.code(), bytes, "`{line}` on {target:?}: {:?}", assembly.diagnostics());
    }
}

#[test]
fn words_print_as_in_llvm() {
    let mut checked = 0;
    for Vector { target, words, printed, .. } in vectors() {
        if let (Some(words), Some(printed)) = (words, printed) {
            assert_eq!(
                disassemble_instruction(&words, target),
                Some((printed, words.len())),
                "on {target:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 8_000, "only {checked} vectors have a text");
}

#[test]
fn every_form_has_a_vector_in_every_generation() {
    let generation = |name: &str| PROCESSORS.iter().find(|one| one.name == name).unwrap().generation;
    let mut covered = HashSet::new();
    for Vector { target, line, words, .. } in vectors() {
        let Some(words) = words else { continue };
        let (text, _) = disassemble_instruction(&words, target).unwrap();
        let name = text.split(' ').next().unwrap();
        let stem = ["_e64_dpp", "_e32", "_e64", "_sdwa", "_dpp"]
            .iter()
            .find_map(|end| name.strip_suffix(end))
            .unwrap_or(name);
        let format = assemble_instruction(&line, target).unwrap().0.format_name();
        covered.insert((stem.to_owned(), format, generation(target.name())));
    }
    // A half is encoded only as part of a pair.
    for form in OPERATIONS
        .iter()
        .flat_map(|operation| operation.forms())
        .filter(|form| form.role != gfxasm_isa::Role::Half)
    {
        for processor in form.processors().iter() {
            let key = (form.name().to_owned(), form.syntax().format.shown, processor.generation);
            assert!(covered.contains(&key), "no vector for {key:?}: run `cargo xtask vectors`");
        }
    }
}
