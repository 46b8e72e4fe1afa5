use crate::*;

/// What the fixes add.
fn added(processor: &str, source: &str) -> String {
    let analysis = check(processor, source);
    assert_eq!(found(processor, &with_fixes(processor, source)), [], "{source}");
    let labels = analysis.diagnostics().iter().map(|one| one.fix.as_ref().unwrap().label.replace("add ", ""));
    labels.collect::<Vec<_>>().join("; ")
}

const LOAD_1: &str = "global_load_dword v1, v0, s[0:1]";
const LOAD_2: &str = "global_load_dword v2, v0, s[0:1]";
const STORE: &str = "global_store_dword v0, v3, s[0:1]";
const READ: &str = "v_not_b32 v5, v1";

#[test]
fn the_wait_is_the_weakest_that_is_enough() {
    for (processor, code, wait) in [
        ("gfx900", format!("{LOAD_1} | {READ}"), "s_waitcnt vmcnt(0)"),
        ("gfx900", format!("{LOAD_1} | {LOAD_2} | {STORE} | {READ}"), "s_waitcnt vmcnt(2)"),
        ("gfx1030", format!("{LOAD_1} | {LOAD_2} | {STORE} | {READ}"), "s_waitcnt vmcnt(1)"),
        ("gfx1200", format!("{LOAD_1} | {LOAD_2} | {STORE} | {READ}"), "s_wait_loadcnt 0x1"),
        ("gfx900", format!("{LOAD_1} | {LOAD_2} | s_waitcnt vmcnt(2) | {READ}"), "s_waitcnt vmcnt(1)"),
        ("gfx900", format!("{LOAD_1} | {LOAD_2} | s_waitcnt vmcnt(1) | {READ}"), ""),
        ("gfx900", format!("{LOAD_1} | {LOAD_2} | v_or_b32 v5, v1, v2 | {READ}"), "s_waitcnt vmcnt(0)"),
        (
            "gfx900",
            format!("{LOAD_1} | ds_read_b32 v2, v0 | v_or_b32 v5, v1, v2"),
            "s_waitcnt vmcnt(0) lgkmcnt(0)",
        ),
        ("gfx900", format!("{LOAD_1} | {}{READ}", format!("{STORE} | ").repeat(70)), "s_waitcnt vmcnt(62)"),
        ("gfx1030", format!("{LOAD_1} | s_waitcnt_vmcnt null, 0 | {READ}"), ""),
        ("gfx1100", format!("{LOAD_1} | s_wait_idle | {READ}"), ""),
    ] {
        assert_eq!(added(processor, &code), wait, "{processor}: {code}");
    }
}

#[test]
fn only_its_own_queue_vouches_for_a_load() {
    let scalar = "s_load_dword s2, s[0:1], 0 | s_load_dword s3, s[0:1], 4";
    let flat = "flat_load_dword v1, v[8:9] | flat_load_dword v2, v[8:9]";
    for (processor, code, wait) in [
        ("gfx900", format!("{scalar} | s_waitcnt lgkmcnt(1) | s_not_b32 s4, s2"), "s_waitcnt lgkmcnt(0)"),
        ("gfx900", format!("ds_read_b32 v1, v0 | {scalar} | {READ}"), "s_waitcnt lgkmcnt(0)"),
        (
            "gfx900",
            format!("ds_read_b32 v1, v0 | {scalar} | ds_write_b32 v0, v0 | {READ}"),
            "s_waitcnt lgkmcnt(1)",
        ),
        ("gfx803", format!("{flat} | {READ}"), "s_waitcnt vmcnt(1)"),
        ("gfx900", format!("{flat} | {READ}"), "s_waitcnt vmcnt(0) lgkmcnt(0)"),
        ("gfx1030", format!("{flat} | {READ}"), "s_waitcnt vmcnt(1) lgkmcnt(1)"),
    ] {
        assert_eq!(added(processor, &code), wait, "{processor}: {code}");
    }
}

