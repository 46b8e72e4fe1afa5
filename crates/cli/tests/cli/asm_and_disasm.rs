use std::path::Path;

use crate::*;

const SOURCE: &str = "again: v_fma_f32 v1, -v1, s2, 1.0 ; twice\ns_branch again\n";
const CODE: [u8; 12] = [0x01, 0x00, 0xcb, 0xd1, 0x01, 0x05, 0xc8, 0x23, 0xfd, 0xff, 0x82, 0xbf];

#[test]
fn asm_writes_each_format() {
    let asm = |format| run(&format!("asm --target VEGA10 --format {format}"), SOURCE);
    assert_eq!(
        asm("listing").out,
        "again:\n000000: d1cb0001 23c80501  v_fma_f32 v1, -v1, s2, 1.0\n000008: bf82fffd           s_branch again\n"
    );
    assert_eq!(asm("hex").out, "d1cb0001 23c80501\nbf82fffd\n");
    assert_eq!(asm("bin").bytes, CODE);
    assert!(asm("c").out.contains("    0xd1cb0001, 0x23c80501, // v_fma_f32 v1, -v1, s2, 1.0\n"));
    let json: serde_json::Value = serde_json::from_str(&asm("json").out).unwrap();
    assert_eq!([&json["target"], &json["rows"][2]["hex"]], ["gfx900", "bf82fffd"]);
    assert_eq!((asm("hex").status, asm("hex").err), (0, String::new()));
}

#[test]
fn the_listing_shows_skipped_lines_and_macro_calls() {
    let listing = run("asm -t gfx900", ".type k,@function\n.macro m\ns_nop 0\n.endm\nm").out;
    assert_eq!(listing, "; skipped: .type k,@function\n; m\n000000: bf800000           s_nop 0\n");
}

#[test]
fn disasm_writes_each_format() {
    let disasm = |format| run(&format!("disasm --target gfx900 --format {format}"), CODE);
    assert!(disasm("listing").out.ends_with("000008: bf82fffd           s_branch .L0000\n"));
    assert_eq!(run("asm --format bin", disasm("asm").out).bytes, CODE);
    let json: serde_json::Value = serde_json::from_str(&disasm("json").out).unwrap();
    assert_eq!([&json["items"][0]["kind"], &json["items"][2]["text"]], ["label", "s_branch .L0000"]);
}

#[test]
fn the_input_form_and_byte_order_can_be_stated() {
    assert!(run("disasm -t gfx900", "bf810000").out.contains("s_endpgm"));
    assert!(run("disasm -t gfx900 --input bin", "bf810000").out.contains("31386662"));
    assert!(run("disasm -t gfx900 --byte-order little", "bf810000").out.contains("000081bf"));
}

#[test]
fn a_guess_is_explained_on_standard_error() {
    let guessed = run("asm --format hex", "v_add_nc_u32 v0, v1, v2");
    assert_eq!(guessed.out, "4a000501\n");
    assert!(guessed.err.contains("gfx1030") && guessed.err.contains("--target"), "{}", guessed.err);
}

#[test]
fn each_line_answers_every_line() {
    let asm = run("asm -t gfx900 --each-line", "s_endpgm\n\nS_MOV_B64 S[0:1], 0\ns_nop 1");
    let answers: Vec<_> = asm.out.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!((answers, asm.status), (vec!["bf810000", "", "error:", "bf800001"], 1));
    let disasm = run("disasm -t gfx900 --each-line", "bf82fffd\nd1cb0001 23c80501 ; note\n");
    assert_eq!((&*disasm.out, disasm.status), ("s_branch 65533\nv_fma_f32 v1, -v1, s2, 1.0\n", 0));
}

