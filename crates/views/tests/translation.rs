//! What an instruction becomes on another target.

use gfxasm_core::{Target, Wave};
use gfxasm_views::compare::Status::{self, Adapted, AsWritten, Missing, Respelled};
use gfxasm_views::compare::translate;

fn target(name: &str) -> Target {
    match name.strip_suffix("/64") {
        Some(name) => Target::parse(name).unwrap().with_wave(Wave::W64).unwrap(),
        None => Target::parse(name).unwrap(),
    }
}

#[track_caller]
fn check(from: &str, line: &str, to: &str, status: Status, text: &str, note: &str) {
    let there = translate(line, target(from), target(to)).unwrap();
    assert_eq!((there.status, there.text.as_str(), there.note.as_str()), (status, text, note));
}

#[track_caller]
fn missing(from: &str, line: &str, to: &str, note: &str) {
    check(from, line, to, Missing, "", note);
}

#[test]
fn an_operation_goes_by_its_row_and_not_by_its_name() {
    let add = "v_add_co_u32 v2, vcc, s0, v0";
    check("gfx900", add, "gfx700", Respelled, "v_add_i32_e32 v2, vcc, s0, v0", "as v_add_i32");
    check("gfx900", add, "gfx1030/64", AsWritten, add, "");
    check(
        "gfx803",
        "v_add_u32 v2, vcc, s0, v0",
        "gfx900",
        Respelled,
        "v_add_co_u32_e32 v2, vcc, s0, v0",
        "as v_add_co_u32",
    );
    check(
        "gfx900",
        "v_add_u32 v0, v1, v2",
        "gfx1030",
        Respelled,
        "v_add_nc_u32_e32 v0, v1, v2",
        "as v_add_nc_u32",
    );
    missing("gfx900", "v_add_u32 v0, v1, v2", "gfx803", "added in GFX9; v_add_u32 here also writes a carry");
    missing("gfx1010", "v_mac_f32 v0, v1, v2", "gfx1030", "removed in GFX10.3; nearest: v_fmac_f32");
    missing(
        "gfx900",
        "global_load_dword v0, v[0:1], off",
        "gfx803",
        "added in GFX9; nearest: flat_load_dword",
    );
}

#[test]
fn the_f16_rows_of_gfx8_are_the_legacy_ones() {
    let fma = "v_fma_f16 v0, v1, v2, v3";
    check("gfx803", fma, "gfx900", Respelled, "v_fma_legacy_f16 v0, v1, v2, v3", "as v_fma_legacy_f16");
    check("gfx803", fma, "gfx1030", AsWritten, fma, "");
    check("gfx900", fma, "gfx803", AsWritten, fma, "");
    missing("gfx900", &format!("{fma} op_sel:[1,0,0,0]"), "gfx803", "op_sel: added in GFX9");
    missing("gfx803", "v_mad_f16 v0, v1, v2, v3", "gfx1030", "removed in GFX10; nearest: v_fma_f16");
}

#[test]
fn a_suffix_holds_where_it_can_and_gives_way_where_it_cannot() {
    let long = "v_add_co_u32_e64 v0, vcc, s1, v2";
    check("gfx1030/64", long, "gfx900", AsWritten, long, "");
    check(
        "gfx1030/64",
        "v_add_co_u32 v0, vcc, s1, v2",
        "gfx900",
        AsWritten,
        "v_add_co_u32_e32 v0, vcc, s1, v2",
        "",
    );
    check(
        "gfx900",
        "v_add_co_u32_e32 v0, vcc, s1, v2",
        "gfx1030/64",
        Respelled,
        "v_add_co_u32 v0, vcc, s1, v2",
        "as v_add_co_u32",
    );
    let short = "v_add_f32_e32 v0, 0x1234, v1";
    check("gfx1030", "v_add_f32_e64 v0, 0x1234, v1", "gfx900", Respelled, short, "as v_add_f32_e32");
    missing("gfx900", "v_add_co_u32_sdwa v0, vcc, v1, v2", "gfx1030/64", "its SDWA form: removed in GFX10");
}

