//! Listings in the forms that people post them in, and each tool's defaults and spellings.

use gfxasm_core::{Kind, Wave, read_hex};

use crate::*;

#[track_caller]
fn decoded(text: &str, target: &str) -> String {
    let dump = read_hex(text, &options(target));
    assert_eq!(messages(&dump.diagnostics, Severity::Error), [""; 0], "in:\n{text}");
    hex(dump.code.bytes())
}

#[test]
fn what_a_tool_leaves_out_has_that_tools_default() {
    for (target, header, written, llvm) in [
        (
            "gfx900",
            "shader main",
            "image_load v1, v[2:5], s[8:15] unorm",
            "image_load v1, v[2:5], s[8:15] dmask:1 unorm",
        ),
        (
            "gfx803",
            ".gpu Fiji",
            "image_load v1, v[2:5], s[8:15] unorm",
            "image_load v1, v[2:5], s[8:15] dmask:1 unorm",
        ),
        (
            "gfx900",
            "shader main",
            "v_mov_b32 v1, v2 src0_sel: BYTE_3",
            "v_mov_b32 v1, v2 dst_unused:UNUSED_PAD src0_sel:BYTE_3",
        ),
        (
            "gfx906",
            ".gpu GFX906",
            "v_fma_mixlo_f16 v1, v2, v3, v4",
            "v_fma_mixlo_f16 v1, v2, v3, v4 op_sel_hi:[1,1,1]",
        ),
        (
            "gfx900",
            ".gpu GFX900",
            "v_mad_mix_f32 v1, v2, v3, v4 op_sel_hi:[0,1,0]",
            "v_mad_mix_f32 v1, v2, v3, v4 op_sel_hi:[0,1,0]",
        ),
        ("gfx900", ".gpu GFX900", "v_pk_add_f16 v1, v2, v3", "v_pk_add_f16 v1, v2, v3"),
        ("gfx803", ".gpu Fiji", "v_cmpx_tru_i64 vcc, v[0:1], v[2:3]", "v_cmpx_t_i64 vcc, v[0:1], v[2:3]"),
        ("gfx803", ".gpu Fiji", "v_cmp_lg_u16 vcc, v0, v1 vop3", "v_cmp_ne_u16_e64 vcc, v0, v1"),
        ("gfx1010", ".gpu GFX1010", "s_waitcnt_decptr 0xffe3", "s_waitcnt_depctr 0xffe3"),
        ("gfx1010", ".gpu GFX1010", "s_getreg_b32 s0, hwreg(hw_id, 0, 4)", "s_getreg_b32 s0, hwreg(4, 0, 4)"),
        ("gfx803", ".gpu Fiji", "v_cmpx_class_f64 vcc, v[0:1], s[4:5]", "v_cmpx_class_f64 vcc, v[0:1], s4"),
        (
            "gfx1010",
            ".gpu GFX1010\n.wave32",
            "v_cndmask_b32 v0, v1, v2, s[3:4]",
            "v_cndmask_b32 v0, v1, v2, s3",
        ),
        ("gfx803", ".gpu Fiji", "s_nop 1; s_nop 2 ;s_nop 3 ; a remark", "s_nop 1\ns_nop 2\ns_nop 3"),
        ("gfx803", ".gpu Fiji", "s_nop 1 # s_nop 2", "s_nop 1"),
    ] {
        let assembly = assembled(&format!("{header}\n{written}"), target);
        assert_eq!(hex(assembly.code()), words(llvm, target), "{written}: {:?}", assembly.diagnostics());
    }
}

#[test]
fn a_field_that_is_left_out_never_contradicts_the_words() {
    let source = "s_nop 0 ; bf800000\ns_nop 0 ; bf800000\nds_read_b32 v1, v0 ; d86c0010 01000000";
    assert!(words(source, "gfx900").ends_with("d86c0010 01000000"));
    assert_has(
        messages(assembled(source, "gfx900").diagnostics(), Severity::Warning)[0],
        "leaves out `offset`",
    );
    assert!(words(&source.replace("v0 ;", "v0 offset:4 ;"), "gfx900").ends_with("d86c0004 01000000"));
}

