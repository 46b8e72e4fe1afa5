use crate::*;

fn messages(processor: &str, code: &str, directives: &str) -> Vec<String> {
    check(processor, &kernel(code, directives)).diagnostics().iter().map(|one| one.message.clone()).collect()
}

const SMALL: &str = "next_free_vgpr 4, next_free_sgpr 8";

#[test]
fn registers_beyond_the_descriptor_are_named_once() {
    let code = "v_mov_b32 v3, 0 | v_mov_b32 v4, 0 | v_mov_b32 v9, 0 | s_mov_b64 s[8:9], 0 | s_endpgm";
    let expected =
        ["v4 lies beyond the 4 VGPRs that `k` declares", "s[8:9] lies beyond the 8 SGPRs that `k` declares"];
    assert_eq!(messages("gfx900", code, SMALL), expected);
    assert_eq!(messages("gfx1030", code, SMALL), expected[..1]);
    let help = check("gfx900", &kernel(code, SMALL)).diagnostics()[0].help.clone().unwrap();
    assert_eq!(help, "the code needs 10; raise `.amdhsa_next_free_vgpr`");
}

#[test]
fn accumulation_registers_start_at_their_offset() {
    let directives = "next_free_vgpr 12, next_free_sgpr 8, accum_offset 8";
    let code = |vector, accumulator| {
        format!("v_mov_b32 v{vector}, 0 | v_accvgpr_write_b32 a{accumulator}, 0 | s_endpgm")
    };
    assert_eq!(messages("gfx90a", &code(7, 3), directives), [""; 0]);
    let expected =
        ["v8 lies beyond the 8 VGPRs that `k` declares", "a4 lies beyond the 4 AGPRs that `k` declares"];
    assert_eq!(messages("gfx90a", &code(8, 4), directives), expected);
}

#[test]
fn vcc_needs_room() {
    let (code, none) =
        ("s_mov_b64 vcc, 0 | s_endpgm", format!("{SMALL}, reserve_vcc 0, reserve_flat_scratch 0"));
    assert_eq!(messages("gfx803", code, &none), ["`k` reserves no registers for vcc"]);
    assert_eq!(messages("gfx803", code, SMALL), [""; 0]);
}

#[test]
fn lds_beyond_the_descriptor_is_reported() {
    let code = |offset| format!("ds_write_b32 v0, v0 offset:{offset} | s_endpgm");
    let some = format!("{SMALL}, group_segment_fixed_size 256");
    assert_eq!(messages("gfx900", &code(0), SMALL), ["this uses LDS, and `k` declares none"]);
    assert_eq!(messages("gfx900", &code(252), &some), [""; 0]);
    assert_eq!(
        messages("gfx900", &code(256), &some),
        ["offset 256 lies beyond the 256 bytes of LDS that `k` declares"]
    );
    assert_eq!(messages("gfx900", "ds_swizzle_b32 v0, v0 offset:0x8000 | s_endpgm", SMALL), [""; 0]);
}

#[test]
fn a_register_that_nothing_wrote_is_reported() {
    let unwritten = |processor, code: &str, more: &str| {
        let all = messages(
            processor,
            &format!("{code} | s_endpgm"),
            &format!("{SMALL}, group_segment_fixed_size 4{more}"),
        );
        all.iter()
            .map(|one| one.replace(" is read before anything has written it", ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        unwritten("gfx900", "v_add_u32 v2, s0, v0 | v_add_u32 v2, s1, v1 | v_not_b32 v2, v1", ""),
        "s1 v1"
    );
    let more = ", user_sgpr_kernarg_segment_ptr 1, system_vgpr_workitem_id 1";
    assert_eq!(unwritten("gfx900", "v_add_u32 v2, s2, v1", more), "");
    assert_eq!(unwritten("gfx1100", "v_add_nc_u32 v2, s2, v1", more), "v1");
    assert_eq!(unwritten("gfx803", "ds_write_b32 v0, v0", ""), "m0");
    assert_eq!(unwritten("gfx900", "s_cbranch_scc0 on | on:", ""), "src_scc");
    assert_eq!(unwritten("gfx900", "s_cbranch_execz on | v_mov_b32 v1, 0 | on: v_not_b32 v2, v1", ""), "");
}

#[test]
fn a_whole_function_must_not_run_off_its_end() {
    assert_eq!(messages("gfx900", "v_mov_b32 v1, 0 | .p2align 6", SMALL), ["`k` runs off its end"]);
    assert_eq!(
        found("gfx900", ".type f,@function | f: s_cbranch_scc0 on | s_endpgm | on: s_nop 0"),
        [(Kind::Flow, 4)]
    );
    assert_eq!(found("gfx900", ".type f,@function | f: s_endpgm | s_nop 0"), []);
    assert_eq!(found("gfx900", "snippet: s_nop 0"), []);
}
