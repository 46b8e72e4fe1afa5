//! From text and from files to an executable.

use gfxasm_import::{Build, ObjectKind, assemble_with, code_objects};

use super::*;

/// It calls a function in another section, which follows a pointer in `.data` to a table in `.rodata`.
fn linked_program() -> String {
    let address = |of: &str| {
        format!("s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, {of}@rel32@lo+4\ns_addc_u32 s5, s5, {of}@rel32@hi+12")
    };
    kernel("k", "", &format!("{}\ns_swappc_b64 s[30:31], s[4:5]", address("look_up")))
        + &format!(
            ".section .text.look_up,\"ax\",@progbits\n.p2align 2\nlook_up: {}\ns_load_dwordx2 s[6:7], s[4:5], 0\n\
             s_load_dword s8, s[6:7], 0\ns_setpc_b64 s[30:31]\n\
             .rodata\ntable: .long 11, 22\n.data\n.p2align 3\npointer: .quad table + 4\n",
            address("pointer")
        )
}

#[test]
fn calls_tables_and_pointers_work_from_text_and_from_either_kind_of_object() {
    let (source, options) = (linked_program(), Options::for_target(Target::parse("gfx900").unwrap()));
    let of_file = |kind| {
        let mut build = Build::default();
        build.object = Some(kind);
        let assembly = assemble_with(&source, &options, &build);
        Executable::from_object(&code_objects(assembly.object().unwrap()).next().unwrap().unwrap()).unwrap()
    };
    for executable in
        [executable("gfx900", &source), of_file(ObjectKind::Relocatable), of_file(ObjectKind::Shared)]
    {
        let mut machine = Machine::new(executable, &Launch::default()).unwrap();
        machine.run().unwrap();
        assert_eq!(scalar(&machine, "s8"), 22);
    }
}

#[test]
fn a_function_in_another_section_keeps_its_lines() {
    let source = linked_program();
    let mut machine = start("gfx900", &source, "");
    (0..4).for_each(|_| _ = machine.step());
    assert_eq!(line(&machine), source.lines().position(|line| line.starts_with("look_up:")));
    assert_eq!(&source[machine.location().unwrap().span.unwrap().range()], "s_getpc_b64 s[4:5]");
}

#[test]
fn a_global_label_needs_no_visibility() {
    assert_eq!(scalar(&ran("gfx900", ".globl on\ns_branch on\ns_endpgm\non: s_mov_b32 s0, 3", ""), "s0"), 3);
}

#[test]
fn hex_and_listings_run_with_their_lines() {
    for source in [
        "be800083\nbe810084",
        "s_mov_b32 s0, 3 // 000000000000: BE800083\ns_mov_b32 s1, 4 // 000000000004: BE810084",
    ] {
        let mut machine = start("gfx900", source, "");
        machine.step();
        assert_eq!((scalars(&machine, 0..2), line(&machine)), (vec![3, 0], Some(1)), "{source}");
    }
}

#[test]
fn an_executable_survives_being_serialised() {
    let text = serde_json::to_string(&executable("gfx900", &linked_program())).unwrap();
    let mut machine =
        Machine::new(serde_json::from_str(&text).unwrap(), &serde_json::from_str("{}").unwrap()).unwrap();
    machine.run().unwrap();
    assert_eq!(scalar(&machine, "s8"), 22);
}

#[test]
fn one_of_several_kernels_must_be_named() {
    let source = kernel("one", "", "s_mov_b32 s9, 1") + &kernel("_Z3twoPf", "", "s_mov_b32 s9, 2");
    assert_eq!(refusal("gfx900", &source, "").message, "choose one of the kernels `one`, `_Z3twoPf`");
    assert!(refusal("gfx900", &source, "kernel three").message.starts_with("there is no kernel `three`"));
    assert_eq!(scalar(&ran("gfx900", &source, "kernel two"), "s9"), 2);
}

#[test]
fn what_cannot_be_linked_or_has_no_code_is_refused() {
    let options = Options::for_target(Target::parse("gfx900").unwrap());
    let first_error = |source: &str| Executable::from_text(source, &options).unwrap_err().remove(0).message;
    assert_eq!(first_error("s_add_u32 s0, s0, absent@rel32@lo"), "`absent` is not defined");
    assert!(first_error("s_add_u32 s0, s0, absent@gotpcrel32@lo").contains("needs `absent`"));
    // It must not pass for a snippet.
    assert!(first_error(&kernel("k", "ieee_mode 2", "")).contains("ieee_mode"));
    assert_eq!(refusal("gfx900", "; nothing", "").message, "there is no code to run");
}
