//! Finds the symbol to write for a place, and makes a label where there is none.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::module::{
    Home, Module, SHF_MERGE, STB_GLOBAL, STB_LOCAL, STT_FILE, STT_NOTYPE, STT_OBJECT, STV_HIDDEN, Section,
    Symbol,
};

/// A section, and an offset that may lie outside it.
pub(super) type Place = (usize, i64);

/// Which symbols will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Those that an assembler resolves, or gives a relocation against their section for.
    Local,
    /// Those that a linker resolves.
    Fixed,
    /// Those that a linker gives a slot of their own in the table of addresses.
    Slot,
}

pub(super) struct Places {
    /// The module's own symbols, those with a type first.
    named: BTreeMap<(usize, u64), Vec<usize>>,
    labels: HashMap<(usize, u64, bool), usize>,
    /// For each section, what its labels start with. The first code section's have the plainest names.
    prefixes: Vec<String>,
}

impl Places {
    pub fn new(module: &Module) -> Places {
        let mut named = BTreeMap::<_, Vec<usize>>::new();
        for (index, symbol) in module.symbols.iter().enumerate() {
            if let Some(section) =
                symbol.section().filter(|_| !symbol.is_temporary && symbol.kind != STT_FILE)
            {
                // One of each sort is enough to choose from.
                let sort =
                    |symbol: &Symbol| (symbol.kind, symbol.binding == STB_LOCAL, symbol.is_preemptible());
                let here = named.entry((section, symbol.value)).or_default();
                if !here.iter().any(|&other| sort(&module.symbols[other]) == sort(symbol)) {
                    here.insert(if symbol.kind == STT_NOTYPE { here.len() } else { 0 }, index);
                }
            }
        }
        let first_code = module.sections.iter().position(|section| section.is_code() && section.size > 0);
        let prefix = |(index, section): (usize, &Section)| match section.name.trim_start_matches('.') {
            _ if Some(index) == first_code => ".L".to_owned(),
            name if (1..=16).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'.') =>
            {
                format!(".L{name}.")
            }
            _ => format!(".L{index}."),
        };
        Places {
            named,
            labels: HashMap::default(),
            prefixes: module.sections.iter().enumerate().map(prefix).collect(),
        }
    }

    /// Whether one of the module's own symbols is right there.
    pub fn is_named(&self, (section, offset): Place) -> bool {
        self.named.contains_key(&(section, offset as u64))
    }

    /// A symbol, and how far past it the place is.
    pub fn symbol(&mut self, (section, offset): Place, reach: Reach, module: &mut Module) -> (usize, i64) {
        let inside = offset.clamp(0, module.sections[section].size as i64) as u64;
        let is_merged = module.sections[section].has(SHF_MERGE);
        let fits = |&&index: &&usize| {
            let symbol = &module.symbols[index];
            let is_reached = match reach {
                Reach::Local => symbol.binding == STB_LOCAL,
                Reach::Fixed => !symbol.is_preemptible(),
                Reach::Slot => !symbol.is_preemptible() && symbol.binding != STB_LOCAL,
            };
            let is_around = symbol.kind == STT_OBJECT && inside - symbol.value < symbol.size && !is_merged;
            is_reached && (symbol.value == inside || (is_around && reach != Reach::Slot))
        };
        let nearest = self.named.range((section, 0)..=(section, inside)).next_back();
        let found = nearest.and_then(|(_, symbols)| symbols.iter().find(fits)).copied();
        let index = found.unwrap_or_else(|| self.label(section, inside, reach == Reach::Slot, module));
        (index, offset.wrapping_sub(module.symbols[index].value as i64))
    }

    pub fn label(&mut self, section: usize, offset: u64, is_global: bool, module: &mut Module) -> usize {
        *self.labels.entry((section, offset, is_global)).or_insert_with(|| {
            let name = format!("{}{offset:04x}", self.prefixes[section]);
            let label = Symbol {
                home: Home::Section(section),
                value: offset,
                is_temporary: true,
                ..Symbol::default()
            };
            module.symbols.push(match is_global {
                true => Symbol {
                    name: name.replacen(".L", "at.", 1).into(),
                    binding: STB_GLOBAL,
                    visibility: STV_HIDDEN,
                    ..label
                },
                false => Symbol { name: name.into(), ..label },
            });
            module.symbols.len() - 1
        })
    }
}