#[test]
fn halves_of_clrx_addresses_are_relocations() {
    let source = ".amdcl2\n.gpu Fiji\n.globaldata\n.gdata:\n.byte 1\n.kernel k\n.text\ns_mov_b32 s3, .gdata>>32\ns_mov_b32 s2, (.gdata+16)&0xffffffff";
    assert_eq!(words(source, ""), "be8300ff 00000000 be8200ff 00000000");
    let relocations = Vec::from_iter(assembled(source, "").relocations().iter().map(ToString::to_string));
    assert_eq!(relocations, ["R_AMDGPU_ABS32_HI .gdata", "R_AMDGPU_ABS32_LO .gdata+16"]);
}

#[test]
fn frames_around_a_listing_are_taken_off() {
    const CODE: &str = "be820083 d1410001 00000102 bf810000";
    let lines = [
        "s_mov_b32 s2, 3 // 0000: BE820083",
        "v_mov_b32_e64 v1, v2 // 0004: D1410001 00000102",
        "s_endpgm // 000C: BF810000",
    ];
    let framed = |before: &str, after: &str| lines.map(|line| format!("{before}{line}{after}\n")).concat();
    let patch = format!(
        "diff --git a/k b/k\n--- a/k\n+++ b/k\n@@ -1,3 +1,3 @@\n {}\n-s_nop 0 // 0004: BF800000\n+{}\n {}",
        lines[0], lines[1], lines[2]
    );
    for text in [
        &framed("**", "**"),
        &framed("", "<br>"),
        &framed("<code>", "</code><br />"),
        &framed("+", ""),
        &framed("-\t", ""),
        &patch,
        "| Offset | Text | Words |\n|---|:--|---|\n| 0 | `s_mov_b32 s2, 3` | BE820083 |\n|4|v_mov_b32_e64 v1, v2|D1410001 00000102|\n| c | s_endpgm | BF810000 |",
        "| be820083 | s_mov_b32 | s2, 3 |\n| d1410001 00000102 | v_mov_b32_e64 | v1, v2 |\n| bf810000 | s_endpgm | |",
        "Address, Opcode, Operands, Unit, Cycles, Encoding\n0x000000,s_mov_b32,\"s2, 3\",Scalar ALU,4,BE820083,\n0x000004,v_mov_b32,\"v1, v2\",Vector ALU,4,D1410001 00000102,\n0x00000C,s_endpgm,\"\",Flow Control,1,BF810000,",
        "s_mov_b32 s2, 3 ; be820083 [PC=0x100, off=0, size=4]\n   ^ SE0 SH0 CU1 SIMD0 WAVE2  EXEC=00000000ffffffff\nv_mov_b32 v1, v2 ; d1410001 00000102 [PC=0x104, off=4, size=8]\ns_endpgm ; bf810000 [PC=0x10c, off=12, size=4]",
    ] {
        assert_eq!([words(text, "gfx900"), decoded(text, "gfx900")], [CODE; 2], "{text}");
    }
    for text in [
        " 1 |  1 | : | s_mov_b32 s2, 3\n 2 |  2 | v^ | label_0004: v_mov_b32_e64 v1, v2\n 3 |  0 |  | s_endpgm\n\nMaximum # VGPR used 2",
        "1\ts_mov_b32\ts2, 3\t64\t0.5\t4 clk\n2\tv_mov_b32_e64\tv1, v2\t64\t0.5\t4 clk\n3\ts_endpgm\t64\t0.5\t1 clk",
        "1   s_mov_b32   s2, 3   64   0.5   4 clk\n2   v_mov_b32_e64   v1, v2   64   0.5   4 clk\n3   s_endpgm      64   0.5   1 clk",
        "...\ns_mov_b32 s2, 3\n[…]\nv_mov_b32_e64 v1, v2\n....\ns_endpgm",
    ] {
        assert_eq!(words(text, "gfx900"), CODE, "{text}");
    }
    assert_eq!(
        words("| v_mov_b32 v0, 0 |\n| v_fma_f32 v0, \\|v1\\|, v2, v3 |", "gfx900"),
        words("v_mov_b32 v0, 0\nv_fma_f32 v0, |v1|, v2, v3", "gfx900")
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    let comments = "// s_nop 0 // 0000: BF800000\n// s_endpgm // 0004: BF810000";
    assert_has(&assembled(comments, "gfx900").diagnostics()[0].message, "all of this text is comments");
    assert_has(
        messages(&read_hex(comments, &options("")).diagnostics, Severity::Error)[0],
        "all of this text is comments",
    );
    assert_has(
        &error("asm volatile(\n\"s_nop 0\\n\"\n\"s_endpgm\\n\\t\"\n);", "gfx900"),
        "strings of a C program",
    );
    assert_has(&error(".gpu Elesmere\ns_endpgm", ""), "no processor `elesmere`");

    let arrays =
        read_hex("uint32_t a[] = {\n0xbf800000,\n};\nuint32_t b[] = {\n0xbf810000,\n};", &options(""));
    assert_eq!(hex(arrays.code.bytes()), "bf800000");
    assert_has(&arrays.diagnostics[0].message, "another array");
    let hole = read_hex("s_nop 0 // 0000: BF800000\ns_endpgm // 0008: BF810000", &options(""));
    assert_has(&hole.diagnostics[0].message, "4 bytes are missing");
}

#[test]
fn words_in_directives_are_hex() {
    assert_eq!(
        decoded(
            ".long 0xd76d0002 // unknown // 0040: D76D0002\n.long 0x120300 // unknown // 0044: 00120300",
            ""
        ),
        "d76d0002 00120300"
    );
    assert_eq!(decoded(".text\n.long 0x1, 0xbf810000", ""), "00000001 bf810000");
}

#[test]
fn the_text_beside_words_guides_the_guess() {
    let family = |text: &str| read_hex(text, &options("")).detection.target.family();
    assert_eq!(family("v_add_f32 v0, v1, v2 // 00000000: 06000501"), "GFX10");
    assert_eq!(family("v_subrev_f32 v0, v1, v2 // 00000000: 06000501"), "GFX8/9");
}

#[test]
fn processors_are_known_by_their_other_names() {
    for (name, processor) in [
        ("Baffin", "gfx803"),
        ("Ellesmere", "gfx803"),
        ("gfx804", "gfx803"),
        ("gfx901", "gfx900"),
        ("MI300", "gfx942"),
        ("gfx940", "gfx942"),
        ("gfx941:xnack-", "gfx942"),
        ("AMD Instinct MI250X", "gfx90a"),
        ("Radeon RX 6700 XT", "gfx1031"),
        ("rx6800xt", "gfx1030"),
        ("sienna_cichlid", "gfx1030"),
        ("Navi 21", "gfx1030"),
        ("TongaPro", "gfx805"),
    ] {
        assert_eq!(Target::parse(name).map(Target::name), Ok(processor), "{name}");
    }
    assert_eq!(assembled(".gpu Ellesmere\ns_endpgm", "").target().name(), "gfx803");
}

#[test]
fn a_stated_wave_size_is_used_and_checked() {
    for statement in [
        ".amdhsa_kernel k\n.amdhsa_wavefront_size32 0\n.end_amdhsa_kernel",
        ".amd_kernel_code_t\nwavefront_size = 6\n.end_amd_kernel_code_t",
        ".amdgpu_metadata\n  .wavefront_size: 64\n.end_amdgpu_metadata",
        "s_version UC_VERSION_GFX10 | UC_VERSION_W64_BIT",
    ] {
        assert_eq!(
            assembled(&format!("s_nop 0\n{statement}"), "gfx1030").target().wave(),
            Wave::W64,
            "{statement}"
        );
        let conflict = assembled(&format!("{statement}\nv_cmp_eq_u32 vcc_lo, v0, v1"), "gfx1030");
        assert_eq!(
            conflict.diagnostics().iter().map(|one| one.kind).collect::<Vec<_>>(),
            [Kind::WaveSize],
            "{statement}"
        );
    }
    let kernel = |mask, is_32| {
        format!(
            "v_cmp_eq_u32 {mask}, v0, v1\n.amdhsa_kernel k\n.amdhsa_wavefront_size32 {is_32}\n.end_amdhsa_kernel\n"
        )
    };
    let both = assembled(&(kernel("vcc_lo", 1) + &kernel("vcc", 0)), "gfx1030");
    assert_eq!((both.code().len(), both.diagnostics()), (8, &[][..]));
}

#[test]
fn a_statement_stays_in_its_comment_in_c() {
    let (source, mut text) = ("s_nop /* a\nb */ 0", String::new());
    let assembly = assembled(source, "gfx900");
    export::write_c(&mut text, 4, assembly.rows().map(|row| (row.bytes, row.text(source)))).unwrap();
    assert_has(&text, "// s_nop /* a b */ 0\n");
}
