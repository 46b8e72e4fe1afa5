//! What each symbol is called in the source, and the expressions that use them.

use foldhash::{HashMap, HashSet};
use gfxasm_codec::syntax::cursor::Cursor;
use gfxasm_codec::syntax::expression::NoSymbols;
use gfxasm_codec::syntax::register::register;
use gfxasm_object::RelocationType as Type;
use gfxasm_object::module::{Module, Reference, STB_LOCAL, STT_FILE};

use crate::symbols::is_numeric;

/// For each symbol, its name as it is written. No two are the same.
pub(super) struct Names {
    written: Vec<String>,
    /// How many symbols that others can see had to be given another name.
    pub changed: usize,
}

impl Names {
    pub fn new(module: &Module) -> Names {
        let mut order = Vec::from_iter(module.symbols.iter().zip(0..).filter(|pair| pair.0.kind != STT_FILE));
        // A linked file may have a local name several times. Those that matter to others keep theirs.
        order.sort_by_key(|(symbol, _)| {
            (symbol.is_temporary, !symbol.is_preemptible(), symbol.binding == STB_LOCAL)
        });
        let mut names = Names { written: vec![String::new(); module.symbols.len()], changed: 0 };
        let (mut taken, mut repeats) = (HashSet::default(), HashMap::<String, usize>::default());
        for (symbol, index) in order {
            let mut stem = printable(&symbol.name);
            let is_reserved =
                ["", "."].contains(&&*stem) || stem.starts_with(".amdgcn.") || stem.starts_with(".option.");
            let is_numeric = is_numeric(stem.strip_suffix(['b', 'f']).unwrap_or(&stem));
            if is_reserved || is_numeric || (stem.starts_with(".L") && symbol.binding != STB_LOCAL) {
                stem.insert(0, '_');
            }
            let mut name = stem.clone();
            while !taken.insert(name.clone()) {
                let count = repeats.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(2);
                name = format!("{stem}.{count}");
            }
            names.changed +=
                usize::from(name != symbol.name && symbol.binding != STB_LOCAL && !symbol.is_temporary);
            names.written[index] = quoted_if_needed(name);
        }
        names
    }

    pub fn of(&self, symbol: usize) -> &str {
        &self.written[symbol]
    }

    /// What gives a reference in a data directive, if anything does.
    pub fn in_data(&self, reference: &Reference) -> Option<String> {
        match reference.kind {
            Type::ABS32 | Type::ABS64 => self.sum(reference, ""),
            Type::REL32 => self.sum(reference, "").map(|sum| sum + "-."),
            _ => self.with_specifier(reference),
        }
    }

    /// The same for an instruction's literal.
    pub fn in_literal(&self, reference: &Reference) -> Option<String> {
        match reference.kind {
            Type::REL32 => self.sum(reference, ""),
            _ => self.with_specifier(reference).filter(|_| reference.kind.size() == 4),
        }
    }

    fn with_specifier(&self, reference: &Reference) -> Option<String> {
        let Some(base) = reference.base else {
            return self
                .sum(reference, Some(reference.kind.specifier()).filter(|specifier| !specifier.is_empty())?);
        };
        let distance = format!("({}-{})", self.sum(reference, "")?, self.of(base));
        match reference.kind {
            Type::REL32_LO => Some(distance + "&0xffffffff"),
            Type::REL32_HI => Some(distance + ">>32"),
            _ => None,
        }
    }

    fn sum(&self, reference: &Reference, specifier: &str) -> Option<String> {
        let name = Some(self.of(reference.symbol?)).filter(|name| !name.is_empty())?;
        let at = if specifier.is_empty() { "" } else { "@" };
        Some(format!("{name}{at}{specifier}{}", signed(reference.addend)))
    }
}

/// `+4`, `-4`, or nothing.
pub(super) fn signed(number: i64) -> String {
    if number == 0 { String::new() } else { format!("{number:+}") }
}

/// With nothing in it that a quoted name cannot hold, or that would be taken for something else in a paste.
pub(super) fn printable(name: &str) -> String {
    let is_fit = |letter: char| {
        letter.is_alphanumeric() || (matches!(letter, ' '..='~') && !matches!(letter, '"' | '\\'))
    };
    name.replace(|letter| !is_fit(letter), "?")
}

pub(super) fn quoted_if_needed(name: String) -> String {
    let is_word = Cursor::new(&name, 0).identifier() == Some(&name) && !name.starts_with('$');
    let is_register = || !matches!(register(&mut Cursor::new(&name, 0), &NoSymbols), Ok(None));
    if is_word && !is_register() { name } else { format!("\"{name}\"") }
}
