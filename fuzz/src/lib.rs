//! What must hold for any input. Each module has a `check`, which panics on a fault, and `seeds`.
//!
//! `cargo xtask fuzz` runs a check under libFuzzer, and `cargo test` on seeded changes to its seeds.

pub mod assemble;
pub mod bundle;
pub mod check;
mod choices;
mod common;
pub mod decode;
pub mod elf;
pub mod import;
pub mod link;
mod material;
pub mod metadata;
pub mod run;
#[cfg(test)]
mod seeded;

pub use material::dictionary;

pub type Seeds = Vec<Vec<u8>>;

/// The name of each fuzz target, and the inputs that it starts from.
#[allow(clippy::type_complexity)]
pub const TARGETS: [(&str, fn() -> Seeds); 9] = [
    ("link", link::seeds),
    ("elf", elf::seeds),
    ("bundle", bundle::seeds),
    ("metadata", metadata::seeds),
    ("import", import::seeds),
    ("assemble", assemble::seeds),
    ("decode", decode::seeds),
    ("run", run::seeds),
    ("check", check::seeds),
];

/// The entry of a fuzz target. Built without cargo-fuzz, it checks the files named as its arguments.
#[macro_export]
macro_rules! main {
    ($check:path) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|input: &[u8]| $check(input));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::env::args_os().skip(1).try_for_each(|path| std::fs::read(path).map(|input| $check(&input)))
        }
    };
}
