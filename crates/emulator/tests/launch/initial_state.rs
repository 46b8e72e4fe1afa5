//! The registers that a wave starts with.

use gfxasm_codec::Wave;
use gfxasm_emulator::wave::{flat_scratch_init, scratch_descriptor};

use super::*;

const ALL_AXES: &str =
    "system_sgpr_workgroup_id_y 1, system_sgpr_workgroup_id_z 1, system_vgpr_workitem_id 2";

fn at_group(mut machine: Machine, number: u64) -> Machine {
    while machine.group().0 < number {
        assert!(!machine.is_over(), "{:?}", machine.fault());
        machine.step();
    }
    machine
}

#[test]
fn user_registers_come_in_the_order_of_their_bits() {
    let directives = "user_sgpr_private_segment_size 1, user_sgpr_flat_scratch_init 1, user_sgpr_dispatch_id 1, \
        user_sgpr_kernarg_segment_ptr 1, user_sgpr_queue_ptr 1, user_sgpr_dispatch_ptr 1, \
        user_sgpr_private_segment_buffer 1, private_segment_fixed_size 48, group_segment_fixed_size 20";
    let code = "s_load_dwordx16 s[16:31], s[4:5], 0\ns_load_dword s32, s[8:9], 0\ns_load_dwordx2 s[34:35], s[6:7], 0x40\n\
        s_mov_b64 s[36:37], src_shared_base\ns_mov_b64 s[38:39], src_private_base";
    let machine = ran("gfx900", &kernel("k", directives, code), "grid 100,6 group 10,3 lds 12 arg u32:77");
    assert_eq!(scalars(&machine, 0..4), scratch_descriptor(machine.target()));
    assert_eq!(scalars(&machine, 12..14), flat_scratch_init(machine.target(), 48));
    assert_eq!((scalar(&machine, "s14"), scalar(&machine, "s32")), (48, 77));
    assert_eq!(scalars(&machine, 16..24), [2 << 16 | 2, 3 << 16 | 10, 1, 100, 6, 1, 48, 32]);
    assert_eq!(scalars(&machine, 26..28), scalars(&machine, 8..10));
    assert_eq!(scalars(&machine, 34..36), [scalar(&machine, "s37"), scalar(&machine, "s39")]);
}

#[test]
fn system_registers_follow_the_stated_count_of_user_registers() {
    let directives = format!("{ALL_AXES}, user_sgpr_count 5, system_sgpr_workgroup_info 1");
    let mut machine = at_group(start("gfx803", &kernel("k", &directives, ""), "grid 384,4,2 group 192"), 15);
    assert_eq!(scalars(&machine, 5..9), [1, 3, 1, 1 << 31 | 3]);
    assert!(machine.watch(2));
    assert_eq!(scalar(&machine, "s8"), 2 << 6 | 3);
}

#[test]
fn gfx12_has_the_place_of_a_group_in_trap_registers() {
    let mut machine = at_group(start("gfx1200", &kernel("k", ALL_AXES, ""), "grid 192,4,2 group 64"), 20);
    machine.watch(1);
    assert_eq!(["ttmp9", "ttmp7", "ttmp8"].map(|name| scalar(&machine, name)), [2, 1 << 16 | 2, 1 << 25]);
    assert!(
        refusal("gfx1200", &kernel("k", ALL_AXES, ""), "grid 1,65537 group 1")
            .message
            .contains("65536 groups")
    );
}

#[test]
fn item_ids_are_apart_or_packed() {
    let apart = start("gfx1030", &kernel("k", ALL_AXES, ""), "group 3,4,2");
    assert_eq!(["v0", "v1", "v2"].map(|name| apart.register(name).unwrap()[19]), [1, 2, 1]);
    for (target, more) in [("gfx90a", ", accum_offset 32"), ("gfx1100", "")] {
        let packed = start(target, &kernel("k", &format!("{ALL_AXES}{more}"), ""), "group 3,4,2");
        assert_eq!(packed.register("v0").unwrap()[19], 1 << 20 | 2 << 10 | 1, "{target}");
        let only_x = start(target, &kernel("k", more, ""), "group 3,4,2");
        assert_eq!(only_x.register("v0").unwrap()[19], 1, "{target}");
    }
}

