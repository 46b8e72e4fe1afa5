use gfxasm_core::{Dialect, InputKind, Kind, Wave, read_hex};

use crate::*;

#[test]
fn samples_are_detected_with_no_options() {
    for Sample { name, target, text, words } in samples() {
        let is_hex = name.starts_with("hex-");
        assert_eq!(InputKind::of(&text) == InputKind::Hex, is_hex, "{name}");
        assert_eq!(read(&text, ""), words, "{name}");
        let detection = if is_hex {
            read_hex(&text, &options("")).detection
        } else {
            assembled(&text, "").detection().clone()
        };
        assert!(
            detection.alternatives.iter().chain([&detection.target]).any(|one| one.name() == target),
            "{name}"
        );
    }
}

#[test]
fn dialects_are_named() {
    use Dialect::*;
    for (name, dialect) in [
        ("aco", Aco),
        ("amd-opencl-old", Amd),
        ("clang-s", Llvm),
        ("clrx", Clrx),
        ("llvm-mc", LlvmMc),
        ("objdump", Objdump),
        ("radeonsi", Mesa),
        ("rocgdb", Gdb),
        ("umr", Umr),
    ] {
        assert_eq!(assembled(&sample(name).text, "").detection().dialect, dialect, "{name}");
    }
}

#[test]
fn one_late_instruction_decides() {
    let common = "v_mov_b32 v0, v1\n".repeat(5000);
    for (line, series) in [
        ("v_add_i32 v0, vcc, v1, v2", "GFX7"),
        ("v_add_u32 v0, vcc, v1, v2", "GFX8"),
        ("v_mfma_f64_4x4x4f64 v[0:1], v[0:1], v[2:3], 0", "CDNA2"),
        ("v_add_nc_u32 v0, v1, v2\nv_mac_f32 v0, v1, v2", "GFX10"),
        ("s_delay_alu instid0(VALU_DEP_1)", "GFX11"),
        ("s_add_f32 s0, s1, s2", "GFX11.5"),
        ("s_wait_kmcnt 0", "GFX12"),
    ] {
        assert_eq!(assembled(&format!("{common}{line}"), "").target().series(), series, "{line}");
    }
}

#[test]
fn operands_and_words_outrank_headers() {
    let wrong_gpu = assembled(
        ".gpu Fiji\n/*06000501*/ v_add_f32 v0, v1, v2\n/*d2820000 040e0501*/ v_mad_f32 v0, v1, v2, v3",
        "",
    );
    assert_eq!(wrong_gpu.target().family(), "GFX6/7");
    assert_has(&wrong_gpu.detection().reason, "in spite of `.gpu Fiji`");
    assert_eq!(
        assembled("asic(GFX10)\nwave_size(64)\nv_cmp_eq_u32 vcc_lo, v0, v1", "").target().wave(),
        Wave::W32
    );
    assert_eq!(assembled("asic(GFX10)\nwave_size(64)\ns_endpgm", "").target().wave(), Wave::W64);
    assert_eq!(read_hex("7c0204f0 be80246a bfa00003", &options("")).detection.target.wave(), Wave::W64);
}

#[test]
fn a_declared_target_is_no_guess() {
    let text = sample("clang-s").text;
    assert!(!assembled(&text, "").detection().is_guess);
    assert_has(&assembled(&text, "gfx900").diagnostics()[0].message, "written for gfx906");
    assert_has(&assembled("s_endpgm", "").detection().reason, "Every other processor fits");
}

#[test]
fn compiler_output_shows_its_generation_as_text_and_as_hex() {
    let compiled: Vec<_> =
        samples().into_iter().filter(|sample| sample.name.starts_with("clang-s-")).collect();
    assert_eq!(compiled.len(), 3);
    for Sample { name, target, text, words } in compiled {
        let bare: Vec<_> = text.lines().filter(|line| !line.contains("gfx")).collect();
        let found =
            [assembled(&bare.join("\n"), "").target(), read_hex(&words, &options("")).detection.target];
        assert_eq!(found.map(|found| &found.name()[..5]), [&target[..5]; 2], "{name}");
    }
}

#[test]
fn a_generic_target_is_declared_as_any_other() {
    for name in ["gfx9-generic", "gfx9-4-generic", "gfx10-3-generic", "gfx11-generic", "gfx12-generic"] {
        let assembly = assembled(&format!(".amdgcn_target \"amdgcn-amd-amdhsa--{name}\"\ns_endpgm"), "");
        assert_eq!((assembly.target().name(), assembly.detection().is_guess), (name, false));
    }
    assert_has(
        &error(".amdgcn_target \"amdgcn-amd-amdhsa--gfx11-generic\"\ns_add_f32 s0, s1, s2", ""),
        "GFX11.5",
    );
}

#[test]
fn pairs_and_halves_are_respelled() {
    for (dialect, plain) in [
        (
            "V_DUAL_MOV_B32 V0, S1 :: V_DUAL_ADD_F32 V1, V2, V3",
            "v_dual_mov_b32 v0, s1 :: v_dual_add_f32 v1, v2, v3",
        ),
        ("V_ADD_F16 V0.H, V1.L, V2.H", "v_add_f16 v0.h, v1.l, v2.h"),
    ] {
        assert_eq!(words(dialect, "gfx1100"), words(plain, "gfx1100"));
    }
}

#[test]
fn foreign_code_gets_one_message() {
    for (name, source) in [
        (
            "SP3",
            "shader main\nasic(VI)\nvar s_tmp = ttmp0\ns_mov_b32 s_tmp, 0\nend\nfunction f(a)\ns_nop a\nend",
        ),
        (
            "PTX",
            ".version 7.0\n.target sm_70\n.visible .entry k()\n{\n.reg .b32 %r<2>;\nmov.u32 %r1, %tid.x;\nret;\n}",
        ),
        ("PTX", "mov.u32 %r1, %tid.x;\nadd.s32 %r2, %r1, 1;"),
        (
            "SASS",
            "/*0000*/ MOV R1, c[0x0][0x28] ; /* 0x00000a0000017a02 */\n/* 0x000fe40000000f00 */\n/*0010*/ EXIT ;",
        ),
        ("HLSL", "float4 main(float2 uv : TEXCOORD0) : SV_Target\n{\n  return exp(uv.xyxy);\n}"),
        (
            "GLSL",
            "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() {\n  colour = vec4(1.0);\n}",
        ),
        ("names gfx1250", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1250\"\ns_endpgm"),
        ("gfx1250, gfx1251", "s_set_vgpr_msb 1\ns_wait_xcnt 0\ns_wait_kmcnt 0\ns_endpgm"),
    ] {
        assert_has(&error(source, ""), name);
        assert_has(&error(source, "gfx1030"), name);
        assert_eq!(assembled(source, "").diagnostics()[0].kind, Kind::Foreign);
    }
}

#[test]
fn one_later_mnemonic_spoils_only_its_line() {
    let assembly = assembled(&format!("{}s_wait_xcnt 0", "s_nop 0\n".repeat(9)), "gfx1030");
    assert_eq!(assembly.code().len(), 36);
    assert_has(assembly.diagnostics()[0].help.as_ref().unwrap(), "gfx1250");
}

#[test]
fn later_versions_are_operands_that_gfx10_takes() {
    assert_eq!(words("s_version UC_VERSION_GFX11", "gfx1030"), "b0800006");
    let listing = "000000: b0800009 s_version UC_VERSION_GFX12";
    assert_eq!(hex(read_hex(listing, &options("")).code.bytes()), "b0800009");
}
