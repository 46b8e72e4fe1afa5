//! Waves that wait for each other, and groups on several threads.

use std::sync::atomic::{AtomicU64, Ordering};

use super::*;

#[test]
fn a_barrier_lets_waves_exchange_values() {
    let source = "v_lshlrev_b32 v1, 2, v0\nds_write_b32 v1, v0\ns_barrier\nv_sub_u32 v2, 1020, v1\nds_read_b32 v3, v2\n\
        global_store_dword v1, v3, s[0:1]";
    assert_eq!(
        dwords(&ran("gfx900", source, "group 256 set s[0:1]=zeros:1024"), 0),
        Vec::from_iter((0..256).rev())
    );
}

#[test]
fn a_wave_that_has_ended_holds_up_no_barrier() {
    let source = "v_readfirstlane_b32 s0, v0\ns_cmp_eq_u32 s0, 64\ns_cbranch_scc1 end\ns_barrier\ns_mov_b32 s1, 5\nend: s_endpgm";
    assert_eq!(scalar(&ran("gfx900", source, "group 128"), "s1"), 5);
}

#[test]
fn a_wave_that_spins_gives_way() {
    let source = "v_mov_b32 v1, 0\nv_readfirstlane_b32 s0, v0\ns_cmp_eq_u32 s0, 0\ns_cbranch_scc1 spin\n\
        v_mov_b32 v2, 9\nds_write_b32 v1, v2\ns_endpgm\n\
        spin: ds_read_b32 v2, v1\nv_cmp_eq_u32 vcc, 0, v2\ns_cbranch_vccnz spin";
    assert_eq!(scalar(&ran("gfx900", source, "group 128 steps 10000"), "v2"), 9);
}

#[test]
fn nothing_is_left_over_from_the_group_before() {
    let source = "v_mov_b32 v1, 0\nds_read_b32 v2, v1\nscratch_load_dword v4, v1, off\nv_add3_u32 v2, v2, v3, v4\n\
        global_atomic_add v1, v2, s[0:1]\nv_mov_b32 v3, 1\nds_write_b32 v1, v3\nscratch_store_dword v1, v3, off";
    let mut machine = start("gfx900", source, "grid 640 set s[0:1]=zeros:4");
    machine.run_with(1, &|_| ()).unwrap();
    assert_eq!(dwords(&machine, 0), [0]);
}

#[test]
fn every_group_runs_once_on_any_number_of_threads() {
    let source =
        "v_mov_b32 v1, s2\nv_lshlrev_b32 v1, 2, v1\nv_mov_b32 v2, 1\nglobal_atomic_add v1, v2, s[0:1]";
    for threads in [1, 2, 7] {
        let mut machine = start("gfx900", source, "grid 1000,5 group 10 set s[0:1]=zeros:2000 set s2=group");
        let ended = AtomicU64::new(0);
        machine.run_with(threads, &|more| _ = ended.fetch_add(more, Ordering::Relaxed)).unwrap();
        assert_eq!((dwords(&machine, 0), ended.into_inner(), machine.steps()), (vec![10; 500], 500, 2000));
    }
}

#[test]
fn exports_keep_the_order_of_their_groups() {
    let mut machine =
        start("gfx900", "v_mov_b32 v1, s0\nexp mrt0 v1, v0, off, off done", "grid 1100 group 1 set s0=group");
    machine.run_with(4, &|_| ()).unwrap();
    let exports = machine.exports();
    assert_eq!(Vec::from_iter(exports.iter().map(|export| export.values[0].1[0])), Vec::from_iter(0..1024));
    assert_eq!((&*exports[7].target, exports[7].group, machine.dropped_exports()), ("mrt0", [7, 0, 0], 76));
}