#[test]
fn scalar_offsets_keep_their_size_in_bytes() {
    let load = |offset: &str| format!("s_load_dword s0, s[4:5], {offset}");
    check("gfx900", &load("0x10"), "gfx700", Adapted, &load("0x4"), "offset 0x4: counts dwords");
    check("gfx600", &load("0x4"), "gfx1030", Adapted, &load("0x10"), "offset 0x10: counts bytes");
    check("gfx900", &load("0x1000"), "gfx700", Adapted, &load("0x400"), "offset 0x400: counts dwords");
    check("gfx900", &load("s2"), "gfx700", AsWritten, &load("s2"), "");
    check("gfx1030", &load("null"), "gfx900", Respelled, &load("0x0"), "0x0 for null");
    check("gfx1030", &load("0x0"), "gfx600", AsWritten, &load("0x0"), "");
    missing("gfx900", &load("0x1000"), "gfx600", "the offset runs from 0 to 255 dwords");
    missing("gfx900", &load("6"), "gfx700", "the offset counts dwords, and 6 bytes is no whole number");
    missing("gfx900", &load("-4"), "gfx803", "the offset runs from 0 to 1048575");
    missing("gfx900", &load("s2 offset:4"), "gfx803", "a register plus an offset: added in GFX9");
}

#[test]
fn an_offset_is_never_cut_to_fit() {
    missing(
        "gfx900",
        "global_load_dword v0, v[0:1], off offset:4000",
        "gfx1030",
        "the offset runs from -2048 to 2047",
    );
    missing("gfx900", "flat_load_dword v0, v[0:1] offset:16", "gfx803", "offset: added in GFX9");
}

#[test]
fn buffer_formats_go_by_name() {
    let load = |format: &str| format!("tbuffer_load_format_x v0, off, s[0:3], 0 format:{format}");
    let (split, unified) = (load("[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]"), load("[BUF_FMT_32_FLOAT]"));
    check("gfx900", &load("116"), "gfx1030", Adapted, &unified, "format 22: 32_FLOAT");
    check("gfx1030", &load("22"), "gfx700", Adapted, &split, "format: dfmt 4, nfmt 7");
    missing("gfx900", &load("[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_UNORM]"), "gfx1030", "no such buffer format");
    missing("gfx700", &load("[BUF_NUM_FORMAT_SNORM_OGL]"), "gfx803", "SNORM_OGL: removed in GFX8");
}

#[test]
fn lane_masks_follow_the_wave_size() {
    let compare = |mask: &str| format!("v_cmp_gt_f32_e64 {mask}, v1, v2");
    check("gfx1030", &compare("s2"), "gfx900", Adapted, &compare("s[2:3]"), "wave64 mask: s[2:3]");
    check("gfx900", &compare("s[2:3]"), "gfx1030", Adapted, &compare("s2"), "wave32 mask: s2");
    check(
        "gfx1030",
        "v_cndmask_b32 v0, v1, v2, vcc_lo",
        "gfx700",
        Adapted,
        "v_cndmask_b32_e32 v0, v1, v2, vcc",
        "wave64 mask: vcc",
    );
    missing("gfx1030", &compare("s3"), "gfx900", "a wave64 lane mask needs an even pair of registers");
    let and = "s_and_b32 exec_lo, exec_lo, vcc_lo";
    check("gfx1030", and, "gfx900", AsWritten, and, "covers only lanes 0 to 31");
    check("gfx1030/64", and, "gfx900", AsWritten, and, "");
    missing(
        "gfx1030",
        "s_and_saveexec_b32 s0, vcc_lo",
        "gfx900",
        "added in GFX10; nearest: s_and_saveexec_b64",
    );
}

#[test]
fn a_compare_that_writes_exec_says_what_else_it_writes() {
    check(
        "gfx900",
        "v_cmpx_gt_f32 vcc, v1, v2",
        "gfx1030/64",
        Adapted,
        "v_cmpx_gt_f32_e32 v1, v2",
        "writes only exec, not vcc",
    );
    check(
        "gfx1030",
        "v_cmpx_gt_f32 v1, v2",
        "gfx900",
        Adapted,
        "v_cmpx_gt_f32_e32 vcc, v1, v2",
        "also writes vcc",
    );
    check(
        "gfx1030",
        "v_cmpx_gt_f32 v1, s2",
        "gfx900",
        Adapted,
        "v_cmpx_gt_f32_e64 exec, v1, s2",
        "names exec as its result",
    );
}

