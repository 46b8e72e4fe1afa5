//! The whole comparison as a Markdown table.

use std::fmt::Write;

use super::export::one_line;
use super::{Body, Cell, Comparison};

impl Comparison {
    /// A table with a line for each row, and the columns' totals in the last.
    #[doc(hidden)]
    pub fn markdown(&self) -> String {
        let is_hex = matches!(self.body, Body::Dump(_));
        let first =
            if is_hex { "Offset".to_owned() } else { format!("Written for {}", self.detection().target) };
        let mut table = String::new();
        let mut add = |first: String, rest: &dyn Fn(usize) -> String| {
            _ = write!(table, "| {first} |");
            for column in 0..self.columns.len() {
                _ = write!(table, " {} |", rest(column));
            }
            table.push('\n');
        };
        add(first, &|column| self.columns[column].title());
        add("---".to_owned(), &|_| "---".to_owned());
        for row in 0..self.row_count() {
            if !self.row(row).label.is_empty() {
                add(code(self.row(row).label), &|_| String::new());
            }
            let first =
                if is_hex { format!("{:04x}", self.cell(row, 0).offset) } else { code(self.row(row).text) };
            add(first, &|column| entry(&self.cell(row, column), is_hex));
        }
        add("Total".to_owned(), &|column| self.columns[column].summary());
        table
    }
}

fn entry(cell: &Cell, is_hex: bool) -> String {
    let note = match (cell.status, cell.warning) {
        (super::Status::Error, _) => "error".to_owned(),
        (_, true) => format!("**{}**", plain(&cell.note)),
        _ => plain(&cell.note),
    };
    let mut entry = cell.format.to_owned();
    for part in [&code(&cell.hex()), &code(if is_hex { &cell.text } else { "" }), &note] {
        entry += if entry.is_empty() || part.is_empty() { "" } else { " " };
        entry += part;
    }
    entry
}

/// A code span, fenced with more backticks than the text has.
fn code(text: &str) -> String {
    let text = one_line(text);
    // A table has no way to keep a backslash before a bar within a code span.
    if text.is_empty() || text.contains("\\|") {
        return plain(&text);
    }
    let (mut fence, mut run, mut escaped) = (String::from("`"), 0, String::new());
    for character in text.chars() {
        run = if character == '`' { run + 1 } else { 0 };
        fence += if run == fence.len() { "`" } else { "" };
        escaped += if character == '|' { "\\" } else { "" };
        escaped.push(character);
    }
    let gap = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{gap}{escaped}{gap}{fence}")
}

/// Text in which nothing is markup. An underscore within a word is none.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        let is_in_word = escaped.as_bytes().last().is_some_and(u8::is_ascii_alphanumeric);
        if "\\`*[]<>|&~!$@".contains(character) || (character == '_' && !is_in_word) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
