//! How arguments are checked and laid out.

use gfxasm_emulator::Setting;

use super::*;

/// It loads the first 16 dwords of its arguments into s16 and on.
fn reader(directives: &str) -> String {
    kernel(
        "k",
        &format!("user_sgpr_kernarg_segment_ptr 1, {directives}"),
        "s_load_dwordx16 s[16:31], s[0:1], 0",
    )
}

fn described() -> String {
    let arguments = [
        ("global_buffer", 0, 8),
        ("by_value, .type_name: float, .name: scale", 8, 4),
        ("dynamic_shared_pointer, .pointee_align: 8", 12, 4),
        ("by_value", 16, 8),
        ("by_value", 24, 12),
        ("hidden_dynamic_lds_size", 40, 4),
    ];
    reader("group_segment_fixed_size 20") + &metadata(&arguments, "")
}

#[test]
fn metadata_places_each_argument_and_types_bare_numbers() {
    let machine = ran("gfx900", &described(), "arg zeros:8 arg 2 arg local:100 arg -2 arg u32[3]:7,8,...");
    let address = machine.buffers()[0].address;
    let wanted = [address as u32, (address >> 32) as u32, 2.0_f32.to_bits(), 24, !1, !0, 7, 8, 9, 0, 104];
    assert_eq!(scalars(&machine, 16..27), wanted);
    assert_eq!((machine.argument_buffer(0), machine.argument_buffer(4)), (Some(vec![0; 8]), None));
}

#[test]
fn an_argument_of_the_wrong_sort_is_named() {
    let good = ["zeros:8", "2", "local:4", "1", "zeros:12"];
    for (index, value, wanted) in [
        (0, "u64:7", "a buffer"),
        (1, "f64:1", "a value of 4 bytes (`float scale`)"),
        (1, "zeros:8", "a value of 4 bytes"),
        (2, "zeros:4", "local:BYTES"),
        (3, "u32:1", "a value of 8 bytes"),
        (4, "group", "a value of 12 bytes"),
    ] {
        let mut given = good;
        given[index] = value;
        let error = refusal("gfx900", &described(), &format!("arg {}", given.join(" arg ")));
        assert!(error.setting == Setting::Argument(index) && error.message.contains(wanted), "{error}");
    }
    let error = refusal("gfx900", &described(), "arg zeros:8").to_string();
    assert!(
        error.starts_with("the kernel takes 5 arguments, not 1: a buffer, a value of 4 bytes"),
        "{error}"
    );
}

#[test]
fn hidden_arguments_describe_the_grid() {
    let hidden = [
        ("hidden_block_count_x", 0, 4),
        ("hidden_block_count_y", 4, 4),
        ("hidden_block_count_z", 8, 4),
        ("hidden_group_size_x", 12, 2),
        ("hidden_group_size_y", 14, 2),
        ("hidden_remainder_x", 16, 2),
        ("hidden_remainder_y", 18, 2),
        ("hidden_grid_dims", 20, 2),
        ("hidden_global_offset_x", 24, 8),
    ];
    let machine = ran("gfx900", &(reader("") + &metadata(&hidden, "")), "grid 35,17 group 8,3");
    assert_eq!(scalars(&machine, 16..24), [4, 5, 1, 3 << 16 | 8, 2 << 16 | 3, 2, 0, 0]);
}

#[test]
fn without_metadata_each_argument_has_its_natural_alignment() {
    let words = "set s[0:1]=args arg u8:1 arg u16:2 arg 0.5 arg i8:-1 arg zeros:4 arg f16:1,2";
    let machine = ran("gfx900", "s_load_dwordx8 s[16:23], s[0:1], 0", words);
    let high = (machine.buffers()[0].address >> 32) as u32;
    assert_eq!(scalars(&machine, 16..23), [2 << 16 | 1, 0.5_f32.to_bits(), 0xff, 0, 0, high, 0x4000_3c00]);
    assert!(refusal("gfx900", &reader("kernarg_size 16"), "arg zeros:4").message.contains("takes 16 bytes"));
}

#[test]
fn a_file_comes_from_the_caller() {
    let files =
        |name: &str| if name == "a:b" { Ok(vec![1, 2, 3]) } else { Err("it is not there".to_owned()) };
    let with = |words| Machine::with_files(executable("gfx900", "s_nop 0"), &launch(words), &files);
    assert_eq!(with("arg @a:b").unwrap().argument_buffer(0).unwrap(), [1, 2, 3]);
    assert_eq!(
        with("arg 1 arg @c").err().unwrap().to_string(),
        "argument 1: cannot read `c`: it is not there"
    );
}