#[test]
fn the_dimension_is_assumed_from_da_and_the_address() {
    let sample = |address: &str, rest: &str| {
        format!("image_sample v[0:3], {address}, s[0:7], s[8:11] dmask:0xf{rest}")
    };
    for (address, da, dim) in
        [("v4", "", "1D"), ("v[4:5]", "", "2D"), ("v[4:6]", "", "3D"), ("v[4:6]", " da", "2D_ARRAY")]
    {
        let (old, new) = (sample(address, da), sample(address, &format!(" dim:SQ_RSRC_IMG_{dim}")));
        check("gfx900", &old, "gfx1030", Adapted, &new, &format!("assumes dim:{dim}"));
        assert_eq!(translate(&new, target("gfx1030"), target("gfx900")).unwrap().text, old);
    }
    check(
        "gfx803",
        &sample("v[4:7]", ""),
        "gfx1030",
        Adapted,
        &sample("v[4:5]", " dim:SQ_RSRC_IMG_2D"),
        "assumes dim:2D",
    );
    missing("gfx1030", &sample("[v4, v9]", " dim:2D"), "gfx900", "a scattered address (NSA) needs GFX10");
    missing("gfx900", &sample("v[3:4]", ""), "gfx90a", "registers must start at a multiple of 2");
}

#[test]
fn d16_data_is_packed_or_unpacked() {
    let load = |data: &str| format!("buffer_load_format_d16_xyzw {data}, off, s[0:3], 0");
    check("gfx900", &load("v[0:1]"), "gfx803", Adapted, &load("v[0:3]"), "unpacked D16: v[0:3]");
    check("gfx803", &load("v[0:3]"), "gfx810", Adapted, &load("v[0:1]"), "packed D16: v[0:1]");
}

#[test]
fn named_numbers_keep_their_meaning() {
    missing(
        "gfx900",
        "s_getreg_b32 s0, hwreg(HW_REG_HW_ID)",
        "gfx1030",
        "HW_REG_HW_ID: removed in GFX10; nearest: HW_REG_HW_ID1",
    );
    missing("gfx942", "s_getreg_b32 s0, hwreg(20)", "gfx1030", "HW_REG_XCC_ID: only on CDNA3 and CDNA4");
    missing("gfx900", "s_getreg_b32 s0, hwreg(20)", "gfx1030", "this number means HW_REG_FLAT_SCR_LO here");
    missing("gfx900", "s_sendmsg 9", "gfx803", "MSG_GS_ALLOC_REQ: added in GFX9");
    missing("gfx900", "ds_swizzle_b32 v0, v1 offset:0xc020", "gfx803", "ROTATE: added in GFX9");
    missing("gfx900", "v_mov_b32 v0, v1 row_bcast:15", "gfx1030", "row_bcast: removed in GFX10");
    missing("gfx1030", "exp prim v0, off, off, off", "gfx900", "prim: added in GFX10");
}

#[test]
fn wait_counters_keep_their_counts() {
    check("gfx900", "s_waitcnt vmcnt(20)", "gfx1030", AsWritten, "s_waitcnt vmcnt(20)", "");
    check("gfx700", "s_waitcnt 0x7f", "gfx900", Respelled, "s_waitcnt lgkmcnt(0)", "as s_waitcnt lgkmcnt(0)");
    check(
        "gfx900",
        "s_waitcnt vmcnt(20) lgkmcnt(0)",
        "gfx700",
        Adapted,
        "s_waitcnt lgkmcnt(0)",
        "vmcnt(15): counts no higher",
    );
}

