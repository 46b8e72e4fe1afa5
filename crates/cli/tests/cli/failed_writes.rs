//! A closed pipe or a full disk, under each stream of each subcommand.

use crate::*;

/// Each succeeds with its `input`.
const CALLS: [&str; 31] = [
    "asm",
    "asm --format hex",
    "asm --format bin",
    "asm --format c",
    "asm --format json",
    "asm --each-line",
    "disasm --input bin",
    "disasm --input bin --format asm",
    "disasm --input bin --format json",
    "info",
    "info --format json",
    "run",
    "run --trace",
    "run --trace --format json",
    "vectors v_mov_b32",
    "check",
    "check --format json",
    "compare",
    "compare --format markdown",
    "compare --format json",
    "explain -",
    "link",
    "grade - tests/answers",
    "grade - tests/answers --format json",
    "ref s_nop",
    "diff gfx900 gfx906",
    "tables",
    "targets",
    "completions bash",
    "help",
    "--version",
];

/// The source names no processor, so a note goes to standard error.
fn input(call: &str) -> Vec<u8> {
    match call.split(' ').next() {
        Some("info") => fixture("plain.bundle"),
        Some("grade") => grading::LINK.into(),
        _ => b"v_mov_b32 v0, v1\n".to_vec(),
    }
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[cfg(target_os = "linux")]
fn full_disk() -> Stdio {
    std::fs::File::options().write(true).open("/dev/full").unwrap().into()
}

#[test]
fn the_calls_cover_every_subcommand() {
    let help = run("help", "").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut listed: Vec<_> =
        listed.map_while(|line| line.split_whitespace().next()).chain(["--version"]).collect();
    let mut called: Vec<_> = CALLS.iter().filter_map(|call| call.split(' ').next()).collect();
    called.dedup();
    listed.sort();
    called.sort();
    assert_eq!(listed, called);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for call in CALLS {
        let run = run_into(call.split(' '), input(call), closed_pipe(), Stdio::piped());
        assert!(run.status == 0 && !run.err.contains("error"), "{call}: {run:?}");
    }
    let long =
        run_into(["asm", "-t", "gfx900"], ".rept 100000\ns_nop 0\n.endr", closed_pipe(), Stdio::piped());
    assert_eq!((long.status, &*long.err), (0, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    for call in CALLS {
        let redirected = run_into(call.split(' '), input(call), full_disk(), Stdio::piped());
        let named = call.contains("asm").then(|| run(&format!("{call} -o /dev/full"), input(call)));
        for run in named.into_iter().chain([redirected]) {
            assert!(run.status == 1 && run.err.contains("cannot write"), "{call}: {run:?}");
        }
        assert_eq!(run_into(call.split(' '), input(call), full_disk(), full_disk()).status, 1, "{call}");
    }
}

#[test]
fn a_broken_standard_error_changes_nothing_else() {
    let streams = [
        closed_pipe,
        #[cfg(target_os = "linux")]
        full_disk,
    ];
    let failing = [("asm", "oops"), ("compare", "v_mov_b32 v0"), ("link --open x", ""), ("asm --oops", "")];
    let failing = failing.map(|(call, text)| (call, text.into()));
    for (call, input) in CALLS.map(|call| (call, input(call))).into_iter().chain(failing) {
        let with = |err| run_into(call.split(' '), &input, Stdio::piped(), err);
        let expected = with(Stdio::null());
        streams.iter().for_each(|broken| assert_eq!(with(broken()), expected, "{call}"));
    }
}