#[test]
fn a_last_group_is_packed_in_its_own_size() {
    let machine = at_group(start("gfx900", &kernel("k", ALL_AXES, ""), "grid 19,11 group 16,8"), 3);
    assert_eq!((machine.waves().len(), machine.exec()), (1, 0x1ff));
    assert_eq!(machine.register("v0").unwrap()[..9], [0, 1, 2, 0, 1, 2, 0, 1, 2]);
    assert_eq!(machine.register("v1").unwrap()[..9], [0, 0, 0, 1, 1, 1, 2, 2, 2]);
}

#[test]
fn the_descriptor_decides_the_wave_size() {
    let mut machine = start("gfx1030", &kernel("k", "wavefront_size32 0", ""), "group 70");
    assert_eq!((machine.target().wave(), machine.exec()), (Wave::W64, u64::MAX));
    assert!(machine.watch(1) && !machine.watch(2));
    assert_eq!(machine.exec(), 0x3f);
}

#[test]
fn the_descriptor_decides_whether_denormals_are_kept() {
    for (mode, wanted) in [(0, 0), (3, 2)] {
        let source =
            kernel("k", &format!("float_denorm_mode_32 {mode}"), "v_mov_b32 v1, 1\nv_add_f32 v1, v1, v1");
        assert_eq!(scalar(&ran("gfx900", &source, ""), "v1"), wanted);
    }
}

#[test]
fn preloaded_arguments_are_in_registers_and_their_prologue_is_passed_over() {
    let directives = "accum_offset 32, user_sgpr_kernarg_segment_ptr 1, user_sgpr_kernarg_preload_length 2, \
        user_sgpr_kernarg_preload_offset 1";
    let source = kernel("k", directives, "s_trap 2\n.p2align 8\ns_nop 0");
    let machine = start("gfx942", &source, "arg u32:5,6,7");
    assert_eq!((scalars(&machine, 2..4), line(&machine)), (vec![6, 7], Some(2)));
    assert!(refusal("gfx942", &source, "").message.contains("preloads"));
}

#[test]
fn a_dynamic_stack_gets_room_beyond_the_fixed_size() {
    let code = "v_mov_b32 v1, 4000\nscratch_store_b32 v1, v0, off\nscratch_load_b32 v2, v1, off";
    let source = |stack| {
        kernel(
            "k",
            &format!("enable_private_segment 1, private_segment_fixed_size 16, uses_dynamic_stack {stack}"),
            code,
        )
    };
    assert_eq!(ran("gfx1100", &source(1), "").register("v2").unwrap()[..3], [0, 1, 2]);
    assert_eq!(start("gfx1100", &source(0), "").run().unwrap_err().location.line, Some(1));
}

#[test]
fn a_snippet_has_its_number_in_v0_and_ends_at_its_last_instruction() {
    let mut machine = ran("gfx1030", "v_add_nc_u32 v1, 1, v0", "group 64");
    machine.watch(1);
    assert_eq!(machine.register("v1").unwrap(), Vec::from_iter(33..65));
    assert_eq!((machine.exec(), machine.location(), machine.steps()), (0xffff_ffff, None, 2));
    assert_eq!(Vec::from_iter(machine.changed_registers().into_iter().map(|register| register.name)), ["v1"]);
}

#[test]
fn sizes_past_their_limits_are_refused() {
    let plain = kernel("k", "", "");
    let required = plain.clone() + &metadata(&[], ".reqd_workgroup_size: [8, 4, 1], ");
    assert_eq!(start("gfx900", &required, "").sizes(), ([8, 4, 1], [8, 4, 1]));
    for (source, words, wanted) in [
        (&plain, "group 1025", "limit is 1024"),
        (&plain, "grid 65536,65536,2", "limit is 4294967296"),
        (&plain, "grid 4294967295,4294967295,4294967295", "limit is 4294967296"),
        (&plain, "grid 4,0", "at least one"),
        (&plain, "group 1,1,1,1", "three dimensions"),
        (&plain, "lds 65537", "gfx900 has 65536"),
        (&plain, "arg local:18446744073709551615 arg local:4", "gfx900 has 65536"),
        (&plain, "arg zeros:1073741825", "1024 MiB"),
        (&plain, "arg u64[18446744073709551615]:0", "1024 MiB"),
        (&required, "group 32", "requires a group of 8,4,1"),
        (&(plain.clone() + &metadata(&[], "")), "group 257", "allows 256"),
        (&kernel("k", "private_segment_fixed_size 0x40001", ""), "", "256 KiB"),
    ] {
        let message = refusal("gfx900", source, words).message;
        assert!(message.contains(wanted), "{words}: {message}");
    }
}
