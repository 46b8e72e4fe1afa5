//! Links the program at a fixed address on Linux.

fn main() {
    // The tables hold over 100,000 pointers, and relocating them at each start would take longer than
    // decoding most files. The heap, the stack and the libraries keep their random places.
    let is = |setting: &str, value: &str| std::env::var(setting).is_ok_and(|own| own == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
