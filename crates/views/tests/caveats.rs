//! Differences in behaviour: each shows where it applies, and nowhere else.

use gfxasm_isa::{CAVEATS, PROCESSORS};
use gfxasm_views::compare::{Comparison, Settings, Status};

/// A case is `FROM TO | LINE | WORDS`, or with a fourth part, the cell's warning.
const CASES: &str = include_str!("caveats.txt");

fn cases() -> impl Iterator<Item = Vec<&'static str>> {
    let lines = CASES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split(" | ").map(str::trim).collect())
}

fn compare(line: &str, from: &str, to: &str, literal: bool) -> Comparison {
    let mut settings = Settings::default();
    settings.source.target = Some(from.parse().unwrap());
    settings.columns = vec![to.parse().unwrap()];
    settings.literal = literal;
    Comparison::new(line, &settings)
}

#[test]
fn each_case_gives_its_caveat_or_lacks_it() {
    for case in cases() {
        let (from, to) = case[0].split_once(' ').unwrap();
        let comparison = compare(case[1], from, to.trim(), false);
        let cell = comparison.cell(0, 0);
        assert!(!matches!(cell.status, Status::Missing | Status::Error), "{case:?}: {cell:?}");
        match case[2].strip_prefix("not ") {
            Some(words) => assert!(!cell.detail.contains(words), "{case:?}: {}", cell.detail),
            None => assert_eq!(cell.detail.matches(case[2]).count(), 1, "{case:?}: {}", cell.detail),
        }
        assert_eq!(cell.warning, case.len() > 3, "{case:?}: {cell:?}");
        assert!(case.get(3).is_none_or(|note| cell.note.ends_with(note)), "{case:?}: {cell:?}");
    }
}

/// A test with a misspelt name would never pass, and its caveat never show.
#[test]
fn every_caveat_has_a_case() {
    let details: Vec<String> = cases()
        .map(|case| {
            let (from, to) = case[0].split_once(' ').unwrap();
            compare(case[1], from, to.trim(), false).cell(0, 0).detail
        })
        .collect();
    for caveat in CAVEATS.iter() {
        assert!(details.iter().any(|detail| detail.contains(caveat.text)), "{}", caveat.text);
    }
}

#[test]
fn error_correction_concerns_the_processors_that_have_it() {
    let warns = |name: &&str| compare("ds_read_u16_d16 v0, v1", "gfx900", name, false).cell(0, 0).warning;
    let names: Vec<&str> = PROCESSORS.iter().map(|processor| processor.name).filter(warns).collect();
    assert_eq!(names, ["gfx906", "gfx908", "gfx90a", "gfx942", "gfx950"]);
}

#[test]
fn literal_text_that_names_the_equivalent_is_no_other_operation() {
    let fma = "v_fma_f16 v0, v1, v2, v3";
    let comparison = compare(fma, "gfx803", "gfx1030", true);
    let cell = comparison.cell(0, 0);
    assert_eq!((cell.note.as_str(), cell.detail.contains("other half")), ("", true));
    assert_eq!(compare(fma, "gfx803", "gfx900", true).cell(0, 0).note, "another operation here");
}
