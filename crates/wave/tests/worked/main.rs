//! Runs the cases in `cases/`, whose results a model worked out from AMD's manuals. `case.rs` has their notation.

mod case;
mod explained;
mod state;

use std::collections::BTreeSet;
use std::fs;

use gfxasm_isa::OPERATIONS;
use gfxasm_wave::why_not;

use self::case::Case;
use self::state::State;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/worked/cases");
const CHECKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../isa/data/descriptions/checks.txt");

/// Adds the operations that ran to `names`.
fn differences(case: &Case, names: &mut BTreeSet<&'static str>) -> Result<Vec<String>, String> {
    let mut state = State::new(case.target);
    case.inputs.iter().try_for_each(|word| state.apply(word))?;
    let mut wanted = state.clone();
    case.results.iter().try_for_each(|word| wanted.apply(word))?;
    names.extend(state.run(&case.program)?.iter().map(|operation| operation.name));
    Ok(state.differences(&wanted))
}

#[test]
fn the_cases_give_their_worked_values_and_their_operations_are_listed() {
    let mut paths = Vec::from_iter(fs::read_dir(CASES).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let (mut names, mut failures) = (BTreeSet::new(), Vec::new());
    for path in paths {
        for case in case::read(&fs::read_to_string(&path).unwrap()) {
            let found = differences(&case, &mut names).unwrap_or_else(|mistake| vec![mistake]);
            if !found.is_empty() {
                let (file, first) = (path.file_name().unwrap().display(), &found[..found.len().min(4)]);
                let Case { line, target, program, .. } = case;
                failures.push(format!("{file}:{line}: {target} {program}: {}", first.join("; ")));
            }
        }
    }
    assert!(failures.is_empty(), "{} cases fail:\n{}", failures.len(), failures.join("\n"));

    // That list is the file's last.
    let old = fs::read_to_string(CHECKS).unwrap();
    let (before, rest) = old.split_once("\ncheck worked ").unwrap();
    let options = textwrap::Options::new(118).initial_indent("  ").subsequent_indent("  ");
    let list = textwrap::fill(&Vec::from_iter(names).join(" "), options);
    let new = format!("{before}\ncheck worked {}\n{list}\n", rest.lines().next().unwrap());
    expect_test::expect_file![CHECKS].assert_eq(&new);
}

#[test]
fn every_operation_that_runs_has_had_a_check() {
    let unchecked = OPERATIONS.iter().filter(|one| why_not(one).is_none() && one.description().checks == 0);
    assert_eq!(Vec::from_iter(unchecked.map(|operation| operation.name)), [""; 0]);
}

#[test]
fn a_wrong_result_and_a_change_that_is_not_listed_both_fail() {
    let text = "on gfx900\ngiven s1=5 s2=7\ns_sub_u32 s0, s1, s2 | | s0=2";
    assert_eq!(
        differences(&case::read(text)[0], &mut BTreeSet::new()).unwrap(),
        ["s0 is fffffffe, not 2", "scc is 1, not 0"]
    );
}