#[test]
fn overwriting_waits_unless_the_order_is_kept() {
    let export = "exp mrt0 v1, v1, v1, v1";
    let store = "buffer_store_dword v1, off, s[0:3], 0";
    for (processor, code, wait) in [
        ("gfx900", format!("{LOAD_1} | v_mov_b32 v1, 0"), "s_waitcnt vmcnt(0)"),
        ("gfx900", format!("{LOAD_1} | {LOAD_1}"), ""),
        ("gfx1200", format!("{LOAD_1} | {LOAD_1}"), "s_wait_loadcnt 0x0"),
        ("gfx900", format!("{LOAD_1} | ds_read_b32 v1, v0"), "s_waitcnt vmcnt(0)"),
        ("gfx900", format!("{export} | v_mov_b32 v1, 0"), "s_waitcnt expcnt(0)"),
        ("gfx900", format!("{export} | {READ}"), ""),
        ("gfx600", format!("{store} | v_mov_b32 v1, 0"), "s_waitcnt expcnt(0)"),
        ("gfx600", format!("{store} | s_waitcnt vmcnt(0) | v_mov_b32 v1, 0"), ""),
        ("gfx700", format!("{store} | v_mov_b32 v1, 0"), ""),
    ] {
        assert_eq!(added(processor, &code), wait, "{processor}: {code}");
    }
}

#[test]
fn an_interpolation_can_wait_by_itself() {
    let code =
        |count| format!("lds_param_load v1, attr0.x | v_interp_p10_f32 v2, v1, v0, v1 wait_exp:{count}");
    assert_eq!([0, 7].map(|count| added("gfx1100", &code(count))), ["", "s_waitcnt expcnt(0)"]);
}

#[test]
fn counters_are_followed_through_branches_and_loops() {
    let skipped = format!("{LOAD_1} | s_cbranch_scc0 on | s_waitcnt vmcnt(0) | on: | {READ}");
    assert_eq!(found("gfx900", &skipped), [(Kind::Wait, 5)]);
    let maybe_second = format!("{LOAD_1} | s_cbranch_scc0 on | {LOAD_2} | on: | {READ}");
    assert_eq!(added("gfx900", &maybe_second), "s_waitcnt vmcnt(0)");
    let next_turn = format!("again: | {READ} | {LOAD_1} | {LOAD_2} | s_cbranch_scc0 again");
    assert_eq!(added("gfx900", &next_turn), "s_waitcnt vmcnt(1)");
}

#[test]
fn a_warning_names_the_load() {
    let analysis = check("gfx900", "s_nop 0 | ds_read_b64 v[0:1], v2 | v_not_b32 v5, v1");
    assert_eq!(
        analysis.diagnostics()[0].message,
        "v1 is read while `ds_read_b64` on line 2 may still be loading it"
    );
}

#[test]
fn nothing_is_blamed_on_what_cannot_be_seen() {
    assert_eq!(found("gfx900", &format!("{READ} | s_not_b32 s0, s9")), []);
    assert_eq!(found("gfx900", &format!("{LOAD_1} | s_swappc_b64 s[30:31], s[4:5] | {READ}")), []);
    assert_eq!(found("gfx900", &format!("f: | {LOAD_1} | s_endpgm | g: | {READ}")), []);
    assert_eq!(found("gfx900", &format!("{LOAD_1} | s_waitcnt vmcnt( | {READ}")), [(Kind::Syntax, 2)]);
}

#[test]
fn a_comment_silences_its_line() {
    let code = format!("{LOAD_1} | {READ} ; gfxasm: ignore | {LOAD_1} | {READ}");
    assert_eq!(found("gfx900", &code), [(Kind::Wait, 4)]);
}

#[test]
fn a_fix_keeps_the_indent_and_the_line_ends() {
    let fixed = with_fixes("gfx900", &format!("\t{LOAD_1}\r\n\t{READ} // é\r\n"));
    assert_eq!(fixed, format!("\t{LOAD_1}\r\n\ts_waitcnt vmcnt(0)\r\n\t{READ} // é\r\n"));
}

#[test]
fn there_is_no_fix_where_a_new_line_would_not_do() {
    for code in [
        format!("{LOAD_1} | s_cbranch_scc0 1 | {READ} | s_endpgm"),
        format!(".macro both | {LOAD_1} | {READ} | .endm | both"),
        "dc508000 01000000 | 7e0a5701".to_owned(),
    ] {
        let analysis = check("gfx900", &code);
        let [warning] = analysis.diagnostics() else { panic!("{code}: {:?}", analysis.diagnostics()) };
        assert_eq!((warning.kind, &warning.fix), (Kind::Wait, &None), "{code}");
        assert!(warning.help.as_ref().unwrap().contains("s_waitcnt vmcnt(0)"));
    }
}
