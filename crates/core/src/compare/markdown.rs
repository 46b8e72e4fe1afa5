//! The whole comparison as a Markdown table.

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
            table.extend(["| ", &first, " |"]);
            table.extend((0..self.columns.len()).map(|column| format!(" {} |", rest(column))));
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
    let parts = [cell.format.to_owned(), code(&cell.hex()), code(if is_hex { &cell.text } else { "" }), note];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<String>>().join(" ")
}

/// A code span, fenced with more backticks than the text has.
fn code(text: &str) -> String {
    let text = one_line(text);
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    match () {
        _ if text.is_empty() => text,
        // A table has no way to keep a backslash before a bar within a code span.
        _ if text.contains("\\|") => plain(&text),
        _ => format!("{fence}{gap}{}{gap}{fence}", text.replace('|', "\\|")),
    }
}

/// Text in which nothing is markup. An underscore within a word is none.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        let is_in_word = escaped.ends_with(char::is_alphanumeric);
        if "\\`*[]<>|&~!$@".contains(character) || (character == '_' && !is_in_word) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
