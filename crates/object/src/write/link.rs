//! Decides what becomes of each relocation in a shared object, and fills in those that a linker can.

use gfxasm_codec::diagnostic::excerpt;
use indexmap::IndexSet;
use object::elf::{self, STB_LOCAL, STB_WEAK, STV_DEFAULT, STV_PROTECTED};

use super::output::{Class, Outputs};
use crate::module::{Home, Module, Reference, Symbol};
use crate::relocation::RelocationType as Type;

pub(super) const SLOT_BYTES: u64 = 8;

/// Why a module cannot be linked.
#[derive(Debug)]
pub struct LinkError {
    /// The section, and the place among its references, if one is to blame.
    pub reference: Option<(usize, usize)>,
    pub message: String,
    pub help: Option<&'static str>,
}

/// A field that a loader fills with an address.
pub(super) struct Loaded {
    /// The output and the offset in it, or else the offset in the table of addresses.
    pub place: (Option<usize>, u64),
    pub symbol: usize,
    pub addend: i64,
}

pub(super) struct Link<'a> {
    module: &'a Module<'a>,
    /// The module's symbols, with an output for each section and an offset in that for each value.
    pub symbols: Vec<Symbol<'a>>,
    /// The symbols in the table of addresses.
    pub slots: IndexSet<usize>,
    pub loaded: Vec<Loaded>,
}