#[test]
fn registers_go_by_name_where_codes_have_moved() {
    let words = |line, to| translate(line, target("gfx700"), target(to)).unwrap().words;
    assert_eq!(words("s_mov_b32 s0, ttmp0", "gfx900"), [0xbe80006c]);
    assert_eq!(words("s_mov_b32 s0, flat_scratch_lo", "gfx803"), [0xbe800066]);
    missing("gfx700", "s_mov_b32 s103, 0", "gfx900", "no s103: the last is s101");
    missing("gfx803", "s_mov_b32 s0, tba_lo", "gfx900", "tba_lo: removed in GFX9");
    missing("gfx1030", "v_add_co_u32 v0, null, v1, v2", "gfx900", "null: added in GFX10");
    check("gfx1030", "s_mov_b32 s0, null", "gfx900", Adapted, "s_mov_b32 s0, 0", "0 for null");
}

#[test]
fn constants_keep_their_value() {
    check(
        "gfx900",
        "v_mul_f32 v1, 0.15915494, v1",
        "gfx700",
        AsWritten,
        "v_mul_f32_e32 v1, 0x3e22f983, v1",
        "",
    );
    check(
        "gfx700",
        "v_mul_f32 v1, 0x3e22f983, v1",
        "gfx900",
        AsWritten,
        "v_mul_f32_e32 v1, 0.15915494, v1",
        "",
    );
    missing("gfx900", "v_rcp_f64 v[0:1], 0.15915494309189532", "gfx700", "inline 0.15915494: added in GFX8");
    missing("gfx1030", "v_fma_f32 v1, 0x1234, v1, v2", "gfx900", "a VOP3 literal needs GFX10");
    missing("gfx1030", "v_fma_f32 v1, s1, s2, v2", "gfx900", "a second constant bus read needs GFX10");
}

#[test]
fn cache_bits_are_carried_only_where_they_mean_the_same() {
    let atomic = "flat_atomic_add v0, v[0:1], v2 sc0";
    check("gfx900", "flat_atomic_add v0, v[0:1], v2 glc", "gfx942", Respelled, atomic, "sc0 for glc");
    missing("gfx900", "flat_load_dword v0, v[0:1] glc", "gfx942", "glc: removed in CDNA3; nearest: sc0");
    missing("gfx1030", "flat_load_dword v0, v[0:1] dlc", "gfx900", "dlc: added in GFX10");
}

/// Each text becomes the other.
#[track_caller]
fn same(one: (&str, &str), other: (&str, &str)) {
    for ((from, line), (to, text)) in [(one, other), (other, one)] {
        let there = translate(line, target(from), target(to)).unwrap();
        assert_eq!((there.status, there.text.as_str()), (Respelled, text), "{}", there.note);
    }
}

#[test]
fn the_bit_that_asks_a_buffer_atomic_for_its_old_value_carries_over() {
    let add = "buffer_atomic_add v0, off, s[0:3], 0";
    same(("gfx90a", &format!("{add} glc")), ("gfx942", &format!("{add} sc0")));
    missing("gfx90a", &format!("{add} glc slc"), "gfx942", "slc: removed in CDNA3; nearest: nt");
    missing(
        "gfx90a",
        "buffer_load_dword v0, off, s[0:3], 0 glc",
        "gfx942",
        "glc: removed in CDNA3; nearest: sc0",
    );
}

#[test]
fn dpp_controls_that_read_the_same_lanes_are_one() {
    let mov = |control| format!("v_mov_b32_dpp v0, v1 {control}:3 row_mask:0xf bank_mask:0xf");
    same(("gfx90a", &mov("row_newbcast")), ("gfx1030", &mov("row_share")));
    missing("gfx1030", &mov("row_xmask"), "gfx90a", "row_xmask: only on GFX10 to GFX12");
}

#[test]
fn a_load_to_lds_is_a_flag_or_an_operation() {
    let (flagged, own) =
        ("global_load_dword v[2:3], off offset:16 lds", "global_load_lds_dword v[2:3], off offset:16");
    same(("gfx90a", flagged), ("gfx942", own));
    check("gfx950", own, "gfx1030", Respelled, flagged, "as global_load_dword with lds");
    same(("gfx900", "scratch_load_ubyte off, s2 lds"), ("gfx942", "scratch_load_lds_ubyte off, s2"));
    let plain = "global_load_dword v0, v[2:3], off";
    check("gfx90a", plain, "gfx942", AsWritten, plain, "");
    missing("gfx950", "global_load_lds_dwordx4 v[2:3], off", "gfx942", "added in CDNA4");
    missing("gfx950", "global_load_lds_dwordx4 v[2:3], off", "gfx900", "added in CDNA4");
}

