use gfxasm_core::{RowKind, Severity, Wave, assemble};

use crate::*;

#[test]
fn samples_give_their_code_with_no_warning() {
    for Sample { name, target, text, words } in samples() {
        assert_eq!(read(&text, &target), words, "{name}");
        assert_eq!(messages(assembled(&text, &target).diagnostics(), Severity::Warning), [""; 0], "{name}");
    }
}

#[test]
fn samples_give_their_code_without_their_hex() {
    for (name, comment) in [
        ("aco", ";"),
        ("aco-clrx", ";"),
        ("aco-rdna4", ";"),
        ("amd-opencl-old", "//"),
        ("compiler-explorer-rga", "//"),
        ("gcnasm-upper", ";"),
        ("llvm-mc", ";"),
        ("objdump", "//"),
        ("radeonsi", ";"),
        ("rga", "//"),
        ("rga-rdna3", "//"),
    ] {
        for sample in samples().iter().filter(|sample| sample.name == name) {
            let text: Vec<_> = sample.text.lines().map(|line| line.split(comment).next().unwrap()).collect();
            assert_eq!(words(&text.join("\n"), &sample.target), sample.words, "{name}");
        }
    }
}

#[test]
fn no_line_is_dropped_silently() {
    for Sample { name, target, text, .. } in samples() {
        let assembly = assembled(&text, &target);
        for (number, line) in text.lines().map(str::trim).enumerate() {
            let is_comment =
                line.is_empty() || line.starts_with(';') || line.starts_with("//") || line.ends_with("*/");
            assert!(is_comment || !assembly.program.rows_of_line(number).is_empty(), "{name}: {line}");
        }
        // A directive is skipped by the assembler, and the rest of an instruction's words is not dropped.
        let dropped = assembly
            .rows()
            .filter(|row| row.kind == RowKind::Skipped && !row.text(&text).starts_with(['.', 'p']));
        for row in dropped.filter(|_| assembly.detection().dialect.is_listing()) {
            let is_noticed = assembly
                .diagnostics()
                .iter()
                .any(|one| one.span.range().contains(&(row.span.start as usize)));
            assert!(is_noticed, "{name}: {}", row.text(&text));
        }
    }
}

/// Two lines whose words are those of their text on every processor, which make any text a listing.
const LISTED: &str = "s_nop 0 // 00000000: BF800000\ns_nop 0 // 00000004: BF800000\n";

/// The words after those of `LISTED`.
fn after_listed(assembly: &Assembly) -> String {
    hex(&assembly.code()[8..])
}

