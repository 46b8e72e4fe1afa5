//! What stops a run, and what only gets a warning.

use gfxasm_emulator::{Fault, FaultKind, WarningKind};

use super::*;

fn fault(target: &str, source: &str, words: &str) -> Fault {
    start(target, source, words).run().unwrap_err()
}

#[test]
fn a_bad_access_names_its_line_wave_and_lane() {
    let fault = fault(
        "gfx900",
        "v_lshlrev_b32 v1, 2, v0\n\nglobal_store_dword v1, v0, s[0:1]",
        "group 128 set s[0:1]=zeros:280",
    );
    assert_eq!(
        (fault.kind, fault.location.line, fault.wave, fault.lane),
        (FaultKind::Memory, Some(2), 1, Some(6))
    );
    assert!(fault.to_string().starts_with("line 3, group (0, 0, 0), wave 1, lane 6: "), "{fault}");
}

#[test]
fn the_arguments_cannot_be_written() {
    let fault = fault("gfx900", "global_store_dword v0, v0, s[0:1]", "group 1 set s[0:1]=args arg 1");
    assert!(fault.kind == FaultKind::Memory && fault.message.contains("the arguments"), "{fault}");
}

#[test]
fn an_endless_loop_stops_at_the_limit() {
    let fault = fault("gfx900", "s_mov_b64 exec, 8\nagain: s_branch again", "steps 5000");
    assert_eq!((fault.kind, fault.location.line, fault.lane), (FaultKind::StepLimit, Some(1), Some(3)));
    assert_eq!(ran("gfx900", "s_nop 0\ns_nop 0", "steps 2").steps(), 2);
}

#[test]
fn a_barrier_that_no_wave_signals_stops() {
    let fault = fault("gfx1200", "s_nop 0\ns_barrier_wait -1\ns_endpgm", "group 64");
    assert_eq!((fault.kind, fault.location.line, fault.lane), (FaultKind::Barrier, Some(1), Some(0)));
}

#[test]
fn a_jump_out_of_the_program_gives_where_it_went() {
    let fault = fault("gfx900", "s_setpc_b64 s[0:1]", "set s[0:1]=0x1230");
    assert_eq!((fault.kind, fault.location.line, fault.location.address), (FaultKind::Illegal, None, 0x1230));
}

#[test]
fn the_first_group_to_fail_is_reported_however_long_it_takes() {
    // Group 5 fails late. Those after it fail at once, and read a register that nothing has written.
    let source = "s_cmp_lt_u32 s0, 5\ns_cbranch_scc1 end\ns_cmp_eq_u32 s0, 5\ns_cbranch_scc1 again\n\
        s_load_dword s1, s[2:3], 0\nagain: s_branch again\nend: s_endpgm";
    for threads in [1, 2, 8] {
        let mut machine = start("gfx900", source, "grid 64 group 1 set s0=group steps 300000");
        let fault = machine.run_with(threads, &|_| ()).unwrap_err();
        assert_eq!((fault.kind, fault.group, machine.group().0), (FaultKind::StepLimit, [5, 0, 0], 5));
        assert_eq!(machine.warnings(), []);
    }
}

#[test]
fn unwritten_reads_and_approximate_results_are_warnings() {
    let machine = ran("gfx900", "v_add_f32 v1, s3, v2\nv_rcp_f32 v4, v1\nv_mov_b32 v5, v0", "grid 256");
    let warnings = machine.warnings();
    let found = Vec::from_iter(warnings.iter().map(|warning| (warning.kind, warning.location.line)));
    assert_eq!(found, [(WarningKind::Unwritten, Some(0)), (WarningKind::Approximate, Some(1))]);
    assert_eq!(warnings[0].message, "this reads s3, v2, which nothing has written");
    let marked = machine.changed_registers().into_iter().filter(|register| register.is_approximate);
    assert_eq!(Vec::from_iter(marked.map(|register| register.name)), ["v4"]);
}

#[test]
fn a_called_function_may_save_what_nothing_has_written() {
    let function = "end:\n.size k, end - k\nfunction: s_mov_b32 s8, s33\nv_writelane_b32 v0, s34, 0\n\
        s_add_u32 s9, s35, 1\ns_setpc_b64 s[30:31]";
    let code = format!("s_mov_b32 s8, s36\ns_call_b64 s[30:31], function\ns_endpgm\n{function}");
    let warnings = ran("gfx900", &kernel("k", "", &code), "").warnings();
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.location.line)), [Some(0), Some(7)]);
}
