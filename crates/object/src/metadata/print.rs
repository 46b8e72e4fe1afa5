//! Writes metadata so that LLVM's assembler reads it back. That rules out a general YAML writer: types
//! need LLVM's own tags, and the assembler takes `;` and `//` for comments outside double quotes.

use std::fmt::Write;

use super::node::{Node, Value};
use super::scalar;

/// Nothing unless it is a map with scalars for keys.
pub(super) fn yaml(root: &Node) -> Option<String> {
    let mut text = "---\n".to_owned();
    block(root, 0, &mut text)?;
    Some(text + "...\n")
}

/// Writes a list or a map that is not empty, whose first line has been indented.
fn block(node: &Node, indent: usize, out: &mut String) -> Option<()> {
    let start_line =
        |index: usize, out: &mut String| out.extend(std::iter::repeat_n(' ', indent * index.min(1)));
    match &node.value {
        Value::List(items) => {
            for (index, item) in items.iter().enumerate() {
                start_line(index, out);
                out.push_str("- ");
                match inline(item) {
                    Some(text) => out.extend([&text, "\n"]),
                    None => block(item, indent + 2, out)?,
                }
            }
        }
        Value::Map(pairs) => {
            for (index, (key, value)) in pairs.iter().enumerate() {
                start_line(index, out);
                _ = write!(out, "{}:", inline(key)?);
                match inline(value) {
                    Some(text) => out.extend([" ", &text, "\n"]),
                    None => {
                        _ = write!(out, "\n{:1$}", "", indent + 2);
                        block(value, indent + 2, out)?;
                    }
                }
            }
        }
        _ => return None,
    }
    Some(())
}

/// The text of whatever fits on the line of its key.
fn inline(node: &Node) -> Option<String> {
    Some(match &node.value {
        Value::Signed(value) => value.to_string(),
        Value::Unsigned(value) => value.to_string(),
        Value::Nil => "!nil \"\"".to_owned(),
        Value::Boolean(value) => value.to_string(),
        Value::Float(value) => format!("{value:e}"),
        Value::Text(text) => match scalar::untagged((**text).into()) {
            Value::Text(_) if is_plain(text) => text.to_string(),
            Value::Text(_) => quoted(text),
            _ => format!("!str {}", quoted(text)),
        },
        Value::List(items) => {
            let numbers: Option<Vec<String>> =
                items.iter().map(|item| Some(item.number()?.to_string())).collect();
            format!("[{}]", numbers?.join(", "))
        }
        Value::Map(pairs) => pairs.is_empty().then(|| "{}".to_owned())?,
    })
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$-".contains(&byte))
        && text.trim_start_matches('.').starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !text.starts_with("..")
        && !text.starts_with(".end_")
}

fn quoted(text: &str) -> String {
    let mut quoted = "\"".to_owned();
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted += "\\n",
            ' '..='~' => quoted.push(letter),
            '\0'..='\u{ffff}' => _ = write!(quoted, "\\u{:04x}", u32::from(letter)),
            _ => _ = write!(quoted, "\\U{:08x}", u32::from(letter)),
        }
    }
    quoted + "\""
}
