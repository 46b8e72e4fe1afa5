//! A text that LLVM accepts gives LLVM's bytes, and one label or comment makes no listing.

use gfxasm_core::{Kind, RowKind};

use crate::*;

fn strict(source: &str) -> Assembly {
    let mut options = options("gfx900");
    options.strict = true;
    assemble(source, &options)
}

fn places_of_errors<'a>(source: &'a str, assembly: &Assembly) -> Vec<&'a str> {
    let errors = assembly.diagnostics().iter().filter(|one| one.severity == Severity::Error);
    errors.map(|error| &source[error.span.range()]).collect()
}

#[test]
fn what_llvm_accepts_gives_its_bytes() {
    for (source, expected) in [
        ("label_0001:\ns_mov_b32 s0, 0x00000001", "be800081"),
        ("label_0001:\nlabel_0002:\ns_mov_b32 s0, 0x00000001", "be800081"),
        ("; -------- Disassembly\ns_mov_b32 s0, 0x00000001", "be800081"),
        ("s_mov_b32 s0, 1 // 00000000: BE8000FF 00000001", "be800081"),
        ("var = 4\ns_mov_b32 s0, var", "be800084"),
        (".if 0\ns_load_b32 s0, s[0:1], 0\n.endif\ns_endpgm", "bf810000"),
        (".if 0\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n.endif\ns_endpgm", "bf810000"),
        ("/*\n```\n*/ s_nop 0\n/*\n```\n*/\na: s_endpgm", "bf800000 bf810000"),
        (".ifc a,a /* b */\ns_nop 0\n.endif\ns_endpgm", "bf810000"),
        (".octa 010", "00000008 00000000 00000000 00000000"),
        (".double 0x0p20000", "00000000 00000000"),
        ("s_mov_b32 s0, max(f,1)\nf = 3", "be8000ff 00000003"),
        (".uleb128 f, 1, f, 2\nf = 3", "02030103"),
    ] {
        for assembly in [assembled(source, "gfx900"), strict(source)] {
            assert_eq!(
                (hex(assembly.code()).as_str(), assembly.diagnostics()),
                (expected, &[][..]),
                "{source}"
            );
        }
    }
}

#[test]
fn a_slip_is_an_error_whatever_one_label_or_comment_looks_like() {
    for (source, place) in [
        ("v_mov_b32 v0, 1.0f ; 3f800000\ns_endpgm", "1.0f"),
        ("v_mov_b32 v0, 1.0f // 00000000: 3f800000", "1.0f"),
        ("BB0:\nnop\ns_endpgm", "nop"),
        ("BB0:\nnop\nBB1:\ns_endpgm", "nop"),
        ("nop\ns_endpgm ; bf810000", "nop"),
        ("disasm:\nnop\ns_endpgm", "nop"),
        ("s_waitcnt vmcnt(0):", ":"),
        (".data\n.long nowhere*2", "nowhere*2"),
        (".if 0\ns_load_b32 s0, s[0:1], 0\n.endif\nvar = 1\nnop", "nop"),
    ] {
        for assembly in [assembled(source, "gfx900"), strict(source)] {
            assert_eq!(places_of_errors(source, &assembly), [place], "{source}");
        }
    }
}

#[test]
fn labels_past_the_limit_of_errors_end_the_reading() {
    let assembly = assembled(".rept 10001\na: b: c: s_nop 0\n.endr", "gfx900");
    let errors = messages(assembly.diagnostics(), Severity::Error);
    assert!(errors.iter().any(|error| error.contains("`b` is already a label")));
    assert!(assembly.diagnostics().iter().any(|one| one.kind == Kind::Limit));
}

#[test]
fn strict_reading_imports_nothing() {
    for source in [
        "shader main\ns_endpgm\nend",
        "```\ns_endpgm\n```",
        "s_nop",
        "s_nop −1",
        "s_nop 0 # a comment",
        "f(int):\ns_endpgm",
        "v_cmp_eq_u32 vcc, v0, v1 vop3",
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"\ns_endpgm",
    ] {
        assert!(strict(source).has_errors() && !assembled(source, "gfx900").has_errors(), "{source}");
    }
    let listing = "s_nop 0 ; bf800000\ns_mov_b32 s0, 1 ; be8000ff 00000001";
    assert_eq!(
        [hex(strict(listing).code()), words(listing, "gfx900")],
        ["bf800000 be800081", "bf800000 be8000ff 00000001"]
    );
    assert_eq!(hex(strict("\u{feff}s_nop 0\r\ns_nop 1\rs_endpgm").code()), "bf800000 bf800001 bf810000");
}

#[test]
fn imported_rows_and_notices_point_into_the_paste() {
    let source = "shader main\nasic(GFX9)\n0000: bf800000 S_NOP 0\n(then repeated 2 times)\n(invalid instruction) ; ffffffff\nV_MOV_B32 V0, V999\nend";
    let assembly = assembled(source, "gfx900");
    let rows = assembly.rows().filter(|row| row.kind != RowKind::Directive);
    assert_eq!(
        Vec::from_iter(rows.map(|row| (row.line, row.kind, row.text(source)))),
        [
            (0, RowKind::Skipped, "shader main"),
            (1, RowKind::Skipped, "asic(GFX9)"),
            (2, RowKind::Instruction, "S_NOP 0"),
            (3, RowKind::Instruction, "S_NOP 0"),
            (3, RowKind::Instruction, "S_NOP 0"),
            (4, RowKind::Data, "(invalid instruction)"),
            (5, RowKind::Error, "V_MOV_B32 V0, V999"),
            (6, RowKind::Skipped, "end"),
        ]
    );
    assert_eq!(
        Vec::from_iter(assembly.diagnostics().iter().map(|one| (one.severity, &source[one.span.range()]))),
        [
            (Severity::Note, "shader main\nasic(GFX9)"),
            (Severity::Note, "(invalid instruction)"),
            (Severity::Error, "V_MOV_B32 V0, V999"),
            (Severity::Note, "end")
        ]
    );
}
