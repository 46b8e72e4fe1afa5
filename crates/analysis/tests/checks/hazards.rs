use gfxasm_isa::HAZARDS;

use crate::*;

#[test]
fn each_rule_is_drawn_and_mended_and_spared() {
    let mut tested = Vec::new();
    for case in include_str!("hazards.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (case, harmless) = case.split_once(" || ").unwrap();
        let (head, code) = case.split_once(" | ").unwrap();
        let [rule, processor, states] = head.split(' ').collect::<Vec<_>>()[..] else { panic!("{head}") };
        let (before, last) = code.rsplit_once(" | ").unwrap();
        tested.push(rule);

        let analysis = check(processor, code);
        let [warning] = analysis.diagnostics() else { panic!("{case}: {:#?}", analysis.diagnostics()) };
        assert!(warning.help.as_ref().unwrap().ends_with(&format!(" {rule}")), "{case}: {warning:#?}");
        assert_eq!(found(processor, &with_fixes(processor, code)), [], "{case}");
        assert_eq!(found(processor, &format!("{before} | {harmless}")), [], "{case}");
        if let Ok(states) = states.parse::<usize>() {
            let parted =
                |count| found(processor, &format!("{before} | {}{last}", "s_nop 0 | ".repeat(count)));
            assert_eq!((parted(states - 1).len(), parted(states).len()), (1, 0), "{case}");
        }
    }
    let untested: Vec<_> =
        HAZARDS.iter().map(|hazard| hazard.name).filter(|name| !tested.contains(name)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

const DPP: &str = "v_mov_b32_dpp v1, v0 row_shr:1";

#[test]
fn a_warning_names_both_instructions() {
    let analysis = check("gfx900", &format!("v_not_b32 v0, v2 | s_mov_b32 s0, 0 | {DPP}"));
    let warning = &analysis.diagnostics()[0];
    assert_eq!(
        warning.message,
        "`v_mov_b32` reads v0 too soon after `v_not_b32` on line 1 writes it: it needs 2 wait states, and has 1"
    );
    assert_eq!(warning.fix.as_ref().unwrap().label, "add s_nop 0");
}

#[test]
fn the_shortest_way_counts() {
    let forward = format!("v_mov_b32 v0, 0 | s_cbranch_scc0 on | s_nop 7 | on: {DPP}");
    assert_eq!(found("gfx900", &forward), [(Kind::Hazard, 4)]);
    let around = format!("again: {DPP} | v_mov_b32 v0, 0 | s_cbranch_scc0 again");
    assert_eq!(with_fixes("gfx900", &around), lines(&around.replace("again: ", "again: s_nop 0\n ")));
    let never = format!("v_mov_b32 v0, 0 | s_endpgm | {DPP}");
    assert_eq!(found("gfx900", &never), []);
}

#[test]
fn one_lack_draws_one_warning() {
    assert_eq!(
        found("gfx900", &format!("v_mov_b32 v0, 0 | {DPP} | v_mov_b32_dpp v2, v0 row_shr:2")).len(),
        1
    );
}

#[test]
fn a_long_wait_takes_several_nops() {
    let fixed =
        with_fixes("gfx908", "v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15] | v_accvgpr_read_b32 v2, a0");
    assert!(fixed.contains("\ns_nop 15\ns_nop 1\nv_acc"), "{fixed}");
}

#[test]
fn padding_gives_wait_states() {
    assert_eq!(found("gfx900", &format!("v_mov_b32 v0, 0 | .p2align 4 | {DPP}")), []);
}

#[test]
fn a_pair_that_the_vector_alu_never_read_needs_no_wait() {
    assert_eq!(found("gfx1200", "s_mov_b32 s0, 1 | v_mov_b32 v0, s0 | v_mov_b32 v1, s0"), []);
}
