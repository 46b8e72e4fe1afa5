//! Picks some functions of a module, with all that they need.
//!
//! Code is taken a function at a time. Data is taken a section at a time, since a distance may point beside
//! the table that it means; only the descriptors of other kernels are left out.

use std::ops::Range;

use foldhash::HashMap;
use gfxasm_isa::KERNEL_DESCRIPTOR;

use crate::descriptor::SUFFIX;
use crate::module::{Module, STT_NOTYPE, Symbol};

pub struct Selection {
    /// For each section, what it is made of.
    parts: Vec<Vec<Part>>,
    /// For each symbol, whether something that is kept refers to it.
    is_used: Vec<bool>,
    is_all: bool,
}

struct Part {
    bytes: Range<u64>,
    is_descriptor: bool,
    is_kept: bool,
    /// The descriptors of the kernels that start here.
    descriptors: Vec<usize>,
}

impl Selection {
    pub fn all(module: &Module) -> Selection {
        let whole = |size| {
            vec![Part { bytes: 0..size, is_descriptor: false, is_kept: true, descriptors: Vec::new() }]
        };
        Selection {
            parts: module.sections.iter().map(|section| whole(section.size)).collect(),
            is_used: Vec::new(),
            is_all: true,
        }
    }

    /// `roots` are indices of symbols.
    pub fn of(module: &Module, roots: &[usize]) -> Selection {
        let is_descriptor = |symbol: &Symbol| {
            symbol.name.ends_with(SUFFIX) && module.bytes_at(symbol, KERNEL_DESCRIPTOR.size).is_some()
        };
        let descriptors = module.symbols.iter().zip(0..).filter(|pair| is_descriptor(pair.0));
        let descriptors: HashMap<&str, usize> =
            descriptors.filter_map(|(one, index)| Some((one.name.strip_suffix(SUFFIX)?, index))).collect();
        let mut selection =
            Selection { parts: Vec::new(), is_used: vec![false; module.symbols.len()], is_all: false };
        roots.iter().for_each(|&root| selection.is_used[root] = true);

        let mut cuts = Vec::from_iter(module.sections.iter().map(|section| vec![0, section.size]));
        for (symbol, &is_root) in module.symbols.iter().zip(&selection.is_used) {
            let Some(section) = symbol.section().filter(|&at| symbol.value < module.sections[at].size) else {
                continue;
            };
            let is_function = symbol.kind != STT_NOTYPE || is_root || descriptors.contains_key(&*symbol.name);
            if is_descriptor(symbol) {
                cuts[section].extend([symbol.value, symbol.value + KERNEL_DESCRIPTOR.size as u64]);
            } else if module.sections[section].is_code() && is_function && !symbol.is_temporary {
                cuts[section].push(symbol.value);
            }
        }
        for mut cuts in cuts {
            cuts.sort_unstable();
            cuts.dedup();
            cuts.extend((cuts.len() == 1).then_some(0));
            let part = |ends: &[u64]| Part {
                bytes: ends[0]..ends[1],
                is_descriptor: false,
                is_kept: false,
                descriptors: Vec::new(),
            };
            selection.parts.push(cuts.windows(2).map(part).collect());
        }
        for (index, symbol) in module.symbols.iter().enumerate() {
            let Some((section, part)) = selection.part_of(symbol) else { continue };
            let part = &mut selection.parts[section][part];
            part.is_descriptor |= is_descriptor(symbol);
            part.descriptors.extend(descriptors.get(&*symbol.name).filter(|&&own| own != index));
        }
        selection.reach(module, roots.to_vec());
        selection
    }

    fn reach(&mut self, module: &Module, mut waiting: Vec<usize>) {
        let mut is_whole = vec![false; module.sections.len()];
        while let Some(symbol) = waiting.pop() {
            self.is_used[symbol] = true;
            let Some((index, own)) = self.part_of(&module.symbols[symbol]) else { continue };
            let (section, parts) = (&module.sections[index], &mut self.parts[index]);
            let takes_all = !section.is_code()
                && !parts[own].is_descriptor
                && !std::mem::replace(&mut is_whole[index], true);
            let range = if takes_all { 0..parts.len() } else { own..own + 1 };
            for part in
                parts[range].iter_mut().filter(|part| !(part.is_kept || takes_all && part.is_descriptor))
            {
                part.is_kept = true;
                let first =
                    section.references.partition_point(|reference| reference.offset < part.bytes.start);
                let inside = section.references[first..]
                    .iter()
                    .take_while(|reference| reference.offset < part.bytes.end);
                waiting.extend(inside.flat_map(|reference| [reference.symbol, reference.base]).flatten());
                waiting.extend(part.descriptors.iter().chain(&section.follows));
            }
        }
    }

    fn part_of(&self, symbol: &Symbol) -> Option<(usize, usize)> {
        symbol.section().map(|section| (section, self.part_at(section, symbol.value)))
    }

    /// An offset at or past the end of its section goes with the last part.
    fn part_at(&self, section: usize, offset: u64) -> usize {
        self.parts[section].partition_point(|part| part.bytes.start <= offset) - 1
    }

    pub fn is_all(&self) -> bool {
        self.is_all
    }

    /// The ranges of a section that are kept, each as long as it can be.
    pub fn ranges(&self, section: usize) -> impl Iterator<Item = Range<u64>> {
        let runs = self.parts[section].chunk_by(|one, next| one.is_kept == next.is_kept);
        runs.filter(|run| run[0].is_kept).map(|run| run[0].bytes.start..run[run.len() - 1].bytes.end)
    }

    pub fn has(&self, index: usize, symbol: &Symbol) -> bool {
        symbol.section().map_or_else(
            || self.is_all || self.is_used[index],
            |section| self.has_place(section, symbol.value),
        )
    }

    pub fn has_place(&self, section: usize, offset: u64) -> bool {
        self.parts[section][self.part_at(section, offset)].is_kept
    }
}
