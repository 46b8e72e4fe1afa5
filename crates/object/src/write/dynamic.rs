//! The symbols that a loader sees, and the two hash tables that it finds them by.

use object::elf;
use object::write::StringId;
use object::write::elf::{Sym, Writer};

use super::parts::terminated;
use crate::module::{Home, Symbol};

const SYMBOLS_PER_BUCKET: usize = 4;
const FILTER_BITS_PER_SYMBOL: usize = 12;
const FILTER_SHIFT: u32 = 26;

pub(super) struct Exports {
    /// Those that are not defined come first, and the others follow in the order of their buckets.
    all: Vec<Export>,
    undefined: usize,
    /// For each of the module's symbols, its index in `.dynsym`, or zero.
    numbers: Vec<u32>,
}

struct Export {
    symbol: usize,
    name: Option<StringId>,
    hash: u32,
}

impl Exports {
    pub fn reserve<'a>(symbols: &'a [Symbol], writer: &mut Writer<'a>) -> Exports {
        let is_seen = |symbol: &Symbol| match symbol.home {
            Home::Undefined => symbol.is_preemptible(),
            _ => symbol.binding != elf::STB_LOCAL,
        };
        writer.require_dynstr();
        writer.reserve_null_dynamic_symbol_index();
        let export = |(index, symbol): (usize, &'a Symbol)| {
            let name = terminated(&symbol.name);
            writer.reserve_dynamic_symbol_index();
            Export {
                symbol: index,
                name: (!name.is_empty()).then(|| writer.add_dynamic_string(name)),
                hash: elf::gnu_hash(name),
            }
        };
        let all = Vec::from_iter(symbols.iter().enumerate().filter(|pair| is_seen(pair.1)).map(export));
        let is_defined = |export: &Export| symbols[export.symbol].home != Home::Undefined;
        let undefined = all.iter().filter(|export| !is_defined(export)).count();
        let mut exports = Exports { all, undefined, numbers: vec![0; symbols.len()] };
        let buckets = exports.buckets();
        exports.all.sort_by_key(|export| is_defined(export).then_some(export.hash % buckets));
        exports.all.iter().zip(1..).for_each(|(export, number)| exports.numbers[export.symbol] = number);
        exports
    }

    pub fn number(&self, symbol: usize) -> u32 {
        self.numbers[symbol]
    }

    pub fn write_symbols(&self, entry: impl Fn(usize, Option<StringId>) -> Sym, writer: &mut Writer) {
        writer.write_null_dynamic_symbol();
        self.all.iter().for_each(|export| writer.write_dynamic_symbol(&entry(export.symbol, export.name)));
    }

    pub fn reserve_gnu_hash(&self, writer: &mut Writer) -> usize {
        writer.reserve_gnu_hash(self.filter_words(), self.buckets(), self.defined().len() as u32)
    }

    pub fn write_gnu_hash(&self, writer: &mut Writer) {
        let (first, defined) = (1 + self.undefined as u32, self.defined());
        let hash = |index: u32| defined[index as usize].hash;
        writer.write_gnu_hash(
            first,
            FILTER_SHIFT,
            self.filter_words(),
            self.buckets(),
            defined.len() as u32,
            hash,
        );
    }

    pub fn reserve_hash(&self, writer: &mut Writer) -> usize {
        writer.reserve_hash(self.count(), self.count())
    }

    pub fn write_hash(&self, symbols: &[Symbol], writer: &mut Writer) {
        writer.write_hash(self.count(), self.count(), |number| {
            let export = &self.all[(number as usize).checked_sub(1)?];
            Some(elf::hash(terminated(&symbols[export.symbol].name)))
        });
    }

    /// With the empty first entry.
    fn count(&self) -> u32 {
        1 + self.all.len() as u32
    }

    fn defined(&self) -> &[Export] {
        &self.all[self.undefined..]
    }

    fn buckets(&self) -> u32 {
        (self.defined().len() / SYMBOLS_PER_BUCKET).max(1) as u32
    }

    fn filter_words(&self) -> u32 {
        (self.defined().len() * FILTER_BITS_PER_SYMBOL / 64 + 1).next_power_of_two() as u32
    }
}
