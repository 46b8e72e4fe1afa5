//! The build refuses tables that contradict themselves, and says where.

use gfxasm_isa_gen::{compile, read_folder};

/// The error from the real tables with one piece of text changed.
fn error_after(old: &str, new: &str) -> String {
    let mut files = read_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../isa/data").as_ref()).unwrap();
    let (name, text) =
        files.iter_mut().find(|file| file.1.contains(old)).expect("the text to change is there");
    *text = text.replacen(old, new, 1);
    let name = name.clone();
    let error = compile(&files).expect_err("the change is refused");
    assert!(error.contains(&format!("{name}:")), "{error}");
    error
}

#[test]
fn colliding_opcodes() {
    let error = error_after("v_interp_p2_f32   gfx6=1", "v_interp_p2_f32   gfx6=0");
    assert!(error.ends_with("VINTRP opcode 0x0 belongs to `v_interp_p1_f32` on gfx600"), "{error}");
}

#[test]
fn an_opcode_too_large_for_its_field() {
    assert!(
        error_after("v_interp_p2_f32   gfx6=1", "v_interp_p2_f32   gfx6=4")
            .ends_with("opcode 0x4 does not fit VINTRP")
    );
}

#[test]
fn overlapping_fields() {
    assert!(error_after("op       29:23", "op       29:22").ends_with("fields `op` and `sdst` overlap"));
}

#[test]
fn a_misspelt_condition() {
    assert!(error_after("export  if graphics", "export  if grafics").contains("`grafics` is not a feature"));
}

#[test]
fn a_description_without_a_row() {
    assert!(error_after("describe v_prng_b32", "describe v_prng_b64").ends_with("no row fits `v_prng_b64`"));
}

#[test]
fn a_placeholder_that_nothing_fills() {
    let error = error_after("is Adds two {T.noun}s.", "is Adds two {T.nown}s.");
    assert!(error.ends_with("a placeholder stays in `Adds two {T.nown}s.`"), "{error}");
}

#[test]
fn generations_out_of_order_or_unknown() {
    let error = error_after("gfx6=0x0e gfx8=0x0c", "gfx8=0x0c gfx6=0x0e");
    assert!(error.ends_with("`gfx6=0x0e` is out of order"), "{error}");
    let error = error_after("gfx6=0x0e gfx8=0x0c", "gfx6=0x0e gfx80=0x0c");
    assert!(error.ends_with("no processor is of generation gfx80"), "{error}");
}

#[test]
fn an_amendment_without_a_row() {
    assert!(error_after("amend v_cmp{,x}", "amend v_cmp{,y}").ends_with("no row fits `v_cmpy_f_i16`"));
}

#[test]
fn a_misspelt_option() {
    assert!(error_after("hex_from=65 wraps", "hex_from=65 warps").ends_with("there is no option `warps`"));
    assert!(error_after("least=1 default", "last=1 default").ends_with("there is no option `last=1`"));
}

#[test]
fn effects_on_things_that_do_not_exist() {
    assert!(error_after("counts vscnt", "counts vzcnt").ends_with("there is no counter `vzcnt`"));
    assert!(error_after("reads tba", "reads tbb").ends_with("there is no register `tbb`"));
    assert!(error_after("flow jump", "flow leap").ends_with("there is no kind of flow `leap`"));
}

#[test]
fn a_role_for_a_field_that_the_format_lacks() {
    assert!(error_after("@reads=sdst?no_result", "@reads=vdst").ends_with("SOPK has no field `vdst`"));
}

#[test]
fn a_packed_part_that_cannot_hold_its_default() {
    assert!(error_after("default=32", "default=33").ends_with("holds its default"));
}

#[test]
fn a_caveat_without_its_source() {
    let error = error_after("  source llc-22, for a division of doubles\n", "");
    assert!(error.ends_with("a caveat needs `says` and `source`"), "{error}");
}

#[test]
fn an_equivalent_that_is_no_row() {
    assert!(error_after("*_atomic_min_f64", "*_atomic_least_f64").contains("no two rows fit"));
}
