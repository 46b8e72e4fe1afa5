use gfxasm_analysis::{ChangeKind, compare_programs};

use crate::*;

/// A letter for each change of each function.
fn changes(before: &Analysis, after: &Analysis) -> String {
    let letter = |kind| match kind {
        ChangeKind::Same => '=',
        ChangeKind::Changed => '~',
        ChangeKind::Added => '+',
        _ => '-',
    };
    let functions = compare_programs(before, after).into_iter();
    let letters =
        functions.map(|function| function.changes.iter().map(|change| letter(change.kind)).collect());
    letters.collect::<Vec<String>>().join(" ")
}

fn on_gfx900(before: &str, after: &str) -> String {
    changes(&check("gfx900", before), &check("gfx900", after))
}

#[test]
fn labels_and_register_numbers_are_no_noise() {
    let before = "a: v_add_f32 v0, v1, v2 | s_add_u32 s0, s0, x@rel32@lo+4 | s_load_dwordx2 s[0:1], s[4:5], 0 | s_branch a";
    let after = "b: s_nop 0 | v_add_f32_e64 v9, v9, v3 | s_add_u32 s2, s2, y@rel32@lo+4 | s_load_dwordx2 s[8:9], s[6:7], 0 | s_branch b";
    assert_eq!(on_gfx900(before, after), "+====");
}

#[test]
fn other_constants_modifiers_and_files_are_changes() {
    for other in ["v0, 2.0, v2", "v0, s1, v2", "v0, -v1, v2", "v0, v1, v2 clamp"] {
        assert_eq!(on_gfx900("v_add_f32 v0, v1, v2", &format!("v_add_f32 {other}")), "~", "{other}");
    }
    assert_eq!(on_gfx900("s_waitcnt vmcnt(0) | s_endpgm", "s_waitcnt vmcnt(1) | s_endpgm"), "~=");
    assert_eq!(on_gfx900("v_add_f32 v0, v1, v2 | s_endpgm", "v_mul_f32 v0, v1, v2 | s_endpgm"), "-+=");
}

#[test]
fn functions_are_matched_by_name() {
    let (before, after) = ("f: s_endpgm | g: s_nop 0 | s_endpgm", "h: s_endpgm | g: s_nop 0 | s_endpgm");
    assert_eq!(on_gfx900(before, after), "- == +");
    assert_eq!(on_gfx900("f: s_endpgm", "g: s_endpgm"), "=");
}

#[test]
fn an_operation_is_the_same_under_another_processors_name() {
    let before =
        check("gfx900", "global_load_dword v1, v0, s[0:1] | v_cmp_eq_u32 vcc, v0, v2 | v_add_u32 v0, v0, v2");
    let after = check(
        "gfx1100",
        "global_load_b32 v1, v0, s[0:1] | v_cmp_eq_u32 vcc_lo, v0, v2 | v_add_nc_u32 v0, v0, v2",
    );
    assert_eq!(changes(&before, &after), "===");
}
