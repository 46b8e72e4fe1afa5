//! Seeds from the project's examples and fixtures, and words from its tables.

use std::fs;
use std::path::Path;

use crate::Seeds;
use crate::choices::Choices;

const TESTS: &str = "crates/core/tests";
/// Of the test vectors, one in so many becomes a seed.
const THINNING: usize = 23;

/// The name and contents of each file in a folder whose name has one of these endings, by name.
fn files(folder: &str, endings: &[&str]) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let entries = fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut names: Vec<String> =
        entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| endings.iter().any(|ending| name.ends_with(ending)));
    names.sort();
    assert!(!names.is_empty(), "{} has none of {endings:?}", folder.display());
    let read = |name: String| {
        let contents = fs::read(folder.join(&name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        (name, contents)
    };
    names.into_iter().map(read).collect()
}

fn texts(folder: &str, ending: &str) -> impl Iterator<Item = (String, String)> {
    files(folder, &[ending]).into_iter().map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into()))
}

fn to_detect(files: Vec<(String, Vec<u8>)>) -> Seeds {
    files.iter().map(|(_, contents)| Choices::seed("", contents)).collect()
}

pub fn examples() -> Seeds {
    to_detect(files("www/examples", &[".s"]))
}

pub fn pastes() -> Seeds {
    to_detect(files(&format!("{TESTS}/pastes"), &[".txt"]))
}

pub fn code_objects() -> Seeds {
    files(&format!("{TESTS}/input/objects"), &[".o", ".co"]).into_iter().map(|file| file.1).collect()
}

pub fn bundles() -> Seeds {
    files(&format!("{TESTS}/input/objects"), &[".bundle"]).into_iter().map(|file| file.1).collect()
}

/// The YAML of each code object that has some.
pub fn metadata() -> Vec<String> {
    let source = |file: Vec<u8>| gfxasm_core::code_objects(&file).next()?.ok()?.to_source(&[]).ok();
    let folder = format!("{TESTS}/input/objects");
    let written = texts(&folder, ".s").map(|file| file.1);
    let block =
        |text: String| Some(text.split_once(".amdgpu_metadata")?.1.split_once("\t.end_")?.0.to_owned());
    code_objects().into_iter().filter_map(source).chain(written).filter_map(block).collect()
}

pub fn programs() -> Seeds {
    let mut seeds = Vec::new();
    for (_, text) in texts(&format!("{TESTS}/input"), "programs.txt") {
        for case in text.split("\n== ").skip(1) {
            let lines: Vec<&str> = case.lines().skip(1).take_while(|line| !line.starts_with("->")).collect();
            seeds.push(Choices::seed("gfx900", lines.join("\n").as_bytes()));
        }
    }
    seeds
}

pub fn faulty_lines() -> Seeds {
    let text: String = texts(TESTS, "instruction_errors.txt").map(|file| file.1).collect();
    let cases = text.lines().filter_map(|line| line.split_once(' '));
    cases.map(|(processor, line)| Choices::seed(processor, line.trim().as_bytes())).collect()
}

/// What `seed` makes of the text and the words of some test vectors.
fn vectors(seed: fn(&str, &str) -> Vec<u8>) -> Seeds {
    let mut seeds = Vec::new();
    for (name, text) in texts(&format!("{TESTS}/vectors"), ".txt") {
        let processor = name.split(['-', '.']).next().unwrap_or_default();
        let rows =
            text.lines().filter(|line| !line.ends_with("\terror")).filter_map(|line| line.split_once('\t'));
        seeds.extend(rows.step_by(THINNING).map(|(line, rest)| Choices::seed(processor, &seed(line, rest))));
    }
    seeds
}

pub fn vector_lines() -> Seeds {
    vectors(|line, _| line.into())
}

pub fn vector_code() -> Seeds {
    vectors(|_, words| {
        let words = words.split([' ', '\t']).map_while(|word| u32::from_str_radix(word, 16).ok());
        words.flat_map(u32::to_le_bytes).collect()
    })
}

/// Words that mean something to gfxasm. The mnemonics are a sample, since the seeds have many more.
pub fn dictionary() -> Vec<String> {
    let mut words: Vec<String> =
        gfxasm_isa::mnemonics().iter().step_by(11).map(|name| name.to_string()).collect();
    words.extend(gfxasm_core::Target::all().map(|target| target.name().to_owned()));
    // Outside comments, the longer words of these tables are the names of registers, modifiers and values.
    for table in ["registers.txt", "modifiers.txt", "symbols.txt"] {
        for (_, text) in texts("crates/isa/data", table) {
            let found = text
                .lines()
                .filter(|line| !line.starts_with('#'))
                .flat_map(|line| line.split([' ', '/', '{']));
            let is_name = |word: &&str| {
                word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            };
            words.extend(found.filter(is_name).map(String::from));
        }
    }
    // The manual quotes the directives and the marks of each listing.
    for (_, text) in texts("docs", "input.md") {
        words.extend(text.lines().flat_map(|line| line.split('`').skip(1).step_by(2)).map(String::from));
    }
    let awkward =
        "\r\n|\r|−|“|é|😀|\u{a0}|\u{feff}|\u{1b}[0m|```\n|\n> |\n*\n|0x7fffffff|0xffffffffffffffff|-1|1e400";
    words.extend(awkward.split('|').map(String::from));
    words.retain(|word| (1..=64).contains(&word.len()));
    words.sort();
    words.dedup();
    words
}