#[test]
fn an_equivalent_operation_stands_in() {
    same(
        ("gfx1030", "global_atomic_fmax_x2 v[0:1], v[2:3], v[4:5], off glc"),
        ("gfx942", "global_atomic_max_f64 v[0:1], v[2:3], v[4:5], off sc0"),
    );
    same(
        ("gfx700", "buffer_atomic_fmin_x2 v[0:1], off, s[0:3], 0 glc"),
        ("gfx90a", "buffer_atomic_min_f64 v[0:1], off, s[0:3], 0 glc"),
    );
    same(("gfx700", "flat_atomic_fmax_x2 v[0:1], v[2:3]"), ("gfx90a", "flat_atomic_max_f64 v[0:1], v[2:3]"));
    missing("gfx90a", "buffer_invl2", "gfx942", "removed in CDNA3; nearest: buffer_inv");
    check(
        "gfx700",
        "v_mul_lo_i32 v0, v1, v2",
        "gfx1030",
        Respelled,
        "v_mul_lo_u32 v0, v1, v2",
        "as v_mul_lo_u32",
    );
}

/// The lesson on renumbering gives this as what the move of `clamp` made possible.
#[test]
fn a_carry_out_has_clamp_only_since_that_bit_moved() {
    missing("gfx803", "v_add_u32 v0, s[0:1], v1, v2 clamp", "gfx700", "clamp: added in GFX8");
}

#[test]
fn a_renamed_operation_has_each_processors_own_name() {
    for (old, new) in [
        ("global_load_dword v0, v[0:1], off", "global_load_b32 v0, v[0:1], off"),
        ("s_andn2_b32 s0, s1, s2", "s_and_not1_b32 s0, s1, s2"),
        ("ds_read_b32 v0, v1 offset:4", "ds_load_b32 v0, v1 offset:4"),
        ("v_max_f32_e32 v0, v1, v2", "v_max_num_f32_e32 v0, v1, v2"),
    ] {
        let note = |line: &str| format!("as {}", line.split(' ').next().unwrap().trim_end_matches("_e32"));
        check("gfx900", old, "gfx1200", Respelled, new, &note(new));
        check("gfx1200", new, "gfx900", Respelled, old, &note(old));
    }
}

#[test]
fn m0_and_null_go_by_name_although_they_changed_places() {
    let words = |to| translate("s_mov_b32 m0, null", target("gfx1030"), target(to)).unwrap().words;
    assert_eq!([words("gfx1030"), words("gfx1100")], [[0xbefc037d], [0xbefd007c]]);
    let load = |name: &str, offset: &str| format!("{name} v0, off, s[0:3], {offset}");
    let (zero, null) = (load("buffer_load_b32", "0"), load("buffer_load_b32", "null"));
    check("gfx1100", &zero, "gfx1200", Adapted, &null, "null for 0");
}

#[test]
fn waits_are_split_and_joined() {
    for (from, line, to, text, warns) in [
        ("gfx1030", "s_waitcnt lgkmcnt(0)", "gfx1200", "s_wait_dscnt 0x0\ns_wait_kmcnt 0x0", false),
        ("gfx1030", "s_waitcnt lgkmcnt(2)", "gfx1200", "s_wait_dscnt 0x2\ns_wait_kmcnt 0x2", true),
        ("gfx1030", "s_waitcnt_vscnt null, 0", "gfx1200", "s_wait_storecnt 0x0", false),
        ("gfx1200", "s_wait_loadcnt 3", "gfx700", "s_waitcnt vmcnt(3)", false),
        ("gfx1200", "s_wait_storecnt_dscnt 0x100", "gfx900", "s_waitcnt vmcnt(1) lgkmcnt(0)", false),
        (
            "gfx1200",
            "s_wait_storecnt_dscnt 0x100",
            "gfx1100",
            "s_waitcnt_vscnt null, 0x1\ns_waitcnt lgkmcnt(0)",
            false,
        ),
        ("gfx1100", "s_barrier", "gfx1200", "s_barrier_signal -1\ns_barrier_wait 0xffff", false),
    ] {
        let there = translate(line, target(from), target(to)).unwrap();
        let is_flagged = there.note.ends_with("each counts only its own kind");
        assert_eq!((there.status, there.text.as_str(), is_flagged), (Adapted, text, warns), "{line}");
    }
}

