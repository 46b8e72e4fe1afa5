//! `gfxasm compare`, `explain` and `link`.

use crate::*;

const PROGRAM: &str =
    "v_add_co_u32 v2, vcc, s0, v0\ns_load_dwordx4 s[0:3], s[4:5], 0x10\nv_ceil_f16 v1, v2\n";

/// The exit status, standard output and standard error.
fn gfxasm(arguments: &[&str], input: &str) -> (i32, String, String) {
    let Run { status, out, err, .. } =
        run_into(arguments.iter().copied(), input, Stdio::piped(), Stdio::piped());
    (status, out, err)
}

#[test]
fn compare_lists_the_columns_side_by_side() {
    let expected = "\
written for gfx900                  | gfx700                                       | gfx1030 wave64
v_add_co_u32 v2, vcc, s0, v0        | VOP2    4a040000 (as v_add_i32)              | VOP3    d70f6a02 00020000
s_load_dwordx4 s[0:3], s[4:5], 0x10 | SMRD    c0800504 (offset 0x4: counts dwords) | SMEM    f4080002 fa000010
v_ceil_f16 v1, v2                   | (added in GFX8)                              | VOP1    7e02b902
total                               | 8 B, 1 line missing, 6 SGPRs, 3 VGPRs        | 20 B, 6 SGPRs, 3 VGPRs
";
    let arguments = ["compare", "--from", "vega10", "--targets", "Kaveri,gfx1030"];
    assert_eq!(gfxasm(&arguments, PROGRAM), (0, expected.to_owned(), String::new()));
}

#[test]
fn compare_writes_json_and_markdown() {
    let (_, out, _) = gfxasm(&["compare", "--from", "gfx900", "--format", "json"], PROGRAM);
    let document: serde_json::Value = serde_json::from_str(&out).unwrap();
    let statuses = [0, 1, 2].map(|row| document["rows"][row]["cells"][0]["status"].as_str().unwrap());
    assert_eq!(statuses, ["respelled", "adapted", "missing"]);
    assert_eq!(document["rows"][1]["cells"][0]["text"], "s_load_dwordx4 s[0:3], s[4:5], 0x4");
    assert_eq!((&document["columns"][0]["missing"], &document["rows"][1]["line"]), (&1.into(), &2.into()));

    let (_, out, _) = gfxasm(&["compare", "--from", "gfx900", "--format", "markdown", "--literal"], PROGRAM);
    assert!(out.contains("| SMRD `c0800510` **the offset counts dwords here** |"), "{out}");
}

#[test]
fn compare_shows_the_good_lines_and_fails_on_a_bad_one() {
    let (status, out, error) = gfxasm(&["compare"], "v_bogus v0\ns_endpgm");
    assert_eq!((status, out.matches("bf810000").count()), (1, 3));
    assert!(error.contains("v_bogus"), "{error}");
    assert_eq!(gfxasm(&["compare", "--targets", "gfx700,gfx1250"], "").0, 2);
}

#[test]
fn explain_draws_the_bits_and_tells_what_changed() {
    let (status, out, _) = gfxasm(&["explain", "v_fma_f32 v1, -v1, s2, 1.0"], "");
    let bits = "\
gfx700:  d2960001 23c80501
  110100  101001011  00000   0      000  00000001
  enc     op         unused  clamp  abs  vdst
  VOP3    0x14b                          v1
";
    assert!(status == 0 && out.contains(bits), "{out}");
    assert!(out.contains("- GFX10 changed the VOP3 prefix from 110100 to 110101.\n"), "{out}");
}

#[test]
fn explain_takes_hex_and_draws_lanes() {
    let (_, out, _) = gfxasm(&["explain", "7e0002fa", "ff011101", "--targets", "gfx900"], "");
    assert!(out.contains("row_shr:1") && out.contains("lanes  0 to 15 read  -  0  1  2"), "{out}");
    assert_eq!(gfxasm(&["explain", "; nothing"], "").0, 1);
}

#[test]
fn a_link_holds_the_text_and_the_view() {
    let text = "s_endpgm ; é😀 <b>\n";
    let (status, url, _) =
        gfxasm(&["link", "--base", "https://example.org/play/#old", "--targets", "fiji"], text);
    assert!(status == 0 && url.starts_with("https://example.org/play/#v1."), "{url}");
    let (status, opened, view) = gfxasm(&["link", "--open", url.trim()], "");
    assert_eq!((status, opened.as_str()), (0, text));
    assert!(view.contains("--targets gfx803"), "{view}");
    assert_eq!(gfxasm(&["link", "--open", "-"], &url).1, text);

    let (status, _, error) = gfxasm(&["link", "--open", &url[..url.len() - 8]], "");
    assert!(status == 1 && error.contains("cut short"), "{error}");
    assert_eq!(gfxasm(&["link", "file", "--open", url.trim()], "").0, 2);
}

#[test]
fn code_too_large_to_compare_is_refused() {
    let done = run("compare --format json", "s_nop 0\n.zero 268435452");
    assert!(done.err.contains("too large to compare") && done.out.len() < 2000, "{}", done.err);
}

#[test]
fn a_link_keeps_the_importer_off() {
    let link = run("link --input asm", "shader main\ns_endpgm").out;
    assert!(run("link --open -", link).err.contains("gfxasm compare --input asm"));
    assert_eq!(
        ["compare", "compare --input asm"].map(|call| run(call, "shader main\ns_endpgm").status),
        [0, 1]
    );
}
