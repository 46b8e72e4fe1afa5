//! Collects the generated source, and keeps one copy of each value that tables share.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::hash::Hash;

use super::field::Field;

#[derive(Default)]
pub struct Output {
    /// The sections that `src/prose.rs` names.
    pub prose: Vec<String>,
    text: String,
    shared: HashMap<String, String>,
    /// By name and item type.
    tables: BTreeMap<(&'static str, &'static str), Numbering>,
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

    /// The place of a value in a table that is written at the end.
    pub fn place(&mut self, table: &'static str, item_type: &'static str, value: String) -> usize {
        self.tables.entry((table, item_type)).or_default().number(value)
    }

    pub fn finish(mut self) -> String {
        for ((name, item_type), table) in std::mem::take(&mut self.tables) {
            self.array("pub(crate)", name, item_type, &table.values);
        }
        self.line(format!("pub static PROSE: &str = {:?};", self.prose.join("\x0c")));
        self.text
    }
}

/// Numbers distinct values in the order in which they first come.
pub struct Numbering<T = String> {
    pub values: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Numbering { values: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn number(&mut self, value: T) -> usize {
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
