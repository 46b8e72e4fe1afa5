//! The build refuses pseudocode that means nothing, and says where.

use gfxasm_isa_gen::{compile, read_folder};

/// Each line is added to the pseudocode of another operation, so that one build reports them all.
const WRONG: [(&str, &str, &str); 12] = [
    ("v_add_f32", "vdst.f32 = src0.f32 + src1.u32", "f32 is needed, and not an integer"),
    ("v_sub_f32", "vdst.f32 = src0.f16", "f32 is needed, and not f16"),
    ("v_mul_f32", "vdst = src2", "nothing is called `src2`"),
    ("v_and_b32", "src0 = src1", "no form writes `src0`"),
    ("v_or_b32", "vdst = src0.u8[4]", "`src0` has only 32 bits"),
    ("v_xor_b32", "vdst = src0 << src1", "a shift by 0 to 4294967295 is out of range"),
    ("v_not_b32", "vdst = 1 / src0", "only positive integers divide"),
    ("v_mov_b32", "vdst = (src0", "expected `)`"),
    ("v_min_f32", "vdst.f32 = fma(src0.f32, src1.f32)", "the arguments are not those of `fma(a, b, c)`"),
    ("v_max_f32", "vdst = guess(src0)", "there is no function `guess`"),
    ("v_min_u32", "else: vdst = 0", "`else` follows no `when`"),
    ("v_max_u32", "vdst.q32 = 0", "there is no type `q32`"),
];

#[test]
fn each_fault_is_named_with_its_line() {
    let mut files = read_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../isa/data").as_ref()).unwrap();
    let rules = WRONG.map(|(operation, line, _)| format!("describe {operation}\n  does {line}\n"));
    files.push(("wrong.txt".to_owned(), rules.concat()));
    let errors = compile(&files).unwrap_err();
    for (index, (operation, _, problem)) in WRONG.iter().enumerate() {
        let start = format!("wrong.txt:{}: {problem}", 2 * index + 2);
        let is_it = |line: &str| line.starts_with(&start) && line.ends_with(&format!("for `{operation}`"));
        assert!(errors.lines().any(is_it), "{start} is not in\n{errors}");
    }
}
