//! `run` and `vectors`.

use std::fs;

use gfxasm_codec::target_instruction::TargetInstruction;
use gfxasm_core::{Executable, FaultKind, Launch, Machine, WarningKind};
use gfxasm_emulator::vectors::default_inputs;
use gfxasm_isa::Flow;
use gfxasm_views::reference::{Block, Filters, page, search};
use serde_json::{Value, json};

use super::run;

/// It adds its last argument to each dword of the first, into the second.
const KERNEL: &str = r#".amdgcn_target "amdgcn-amd-amdhsa--gfx900"
add:
    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dword s8, s[0:1], 16
    v_lshl_add_u32 v0, s2, 6, v0
    v_lshlrev_b32 v0, 2, v0
    global_load_dword v1, v0, s[4:5]
    v_add_u32 v1, s8, v1
    global_store_dword v0, v1, s[6:7]
    s_endpgm
.rodata
.p2align 6
.amdhsa_kernel add
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 9
.end_amdhsa_kernel
"#;

fn bytes(numbers: std::ops::Range<u32>) -> Vec<u8> {
    numbers.flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_kernel_runs_from_text_and_from_objects() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["in", "out"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&input, bytes(0..200)).unwrap();
    let [object, linked] =
        ["obj", "hsaco"].map(|format| run(&format!("asm --format {format}"), KERNEL).bytes);
    for (program, more) in [KERNEL.as_bytes(), &object, &linked].into_iter().zip(1..) {
        let done = run(
            &format!("run --grid 200 --arg @{input} --arg zeros:800 --arg u32:{more} --save 1={output}"),
            program,
        );
        assert_eq!((done.status, &*done.err), (0, ""));
        assert!(
            done.out.starts_with("Ran `add` on gfx900 in wave64: 4 groups, 32 instructions.\n"),
            "{}",
            done.out
        );
        assert_eq!(fs::read(&output).unwrap(), bytes(more..200 + more));
    }
}

#[test]
fn a_buffer_on_standard_output_is_all_that_is_there() {
    assert_eq!(
        run("run --grid 3 --arg u32[3]:0,1,... --arg zeros:12 --arg -1 --save 1=-", KERNEL).bytes[4..],
        bytes(0..2)
    );
}

#[test]
fn a_failed_run_shows_its_line_and_touches_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out").display().to_string();
    fs::write(&path, "old").unwrap();
    let call = |size, more: &str| {
        format!("run --grid 200 --arg zeros:800 --arg zeros:{size} --arg 1 --save 1={path}{more}")
    };
    let done = run(&call(532, ""), KERNEL);
    assert_eq!((done.status, &*done.out), (1, ""));
    assert!(done.err.starts_with("error: group (2, 0, 0), wave 0, lane 5: "), "{}", done.err);
    assert!(done.err.contains("9 |     global_store_dword"), "{}", done.err);
    let of_object = run(&call(532, ""), run("asm --format obj", KERNEL).bytes).err;
    assert!(of_object.contains("`global_store_dword v0, v1, s[6:7]`: group (2, 0, 0)"), "{of_object}");
    assert_eq!(run(&call(800, &format!(" --save 0={path}/no/folder")), KERNEL).status, 1);
    assert_eq!(run(&call(800, " --save 2=unused"), KERNEL).status, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
}

#[test]
fn a_snippet_prints_what_it_has_changed() {
    let source = "s_add_i32 s1, s0, -9\nv_mul_f32 v2, 2.0, v1\nv_rcp_f32 v3, 4.0\nv_cvt_f64_i32 v[4:5], s1";
    let done = run("run -t gfx1030 --set s0=2 --set v1=f32:0,0.25,...", source);
    let wanted = "\
Ran the snippet on gfx1030 in wave32: 1 group, 4 instructions.
s1 = 0xfffffff9 (i32 -7)
scc = 0
v2 as f32, by lane
   0:  0.0  0.5  1.0  1.5  2.0  2.5  3.0  3.5
   8:  4.0  4.5  5.0  5.5  6.0  6.5  7.0  7.5
  16:  8.0  8.5  9.0  9.5 10.0 10.5 11.0 11.5
  24: 12.0 12.5 13.0 13.5 14.0 14.5 15.0 15.5
v3 = 0x3e800000 (f32 0.25) in every lane, approximate
v4, v5 = 0xc01c000000000000 (f64 -7.0) in every lane
";
    assert_eq!((done.status, &*done.out), (0, wanted));
    assert!(
        done.err.starts_with("note: hardware only approximates") && done.err.contains("3 | v_rcp_f32"),
        "{}",
        done.err
    );
}

#[test]
fn an_unwritten_register_is_a_warning_and_an_export_shows_its_values() {
    let done = run("run -t gfx900 --set v0=1.5", "exp pos0 v0, v9, off, off done");
    assert!(
        done.status == 0 && done.err.starts_with("warning: this reads v9, which nothing has written"),
        "{}",
        done.err
    );
    assert!(
        done.out.contains("export to pos0 at line 1, group (0, 0, 0), wave 0\n  v0 = 0x3fc00000 (f32 1.5)"),
        "{}",
        done.out
    );
}

