//! Calls with every flag and format of release 0.1.0, and what that release printed.
//! They are frozen: a change that needs an edit of calls.txt breaks other people's scripts.
//!
//! A call is `$ ARGUMENTS [< INPUT]`, then its status, then its standard output. An output that ends
//! in `...` is only the start, and `--format bin` is shown in hex. json_version_1.txt covers `tables`.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

/// Members whose text is for people, and may be reworded.
const WORDING: [&str; 6] = ["reason", "message", "help", "summary", "pseudocode", "caveats"];

/// Lists that gain entries with each new processor.
const GROWING: [&str; 4] = [".processors", ".forms", ".mnemonics", ".notes"];

#[test]
fn calls_give_what_they_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/release_0_1");
    let calls = Vec::from_iter(include_str!("calls.txt").split("$ ").skip(1));
    assert_eq!(calls.len(), 36);
    for entry in calls {
        let [call, status, expected] = entry.splitn(3, '\n').collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        let (arguments, input) = match call.split_once(" < ") {
            Some((arguments, name)) => (arguments, File::open(folder.join(name)).unwrap().into()),
            None => (call, Stdio::null()),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_gfxasm"));
        let output = command.args(arguments.split(' ')).current_dir(&folder).stdin(input).output().unwrap();
        assert_eq!(format!("status {}", output.status.code().unwrap()), status, "{call}");

        let printed = if call.ends_with("--format bin") {
            output.stdout.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n"
        } else {
            without_later_readings(&String::from_utf8(output.stdout).unwrap())
        };
        if call.ends_with(" json") {
            let [now, then] = [&printed, expected].map(|text| serde_json::from_str(text).unwrap());
            assert_extends(&now, &then, call);
        } else if let Some(start) = expected.strip_suffix("...\n") {
            assert!(printed.starts_with(start), "{call} printed {printed}");
        } else {
            assert_eq!(printed, expected, "{call}");
        }
    }
}

/// An object may have gained members, and some lists entries at their end.
fn assert_extends(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (name, then) in then {
                let path = format!("{path}.{name}");
                let now = now.get(name).unwrap_or_else(|| panic!("{path} is gone"));
                if WORDING.contains(&name.as_str()) {
                    assert_eq!(std::mem::discriminant(now), std::mem::discriminant(then), "{path}");
                } else {
                    assert_extends(now, then, &path);
                }
            }
        }
        (Value::Array(now), Value::Array(then))
            if now.len() == then.len()
                || now.len() > then.len() && GROWING.iter().any(|name| path.ends_with(name)) =>
        {
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_extends(now, then, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

/// A remark on odd words says what they are on each other processor, and there are more of those now.
fn without_later_readings(printed: &str) -> String {
    let mut rest = printed;
    let mut kept = String::new();
    while let Some(start) = rest.find("; valid as ") {
        let clause = rest[start + 1..].split([';', '"', '\n']).next().unwrap().trim_end();
        let is_later = clause.contains(" on GFX11") || clause.contains(" on GFX12");
        let end = start + 1 + clause.len();
        kept += &rest[..if is_later { start } else { end }];
        rest = &rest[end..];
    }
    kept + rest
}
