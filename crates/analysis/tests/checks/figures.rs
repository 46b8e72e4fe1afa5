use gfxasm_analysis::Limit;
use gfxasm_codec::registers::RegisterRange;
use gfxasm_isa::Group;

use crate::*;

const NEST: &str = "f: | v_mov_b32 v1, 0 | outer: | s_mov_b32 s4, 0 | inner: | v_add_f32 v1, v1, v7 | \
                    s_cbranch_scc0 inner | s_cbranch_vccz outer | s_endpgm | .p2align 8 | g: | s_setpc_b64 s[30:31]";

#[test]
fn functions_and_their_loops_have_figures() {
    let analysis = check("gfx900", NEST);
    let [f, g] = analysis.functions() else { panic!("{:#?}", analysis.functions()) };
    assert_eq!((&*f.name, &f.lines, &*g.name, &g.lines), ("f", &(0..=8), "g", &(10..=11)));
    assert_eq!((f.figures.size, f.figures.instructions, f.figures.vgprs, f.figures.sgprs), (24, 6, 8, 5));
    let mix = [("vector_alu", 2), ("branch", 2), ("control", 1), ("scalar_alu", 1)];
    assert_eq!(f.figures.mix().collect::<Vec<_>>(), mix);
    let loops =
        f.loops.iter().map(|one| (&*one.label, one.depth, one.lines.clone(), one.figures.instructions));
    assert_eq!(loops.collect::<Vec<_>>(), [("outer", 1, 3..=7, 4), ("inner", 2, 5..=6, 2)]);
}

#[test]
fn a_loop_is_found_however_it_is_laid_out() {
    let rotated = "s_branch head | body: s_nop 0 | head: s_cbranch_scc0 body | s_endpgm";
    let loops = check("gfx900", rotated).functions()[0].loops.clone();
    assert_eq!((loops.len(), &*loops[0].label, &loops[0].lines), (1, "head", &(1..=2)));
    let backward_only = "s_branch later | end: s_endpgm | later: s_branch end";
    assert_eq!(check("gfx900", backward_only).functions()[0].loops, []);
}

#[test]
fn live_registers_follow_loops() {
    let analysis = check("gfx900", NEST);
    let live: Vec<_> =
        analysis.live_registers(0).iter().map(|live| (live.line, live.vgprs, live.sgprs)).collect();
    assert_eq!(live, [(1, 2, 0), (3, 2, 1), (5, 2, 0), (6, 2, 0), (7, 2, 0), (8, 0, 0)]);
    let branches: Vec<_> = analysis.branches(0).iter().map(|branch| (branch.from, branch.to)).collect();
    assert_eq!(branches, [(6, 5), (7, 3)]);
    let mentions = analysis.mentions(0, RegisterRange { code: 257, dwords: 1, group: Group::Vgpr });
    let mentions: Vec<_> = mentions.iter().map(|one| (one.line, one.reads, one.writes)).collect();
    assert_eq!(mentions, [(1, false, true), (5, true, true)]);
}

#[test]
fn occupancy_names_what_binds() {
    for (processor, vgprs, sgprs, more, waves, advice) in [
        ("gfx900", 24, 8, "", 10, ""),
        ("gfx900", 36, 8, "", 7, "4 fewer VGPRs would give 8 waves"),
        ("gfx900", 4, 90, "", 8, "8 fewer SGPRs would give 9 waves"),
        ("gfx900", 32, 90, "", 8, "4 fewer VGPRs and 8 fewer SGPRs would give 9 waves"),
        ("gfx600", 4, 60, "", 8, "8 fewer SGPRs would give 9 waves"),
        ("gfx900", 4, 8, ", group_segment_fixed_size 17000", 3, "616 fewer bytes of LDS would give 4 waves"),
        ("gfx90a", 260, 8, ", accum_offset 128", 1, "4 fewer VGPRs would give 2 waves"),
        ("gfx1010", 65, 100, "", 14, "1 fewer VGPR would give 16 waves"),
        ("gfx1100", 97, 100, "", 12, "1 fewer VGPR would give 16 waves"),
        ("gfx1102", 97, 100, "", 9, "1 fewer VGPR would give 10 waves"),
    ] {
        let directives = format!("next_free_vgpr {vgprs}, next_free_sgpr {sgprs}{more}");
        let occupancy = check(processor, &kernel("s_endpgm", &directives)).functions()[0].occupancy.clone();
        assert_eq!((occupancy.waves, &*occupancy.advice), (waves, advice), "{processor}: {directives}");
    }
}

#[test]
fn without_a_descriptor_the_code_decides_the_occupancy() {
    let occupancy =
        check("gfx90a", "v_mov_b32 v61, 0 | v_accvgpr_write_b32 a7, 0").functions()[0].occupancy.clone();
    assert_eq!((occupancy.waves, occupancy.most, occupancy.limits), (7, 8, vec![Limit::Vgprs]));
}
