//! Collects the generated source, and keeps one copy of each value that tables share.

use std::collections::HashMap;
use std::fmt::Display;

/// Rust source. The enums stand apart because the types that the tables are made of use them.
#[derive(Debug)]
pub struct Generated {
    pub enums: String,
    pub tables: String,
    /// The compiled pseudocode, which is for the emulator's crate.
    pub behaviours: String,
}

#[derive(Default)]
pub struct Output {
    text: String,
    enums: String,
    /// The reference to each shared value, by its type and source.
    shared: HashMap<(String, String), String>,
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
        let name = format!("SHARED_{}", self.shared.len());
        let define = |(value_type, value): &(String, String)| {
            self.text += &format!("static {name}: {value_type} = {value};\n");
            format!("&{name}")
        };
        self.shared.entry((value_type.to_owned(), value)).or_insert_with_key(define).clone()
    }

    pub fn share_slice(&mut self, item_type: &str, items: &[impl Display]) -> String {
        if items.is_empty() {
            return "&[]".to_owned();
        }
        self.share(&format!("[{item_type}; {}]", items.len()), list(items))
    }

    /// Writes an enum with a variant for each name and its meaning, and a method that gives the name.
    pub fn named_enum(&mut self, type_name: &str, about: &str, variants: &[(&str, String)]) {
        let declared =
            variants.iter().map(|(name, meaning)| format!("#[doc = {meaning:?}] {},", camel_case(name)));
        let names: Vec<&str> = variants.iter().map(|(name, _)| *name).collect();
        self.enums += &format!(
            "#[doc = {about:?}] #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)] pub enum {type_name} {{ {} }}\n\
             impl {type_name} {{ pub fn name(self) -> &'static str {{ {names:?}[self as usize] }} }}\n",
            declared.collect::<String>(),
        );
    }

    /// Writes a constant beside the enums.
    pub fn early_constant(&mut self, name: &str, value_type: &str, value: impl Display) {
        self.enums += &format!("pub(crate) const {name}: {value_type} = {value};\n");
    }

    pub fn finish(self) -> Generated {
        Generated { enums: self.enums, tables: self.text, behaviours: String::new() }
    }
}

pub fn list(items: &[impl Display]) -> String {
    format!("[{}]", items.iter().map(ToString::to_string).collect::<Vec<String>>().join(", "))
}

pub fn optional(value: Option<impl Display>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({value})"))
}

/// `branch_3f_bug` as `Branch3fBug`, and `LDS` as `Lds`.
pub fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}