#[test]
fn cache_bits_become_a_hint_and_a_scope() {
    let (old, new) = ("global_load_dword v0, v[0:1], off", "global_load_b32 v0, v[0:1], off");
    for (earlier, bits, policy) in [
        ("gfx900", "glc", "scope:SCOPE_DEV"),
        ("gfx900", "slc", "th:TH_LOAD_NT"),
        ("gfx942", "sc0 sc1", "scope:SCOPE_SYS"),
        ("gfx1030", "glc dlc", "scope:SCOPE_DEV"),
    ] {
        let (old, new) = (format!("{old} {bits}"), format!("{new} {policy}"));
        check(earlier, &old, "gfx1200", Adapted, &new, &format!("as global_load_b32; {policy} for {bits}"));
        check("gfx1200", &new, earlier, Adapted, &old, &format!("as global_load_dword; {bits} for {policy}"));
    }
    let kept = format!("{new} th:TH_LOAD_HT");
    missing("gfx1200", &kept, "gfx1100", "no cache bits here do what TH_LOAD_HT does");
    check(
        "gfx1100",
        "global_atomic_add_u32 v0, v[0:1], v2, off glc",
        "gfx1200",
        Adapted,
        "global_atomic_add_u32 v0, v[0:1], v2, off th:TH_ATOMIC_RETURN",
        "th:TH_ATOMIC_RETURN for glc; the device's scope needs SCOPE_DEV",
    );
}

#[test]
fn a_pair_becomes_its_halves_in_an_order_that_keeps_their_sources() {
    let pair = |second: &str| format!("v_dual_mov_b32 v0, v1 :: {second}");
    let free = pair("v_dual_add_f32 v3, v2, v5");
    check("gfx1100", &free, "gfx1200", AsWritten, &free, "");
    let halves = "v_mov_b32_e32 v0, v1\nv_add_f32_e32 v3, v2, v5";
    check("gfx1100", &free, "gfx700", Adapted, halves, "as two instructions");
    check("gfx1100", &free, "gfx1100/64", Adapted, halves, "as two instructions");
    check(
        "gfx1100",
        &pair("v_dual_add_f32 v3, v0, v5"),
        "gfx1030",
        Adapted,
        "v_add_f32_e32 v3, v0, v5\nv_mov_b32_e32 v0, v1",
        "as two instructions, the second first",
    );
    let exchange = pair("v_dual_mov_b32 v1, v0");
    missing("gfx1100", &exchange, "gfx1030", "each half of the pair overwrites a source of the other");
}

#[test]
fn register_halves_become_op_sel_where_there_is_one() {
    let text = |from, line, to| translate(line, target(from), target(to)).unwrap().text;
    assert_eq!(text("gfx1100", "v_add_f16 v0.l, v1.l, v2.l", "gfx900"), "v_add_f16_e32 v0, v1, v2");
    assert_eq!(text("gfx900", "v_add_f16 v200, v1, v2", "gfx1100"), "v_add_f16_e64 v200.l, v1.l, v2.l");
    assert_eq!(
        text("gfx1100", "v_fma_f16 v0.h, v1.l, v2.h, v3.l", "gfx900"),
        "v_fma_f16 v0, v1, v2, v3 op_sel:[0,1,0,1]"
    );
    missing("gfx1100", "v_add_f16 v0.h, v1.l, v2.h", "gfx900", "the high half of a register needs GFX11");
}
