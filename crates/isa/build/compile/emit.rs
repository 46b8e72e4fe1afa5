//! Collects the generated source, and keeps one copy of each value that tables share.

use std::collections::HashMap;
use std::fmt::Display;

use super::field::Field;

#[derive(Default)]
pub struct Output {
    text: String,
    shared: HashMap<String, String>,
}

impl Output {
    pub fn line(&mut self, line: impl Display) {
        self.text += &format!("{line}\n");
    }

    /// Writes `VISIBILITY static NAME: [TYPE; N] = [...]`.
    pub fn array(&mut self, visibility: &str, name: &str, item_type: &str, items: &[impl Display]) {
        self.line(format!("{visibility} static {name}: [{item_type}; {}] = {};", items.len(), list(items)));
    }

    /// A reference to a static with that value.
    pub fn share(&mut self, value_type: &str, value: String) -> String {
        if let Some(name) = self.shared.get(&value) {
            return name.clone();
        }
        let name = format!("SHARED_{}", self.shared.len());
        self.line(format!("static {name}: {value_type} = {value};"));
        self.shared.insert(value, format!("&{name}"));
        format!("&{name}")
    }

    pub fn share_slice(&mut self, item_type: &str, items: &[impl Display]) -> String {
        if items.is_empty() {
            return "&[]".to_owned();
        }
        self.share(&format!("[{item_type}; {}]", items.len()), list(items))
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Numbers distinct values in the order in which they first come.
#[derive(Default)]
pub struct Numbering {
    pub values: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Numbering {
    pub fn number(&mut self, value: String) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

pub fn list(items: &[impl Display]) -> String {
    format!("[{}]", items.iter().map(ToString::to_string).collect::<Vec<String>>().join(", "))
}

pub fn field(field: Field) -> String {
    match field.0 {
        [only, second, _] if second.width == 0 => format!("Field::bits({}, {})", only.low, only.width),
        _ => format!("{field:?}"),
    }
}

/// `branch_3f_bug` as `Branch3fBug`.
pub fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
