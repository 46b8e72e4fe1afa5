//! `.include`, `.incbin` and symbols from outside.

use gfxasm_core::compare::{Memory, Settings};
use gfxasm_core::{Build, assemble_with};
use gfxasm_import::FileSet;

use crate::*;

fn set(files: &[(&str, &str)]) -> FileSet {
    FileSet::new(files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect())
}

fn with_files(source: &str, files: &[(&str, &str)]) -> Assembly {
    let (files, mut build) = (set(files), Build::default());
    let resolver = |name: &str| files.read(name);
    build.files = Some(&resolver);
    build.symbols = &[("N", 3)];
    assemble_with(source, &options("gfx900"), &build)
}

#[test]
fn files_give_text_and_bytes() {
    let files = [
        ("a.inc", "\u{feff}.include \"b.inc\"\r\nnap N\r\n"),
        ("b.inc", ".macro nap n\ns_sleep \\n\n.endm"),
        ("c", "abcdefg"),
    ];
    let assembly =
        with_files(".include \"a.inc\"\nnap 1\n.incbin \"c\", 1, 4\n.if 0\n.include \"no\"\n.endif", &files);
    assert_eq!(
        (hex(assembly.code()).as_str(), assembly.diagnostics()),
        ("bf8e0003 bf8e0001 65646362", &[][..])
    );
}

#[test]
fn a_file_sees_the_registers_that_were_used_before_it() {
    let files = [("count.inc", ".long .amdgcn.next_free_vgpr")];
    assert_eq!(
        hex(with_files("v_mov_b32 v4, 0\n.Include \"count.inc\"", &files).code()),
        "7e080280 00000005"
    );
}

#[test]
fn an_error_in_a_file_names_its_place_there() {
    let source = "s_nop 0\n.include \"a.inc\"";
    let assembly = with_files(source, &[("a.inc", "\n  v_mov_b32 v999, 0")]);
    let [error] = assembly.diagnostics() else { panic!("{:?}", assembly.diagnostics()) };
    assert_eq!(&source[error.span.range()], "\"a.inc\"");
    assert_has(error.help.as_ref().unwrap(), "a.inc:2:13");
    assert_has(&with_files(source, &[]).diagnostics()[0].message, "cannot read `a.inc`");
}

#[test]
fn a_circle_needs_a_guard() {
    let source = ".include \"a\"";
    let endless = with_files(source, &[("a", ".include \"b\""), ("b", ".include \"a\"\n.include \"a\"")]);
    assert!(endless.diagnostics().iter().any(|one| one.message.contains("includes itself without end")));
    let guarded = with_files(source, &[("a", ".ifndef A\nA = 1\n.include \"a\"\ns_endpgm\n.endif")]);
    assert_eq!((hex(guarded.code()).as_str(), guarded.has_errors()), ("bf810000", false));
}

#[test]
fn depth_has_a_limit() {
    let (resolver, mut build) =
        (|name: &str| Ok(format!(".include \"{name}x\"").into_bytes()), Build::default());
    build.files = Some(&resolver);
    assert_has(
        &assemble_with(".include \"x\"", &options("gfx900"), &build).diagnostics()[0].message,
        "too deeply",
    );
}

#[test]
fn the_main_file_is_the_one_that_no_other_names() {
    let (none, main) = (FileSet::default(), ".include \"inc/a\"\nx: .incbin \"b\"");
    assert_eq!(set(&[("notes", ""), ("a", ""), ("k.s", main), ("b", "")]).main("", &none), Some(2));
    assert_eq!(set(&[("a", ""), ("b", "")]).main(main, &none), None);
    assert_eq!(set(&[("c", "")]).main(main, &set(&[("a", ".include \"c\"")])), None);
    assert_eq!(set(&[("a", ".include \"b\""), ("b", ".include \"a\"")]).main("", &none), Some(0));
}

#[test]
fn a_comparison_carries_included_instructions_to_each_column() {
    let mut memory = Memory::default();
    memory.files =
        set(&[("a", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\nhere: v_fma_f32 v1, -v1, s2, 1.0\nbad")]);
    let comparison = memory.compare(".include \"a\"", &Settings::default());
    assert_eq!(comparison.detection().target.name(), "gfx900");
    assert_eq!((comparison.row(0).text, comparison.row(0).label), ("v_fma_f32 v1, -v1, s2, 1.0", "here:"));
    assert_eq!(comparison.cell(0, 0).hex(), "d2960001 23c80501");
    assert_eq!(comparison.diagnostics().len(), 1);
}
