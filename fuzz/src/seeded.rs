//! Each check on its seeds and on seeded changes to them: a second of fuzzing, without the coverage.

use fastrand::Rng;

use crate::*;

fn run(check: fn(&[u8]), seeds: Seeds, changed: usize) {
    let (mut random, words) = (Rng::with_seed(1), dictionary());
    let changed = (0..changed).map(|_| change(&mut random, &seeds, &words));
    for input in seeds.iter().cloned().chain(changed) {
        let result = std::panic::catch_unwind(|| check(&input));
        assert!(result.is_ok(), "the input was b\"{}\"", input.escape_ascii());
    }
}

fn change(random: &mut Rng, seeds: &Seeds, words: &[String]) -> Vec<u8> {
    let mut input = random.choice(seeds).unwrap().clone();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=input.len());
        let end = input.len().min(start + random.usize(..8));
        match random.u8(..5) {
            0 => drop(input.splice(start..end, random.choice(words).unwrap().bytes())),
            1 => {
                let other = random.choice(seeds).unwrap();
                let piece = other[random.usize(..other.len())..].iter().take(random.usize(..80));
                input.splice(start..end, piece.copied());
            }
            2 => drop(input.drain(start..end)),
            _ => input.get_mut(start).into_iter().for_each(|byte| *byte ^= 1 << random.u8(..8)),
        }
    }
    input
}

#[test]
fn assembler() {
    run(assemble::check, assemble::seeds(), 1000);
}

#[test]
fn importers() {
    run(import::check, import::seeds(), 600);
}

#[test]
fn decoder() {
    run(decode::check, decode::seeds(), 3000);
}

#[test]
fn code_objects() {
    run(elf::check, elf::seeds(), 2000);
}

#[test]
fn bundles() {
    run(bundle::check, bundle::seeds(), 1000);
}

#[test]
fn metadata() {
    run(metadata::check, metadata::seeds(), 2000);
}

#[test]
fn links() {
    run(link::check, link::seeds(), 200);
}

#[test]
fn emulator() {
    run(run::check, run::seeds(), 1000);
}

#[test]
fn checks() {
    run(check::check, check::seeds(), 600);
}