#[test]
fn a_long_run_of_one_value_is_said_once() {
    let out = run("run -t gfx900", "v_min_u32 v1, 3, v0").out;
    assert!(out.ends_with("v1 as u32, by lane\n   0: 0 1 2 3 3 3 3 3\n   8: 3 up to 63\n"), "{out}");
}

#[test]
fn a_trace_has_every_wave() {
    let done = run("run -t gfx900 --group 128 --trace", "v_readfirstlane_b32 s0, v0\ns_endpgm");
    let wave = |number: u32| {
        let value = 64 * number;
        format!(
            "group (0, 0, 0), wave {number}\n     1: v_readfirstlane_b32 s0, v0\n          s0 = {value:#010x} ({value})\n     2: s_endpgm\n"
        )
    };
    assert!(done.out.starts_with(&(wave(0) + &wave(1))), "{}", done.out);
}

#[test]
fn json_has_the_trace_the_registers_and_the_fault() {
    let done = run(
        "run -t gfx900 -f json --trace --max-steps 3 --set s[2:3]=u32[2]:5,6",
        "s_mov_b32 s0, 7\nagain: s_branch again",
    );
    let document: Value = serde_json::from_str(&done.out).unwrap();
    assert_eq!(
        (done.status, &document["version"], document["trace"].as_array().unwrap().len()),
        (1, &json!(1), 3)
    );
    assert_eq!(
        document["registers"],
        json!([{ "name": "s0", "values": [7], "type": "b32", "is_approximate": false }])
    );
    assert_eq!((&document["fault"]["kind"], &document["fault"]["line"]), (&json!("step-limit"), &json!(2)));
    assert_eq!(document["buffers"][0]["hex"], "00000005 00000006");
    assert!(done.err.contains("--max-steps raises the limit"));
}

#[test]
fn a_wrong_call_and_a_wrong_program_differ_in_status() {
    for (call, source, status, wanted) in [
        ("run --grid 4x4", KERNEL, 2, "such as 256 or 16,16"),
        ("run --arg zeros:99999999999", KERNEL, 2, "argument 0: this takes too much memory"),
        ("run --kernel other", KERNEL, 2, "only `add`"),
        ("run -t gfx900 --set q=1", "s_nop 0", 2, "--set `q=1`: gfx900 has no register `q`"),
        ("run -t gfx900", "s_nope 0", 1, "1 | s_nope 0"),
        ("vectors v_nope", "", 1, "v_nope"),
        ("vectors s_branch", "", 1, "the code around it"),
        ("vectors v_add_f32 --count 100001", "", 1, "limit is 100000"),
    ] {
        let done = run(call, source);
        assert!(
            done.status == status && done.out.is_empty() && done.err.contains(wanted),
            "{call}: {done:?}"
        );
    }
}

#[test]
fn vectors_say_what_they_are_of() {
    let done = run("vectors v_sub_f32 --target gfx1100 --count 40 --seed 3", "");
    let document: Value = serde_json::from_str(&done.out).unwrap();
    let head =
        ["version", "target", "instruction", "scope", "is_approximate"].map(|key| document[key].clone());
    assert_eq!(json!(head), json!([1, "gfx1100", "v_sub_f32_e32 v0, v1, v2", "lane", false]));
    let float = |hex: &Value| f32::from_bits(u32::from_str_radix(&hex.as_str().unwrap()[2..], 16).unwrap());
    let cases = document["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 40);
    for case in cases {
        let (wanted, found) =
            (float(&case["inputs"]["v1"]) - float(&case["inputs"]["v2"]), float(&case["results"]["v0"]));
        assert!(wanted.to_bits() == found.to_bits() || (wanted.is_nan() && found.is_nan()), "{case}");
    }
}

/// These are the inputs that an entry of the reference offers. It needs no process for each.
#[test]
fn every_example_that_goes_on_to_the_next_instruction_runs_on_its_default_inputs() {
    let (mut tried, mut failures) = (0, Vec::new());
    for hit in search("", Filters::default()).unwrap().iter().filter(|hit| hit.is_operation()) {
        for block in page(&hit.path(), None).unwrap().blocks {
            let Block::Trial(trial) = block else { continue };
            let instruction =
                TargetInstruction::decoded(&trial.words, trial.processor.parse().unwrap()).unwrap();
            if instruction.instruction.form.operation().flow != Flow::Next {
                continue;
            }
            let mut launch = Launch::default();
            launch.set = default_inputs(&instruction);
            let code = Vec::from_iter(trial.words.iter().flat_map(|word| word.to_le_bytes()));
            let mut machine = Machine::new(Executable::from_code(&code, instruction.target), &launch)
                .unwrap_or_else(|error| panic!("{}: {error}", trial.text));
            // No input helps where the example asks for what is not emulated.
            let fault = machine.run().err().filter(|fault| fault.kind != FaultKind::Unsupported);
            let fault = fault.map(|fault| fault.message);
            let unwritten =
                machine.warnings().into_iter().find(|warning| warning.kind == WarningKind::Unwritten);
            let problem = fault.or(unwritten.map(|warning| warning.message));
            failures
                .extend(problem.map(|problem| format!("{} with {:?}: {problem}", trial.text, launch.set)));
            tried += 1;
        }
    }
    assert!(tried > 1000 && failures.is_empty(), "of {tried}:\n{}", failures.join("\n"));
}
