use gfxasm_core::{Target, disassemble_instruction};
use gfxasm_views::reference::{Differences, Page, opcode_map};

use crate::{Kind, assert_has, lines, target};

fn differences(from: &str, to: &str) -> Page {
    Differences::new(target(from), target(to)).page()
}

#[test]
fn operations_fields_and_codes_that_changed_are_listed() {
    let page = differences("gfx700", "gfx803");
    assert_has(
        &page,
        Kind::Row,
        &[
            "v_add_i32 | v_add_u32",
            "v_add_f32 | VOP2 0x03 | VOP2 0x01",
            "s_load_dword | SMRD 0x00 | SMEM 0x00",
            "VOP3 | clamp | bit 11 | bit 15",
            "EXP | enc | bits 31:26 = 111110 | bits 31:26 = 110001",
            "flat_scratch | operand | 104 to 105 | 102 to 103",
        ],
    );
    let rows = lines(&page, Kind::Row);
    let place = |start: &str| rows.iter().position(|row| row.starts_with(start)).unwrap();
    assert!(place("v_add_f16 | VOP2 0x1f") < place("v_lshl_b32 | VOP2 0x19"), "added comes before removed");
    assert_has(&differences("gfx803", "gfx900"), Kind::Row, &["v_add_u32 | v_add_co_u32 | v_add_nc_u32"]);
    assert_has(
        &differences("gfx900", "gfx1030"),
        Kind::Row,
        &["lgkmcnt | counter | bits 11:8 | bits 13:8", "row_bcast:15 | dpp_ctrl | 0x142 | none"],
    );
}

#[test]
fn processors_with_the_same_instructions_say_so() {
    let page = differences("gfx1030", "gfx1036");
    assert_eq!(lines(&page, Kind::Heading), [""; 0]);
    assert_has(&page, Kind::Text, &["These two have the same instructions, with the same encodings."]);
}

#[test]
fn the_way_back_swaps_what_was_added_and_removed() {
    let counts = |from: Target, to: Target| -> Vec<u32> {
        let totals = &lines(&Differences::new(from, to).page(), Kind::Text)[0];
        totals.split(' ').filter_map(|word| word.parse().ok()).collect()
    };
    let base = target("gfx900");
    for other in Target::all().filter(|target| target.represents_series()) {
        let mut back = counts(other, base);
        back.swap(0, 1);
        assert_eq!(counts(base, other), back, "{other}");
    }
}

#[test]
fn an_opcode_map_shows_holes_and_moves() {
    let map = opcode_map(target("gfx900"), target("gfx1030"), "vop2").unwrap();
    assert_has(
        &map,
        Kind::Opcode,
        &[
            "moved | 0x03 | v_add_f32 | was 0x01",
            "moved | 0x25 | v_add_nc_u32 | was v_add_u32 0x34",
            "added | 0x2b | v_fmac_f32 | new",
            "vacated | 0x19 |  | was v_add_co_u32",
            "unused | 0x3f |  | ",
        ],
    );
    let map = opcode_map(target("gfx803"), target("gfx900"), "VOP2").unwrap();
    assert_has(
        &map,
        Kind::Opcode,
        &["renamed | 0x19 | v_add_co_u32 | was v_add_u32", "same | 0x01 | v_add_f32 | "],
    );
    assert!(opcode_map(target("gfx600"), target("gfx700"), "SMEM").is_err());
}

#[test]
fn an_opcode_map_agrees_with_the_decoder() {
    for target in Target::all() {
        let places = lines(&opcode_map(target, target, "SOP1").unwrap(), Kind::Opcode);
        assert_eq!(places.len(), 256);
        for (opcode, place) in places.iter().enumerate() {
            let (text, _) = disassemble_instruction(&[0xbe80_0000 | (opcode as u32) << 8], target).unwrap();
            match place.split(" | ").nth(2).unwrap() {
                "" => assert!(text.contains("unknown SOP1 opcode"), "{text} on {target}"),
                // Where `s0` is no operand for it, the name is in the comment on the data.
                name => assert!(text.split(' ').any(|word| word == name), "{text} on {target}"),
            }
        }
    }
}

#[test]
fn caveats_and_equivalents_show_between_two_processors_and_in_an_entry() {
    let says = |page: &Page, words: &str| lines(page, Kind::Item).iter().any(|item| item.contains(words));
    assert!(says(&differences("gfx942", "gfx950"), "FNUZ"));
    assert!(says(&differences("gfx1010", "gfx1030"), "dropped the buffer formats"));
    assert!(!says(&differences("gfx90a", "gfx950"), "FNUZ"), "gfx90a has no 8-bit floats");
    assert_has(&differences("gfx1030", "gfx90a"), Kind::Row, &["flat_atomic_fmax_x2 | flat_atomic_max_f64"]);
    assert_has(
        &differences("gfx942", "gfx90a"),
        Kind::Row,
        &["global_load_lds_dword | global_load_dword with lds"],
    );
    assert!(says(&crate::pages::open("s_nop", ""), "only 3 bits"));
    assert!(says(&crate::pages::open("v_mul_lo_i32", ""), "v_mul_lo_u32 stand in"));
}

#[test]
fn renamed_moved_and_replaced_things_of_gfx11_and_gfx12_are_listed() {
    assert_has(
        &differences("gfx1030", "gfx1100"),
        Kind::Row,
        &[
            "buffer_load_dword | buffer_load_b32",
            "v_interp_p2_f32 | v_interp_p2_f32 | v_interp_p2_new_f32",
            "m0 | operand | 124 | 125",
            "vmcnt | counter | bits 3:0 and 15:14 | bits 15:10",
            "VALU_DEP_1 | instid0 | none | 1",
        ],
    );
    assert_has(
        &differences("gfx1150", "gfx1200"),
        Kind::Row,
        &[
            "s_barrier | s_barrier_signal -1 and s_barrier_wait -1",
            "global_load_b32 | GLOBAL 0x14 | VGLOBAL 0x14",
        ],
    );
}

#[test]
fn each_half_of_a_pair_has_its_own_opcode_map() {
    let map = |format| opcode_map(target("gfx1100"), target("gfx1200"), format);
    let renamed = "renamed | 0x0a | v_dual_max_num_f32 | was v_dual_max_f32";
    assert_has(
        &map("VOPDX").unwrap(),
        Kind::Text,
        &["gfx1200 uses 14 of the 16 VOPDX opcodes. Changes are from gfx1100."],
    );
    assert_has(&map("VOPDY").unwrap(), Kind::Opcode, &[renamed, "same | 0x12 | v_dual_and_b32 | "]);
    assert!(map("VOPD").is_err());
}