/// Each line, and the same instruction as LLVM writes it.
#[test]
fn other_syntaxes_mean_what_llvm_would_write() {
    for (target, written, llvm) in [
        ("gfx900", "exp mrt0 v0, v0, v1, v1 compr vm done", "exp mrt0 v0, v0, v1, v1 done compr vm"),
        ("gfx900", "exp mrt0, v0, v1 compr vm done", "exp mrt0 v0, v0, v1, v1 done compr vm"),
        ("gfx900", "EXP MRT0 V0, OFF, OFF, OFF DONE", "exp mrt0 v0, off, off, off done"),
        (
            "gfx900",
            "buffer_load_dword v0, v[1:2], s[4:7], 0 glc offen idxen offset:4",
            "buffer_load_dword v0, v[1:2], s[4:7], 0 idxen offen offset:4 glc",
        ),
        (
            "gfx900",
            "v_mov_b32 v0, v1 row_shr:1 bank_mask:3 row_mask:5",
            "v_mov_b32 v0, v1 row_shr:1 row_mask:5 bank_mask:3",
        ),
        ("gfx900", "v_mov_b32 v0, v1 row_bcast15 bound_ctrl", "v_mov_b32 v0, v1 row_bcast:15 bound_ctrl:1"),
        ("gfx900", "v_mov_b32 v0, v1 wave_shl", "v_mov_b32 v0, v1 wave_shl:1"),
        ("gfx900", "V_FMA_F32 V0, -V1, ABS(S2), |V3| CLAMP", "v_fma_f32 v0, -v1, |s2|, |v3| clamp"),
        ("gfx900", "S_MOV_B64 S[0:1], EXEC", "s_mov_b64 s[0:1], exec"),
        ("gfx900", "S_WAITCNT VMCNT(0) & LGKMCNT(1)", "s_waitcnt vmcnt(0) lgkmcnt(1)"),
        ("gfx600", "s_mov_b64 t[2:3], t[0:1]", "s_mov_b64 ttmp[2:3], ttmp[0:1]"),
        ("gfx803", "v_add_u32 v0, v1, v2", "v_add_u32 v0, vcc, v1, v2"),
        ("gfx803", "v_addc_u32 v0, v1, v2", "v_addc_u32 v0, vcc, v1, v2, vcc"),
        ("gfx803", "v_addc_u32 v0, v1, v2, vcc", "v_addc_u32 v0, vcc, v1, v2, vcc"),
        ("gfx803", "v_addc_u32 v0, vcc, v1, v2", "v_addc_u32 v0, vcc, v1, v2, vcc"),
        ("gfx803", "v_sub_i32_e64 v0, s[0:1], v1, v2", "v_sub_u32_e64 v0, s[0:1], v1, v2"),
        ("gfx900", "global_load_dword v1, v[1:2], s[0:1]", "global_load_dword v1, v1, s[0:1]"),
        (
            "gfx1030",
            "global_store_dword v[1:2], v3, s[0:1] glc offset:4",
            "global_store_dword v1, v3, s[0:1] offset:4 glc",
        ),
        ("gfx900", "v_mov_b32 v0, v1 vop3", "v_mov_b32_e64 v0, v1"),
        ("gfx900", "s_sendmsg sendmsg(MSG_INTERRUPT, GS_OP_NOP, 0)", "s_sendmsg sendmsg(MSG_INTERRUPT)"),
        (
            "gfx900",
            "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP, 0)",
            "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)",
        ),
        ("gfx803", "s_sendmsg sendmsg(savewave)", "s_sendmsg sendmsg(MSG_SAVEWAVE)"),
        ("gfx803", "s_sendmsg sendmsg(gs, emit-cut, 1)", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT_CUT, 1)"),
        ("gfx803", "s_getreg_b32 s0, hwreg(hwid, 8, 4)", "s_getreg_b32 s0, hwreg(HW_REG_HW_ID, 8, 4)"),
        ("gfx803", "v_mov_b32 v0, v1 src0_sel:w1", "v_mov_b32 v0, v1 dst_unused:UNUSED_PAD src0_sel:WORD_1"),
        (
            "gfx803",
            "v_mov_b32 v0, v1 dst_sel:byte2 dst_unused:sext",
            "v_mov_b32 v0, v1 dst_sel:BYTE_2 dst_unused:UNUSED_SEXT",
        ),
        (
            "gfx803",
            "v_cmp_eq_u32 vcc, v0, v1 src0_sel:byte0 src1_sel:dword",
            "v_cmp_eq_u32 vcc, v0, v1 src0_sel:BYTE_0",
        ),
        (
            "gfx700",
            "tbuffer_load_format_xy v[0:1], off, s[4:7], 0 format:[16_16,sint]",
            "tbuffer_load_format_xy v[0:1], off, s[4:7], 0 format:85",
        ),
        (
            "gfx803",
            "image_sample_c_d v0, v1, s[0:7], s[8:11] dmask:1",
            "image_sample_c_d v0, v[1:3], s[0:7], s[8:11] dmask:1",
        ),
        ("gfx700", "s_nop", "s_nop 0"),
    ] {
        let expected =
            gfxasm_core::assemble_instruction(llvm, options(target).target.unwrap()).expect(llvm).0;
        let expected = hex(&expected.words().iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        assert_eq!(words(&format!("shader main\n{written}"), target), expected, "{written}");
        assert_eq!(words(written, target), expected, "{written}");
        let fix = assembled(written, target).diagnostics()[0].fix.clone().expect(written);
        assert!(assembled(&fix.replacement, target).diagnostics().is_empty(), "{written}");
    }
}

#[test]
fn a_register_that_llvm_takes_for_a_symbol_is_respelled_only_beside_other_signs() {
    for (written, as_symbol, as_register) in [
        ("s_mov_b32 s0, VCC_LO", "be8003ff 00000000", "be80036a"),
        ("s_mov_b32 s0, $0x00000007", "be8003ff 00000000", "be8003ff 00000007"),
    ] {
        assert_eq!(words(written, "gfx700"), as_symbol);
        assert_has(
            messages(assembled(written, "gfx700").diagnostics(), Severity::Warning)[0],
            "is not defined",
        );
        assert_eq!(words(&format!("shader main\n{written}"), "gfx700"), as_register);
        assert_eq!(words(&format!("s_nop\n{written}"), "gfx700"), format!("bf800000 {as_register}"));
    }
    assert_eq!(
        assembled("s_mov_b32 s0, VCC_LO", "gfx700").diagnostics()[0].fix.as_ref().unwrap().replacement,
        "vcc_lo"
    );
}

#[test]
fn some_habits_count_only_in_their_own_dialect() {
    assert_eq!(words("shader main\ns_mov_b32 s0, 0x0000003c", "gfx600"), "be8003ff 0000003c");
    assert_eq!(words("shader main\ns_load_dword s0, s[0:1], 0x00000010", "gfx900"), "c0020000 00000010");
    assert_eq!(words("s_mov_b32 s0, 0x0000003c", "gfx600"), "be8003bc");
    assert_eq!(words(".text\nlabel_0001: s_mov_b32 s0, 0x0000003c", "gfx600"), "be8003bc");
    assert_eq!(
        words("shader main\nv_add_f64 v0, v2, v4", "gfx600"),
        words("v_add_f64 v[0:1], v[2:3], v[4:5]", "gfx600")
    );
    assert_has(&error("v_add_f64 v0, v[2:3], v[4:5]", "gfx600"), "2 registers");
    assert_eq!(
        words(".gpu Fiji\nv_mov_b32 v0, sext(v1)", ""),
        words("v_mov_b32 v0, sext(v1) dst_unused:UNUSED_PAD", "gfx803")
    );
    assert_has(&error("v_add_co_u32 v0, v1, v2", "gfx1030"), "carry operand is missing");
    assert_has(&error("v_addc_co_u32 v3, vcc, 0, v3, vcc", "gfx1010"), "v_add_co_ci_u32");
    assert_eq!(words("S4 = 9\ns_mov_b32 s0, S4", "gfx900"), "be800089");
}

#[test]
fn vcc_is_taken_unless_wave32_is_stated() {
    let source = "v_cmp_eq_u32 vcc, v0, v1";
    assert_eq!(assembled(source, "gfx1030").target().wave(), Wave::W64);
    let mut stated = options("gfx1030");
    stated.wave = Some(Wave::W32);
    assert_has(&assemble(source, &stated).diagnostics()[0].message, "wave");
    let mixed = assembled("v_cmp_eq_u32 vcc_lo, v0, v1\nv_cmp_eq_u32 vcc, v0, v1", "gfx1030");
    assert_has(messages(mixed.diagnostics(), Severity::Warning)[0], "earlier ones are for wave32");
}

#[test]
fn words_that_decode_to_the_text_are_kept() {
    for (target, text, listed) in [
        ("gfx803", "s_getpc_b64 s[0:1]", "be801c80"),
        ("gfx600", "s_waitcnt vmcnt(0)", "bf8c1f70"),
        ("gfx600", "v_mul_lo_u32 v0, v1, v2", "d2d20000 02020501"),
        ("gfx600", "v_add_f32 v0, v1, v2", "d2060000 00020501"),
        ("gfx600", "v_add_f32 v0, v1, v2", "d2060000 02020501"),
        ("gfx600", "v_cmp_eq_u32 vcc, v0, v1", "d184006a 00020300"),
        ("gfx600", "v_cndmask_b32 v0, v1, v2, vcc", "d2000000 01aa0501"),
        ("gfx600", "s_mov_b32 s0, 60", "be8003ff 0000003c"),
        ("gfx1030", "exp mrt0 v0, v1, off, off done", "f8000803 80800100"),
        ("gfx1030", "exp mrt0 v0, off, v1, off done compr", "f8000c05 80800100"),
        ("gfx1030", "v_mul_f16_e32 v0, 0x7ae2, v1", "6a0002ff bf147ae2"),
        ("gfx1030", "v_fma_mix_f32 v0, 0x7ae2, v1, v2", "cc200000 040a02ff bf147ae2"),
        ("gfx803", "s_mov_b32 s0, SCRATCH_RSRC_DWORD0", "be8000ff 00000000"),
    ] {
        let assembly = assembled(&format!("{LISTED}{text} // 00000008: {listed}"), target);
        assert_eq!(after_listed(&assembly), listed, "{text}");
        let [notice] = assembly.diagnostics() else { panic!("{text}: {:?}", assembly.diagnostics()) };
        assert_eq!((notice.severity, notice.span.start as usize), (Severity::Note, LISTED.len()));
        assert_has(&notice.message, "the listed words are kept");
    }
}

#[test]
fn edited_text_wins_and_is_flagged() {
    for (text, listed, expected) in [
        ("v_mov_b32 v0, v2", "7e000301", "7e000302"),
        ("v_mov_b32_e64 v0, v1", "7e000301", "d1410000 00000101"),
        ("v_mov_b32 v0, 0", "7e0002ff 40200000", "7e000280"),
        ("s_waitcnt vmcnt(1)", "bf8c1f70", "bf8c0f71"),
    ] {
        let assembly = assembled(&format!("{LISTED}{text} ; {listed}"), "gfx803");
        assert_eq!(after_listed(&assembly), expected);
        assert_has(messages(assembly.diagnostics(), Severity::Warning)[0], "the text is used");
    }
    let moved = assembled(
        &format!("{LISTED}s_branch label_0004 // 00000008: BF820000\ns_nop 0\nlabel_0004:"),
        "gfx803",
    );
    assert_eq!(after_listed(&moved), "bf820001 bf800000");
    assert_has(messages(moved.diagnostics(), Severity::Warning)[0], "the label is used");
}

#[test]
fn words_win_over_text_that_cannot_be_read() {
    for (text, listed) in [
        ("(invalid instruction)", "d1ff0000 80000102"),
        ("v_mov_b33 v0, v1", "7e000301"),
        ("v_mov_b32 v0, vv1", "7e000301"),
        ("v_mov_b32", "7e000301"),
        ("s_branch label_0400", "bf8200ff"),
    ] {
        let assembly = assembled(&format!("{LISTED}{text} ; {listed}"), "gfx900");
        assert_eq!(after_listed(&assembly), listed);
        assert_has(&assembly.diagnostics()[0].message, "listed");
        assert!(!assembly.has_errors());
    }
}

#[test]
fn words_for_another_target_are_never_used() {
    let source =
        "v_add_f32 v0, v1, v2 // 00000000: 06000501\nv_mac_legacy_f32 v0, v1, v2 // 00000004: 0C000501";
    let assembly = assembled(source, "gfx900");
    assert_eq!(hex(assembly.code()), "02000501");
    assert_has(messages(assembly.diagnostics(), Severity::Note)[0], "only the text is assembled");
    assert_has(&error(source, "gfx900"), "v_mac_legacy_f32");
}

#[test]
fn a_mistyped_instruction_is_never_noise() {
    for typo in [
        "v_mvo_b32 v0, v1",
        "s_endpmg",
        "vmov_b32 v0, v1",
        "x_endpgm",
        "sendpgm",
        "epx mrt0 v0, v0, v0, v0",
        "bufer_wbinvl1",
        "v_mov_b32 v0, vv1",
    ] {
        assert!(assembled(&format!("shader main\ns_nop 0\n{typo}\nend"), "gfx900").has_errors(), "{typo}");
    }
}

#[test]
fn shaders_in_one_listing_keep_their_own_labels() {
    let shader = "s_cbranch_scc0 label_0002\nlabel_0001:\ns_branch label_0001\nlabel_0002:\ns_endpgm\n";
    let expected = ["bf840001 bf82ffff bf810000"; 3].join(" ");
    for header in ["", "shader main\n", "** Disassembly for 'k'\n"] {
        assert_eq!(words(&format!("{header}{shader}").repeat(3), "gfx803"), expected, "{header}");
    }
}

#[test]
fn each_tool_may_vary_around_its_sample() {
    for (source, expected) in [
        (
            "s_nop 0x0000// 00000000: BF800000\ns_endpgm// 00000004: BF810000\nv_cndmask_b32 v0, s0, v0, vcc // 00000008: 00000000",
            "bf800000 bf810000 00000000",
        ),
        (
            "0000000000001000 <f(int)>:\n; f():\n s_nop 0 // 000000001000: BF800000\n\t\t...\n0000000000001010 <g>:\n s_branch 65535 // 000000001010: BF82FFFF <g>\n\t\t0000000000001010:  R_AMDGPU_REL16 g",
            "bf800000 00000000 00000000 00000000 bf82ffff",
        ),
        (
            "a.o:\tfile format elf64-amdgpu\n<L0>:\n s_branch L0\n .long 0xffffffff // 000000000004: FFFFFFFF",
            "bf82ffff ffffffff",
        ),
        (
            "code object: memory://1#offset=0x1&size=9\nscalar registers:\n s0: 3f800000 s1: 00000000\n v0: [0] 00000000 [1] 00000001\nflat_scratch 0x0 0\nLocal memory content:\n 0x0000: 00000000 00000001\n 0x0008: 00000000\n/a.cpp:\n12   v_sum = s_a + 1;\n => 0x7f00 <f<int>+4>: s_branch 1  # 0x7f08 <f+12>\n0x7f04 <+8>:\ts_endpgm\nEnd of disassembly.",
            "bf820001 bf810000",
        ),
        ("0x7f00 <+0>:\t00 00 81 bf\ts_endpgm", "bf810000"),
        (
            "VGPRS: t00 t01\n[  0] = { 7e000200 7e000200 }\n\u{1b}[34m * pgm[1@0x1000 + 0x0 ] = 0x7e0002ff\u{1b}[0m v_mov_b32_e32 v0, 0x12345\npgm[1@0x1000 + 0x4 ] = 0x00012345 ;;\nEnd of disassembly.",
            "7e0002ff 00012345",
        ),
        (
            "/*be8000ff 0000ffff*/ s_mov_b32 s0, 0xffff\n/*000000000008: bf810000         */ s_endpgm",
            "be8000ff 0000ffff bf810000",
        ),
        (
            ".amd\n.gpu Pitcairn\n.kernel a\n.header\n.fill 16, 1, 0x00\n.byte 1, 2\n.metadata\n.ascii \";ARGSTART\\n\"\n.text\ns_endpgm\n.kernel b\n.data\n.fill 9, 1, 0\n.text\nv_mov_b32 v0, 0x3fc00000 /* 1.5f */",
            "bf810000 7e0002ff 3fc00000",
        ),
        (
            "Representation: ACO IR\nBB0\n v1: %1:v[0] = v_mov_b32 0\n s_endpgm\nRepresentation: Assembly\nBB0:\n s_nop 0\n (then repeated 2 times)\n s_endpgm",
            "bf800000 bf800000 bf800000 bf810000",
        ),
        (
            "SHADER KEY\n  mono.u.ps.fbfetch_msaa = 0\n  ds_input = 0\ndefine amdgpu_ps void @main(float %0) #0 {\nmain_body:\n  %1 = fadd float %0, 1.0\n  ret void\n}\nShader main disassembly:\n s_endpgm ; BF810000\nSGPRS: 8\nScratch: 0 bytes per wave",
            "bf810000",
        ),
        (
            "$ llvm-mc -show-encoding a.s\n\t.text\n.set k, 1\n s_nop k ; encoding: [0x01,0x00,0x80,0xbf]",
            "bf800001",
        ),
        (
            "  10: ff 02 00 7e  v_mov_b32 v0, 0x12345\n  14: 45 23 01 00\n  18: 00 00 81 bf  s_endpgm",
            "7e0002ff 00012345 bf810000",
        ),
        (
            "PGM_MEM:\npgm[1@0x1000 + 0x0 ] = 0xffffffff ...\npgm[1@0x1000 + 0x4 ] = 0xbf810000 s_endpgm",
            "ffffffff bf810000",
        ),
        ("a0: 00000000 a1: 3f800000\na2: 00000000\nsize = 4 ; 00000004\n0x7f04 <+8>: s_endpgm", "bf810000"),
        ("s_endpgm\n[000000] 3f000000 3e800000", "bf810000"),
        ("bf800000 s_nop 0\nbf810000 s_endpgm", "bf800000 bf810000"),
    ] {
        assert_eq!(words(source, "gfx900"), expected, "{source}");
        assert_eq!(
            messages(assembled(source, "gfx900").diagnostics(), Severity::Warning),
            [""; 0],
            "{source}"
        );
    }
}

#[test]
fn a_listed_branch_is_not_padded() {
    let source =
        format!("s_branch BB1 ; bf82003f\n{}BB1:\ns_endpgm ; bf810000", "s_nop 0 ; bf800000\n".repeat(63));
    assert!(words(&source, "gfx1010").starts_with("bf82003f"));
}

#[test]
fn noise_is_marked_as_skipped() {
    let Sample { text, target, .. } = sample("radeonsi");
    let assembly = assembled(&text, &target);
    let kind = |wanted| assembly.rows().find(|row| row.text(&text) == wanted).map(|row| row.kind);
    assert_eq!([kind("SGPRS: 16"), kind("main:")], [Some(RowKind::Skipped), Some(RowKind::Label)]);
    assert_has(&error("SHADER KEY\nSGPRS: 16", ""), "holds no instructions");
}
