//! Steps forward and back, breakpoints and edits.

use gfxasm_emulator::{Pause, RegisterValues};

use super::*;

/// Its waves share LDS and a buffer, and meet in each round.
const ROUNDS: &str = "s_mov_b32 s2, 0
    v_mov_b32 v1, 0
again:
    ds_add_rtn_u32 v2, v1, v0
    global_atomic_add v1, v2, s[0:1]
    s_barrier
    s_add_u32 s2, s2, 1
    s_cmp_lt_u32 s2, s3
    s_cbranch_scc1 again
    s_endpgm";

fn rounds(count: u32, words: &str) -> Machine {
    start("gfx900", ROUNDS, &format!("set s[0:1]=zeros:4 set s3={count} {words}"))
}

/// All that a step may change.
fn view(machine: &Machine) -> (u64, u64, Option<usize>, Vec<RegisterValues>, Vec<u32>, Vec<u8>) {
    let (group, lds) = (machine.group().0, machine.lds()[..4].to_vec());
    (group, machine.steps(), line(machine), machine.registers(), dwords(machine, 0), lds)
}

fn changed(machine: &Machine) -> Vec<(String, u64)> {
    machine
        .registers()
        .into_iter()
        .filter(|one| one.changed != 0)
        .map(|one| (one.name, one.changed))
        .collect()
}

#[test]
fn a_step_shows_what_it_has_changed() {
    let mut machine =
        start("gfx900", "s_mov_b64 exec, 6\nv_mov_b32 v1, 0\nv_mov_b32 v0, 2\nv_mov_b32 v7, 1", "");
    assert!(machine.registers().iter().any(|register| register.name == "v7" && !register.is_written));
    let mut step = || (machine.step(), changed(&machine), line(&machine));
    assert_eq!(step(), (Pause::Stepped, vec![("exec_lo".into(), 1), ("exec_hi".into(), 1)], Some(1)));
    assert_eq!(step(), (Pause::Stepped, vec![("v1".into(), 6)], Some(2)));
    assert_eq!(step(), (Pause::Stepped, vec![("v0".into(), 2)], Some(3)));
    assert_eq!(step(), (Pause::Ended, vec![("v7".into(), 6)], None));
}

#[test]
fn stepping_back_retraces_every_step_of_any_wave_through_all_groups() {
    for wave in 0..3 {
        let mut machine = rounds(3, "grid 400 group 192");
        machine.watch(wave);
        let mut views = vec![view(&machine)];
        while machine.step() == Pause::Stepped {
            views.push(view(&machine));
        }
        let mut whole = rounds(3, "grid 400 group 192");
        whole.run_with(1, &|_| ()).unwrap();
        assert_eq!((dwords(&machine, 0), machine.steps()), (dwords(&whole, 0), whole.steps()));
        while let Some(earlier) = views.pop() {
            assert!(machine.step_back());
            assert_eq!(view(&machine), earlier, "wave {wave}, step {}", views.len());
        }
        assert!(!machine.step_back() && !machine.can_step_back());
    }
}

#[test]
fn stepping_back_works_after_more_checkpoints_than_are_kept() {
    let mut machine = start("gfx900", "again: s_add_u32 s0, s0, 1\ns_branch again", "set s0=0");
    assert_eq!(machine.advance(1_500_000, &[]), Pause::Budget);
    let steps = machine.steps();
    for back in 1..=5 {
        assert!(machine.step_back());
        assert_eq!(
            (machine.steps(), u64::from(scalar(&machine, "s0"))),
            (steps - back, (steps - back).div_ceil(2))
        );
    }
}

#[test]
fn edits_are_made_again_on_the_way_back_and_undone_behind_it() {
    let mut machine = rounds(5, "");
    machine.step();
    machine.set("s2=3").unwrap();
    machine.set_lanes("v0", "1000", 0b10).unwrap();
    machine.write_lds(0, &[7]).unwrap();
    machine.write_buffer(0, 3, &[1]).unwrap();
    machine.step();
    machine.step();
    assert_eq!(machine.register("v2").unwrap()[..3], [7, 7, 1007]);
    assert!(machine.step_back() && machine.step_back());
    assert_eq!((scalar(&machine, "s2"), machine.lds()[0], dwords(&machine, 0)[0]), (3, 7, 1 << 24));
    assert!(machine.step_back());
    machine.step();
    assert_eq!((scalar(&machine, "s2"), machine.lds()[0], dwords(&machine, 0)[0]), (0, 0, 0));
    assert!(machine.write_buffer(0, 3, &[1, 1]).is_err() && machine.write_lds(usize::MAX, &[1]).is_err());
    assert!(machine.set("s[0:1]=zeros:4").is_err());
}

#[test]
fn an_edit_gives_a_failed_instruction_another_try() {
    let mut machine = start("gfx900", "global_load_dword v2, v1, s[0:1]", "set v1=4 set s[0:1]=u32[1]:8");
    assert_eq!((machine.step(), machine.step(), line(&machine)), (Pause::Fault, Pause::Fault, Some(0)));
    machine.set("v1=0").unwrap();
    assert_eq!((machine.step(), scalar(&machine, "v2")), (Pause::Ended, 8));
}

#[test]
fn a_breakpoint_stops_each_wave_that_comes_to_it_whatever_the_budget() {
    for budget in [1, 7, u64::MAX] {
        let (mut machine, mut stops) = (rounds(2, "group 128"), Vec::new());
        loop {
            // The line has only a label.
            match machine.advance(budget, &[2]) {
                Pause::Breakpoint => {
                    stops.push((machine.wave().number, scalar(&machine, "s2"), line(&machine).unwrap()))
                }
                Pause::Budget => {}
                Pause::Ended => break,
                other => panic!("{other:?}"),
            }
        }
        stops.sort_unstable();
        assert_eq!(stops, [(0, 0, 3), (0, 1, 3), (1, 0, 3), (1, 1, 3)]);
    }
}

#[test]
fn a_step_that_waits_for_an_endless_wave_keeps_to_its_budget() {
    let source = "v_readfirstlane_b32 s0, v0\nagain: s_cmp_eq_u32 s0, 64\ns_cbranch_scc1 again\ns_barrier";
    let mut machine = start("gfx900", source, "group 128");
    assert_eq!(
        [(); 4].map(|()| machine.step_within(100)),
        [Pause::Stepped, Pause::Stepped, Pause::Stepped, Pause::Budget]
    );
    assert!(machine.steps() <= 103 && line(&machine) == Some(3));
}

#[test]
fn a_run_goes_on_from_where_stepping_has_come() {
    let (mut stepped, mut whole) = (rounds(4, "grid 512 group 128"), rounds(4, "grid 512 group 128"));
    stepped.advance(70, &[]);
    assert_eq!((stepped.run(), whole.run()), (Ok(()), Ok(())));
    assert_eq!((dwords(&stepped, 0), stepped.steps()), (dwords(&whole, 0), whole.steps()));
    assert_eq!((stepped.step(), stepped.step_back()), (Pause::Ended, false));
}
