//! Code objects in and out.

use std::fs;

use crate::*;

#[test]
fn info_lists_targets_and_kernels() {
    let listed = run("info --target gfx900 --symbol fill", fixture("zstd.bundle"));
    assert_eq!(
        listed.out,
        "code object 2: gfx900:xnack-, version 5, linked, 3800 bytes, 1 kernel
  fill(float*, int)
    symbol _Z4fillPfi
    wave64, 5 VGPRs, 38 SGPRs, 256 bytes of LDS, 0 of scratch, 12 of arguments
    at 0: 8 bytes, global_buffer, float*, out
    at 8: 4 bytes, by_value
"
    );
    let json: serde_json::Value =
        serde_json::from_str(&run("info --format json", fixture("plain.bundle")).out).unwrap();
    assert_eq!(json["objects"][0]["target"], "gfx1030");
    assert_eq!(json["objects"][1]["kernels"][0]["demangled_name"], "fill(float*, int)");
    assert_eq!(run("info", "s_endpgm").status, 1);
}

#[test]
fn a_target_or_a_symbol_chooses_the_object() {
    let (bundle, alone) = (fixture("plain.bundle"), run("disasm", fixture("kernels.co")).out);
    assert_eq!(run("disasm --target gfx900", &bundle).out, alone);
    assert_eq!(run("disasm --object 2", &bundle).out, alone);
    assert!(run("disasm", &bundle).err.contains("the first of 2"));
    let one = run("disasm --symbol idle", &bundle).out;
    assert!(one.contains("s_sleep 7") && !one.contains("s_getpc"), "{one}");
    for flags in ["--target gfx906", "--target gfx900:xnack+"] {
        let refused = run(&format!("disasm {flags}"), &bundle);
        assert!(
            refused.status == 1 && refused.err.contains("only for gfx1030, gfx900:xnack-"),
            "{refused:?}"
        );
    }
}

#[test]
fn a_shipped_object_is_read_changed_and_saved() {
    let source = run("disasm --format source --target gfx900", fixture("zlib.bundle")).out;
    let saved = run("asm --format hsaco", source.replace("s_sleep 7", "s_sleep 9"));
    assert_eq!((saved.status, saved.err.as_str()), (0, ""));
    assert_eq!(run("disasm --format source", saved.bytes).out, source.replace("s_sleep 7", "s_sleep 9"));
}

#[test]
fn files_are_found_in_the_given_folders_and_beside_the_source() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::create_dir(path("inc")).unwrap();
    for (name, text) in [
        ("k.s", ".include \"a.inc\"\n.include \"b.inc\""),
        ("a.inc", "s_nop N"),
        ("inc/b.inc", "s_endpgm"),
        ("out", "old"),
    ] {
        fs::write(path(name), text).unwrap();
    }
    let call = |flags: &[&str]| {
        let source = path("k.s");
        run_into(
            ["asm", "-t", "gfx900", "--defsym", "N=0x3", &source].iter().chain(flags).copied(),
            "",
            Stdio::piped(),
            Stdio::piped(),
        )
    };
    assert_eq!(call(&["-f", "hex", "-I", &path("inc")]).out, "bf800003\nbf810000\n");
    let failed = call(&["-f", "obj", "-o", &path("out")]);
    assert!(failed.status == 1 && failed.err.contains("cannot read `b.inc`"), "{failed:?}");
    assert_eq!(fs::read_to_string(path("out")).unwrap(), "old");
}