#[test]
fn errors_are_snippets_with_their_fix() {
    let failed = run("asm -t gfx1010", "s_nop 0\n/* é */ v_addc_co_u32 v3, vcc, 0, v3, vcc\n");
    assert_eq!((failed.status, &*failed.out), (1, ""));
    for part in ["<stdin>:2:9", "^^^^^^^^^^^^^", "help: use v_add_co_ci_u32"] {
        assert!(failed.err.contains(part), "{}", failed.err);
    }
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    assert!(run("asm -t gfx900", "oops\n".repeat(500)).err.contains("500 errors in all"));
    assert!(run("asm -t gfx900", format!(".long {}", "(".repeat(200_000))).err.len() < 4000);
}

#[test]
fn a_wrong_call_has_status_2() {
    for (arguments, message) in [
        ("asm --target gfx1250", "not supported"),
        ("asm --target gfx900 --wave 32", "no wave32"),
        ("asm --format pdf", "possible values"),
        ("disasm no-such-file", "cannot read no-such-file"),
    ] {
        let failed = run(arguments, "");
        assert!(failed.status == 2 && failed.err.contains(message), "{arguments}: {}", failed.err);
    }
}

#[test]
fn unreadable_input_has_status_1() {
    for (arguments, input) in [("asm", &CODE[..]), ("disasm", b"\x7fELF\x02"), ("disasm", b"bf81000g")] {
        let failed = run(arguments, input);
        assert!(failed.status == 1 && failed.err.starts_with("error"), "{}", failed.err);
    }
}

#[test]
fn a_failed_run_leaves_the_output_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let asm = |source: &str, flag| {
        let arguments = ["asm", "-t", "gfx900", flag, "-o", path.to_str().unwrap()];
        run_into(arguments, source, Stdio::null(), Stdio::null()).status
    };
    assert_eq!(asm(SOURCE, "--format=bin"), 0);
    assert_eq!(["--format=bin", "--format=json", "--each-line"].map(|flag| asm("oops", flag)), [1; 3]);
    assert_eq!(std::fs::read(&path).unwrap(), CODE);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_code_object_needs_no_flags() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/tests/input/objects");
    let read = |name| std::fs::read(folder.join(name)).unwrap();
    let text = run("disasm --format asm", read("gfx1030.co"));
    assert_eq!((run("asm --format bin", &text.out).bytes, &*text.err), (read("gfx1030.co.text"), ""));
}

#[test]
fn targets_lists_every_processor() {
    let table = run("targets", "").out;
    assert_eq!(table.lines().count(), 1 + gfxasm_core::Target::all().count());
    assert!(run("targets --generic", "").out.contains("\ngfx11-generic "));
    assert!(table.lines().any(|line| line.starts_with("gfx803") && line.contains("polaris10")));
}

#[cfg(unix)]
#[test]
fn links_and_open_descriptors_are_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [log, link, goal] = ["log", "link", "goal"].map(|name| folder.path().join(name));
    let call = |out| ["asm", "--target", "gfx900", "--format", "hex", "-o", out];
    std::fs::write(&log, "before\n").unwrap();
    let appending = std::fs::File::options().append(true).open(&log).unwrap();
    run_into(call("/dev/stdout"), "s_endpgm", appending.into(), Stdio::piped());
    assert_eq!(std::fs::read_to_string(&log).unwrap(), "before\nbf810000\n");

    std::os::unix::fs::symlink("goal", &link).unwrap();
    run_into(call(link.to_str().unwrap()), "s_endpgm", Stdio::piped(), Stdio::piped());
    assert!(link.is_symlink());
    assert_eq!(std::fs::read_to_string(&goal).unwrap(), "bf810000\n");
}

#[test]
fn input_asm_turns_the_importer_off() {
    let listing = "shader main\ns_endpgm\nend";
    assert_eq!(run("asm --target gfx900 --format hex", listing).out, "bf810000\n");
    assert_eq!(run("asm --target gfx900 --format hex --input asm", listing).status, 1);
}

#[test]
fn a_chosen_processor_wins_over_that_of_a_code_object_with_a_note() {
    let done = run("disasm --target gfx1030", include_bytes!("../../../core/tests/input/objects/gfx1250.o"));
    assert_eq!(done.status, 0);
    assert!(done.err.contains("is for gfx1250, but is decoded for gfx1030"), "{}", done.err);
}
