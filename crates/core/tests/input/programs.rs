use gfxasm_core::{RowKind, Severity};

use crate::*;

#[test]
fn programs_give_the_code_that_llvm_gives() {
    let cases: Vec<_> = include_str!("programs.txt").split("\n== ").skip(1).collect();
    assert!(cases.len() > 30);
    for case in cases {
        let (title, rest) = case.split_once('\n').unwrap();
        let (source, expected) = rest.split_once("-> ").unwrap();
        let expected = expected.split_whitespace().filter(|word| *word != "->").flat_map(|word| {
            let (word, count) = word.split_once('*').unwrap_or((word, "1"));
            vec![word; count.parse().unwrap()]
        });
        let target = title.split_once(", on ").map_or("gfx900", |parts| parts.1);
        assert_eq!(words(source, target), expected.collect::<Vec<_>>().join(" "), "{title}");
    }
}

#[test]
fn each_mistake_gets_one_error_at_its_place() {
    for (source, place, message) in [
        ("a:\na: s_nop 0", "a", "already a label, on line 1"),
        ("loop: s_branch lop", "lop", "the label `lop` is not defined"),
        ("s_branch 1b", "1b", "no label `1:` comes before"),
        ("1: s_branch 1f", "1f", "no label `1:` comes after"),
        ("s_branch a\n.fill 40000,4\na:", "a", "goes 40000 dwords"),
        ("a=b\nb=a\n.long a", "a", "defined by itself"),
        ("a: .long a*2", "a*2", "needs the address of a label"),
        (".long 1/(b-a)\na: b:", "1/(b-a)", "divides by zero"),
        (".if later\n.endif\nlater=1", "later", "not known here"),
        (".byte 256", "256", "does not fit in 8 bits"),
        ("s_mov_b32 s0, x@rel33", "x@rel33", "not a relocation"),
        (".lnog 1", ".lnog", "not a directive"),
        (".include \"a.s\"", "\"a.s\"", "no other files"),
        (".error \"too old\"", ".error", "too old"),
        (".if 1\ns_nop 0", ".if", "no matching `.endif`"),
        (".macro m\ns_nop 0", ".macro", "no matching `.endm`"),
        (".amdhsa_kernel k\ns_nop 0", ".amdhsa_kernel", "no matching `.end_amdhsa_kernel`"),
        (".else", ".else", "no `.if`"),
        (".endr", ".endr", "no `.rept`"),
        (".rept -1\nnonsense\n.endr", "-1", "negative"),
        (".macro m a:req\n.endm\nm", "m", "`a` is missing"),
        (".macro m a\n.endm\nm 1, 2", "2", "too many arguments"),
        (".long 1, 2\n.org 4", ".org 4", "cannot go back"),
        (".balign 3", "3", "power of two"),
        ("s_nop 0 /* open", "/*", "no closing `*/`"),
        (".rept 3\n v_mov_b32 v0, v999\n.endr", "v999", "only v0 to v255"),
        (".macro m r\nv_mov_b32 \\r, 0\n.endm\nm s1", "m s1", "must be"),
        ("/* é */ s_nop −1, 2", "2", "one too many"),
    ] {
        assert_has(&error(source, "gfx900"), message);
        assert_eq!(&source[assembled(source, "gfx900").diagnostics()[0].span.range()], place, "{source}");
    }
}

#[test]
fn a_bad_line_leaves_the_others_alone() {
    let assembly = assembled("s_nop 1\nv_oops v0\n.long 1, (\ns_endpgm", "gfx900");
    assert_eq!(hex(assembly.code()), "bf800001 bf810000");
    let kinds: Vec<_> = assembly.rows().map(|row| row.kind).collect();
    assert_eq!(kinds, [RowKind::Instruction, RowKind::Error, RowKind::Error, RowKind::Instruction]);
}

#[test]
fn expansions_are_filed_under_the_line_that_called_them() {
    let source = ".macro m r\nv_mov_b32 \\r, 0\n.endm\nm v1 ; call\n.irp n, 2, 3\nm v\\n\n.endr\ns_endpgm";
    let assembly = assembled(source, "gfx900");
    let rows = |line| -> Vec<_> {
        assembly
            .program
            .rows_of_line(line)
            .map(|index| assembly.program.row(index))
            .map(|row| (row.text(source), row.offset))
            .collect()
    };
    assert_eq!(rows(3), [("m v1", 0), ("v_mov_b32 v1, 0", 0)]);
    assert_eq!(rows(4), [(".irp n, 2, 3", 4), ("v_mov_b32 v2, 0", 4), ("v_mov_b32 v3, 0", 8)]);
    assert_eq!(rows(5), [("m v\\n", 12)]);
    assert_eq!(rows(7), [("s_endpgm", 12)]);
}

