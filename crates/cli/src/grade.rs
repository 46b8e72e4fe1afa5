//! `gfxasm grade`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use gfxasm_codec::diagnostic::counted;
use gfxasm_exercise::{Exercise, Grade, Objection};
use gfxasm_import::read_text;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::{json, output};

#[derive(Args)]
pub struct Arguments {
    /// The exercise's link; `-` reads it from standard input
    link: String,
    /// Answers, one in each file. A folder stands for all in it and below it, except those that are hidden.
    #[arg(required = true, value_name = "FILE|FOLDER")]
    answers: Vec<PathBuf>,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A line for each answer, with its first fault
    Text,
    /// Each case of each answer
    Json,
}

#[derive(Serialize)]
struct Graded {
    file: String,
    #[serde(flatten)]
    grade: Grade,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let link = match arguments.link.as_str() {
        "-" => Input::read(&None)?.text()?.into_owned(),
        link => link.to_owned(),
    };
    let refusal = |problem| Failure::Data(format!("cannot open this exercise: {problem}"));
    let (exercise, mut all) = (Exercise::from_link(&link).map_err(refusal)?, Vec::new());
    for path in files(&arguments.answers)? {
        all.push(Graded {
            grade: grade(&exercise, &path).map_err(refusal)?,
            file: path.display().to_string(),
        });
    }
    output::write(&None, |out| match arguments.format {
        Format::Text => text(out, &all),
        Format::Json => {
            out.write_str("{\"version\":1,\"title\":")?;
            out.write_json(&exercise.title)?;
            json::list(out, "answers", |list| all.iter().try_for_each(|one| list.item(one)))?;
            out.write_str("}\n")
        }
    })?;
    if all.iter().all(|one| one.grade.passes) { Ok(()) } else { Err(Failure::Reported) }
}

fn files(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in paths
        .iter()
        .flat_map(|path| WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown))
    {
        let entry = entry.map_err(|error| Failure::Usage(format!("cannot list the answers: {error}")))?;
        files.extend(entry.path().is_file().then(|| entry.into_path()));
    }
    if files.is_empty() { Err(Failure::Usage("there are no answers there".to_owned())) } else { Ok(files) }
}

/// A file that cannot be read fails by itself, and the others are still graded.
fn grade(exercise: &Exercise, path: &Path) -> Result<Grade, String> {
    let message = match Input::read(&Some(path.to_owned())) {
        Ok(input) => match read_text(&input.bytes) {
            Some(text) => return exercise.grade(&text),
            None => "this is not a plain text file",
        },
        Err(_) => "this file cannot be read",
    };
    Ok(Grade { objections: vec![Objection { line: None, message: message.to_owned() }], ..Grade::default() })
}

fn text(out: &mut impl Write, all: &[Graded]) -> std::fmt::Result {
    // Names and messages come from other people, and must not move the terminal's cursor.
    let plain = |text: &str| text.replace(char::is_control, "?");
    let width = all.iter().map(|one| one.file.chars().count()).max().unwrap_or(0);
    for Graded { file, grade } in all {
        write!(out, "{}  {:width$}", if grade.passes { "pass" } else { "FAIL" }, plain(file))?;
        if let Some(size) = grade.size {
            let right = grade.cases.iter().filter(|case| case.failure.is_none()).count();
            write!(out, "  {right}/{}  {size} B", grade.cases.len())?;
        }
        writeln!(
            out,
            "{}",
            grade.first_fault().map_or(String::new(), |fault| format!("  {}", plain(&fault)))
        )?;
    }
    let passed = all.iter().filter(|one| one.grade.passes).count();
    writeln!(out, "{passed} of {} passed.", counted(all.len() as u64, "answer"))
}
