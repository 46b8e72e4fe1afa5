//! An instruction as data.

use gfxasm_core::{DecodedInstruction, Role, Target, assemble_instruction, decode_instruction};

fn decoded(target: &str, text: &str) -> DecodedInstruction {
    let target = Target::parse(target).unwrap();
    decode_instruction(assemble_instruction(text, target).unwrap().0.words(), target).unwrap()
}

/// A register file, the first register and their count.
type Run = (&'static str, u16, u8);

fn operands(found: &DecodedInstruction) -> Vec<(&str, Role, Vec<Run>)> {
    let registers =
        |all: &[gfxasm_core::Registers]| all.iter().map(|one| (one.file, one.first, one.count)).collect();
    found.operands.iter().map(|one| (one.text.as_str(), one.role, registers(&one.registers))).collect()
}

fn has_effect(found: &DecodedInstruction, action: &str, object: &str) -> bool {
    found.effects.iter().any(|effect| (effect.action, effect.object) == (action, object))
}

#[test]
fn operands_have_roles_and_registers() {
    let found = decoded("gfx900", "v_mac_f32_e64 v1, -s2, 1.0 clamp mul:2");
    assert_eq!((found.mnemonic, found.format, found.size), ("v_mac_f32", "VOP3", 8));
    let expected = [
        ("v1", Role::Both, vec![("v", 1, 1)]),
        ("-s2", Role::Read, vec![("s", 2, 1)]),
        ("1.0", Role::Read, vec![]),
    ];
    assert_eq!(operands(&found), expected);
    assert_eq!(found.modifiers, ["clamp", "mul:2"]);
    assert!(found.fields.iter().any(|field| (field.name, field.value) == ("src1", 242)));

    let found = decoded("gfx90a", "v_cmp_eq_f64 vcc, ttmp[4:5], v[2:3]");
    assert_eq!(
        operands(&found)[..2],
        [("vcc", Role::Written, vec![("vcc", 0, 2)]), ("ttmp[4:5]", Role::Read, vec![("ttmp", 4, 2)])]
    );
    let found = decoded("gfx90a", "v_accvgpr_write_b32 a7, v7");
    assert_eq!(operands(&found)[0], ("a7", Role::Written, vec![("a", 7, 1)]));
    assert_eq!(operands(&decoded("gfx1030", "s_mov_b32 null, 0"))[0], ("null", Role::Written, vec![]));
}

#[test]
fn a_role_may_depend_on_a_modifier() {
    let role = |modifier| {
        decoded("gfx900", &format!("buffer_atomic_add v1, off, s[4:7], 0 {modifier}")).operands[0].role
    };
    assert_eq!([role(""), role("glc")], [Role::Read, Role::Both]);
}

#[test]
fn effects_and_branches() {
    let found = decoded("gfx803", "s_cbranch_scc1 -3");
    assert!(has_effect(&found, "reads", "scc") && has_effect(&found, "branches", ""));
    assert_eq!(found.branch_target, Some(-8));
    let found = decoded("gfx803", "ds_write_b32 v0, v1");
    assert!(has_effect(&found, "stores", "LDS") && found.branch_target.is_none());
}

#[test]
fn a_pair_has_the_effects_of_both_halves() {
    let found = decoded("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_cndmask_b32 v3, v2, v4");
    let texts = Vec::from_iter(found.operands.iter().map(|one| one.text.as_str()));
    assert_eq!(texts, ["v0", "v1", "v_dual_cndmask_b32", "v3", "v2", "v4"]);
    assert!(has_effect(&found, "reads", "vcc"), "{:?}", found.effects);
}

#[test]
fn words_that_no_text_gives_are_no_instruction() {
    let target = Target::parse("gfx803").unwrap();
    for words in [&[][..], &[0xbe801c80], &[0xd1cb0001], &[0xffffffff]] {
        assert_eq!(decode_instruction(words, target), None);
    }
}

#[test]
fn a_matrix_addend_is_spelled_as_llvm_reads_it() {
    for (target, factors, constant) in [
        ("gfx1100", "v[8:15], v[16:23]", "0.15915494309189532"),
        ("gfx1200", "v[8:11], v[16:19]", "0.15915494"),
    ] {
        let found = decoded(target, &format!("v_wmma_f32_16x16x16_f16 v[0:7], {factors}, 0.15915494"));
        assert_eq!(found.operands[3].text, constant);
    }
}

#[test]
fn a_bf16_addend_is_read_by_all_its_digits() {
    let line = "v_wmma_bf16_16x16x16_bf16 v[0:7], v[8:15], v[16:23], 0.15915494309189532";
    assert_eq!(decoded("gfx1152", line).operands[3].text, "0.15915494309189532");
}
