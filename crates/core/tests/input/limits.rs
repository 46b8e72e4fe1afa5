use gfxasm_asm::limits::MAX_INPUT_BYTES;
use gfxasm_core::{InputError, Kind, read_hex};
use gfxasm_import::read_file;

use crate::*;

#[track_caller]
fn assert_refused(source: &str, message: &str) {
    let assembly = assembled(source, "gfx900");
    let limit =
        assembly.diagnostics().iter().find(|one| one.kind == Kind::Limit).expect("no limit was reached");
    assert_has(&limit.message, message);
}

#[test]
fn input_size() {
    let text = " ".repeat(MAX_INPUT_BYTES + 1);
    assert_refused(&text, "128 MiB");
    assert!(read_hex(&text, &options("")).has_errors());
    assert!(matches!(read_file(text.as_bytes()), Err(InputError::TooLarge)));
}

#[test]
fn expanded_lines() {
    assert_refused(".rept 1000000\n.rept 1000000\ns_nop 0\n.endr\n.endr", "too many lines");
    assert_refused(".rept 1000\n.rept 1000\n.rept 1000\ns_nop 0\n.endr\n.endr\n.endr", "too many lines");
    assert_refused(".rept 0x7fffffffffffffff\ns_nop 0\n.endr", "too many lines");
    assert_refused(".macro m n\n.if \\n\nm \\n-1\nm \\n-1\n.endif\n.endm\nm 60", "this expands to too");
    assert_refused("s_nop 0 ; bf800000\n(then repeated 99999999999999999999999 times)", "too many lines");
    let level = |depth: usize| format!(".macro m{}\n{}.endm\n", depth + 1, format!("m{depth}\n").repeat(100));
    assert_refused(
        &format!(".macro m0\n.endm\n{}m5", (0..5).map(level).collect::<String>()),
        "too many lines",
    );
    assert_eq!(assembled(".rept 500\n.rept 500\ns_nop 0\n.endr\n.endr", "gfx900").code().len(), 1_000_000);
}

#[test]
fn expanded_text() {
    assert_refused(".macro m a\nm \\a\\a\n.endm\nm x", "too much text");
}

#[test]
fn nesting() {
    assert_refused(".macro m\nm\n.endm\nm", "nest too deeply");
    for start in ["s_mov_b32 s0, ", ".long ", "v_mov_b32 v[", "x = "] {
        assert_refused(&format!("{start}{}", "(".repeat(200_000)), "levels deep");
    }
}

#[test]
fn output_size() {
    for source in [
        ".fill 0x7fffffffffffffff, 8, 1",
        ".zero 1<<29",
        "s_nop 0\n.p2align 31",
        ".org 1<<40",
        ".rept 9999\n.fill 9999, 8\n.endr",
    ] {
        assert_refused(source, "256 MiB");
    }
    for text in
        ["00000000  00 00 80 bf\n*\nffffffff0", "s_nop 0 ; bf800000\n(then repeated 999999999999 times)"]
    {
        assert_eq!(read_hex(text, &options("")).diagnostics[0].kind, Kind::Limit);
    }
}

#[test]
fn errors() {
    assert_refused(&"oops\n".repeat(30_000), "too many errors");
    assert_refused(".rept 1000000\noops\n.endr", "too many errors");
}

#[test]
fn symbols() {
    assert_refused(&format!(".long a{}", "+a".repeat(1 << 23)), "too many symbols");
    assert_refused("a: x = a\n.rept 100000\nx = x + 1\n.if x - a\n.endif\n.endr", "takes too long");
}

#[test]
fn layout_passes() {
    assert_refused("a: .fill 1 - (b - a)\nb:", "keep moving");
    let chain: String =
        (0..40_000).map(|at| format!("a{at}: .fill a{} - a{} + 1\n", at + 2, at + 1)).collect();
    assert_refused(&format!("{chain}a40000: a40001:"), "keep moving");
}

#[test]
fn long_chains_need_no_stack() {
    assert_eq!(words(&format!(".long a{}\na = 1", "+a".repeat(0xfffff)), "gfx900"), "00100000");
    let doubling: String = (0..100_000).map(|index| format!("a{index} = a{0} | a{0}\n", index + 1)).collect();
    assert_eq!(words(&format!(".long a0\n{doubling}a100000 = 7"), "gfx900"), "00000007");
    assert_eq!(words("a: x = a\n.rept 100000\nx = x + 1\n.endr\n.long x - a", "gfx900"), "000186a0");
}