#[test]
fn relocations_are_listed() {
    let assembly = assembled("s_nop 0\ns_add_u32 s0, s0, table@rel32@lo+4\n.quad table", "gfx900");
    let found: Vec<_> = assembly.relocations().iter().map(|one| (one.offset, one.to_string())).collect();
    assert_eq!(found, [(8, "R_AMDGPU_REL32_LO table+4".into()), (12, "R_AMDGPU_ABS64 table".into())]);
    assert!(assembly.program.relocation(0).is_none() && assembly.program.relocation(1).is_some());
}

#[test]
fn a_field_left_at_zero_by_surprise_gets_a_warning() {
    for (source, message) in [
        ("s_mov_b32 s0, k\nk = 3", "holds 0, not 3"),
        ("v_mov_b32 v0, vv1", "`vv1` is not defined"),
        (".globl g\ng: s_branch g", "`g` is global"),
        (".data\ns_nop 0", "holds no code"),
        ("#define N 4\ns_nop 0", "no C preprocessor"),
    ] {
        assert_has(messages(assembled(source, "gfx900").diagnostics(), Severity::Warning)[0], message);
    }
}

#[test]
fn code_outside_text_is_shown_and_its_fate_is_told() {
    let kernel = ".section .text.k,\"axG\",@progbits,k,comdat\nk: s_endpgm\n";
    assert_eq!(words(kernel, "gfx900"), "bf810000");
    let assembly = assembled(&format!("s_nop 0\n{kernel}"), "gfx900");
    assert_eq!(hex(assembly.code()), "bf800000");
    assert_eq!(
        assembly.rows().last().map(|row| (row.section, hex(row.bytes))),
        Some((".text.k", "bf810000".into()))
    );
    assert_has(messages(assembly.diagnostics(), Severity::Warning)[0], "only .text is output");
}

#[test]
fn a_label_is_not_taken_for_an_address() {
    assert_eq!(
        words("beef: s_nop 0\n1000: s_branch 1000b\ns_branch beef", "gfx900"),
        "bf800000 bf82ffff bf82fffd"
    );
}

#[test]
fn compiler_explorer_may_demangle_labels() {
    assert_eq!(
        words("void ns::scale<float>(float*, int):\ns_nop 0\nns::f() const: ; @f\ns_endpgm", "gfx900"),
        "bf800000 bf810000"
    );
}

#[test]
fn of_a_bundle_only_the_first_gpu_part_is_read() {
    let part = |name, code| {
        format!(
            "\n# __CLANG_OFFLOAD_BUNDLE____START__ {name}\nk:\n{code}\n# __CLANG_OFFLOAD_BUNDLE____END__ {name}\n"
        )
    };
    let parts = [
        part("hip-amdgcn-amd-amdhsa--gfx906", "s_endpgm"),
        part("hip-amdgcn-amd-amdhsa--gfx1030", "s_nop 0"),
        part("host-x86_64-linux-gnu-", "retq"),
    ];
    assert_eq!(words(&parts.concat(), ""), "bf810000");
}

#[test]
fn a_line_of_another_generation_is_offered_its_equivalent() {
    for (target, line, expected) in [
        ("gfx1100", "s_wait_kmcnt 0", "s_waitcnt lgkmcnt(0)"),
        ("gfx1200", "s_barrier", "s_barrier_signal -1\ns_barrier_wait 0xffff"),
        ("gfx1200", "global_load_b32 v0, v[0:1], off glc", "global_load_b32 v0, v[0:1], off scope:SCOPE_DEV"),
        (
            "gfx1100",
            "global_load_b32 v0, v[0:1], off th:TH_LOAD_NT",
            "global_load_b32 v0, v[0:1], off slc dlc",
        ),
        ("gfx1200", "buffer_load_b32 v0, off, s[0:3], 0", "buffer_load_b32 v0, off, s[0:3], null"),
    ] {
        let mut source = format!("top: {line} ; why\n");
        let assembly = assembled(&source, target);
        let fix = assembly.diagnostics()[0].fix.as_ref().unwrap_or_else(|| panic!("no fix for `{line}`"));
        source.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(source, format!("top: {expected} ; why\n"));
        assert!(assembled(&source, target).diagnostics().is_empty(), "{source}");
    }
}