impl<'a> Link<'a> {
    pub fn plan(module: &'a Module, outputs: &Outputs) -> Result<Link<'a>, Vec<LinkError>> {
        let symbols = module.symbols.iter().enumerate().map(|(index, symbol)| placed(index, symbol, outputs));
        let mut link =
            Link { module, symbols: symbols.collect(), slots: IndexSet::new(), loaded: Vec::new() };
        let mut errors = Vec::new();
        for (index, section) in module.sections.iter().enumerate() {
            let Some((output, start)) = outputs.of_section[index] else { continue };
            if section.has(elf::SHF_TLS) {
                let message = format!(
                    "`{}` is thread-local, which no loader for these GPUs takes",
                    excerpt(&section.name)
                );
                errors.push(LinkError { reference: None, message, help: None });
            }
            for (number, reference) in section.references.iter().enumerate() {
                let place = (Some(output), start + reference.offset);
                if let Err((message, help)) = link.add(reference, place, outputs.all[output].class) {
                    errors.push(LinkError { reference: Some((index, number)), message, help });
                }
            }
        }
        if errors.is_empty() { Ok(link) } else { Err(errors) }
    }

    fn add(
        &mut self,
        reference: &Reference,
        place: (Option<usize>, u64),
        class: Class,
    ) -> Result<(), (String, Option<&'static str>)> {
        let &Reference { kind, addend, .. } = reference;
        if class == Class::NotLoaded || kind == Type::NONE {
            return Ok(());
        }
        let Some(index) = reference.symbol else {
            return Err(("a shared object cannot hold the distance to a fixed address".to_owned(), None));
        };
        let symbol = &self.symbols[index];
        let fail = |problem: &str, help| Err((format!("`{}` {problem}", excerpt(&symbol.name)), help));
        let is_fixed = !symbol.is_preemptible() && symbol.section().is_none();
        match symbol.home {
            Home::Lds => {
                return fail(
                    "is in LDS, where a linker places nothing",
                    Some("give it an offset with `.set`"),
                );
            }
            Home::Undefined if !symbol.is_preemptible() && symbol.binding != STB_WEAK => {
                return fail("is not defined", None);
            }
            _ => {}
        }
        match kind {
            _ if kind.uses_table() => {
                let (slot, is_new) = self.slots.insert_full(index);
                let place = (None, slot as u64 * SLOT_BYTES);
                self.loaded.extend((is_new && !is_fixed).then_some(Loaded {
                    place,
                    symbol: index,
                    addend: 0,
                }));
            }
            _ if is_fixed && (kind.is_absolute() || kind == Type::ABS32) => {}
            Type::ABS64 if class >= Class::WritableCode => {
                self.loaded.push(Loaded { place, symbol: index, addend })
            }
            Type::ABS64 => {
                let help = "put this in a section that can be written, such as `.data.rel.ro`";
                return fail("has no address until it is loaded, and a loader cannot write here", Some(help));
            }
            _ if symbol.home == Home::Undefined && symbol.is_preemptible() => {
                return fail(
                    "is not defined",
                    Some("to leave it to a loader, get its address with @gotpcrel32"),
                );
            }
            _ if kind.is_absolute() || kind == Type::ABS32 => {
                let help = "add its distance, from @rel32@lo and @rel32@hi, to the address of the code";
                return fail("has no address until it is loaded", Some(help));
            }
            _ if symbol.is_preemptible() => {
                let help = "declare it `.protected` or `.hidden`, or get its address with @gotpcrel32";
                return fail("may be replaced when it is loaded, so its distance is not known", Some(help));
            }
            _ if symbol.home == Home::Absolute => {
                return fail("is a number, so it has no fixed distance", None);
            }
            _ => {}
        }
        Ok(())
    }

    /// The bytes of each output. `table` is the address of the slots.
    pub fn fill(&self, outputs: &Outputs, table: u64) -> Result<Vec<Vec<u8>>, Vec<LinkError>> {
        let mut all = Vec::from_iter(outputs.all.iter().map(|output| {
            vec![0; if output.section.kind == elf::SHT_NOBITS { 0 } else { output.section.size as usize }]
        }));
        let mut errors = Vec::new();
        for (index, section) in self.module.sections.iter().enumerate() {
            let Some((output, start)) = outputs.of_section[index].filter(|_| !section.bytes.is_empty())
            else {
                continue;
            };
            let bytes = &mut all[output][start as usize..][..section.bytes.len()];
            bytes.copy_from_slice(&section.bytes);
            let output = &outputs.all[output];
            for (number, reference) in section.references.iter().enumerate() {
                let here = output.section.address + start + reference.offset;
                let Some(value) = self.value(reference, here, output.class, outputs, table) else {
                    let message = "this branch goes further than 32768 dwords".to_owned();
                    errors.push(LinkError { reference: Some((index, number)), message, help: None });
                    continue;
                };
                let field = bytes.iter_mut().skip(reference.offset as usize).take(reference.kind.size());
                field.zip(value.to_le_bytes()).for_each(|(byte, new)| *byte = new);
            }
        }
        if errors.is_empty() { Ok(all) } else { Err(errors) }
    }

    /// Nothing for a branch that is out of reach.
    fn value(
        &self,
        reference: &Reference,
        here: u64,
        class: Class,
        outputs: &Outputs,
        table: u64,
    ) -> Option<i64> {
        let &Reference { kind, symbol, addend, .. } = reference;
        let slot = symbol.filter(|_| kind.uses_table()).and_then(|symbol| self.slots.get_index_of(&symbol));
        let base = slot.map(|slot| table + slot as u64 * SLOT_BYTES);
        let goal = addend
            .wrapping_add(base.or(symbol.map(|symbol| self.address(symbol, outputs))).unwrap_or(0) as i64);
        let distance = goal.wrapping_sub(here as i64);
        let is_loaded =
            |symbol: usize| self.symbols[symbol].is_preemptible() || self.symbols[symbol].section().is_some();
        Some(match kind {
            Type::ABS64 if class != Class::NotLoaded && symbol.is_some_and(is_loaded) => 0,
            _ if kind.is_absolute() || kind == Type::ABS32 => kind.part_of(goal),
            Type::REL32_HI | Type::GOTPCREL32_HI => distance >> 32,
            Type::REL16 => i16::try_from(distance.wrapping_sub(4) / 4).ok()?.into(),
            _ => distance,
        })
    }

    pub fn address(&self, symbol: usize, outputs: &Outputs) -> u64 {
        let symbol = &self.symbols[symbol];
        symbol.section().map_or(0, |output| outputs.all[output].section.address).wrapping_add(symbol.value)
    }
}

/// A symbol as the linked file has it.
fn placed<'a>(index: usize, symbol: &'a Symbol, outputs: &Outputs) -> Symbol<'a> {
    let mut linked = Symbol { name: (*symbol.name).into(), ..*symbol };
    let place = match symbol.home {
        Home::Section(section) => {
            outputs.of_section[section].map(|(output, start)| (output, start.wrapping_add(symbol.value)))
        }
        Home::Common => outputs.of_common.get(&index).copied(),
        Home::Undefined => boundary(&symbol.name, outputs).map(|(place, visibility)| {
            linked.visibility = if symbol.visibility == STV_DEFAULT { visibility } else { symbol.visibility };
            place
        }),
        Home::Absolute | Home::Lds => None,
    };
    match place {
        Some((output, value)) => (linked.home, linked.value) = (Home::Section(output), value),
        // Its section was left out.
        None if symbol.section().is_some() => {
            (linked.home, linked.value, linked.is_temporary) = (Home::Undefined, 0, true)
        }
        None => {}
    }
    if ![STV_DEFAULT, STV_PROTECTED].contains(&linked.visibility) && linked.home != Home::Undefined {
        linked.binding = STB_LOCAL;
    }
    linked
}

/// The place and visibility of a symbol that a linker defines: the start or the end of a section.
fn boundary(name: &str, outputs: &Outputs) -> Option<((usize, u64), u8)> {
    let find = |name: &str| outputs.all.iter().position(|output| output.section.name == name);
    let end =
        |output: usize, is_end: bool| (output, if is_end { outputs.all[output].section.size } else { 0 });
    let name = name.strip_prefix("__")?;
    match (name.split_once('_')?, name.rsplit_once('_')?) {
        ((side @ ("start" | "stop"), section), _) => {
            Some((end(find(section)?, side == "stop"), STV_PROTECTED))
        }
        (_, (array @ ("init_array" | "fini_array"), side @ ("start" | "end"))) => {
            // An array that is not there starts where it ends.
            let place = find(&format!(".{array}")).map_or((0, 0), |output| end(output, side == "end"));
            Some((place, elf::STV_HIDDEN))
        }
        _ => None,
    }
}
