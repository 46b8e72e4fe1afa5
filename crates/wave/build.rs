//! Finds the pseudocode that the build of `gfxasm-isa` has compiled.

fn main() -> Result<(), std::env::VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=BEHAVIOURS={}", std::env::var("DEP_GFXASM_ISA_BEHAVIOURS")?);
    Ok(())
}
