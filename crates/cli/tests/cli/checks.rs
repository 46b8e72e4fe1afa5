//! `gfxasm check`, and `gfxasm compare --with`.

use crate::*;

const LOOP: &str = "\
sum:
  v_mov_b32 v35, 0
again:
  ds_read_b32 v1, v0
  v_add_f32 v35, v35, v1
  s_cbranch_scc0 again
  s_endpgm
";

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn check_fails_on_a_warning_that_asm_passes_over() {
    let checked = run("check --target gfx900", LOOP);
    assert_eq!(checked.status, 1);
    assert!(
        checked.err.contains("v1 is read while `ds_read_b32` on line 4 may still be loading it"),
        "{}",
        checked.err
    );
    assert_eq!(
        checked.out,
        "\
sum: lines 1 to 7
  code       5 instructions, 24 B, 36 VGPRs
  mix        2 vector ALU, 1 LDS, 1 branch, 1 control
  occupancy  7 of 10 waves; 4 fewer VGPRs would give 8 waves
  loop again: lines 4 to 6
    code       3 instructions, 16 B, 36 VGPRs
    mix        1 vector ALU, 1 LDS, 1 branch

"
    );
    let assembled = run("asm --target gfx900", LOOP);
    assert_eq!((assembled.status, &*assembled.err), (0, ""));
    assert_eq!(run("check --target gfx900", LOOP.replace("  v_add", "s_waitcnt 0\nv_add")).status, 0);
}

#[test]
fn check_writes_json() {
    let document = json(&run("check --target gfx900 --format json", LOOP).out);
    let (warning, function) = (&document["diagnostics"][0], &document["functions"][0]);
    assert_eq!((&warning["kind"], &warning["line"]), (&"wait".into(), &5.into()));
    let figures = r#""size":24,"instructions":5,"sgprs":0,"vgprs":36,"agprs":0"#;
    let inner = r#""first_line":4,"last_line":6,"size":16,"instructions":3,"sgprs":0,"vgprs":36,"agprs":0"#;
    let expected = format!(
        r#"{{"name":"sum","first_line":1,"last_line":7,{figures},"mix":{{"vector_alu":2,"lds":1,"branch":1,"control":1}},
        "declared":null,"occupancy":7,"most_waves":10,"limits":["vgprs"],"advice":"4 fewer VGPRs would give 8 waves",
        "loops":[{{"label":"again","depth":1,{inner},"mix":{{"vector_alu":1,"lds":1,"branch":1}}}}]}}"#
    );
    assert_eq!(*function, json(&expected));
}

#[test]
fn a_code_object_is_checked_with_its_descriptors() {
    let document = json(&run("check --format json", fixture("kernels.co")).out);
    let info = json(&run("info --format json", fixture("kernels.co")).out);
    let kernels = document["functions"].as_array().unwrap().iter().filter(|one| !one["declared"].is_null());
    let names =
        |all: Vec<&serde_json::Value>| all.iter().map(|one| one["name"].to_string()).collect::<Vec<_>>();
    assert_eq!(
        names(kernels.collect()),
        names(info["objects"][0]["kernels"].as_array().unwrap().iter().collect())
    );
}

#[test]
fn a_column_marks_the_wait_state_that_it_lacks() {
    let source = "v_mov_b32 v0, 1\nv_mov_b32_dpp v1, v0 row_shr:1\n";
    let document = json(&run("compare --from gfx1030 --targets gfx900,gfx1100 --format json", source).out);
    let cells = &document["rows"][1]["cells"];
    assert_eq!((&cells[0]["note"], &cells[0]["warning"]), (&"needs s_nop 1 first".into(), &true.into()));
    assert_eq!(cells[1]["warning"], false);
}

#[test]
fn two_programs_are_compared() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("new.s");
    std::fs::write(&other, LOOP.replace("v35", "v2").replace("  v_add", "  s_waitcnt lgkmcnt(0)\n  v_add"))
        .unwrap();
    let compare = |format| {
        let arguments =
            ["compare", "--from", "gfx900", "--with", other.to_str().unwrap(), "--format", format];
        run_into(arguments, LOOP, Stdio::piped(), Stdio::piped())
    };
    let listing = compare("listing");
    assert_eq!((listing.status, &*listing.err), (0, ""));
    for line in [
        "sum: 1 added",
        "  VGPRs                         36 -> 3       (-33)",
        "  occupancy                      7 -> 10      (+3)",
        "       4      4  ds_read_b32 v1, v0",
        "+             5  s_waitcnt lgkmcnt(0)",
    ] {
        assert!(listing.out.lines().any(|one| one == line), "{line}\n{}", listing.out);
    }
    let changes = &json(&compare("json").out)["functions"][0]["changes"];
    assert_eq!(
        *changes,
        json(r#"[{"kind":"added","before":null,"after":{"line":5,"text":"s_waitcnt lgkmcnt(0)"}}]"#)
    );
    assert!(compare("markdown").out.contains("| occupancy | 7 | 10 |"));
}
