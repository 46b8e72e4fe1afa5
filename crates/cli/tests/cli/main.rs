//! The command, run as a process.

mod asm_and_disasm;
mod checks;
mod code_objects;
mod compare;
mod completions;
mod failed_writes;
mod grading;
mod reference;
mod release_0_1;
mod running;

use std::io::Write;
use std::process::{Command, Stdio};

#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    bytes: Vec<u8>,
    out: String,
    err: String,
}

/// The arguments have one blank between each two.
fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    run_into(arguments.split(' '), input, Stdio::piped(), Stdio::piped())
}

fn run_into<'a>(
    arguments: impl IntoIterator<Item = &'a str>,
    input: impl AsRef<[u8]>,
    out: Stdio,
    err: Stdio,
) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gfxasm"));
    let command = command.args(arguments).env("NO_COLOR", "1").stdin(Stdio::piped());
    let mut child = command.stdout(out).stderr(err).spawn().unwrap();
    // Not every call reads.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let (out, err) = (text(&output.stdout), text(&output.stderr));
    Run { status: output.status.code().expect("no signal ended it"), bytes: output.stdout, out, err }
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../core/tests/input/objects/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_help_says_what_the_program_is() {
    assert!(run("--help", "").out.starts_with("Assembles and decodes AMD GPU machine code"));
}
