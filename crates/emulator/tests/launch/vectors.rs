//! Test vectors, and the plain inputs of one instruction.

use gfxasm_codec::assemble_instruction;
use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_emulator::vectors::{Case, Request, Scope, Shown, Vectors, default_inputs};

use super::*;

fn instruction(target: &str, text: &str) -> TargetInstruction {
    let target = Target::parse(target).unwrap();
    TargetInstruction::new(assemble_instruction(text, target).unwrap().0, target)
}

fn vectors(text: &str, count: usize, seed: u64) -> Vectors {
    Vectors::new(&instruction("gfx900", text), Request { count: Some(count), seed, mode: None }).unwrap()
}

fn cases(text: &str, count: usize, seed: u64) -> Vec<Case> {
    vectors(text, count, seed).map(Result::unwrap).collect()
}

fn numbers(shown: &Shown) -> Vec<u64> {
    let all = match shown {
        Shown::One(text) => std::slice::from_ref(text),
        Shown::Lanes(texts) => texts,
    };
    all.iter().map(|text| u64::from_str_radix(&text[2..], 16).unwrap()).collect()
}

#[test]
fn results_are_those_of_the_inputs_beside_them() {
    for case in cases("v_addc_co_u32 v0, vcc, v1, v2, vcc", 200, 0) {
        let sum: u64 = ["v1", "v2", "vcc"].iter().map(|name| numbers(&case.inputs[*name])[0]).sum();
        assert_eq!(["v0", "vcc"].map(|name| numbers(&case.results[name])[0]), [sum & 0xffff_ffff, sum >> 32]);
    }
}

#[test]
fn edge_cases_come_first_and_cover_every_pair() {
    let cases = cases("v_mul_f32 v0, v1, v2", 1000, 0);
    let edges = cases.iter().take_while(|case| case.is_edge);
    let pairs = std::collections::BTreeSet::from_iter(
        edges.map(|case| ["v1", "v2"].map(|name| numbers(&case.inputs[name])[0])),
    );
    let each = pairs.len().isqrt();
    assert_eq!((each * each, cases.len()), (cases.iter().filter(|case| case.is_edge).count(), 1000));
    assert!(
        [[0x7f80_0000, 0], [1, 0x8000_0000], [0x7f80_0001, 0x7fc0_0000]]
            .iter()
            .all(|pair| pairs.contains(pair))
    );
}

#[test]
fn only_the_seed_changes_the_random_cases() {
    let [one, same, other] = [1, 1, 2].map(|seed| cases("s_add_u32 s0, s1, s2", 8, seed));
    assert!(one == same && one[..6] == other[..6] && one[6..] != other[6..]);
}

#[test]
fn a_case_is_a_whole_wave_where_lanes_depend_on_each_other() {
    for (text, scope) in [
        ("v_cndmask_b32 v0, v1, v2, vcc", Scope::Lane),
        ("v_cmp_lt_f64 vcc, v[0:1], v[2:3]", Scope::Lane),
        ("s_and_saveexec_b64 s[0:1], s[2:3]", Scope::Lane),
        ("v_mbcnt_lo_u32_b32 v0, v1, v2", Scope::Wave),
        ("v_readfirstlane_b32 s0, v1", Scope::Wave),
        ("v_mov_b32 v0, v1 row_shr:1", Scope::Wave),
        ("ds_bpermute_b32 v0, v1, v2", Scope::Wave),
    ] {
        assert_eq!(vectors(text, 1, 0).scope, scope, "{text}");
    }
    assert!(
        vectors("v_rcp_f32 v0, v1", 1, 0).is_approximate
            && !vectors("v_floor_f32 v0, v1", 1, 0).is_approximate
    );
}

#[test]
fn an_atomic_has_its_memory_before_and_after() {
    for (text, memory) in [("ds_max_u32 v1, v2", "lds"), ("global_atomic_umax v[0:1], v2, off", "memory")] {
        for case in cases(text, 4, 0) {
            let [before, after] = [&case.inputs, &case.results].map(|side| {
                let Shown::One(bytes) = &side[memory] else { panic!("memory is one text") };
                let dword =
                    |lane: usize| u32::from_str_radix(&bytes[32 * lane..][..8], 16).unwrap().swap_bytes();
                Vec::from_iter((0..64).map(|lane| u64::from(dword(lane))))
            });
            let wanted = before.into_iter().zip(numbers(&case.inputs["v2"])).map(|(old, data)| old.max(data));
            assert_eq!(after, Vec::from_iter(wanted), "{text}");
        }
    }
}

#[test]
fn what_a_case_cannot_hold_is_refused() {
    for (text, wanted) in [
        ("s_branch 1", "the code around it"),
        ("s_nop 0", "no result"),
        ("scratch_load_dword v0, v1, off", "neither a buffer nor LDS"),
        ("image_load v[0:3], v4, s[0:7] dmask:0xf", "does not run"),
    ] {
        let reason = Vectors::new(&instruction("gfx900", text), Request::default()).err().unwrap();
        assert!(reason.contains(wanted), "{text}: {reason}");
    }
}

#[test]
fn default_inputs_leave_nothing_unwritten_and_lead_to_memory() {
    for (target, text, result, wanted) in [
        ("gfx900", "v_fma_f32 v0, v1, v2, v3", "v0", 22.75_f32.to_bits()),
        ("gfx900", "v_cndmask_b32 v0, v1, v2, vcc", "v0", 2),
        ("gfx803", "ds_read_b32 v0, v1 offset:4", "v0", 105),
        ("gfx803", "flat_load_dword v0, v[2:3]", "v0", 104),
        ("gfx1100", "global_load_b32 v0, v1, s[0:1]", "v0", 104),
        ("gfx600", "buffer_load_dword v0, v1, s[0:3], s4 offen", "v0", 104),
    ] {
        let words = String::from_iter(
            default_inputs(&instruction(target, text)).iter().map(|one| format!(" set {one}")),
        );
        let machine = ran(target, text, &words);
        assert_eq!(
            (machine.register(result).unwrap()[1], machine.warnings()),
            (wanted, vec![]),
            "{text}:{words}"
        );
    }
}
